"""Prints the table of docs/figures.md, each row measured side by side with its baseline: `make benchmark`."""

import argparse
import compileall
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from scripts.benchmark_inputs import design

ROOT = Path(__file__).parents[1]
TOOLS = ROOT / ".tools"
WIZARD = Path(sys.executable).with_name("aca-wizard")
ANSWERS = ROOT / "tests/answers_files"
RELEASE = "ba7fb55"
"""The commit of version 0.2.0, which large inputs are measured against."""
MOST_MEGABYTES = 150
ENVIRONMENT = os.environ | {"CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    name: str
    against: str
    ours: Cost
    theirs: Cost
    target: float | None
    most_megabytes: float = MOST_MEGABYTES

    def __str__(self) -> str:
        ratio = self.ours.seconds / self.theirs.seconds
        times = [f"{cost.seconds * 1000:,.{1 if cost.seconds < 0.1 else 0}f} ms" for cost in (self.ours, self.theirs)]
        slow, large = ratio > (self.target or ratio), self.ours.megabytes > self.most_megabytes
        memory = _marked(f"{self.ours.megabytes:.0f} MB", large)
        cells = [self.name, self.against, *times, _marked(f"{ratio:.2f}", slow), str(self.target or ""), memory]
        return f"| {' | '.join(cells)} |"


def _marked(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text


class Bench(NamedTuple):
    scratch: Path
    rounds: int
    by_cpu: bool

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def run(self, command: Command, status: int = 0) -> Cost:
        shutil.rmtree(self.out, ignore_errors=True)
        start, nothing = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen(command, env=ENVIRONMENT, stdout=nothing, stdin=nothing, cwd=self.scratch)
        _, ended, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            raise SystemExit(f"{command} ended with {process.returncode}")
        seconds = usage.ru_utime + usage.ru_stime if self.by_cpu else time.perf_counter() - start
        return Cost(seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))

    def compare(self, *commands: Command, rounds: int = 0, status: int = 0) -> list[Cost]:
        """Medians of alternating runs. Unless the rounds are given, a first one fills the caches."""
        runs = [[self.run(command, status) for command in commands] for _ in range(rounds or self.rounds + 1)]
        return [
            Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
            for costs in zip(*(runs if rounds else runs[1:]), strict=True)
        ]

    def inputs(self) -> None:
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", "scripts.benchmark_inputs", self.scratch], cwd=ROOT, check=True)


def screens(bench: Bench) -> Iterator[Row]:
    measure = [sys.executable, "-m", "scripts.benchmark_screens"]
    for line in subprocess.run(measure, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines():
        name, against, ours, theirs, target, megabytes = json.loads(line)
        yield Row(name, against, Cost(ours, megabytes), Cost(theirs, 0), target)


def generate(bench: Bench) -> Iterator[Row]:
    template = bench.scratch / "template"
    template.mkdir()
    (template / "copier.yml").write_text("name: {type: str, default: shop}\n")
    for index in range(10):
        text = 'resource "azurerm_resource_group" "this" {\n  name = "rg-{{ name }}"\n}\n' * 10
        (template / f"file{index}.tf.jinja").write_text(text)
    targets = {"dedicated.yaml": 0.8, "product.yaml": 1.0}
    ours: list[Command] = [[WIZARD, "generate", ANSWERS / name, "--out", bench.out] for name in targets]
    copier, *costs = bench.compare(
        [TOOLS / "copier/bin/copier", "copy", "--defaults", "--quiet", template, bench.out],
        *ours,
    )
    for (name, target), cost in zip(targets.items(), costs, strict=True):
        yield Row(f"`generate` of `{name}`", "`copier copy` of a ten-file template", cost, copier, target)


def check(bench: Bench) -> Iterator[Row]:
    folder = shutil.copytree(ROOT / "tests/cases/clean/azurerm", bench.scratch / "clean")
    terraform: Command = [TOOLS / "conda/bin/terraform", f"-chdir={folder}"]
    bench.run([*terraform, "init", f"-plugin-dir={TOOLS / 'conda/plugins'}"])
    ours, theirs = bench.compare([WIZARD, "check", folder], [*terraform, "validate"])
    yield Row("`check` of `tests/cases/clean/azurerm`", "`terraform validate`", ours, theirs, 0.2)


def commands(bench: Bench) -> Iterator[Row]:
    """Those that have no peer, and need no subscription."""
    product = ANSWERS / "product.yaml"
    measured: dict[str, Command] = {
        "`size`": ["size", "--replicas", "90"],
        "`explain` of a word": ["explain", "revision"],
        "`learn --list`": ["learn", "--list"],
        "`explain` of an error": ["explain", "ManagedEnvironmentSubnetIsDelegated"],
        "`explain` of a rule": ["explain", "subnet-too-small"],
        "`completion`": ["completion", "bash"],
        "`schema`": ["schema"],
        "`init`": ["init", "--out", "-"],
        "`cost` of `product.yaml`": ["cost", product],
        "`cost --cheapest` of `product.yaml`": ["cost", "--cheapest", product],
    }
    copier: Command = [TOOLS / "copier/bin/copier", "--version"]
    theirs, *costs = bench.compare(copier, *([WIZARD, *words] for words in measured.values()), rounds=5)
    for name, cost in zip(measured, costs, strict=True):
        yield Row(name, "`copier --version`", cost, theirs, None)


def growth(bench: Bench) -> Iterator[Row]:
    bench.inputs()
    for apps in (10, 100):
        (bench.scratch / f"{apps}.yaml").write_text(design(apps))
    convert: Command = [WIZARD, "init", "--from", "compose", "--out", "converted.yaml", "--force"]
    generating: list[Command] = [
        [WIZARD, "generate", f"{name}.yaml", "--out", bench.out] for name in (10, 100, "converted")
    ]
    converting, ten, hundred, converted = bench.compare(convert, *generating, rounds=3)
    yield Row("`generate` of 100 apps", "Of 10 apps", hundred, ten, 10)
    yield Row("`init --from` of 50 Compose services", "`generate` of the result", converting, converted, 1)


def large(bench: Bench) -> Iterator[Row]:
    bench.inputs()
    archive = bench.scratch / "release.tar"
    subprocess.run(["git", "archive", "-o", archive, RELEASE, "wizard", "templates"], cwd=ROOT, check=True)
    with tarfile.open(archive) as files:
        files.extractall(bench.scratch, filter="data")
    (bench.scratch / "templates").rename(bench.scratch / "wizard/templates")
    compileall.compile_dir(bench.scratch / "wizard", quiet=1)
    # With -m, the working folder's package comes before the installed one.
    released: Command = ["env", f"XDG_CACHE_HOME={bench.scratch / 'cache'}", sys.executable, "-m", "wizard"]
    for wizard in ([WIZARD], released):
        bench.run([*wizard, "generate", ANSWERS / "dedicated.yaml", "--out", bench.out])
    measured: dict[str, tuple[Command, int]] = {
        "`generate` of ten stages of 50 apps": (["generate", "stages.yaml", "--out", bench.out], 0),
        "`check` of 48,000 lines": (["check", "folder"], 0),
        "`check` of a plan of 4,000 resources": (["check", "plan.json"], 1),
    }
    for name, (words, status) in measured.items():
        ours, theirs = bench.compare([WIZARD, *words], [*released, *words], rounds=5, status=status)
        yield Row(name, f"Version 0.2.0, in {theirs.megabytes:.0f} MB", ours, theirs, 0.5, theirs.megabytes)


PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    part.__name__: part for part in (screens, generate, check, commands, growth, large)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--rounds", type=int, default=11, help="for the rows against copier copy and Terraform")
    parser.add_argument("--cpu", action="store_true", help="time commands by processor time, on a busy machine")
    arguments = parser.parse_args()
    compileall.compile_dir(ROOT / "wizard", quiet=1)  # As pip does for an ordinary install.
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}\n")
    print("| Measure | Against | Ours | Theirs | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|---|")
    for name in arguments.only or PARTS:
        with TemporaryDirectory() as scratch:
            for row in PARTS[name](Bench(Path(scratch), arguments.rounds, arguments.cpu)):
                print(row, flush=True)


if __name__ == "__main__":
    main()

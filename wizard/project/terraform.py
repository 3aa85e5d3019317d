"""Runs the user's own Terraform or OpenTofu on a scratch copy."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from wizard.cache import cache_folder
from wizard.deployment.findings import Finding, Severity
from wizard.deployment.values import Origin
from wizard.project.checks import TERRAFORM, Check

RULE = "terraform"
TIMEOUT_SECONDS = 600
_NOT_COPIED = shutil.ignore_patterns(".*", "*.tfstate*", "*.tfvars*", "*.tfplan", "tfplan", "node_modules")
_LEADING_UP = re.compile(r'(?:\.\./)+[^"$\s\0]*')


class _Stopped(Exception):
    pass


def validate(
    files: Mapping[str, str],
    folder: Path,
    removed: Collection[str],
    plugin_dir: Path | None,
    progress: Callable[[str], None] | None,
    cancel: Event | None,
) -> tuple[Check, list[Finding]]:
    """`files` are laid over a copy of `folder`, so that the user's own files and modules count."""
    program = shutil.which("terraform") or shutil.which("tofu")
    if not program:
        return Check(TERRAFORM, "not run", "neither terraform nor tofu is on the PATH"), []
    name = f"{Path(program).stem} validate"
    plugins = [f"-plugin-dir={plugin_dir.resolve()}"] if plugin_dir else []
    try:
        with TemporaryDirectory(prefix="aca-wizard-") as temporary:
            # At the same depth as the real folder, so that a path like ../modules has somewhere to lead.
            real = folder.resolve()
            scratch = _mirrored(real, temporary)
            _fill(scratch, files, folder, removed)
            _link_surroundings(scratch, real, temporary)
            for arguments in (["init", "-backend=false", "-input=false", *plugins], ["validate", "-json"]):
                if progress:
                    progress(f"Running {Path(program).stem} {arguments[0]}…")
                status, output, complaint = _run([program, *arguments, "-no-color"], scratch, cancel)
                if status and arguments[0] == "init":
                    return Check(name, "not run", f"init failed: {_gist(complaint)}"), []
        findings = [_finding(diagnostic) for diagnostic in json.loads(output)["diagnostics"]]
    except (_Stopped, OSError) as reason:
        return Check(name, "not run", str(reason)[:300]), []
    except (ValueError, KeyError):
        return Check(name, "not run", f"it gave no verdict: {_gist(complaint)}"), []
    return Check(name, "failed" if status else "passed", "in a scratch copy"), findings


def _fill(scratch: Path, files: Mapping[str, str], folder: Path, removed: Collection[str]) -> None:
    if any(folder.glob("*.tf")):
        shutil.copytree(folder, scratch, ignore=_NOT_COPIED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for name in removed:
        (scratch / name).unlink(missing_ok=True)
    for name, text in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text, "utf-8")


def _mirrored(path: Path, temporary: str) -> Path:
    return Path(temporary, *path.parts[1:])


def _link_surroundings(scratch: Path, real: Path, temporary: str) -> None:
    """Links to the modules and files outside the folder that it names."""
    named = {
        Path(os.path.normpath(real / file.parent.relative_to(scratch) / path))
        for pattern in ("*.tf", "*.tf.json")
        for file in scratch.rglob(pattern)
        for path in _LEADING_UP.findall(file.read_text("utf-8", errors="replace"))
    }
    pending = sorted(named, reverse=True)
    while pending:
        target = pending.pop()
        link = _mirrored(target, temporary)
        if target in real.parents:
            pending += target.iterdir() if target.is_dir() else ()
        elif target.exists() and not target.is_relative_to(real) and not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)


def _run(command: list[str], scratch: Path, cancel: Event | None) -> tuple[int, str, str]:
    environment = {**os.environ, "CHECKPOINT_DISABLE": "1", "TF_DATA_DIR": str(scratch / ".terraform")}
    downloads = command[1] == "init" and not any(argument.startswith("-plugin-dir") for argument in command)
    if downloads and "TF_PLUGIN_CACHE_DIR" not in environment and (cache := cache_folder()):
        # A provider is a download of hundreds of megabytes, and the scratch copy has no lock file.
        (cache / "plugins").mkdir(exist_ok=True)
        environment["TF_PLUGIN_CACHE_DIR"] = str(cache / "plugins")
        environment["TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE"] = "1"
    deadline = time.monotonic() + TIMEOUT_SECONDS
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=scratch, env=environment, encoding="utf-8", errors="replace", start_new_session=True, **pipes
    ) as process:
        try:
            while not (cancel and cancel.is_set()):
                with suppress(subprocess.TimeoutExpired):
                    output, complaint = process.communicate(timeout=0.1)
                    return process.returncode, output, complaint
                if time.monotonic() > deadline:
                    raise _Stopped(f"it took over {TIMEOUT_SECONDS} s")
            raise _Stopped("it was cancelled")
        finally:
            if process.returncode is None:
                _end(process)


def _end(process: subprocess.Popen[str]) -> None:
    """With the providers that it started, which would otherwise run on for ever."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _gist(complaint: str) -> str:
    return " ".join(complaint.rpartition("Error: ")[2].split())[:300]


def _finding(diagnostic: dict[str, Any]) -> Finding:
    where = diagnostic.get("range", {})
    at = Origin(file=where.get("filename"), line=where.get("start", {}).get("line"))
    remedy = " ".join(diagnostic.get("detail", "").split()) or "Run terraform validate in the folder to see more."
    return Finding(Severity(diagnostic["severity"]), at, diagnostic["summary"], remedy, RULE)

"""What `deploy`, `rollback` and `destroy` share: the terminal, the ending and the JSON."""

import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from wizard import ANSWERS_FILE
from wizard.answers.saving import as_data
from wizard.cli import online
from wizard.cli.printing import Refusal, echo_json, finding_data, finding_text, unchecked_data
from wizard.deploy.console import Console
from wizard.deploy.errors import Declined, Failure, Unusable
from wizard.deploy.folder import run_folder
from wizard.deploy.programs import on_stop
from wizard.deploy.runner import Options, Result, Runner
from wizard.deployment.findings import Finding, errors
from wizard.folder import interrupted
from wizard.subscription.errors import AzureError
from wizard.subscription.target import Target
from wizard.wording import listing, printable

INTERRUPTED = 130
_WIDEST = 100


class _Terminal:
    """With JSON, all but the JSON goes to standard error."""

    def __init__(self, target: Target, as_json: bool) -> None:
        self._target, self._err = target, as_json

    def echo(self, text: str) -> None:
        # A terminal that has closed must not stop an apply half-way.
        with suppress(OSError):
            click.echo(text, err=self._err)

    def heading(self, text: str) -> None:
        self.echo(click.style(text, bold=True))

    def line(self, text: str) -> None:
        self.echo(f"  {text}".rstrip())

    def finding(self, finding: Finding) -> None:
        for line in finding_text(online.placed([finding], self._target)[0]).split("\n"):
            self.line(line)

    def _reply(self, question: str, *, hidden: bool = False) -> str:
        try:
            return str(click.prompt(question, "", show_default=False, hide_input=hidden, err=self._err))
        except click.Abort as abort:
            if isinstance(abort.__context__, KeyboardInterrupt):
                raise KeyboardInterrupt from None
            self.echo("")
            raise Declined("Nothing was changed, as there was no reply. --yes agrees to what loses no data.") from None

    def agrees(self, question: str) -> bool:
        return self._reply(f"{question} [y/N]").strip().lower() in ("y", "yes")

    def types(self, question: str, word: str) -> bool:
        return self._reply(question).strip().lower() == word

    def secret(self, question: str) -> str | None:
        if not sys.stdin.isatty():
            return None
        while not (value := self._reply(question, hidden=True)):
            self.line("Azure refuses an empty secret.")
        return value


def _one_target(folder: Path | None, stage: str | None) -> Target:
    targets = online.opened(folder, stage)
    if len(targets) > 1:
        raise Refusal(f"Say which stage, with --stage {listing((item.review.stage for item in targets), 'or')}.")
    return targets[0]


def _need_current_files(target: Target) -> None:
    """The release follows the answers and Terraform follows the files, so the two must agree."""
    folder, review = target.project.folder, target.review
    if not any(target.folder.glob("*.tf")):
        command = f"aca-wizard generate {shlex.quote(str(folder / ANSWERS_FILE))}"
        raise Refusal(printable(f"{target.folder} holds no Terraform. First run: {command}"))
    last = review.history.last
    if interrupted(folder) or not last or not review.answers or as_data(last.answers) != as_data(review.answers):
        command = f"aca-wizard generate {shlex.quote(str(folder / ANSWERS_FILE))} --out {shlex.quote(str(folder))}"
        raise Refusal(printable(f"The answers have changed since the Terraform was written. First run: {command}"))


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt


def run(name: str, folder: Path | None, stage: str | None, output_format: str, options: Options) -> None:
    target = _one_target(folder, stage)
    _need_current_files(target)
    terminal = _Terminal(target, output_format == "json")
    console, result = Console(terminal), Result()
    width = min(shutil.get_terminal_size().columns, _WIDEST) - 2
    commands: dict[str, Callable[[Runner], None]] = {
        "deploy": Runner.deploy,
        "rollback": Runner.rollback,
        "destroy": Runner.destroy,
    }
    try:
        # A newer release's rules must not stand between anybody and a rollback.
        if name == "deploy" and (found := errors(target.review.findings)):
            result.findings += found
            for finding in found:
                terminal.finding(finding)
            raise Declined("Nothing was changed, because the answers have errors.")
        with on_stop(_interrupt), run_folder(target.folder) as own:
            commands[name](Runner(target, own, console, options, result, width))
        outcome, status, message = "done", 0, _success(name, result)
    except (Unusable, AzureError) as refusal:
        raise Refusal(console.safe(str(refusal))) from None
    except Declined as refusal:
        outcome, status, message = "stopped", 1, str(refusal)
    except Failure as failure:
        state = "The last good release is running. " if result.went_back else ""
        outcome, status = "failed", 1
        message = f"{failure}\n{state}Once that is mended, `aca-wizard {name}` carries on."
    except KeyboardInterrupt:
        outcome, status, message = "interrupted", INTERRUPTED, f"Interrupted. `aca-wizard {name}` carries on from here."
    terminal.echo(f"\n{console.safe(message)}")
    if output_format == "json":
        echo_json({"outcome": outcome, "message": console.safe(message), **_data(result, target)})
    raise click.exceptions.Exit(status)


def _success(name: str, result: Result) -> str:
    release = f" {result.release}" if result.release else ""
    headline = {"deploy": f"Deployed{release}.", "rollback": f"Rolled back to{release}."}.get(name, "Nothing is left.")
    return "\n".join([headline, *(f"{app}: {url}" for app, url in result.urls.items())])


def _data(result: Result, target: Target) -> dict[str, object]:
    return {
        "stage": target.review.stage or None,
        "release": result.release,
        "urls": result.urls,
        "changes": [item._asdict() for item in result.changes],
        "failed_step": result.failed_step,
        "causes": result.causes,
        "went_back": result.went_back,
        "findings": [finding_data(item) for item in online.placed(result.findings, target)],
        "unchecked": [unchecked_data(item) for item in result.unchecked],
    }

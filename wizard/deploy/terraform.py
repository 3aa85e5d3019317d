"""The user's Terraform or OpenTofu, read through its JSON messages."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wizard.deploy import programs
from wizard.deploy.console import Console, duration
from wizard.deploy.errors import Failure, Unusable
from wizard.deploy.folder import RunFolder
from wizard.release import SavedPlan

_WORDS = {
    "create": ("creating", "created"),
    "update": ("changing", "changed"),
    "delete": ("destroying", "destroyed"),
}
_REMINDER_SECONDS = 30
_LONGEST_LINE = 500
# A run that was killed leaves Terraform to finish, with the lock.
_WAIT_FOR_LOCK = "-lock-timeout=10m"
_ALREADY_THERE = re.compile(r'resource with the ID "([^"]+)" already exists', re.I)


@dataclass
class Plan:
    saved: SavedPlan
    file: bytes
    """It holds secrets, so it is on disk only while Terraform reads or writes it."""


class AlreadyThere(Failure):
    def __init__(self, failure: Failure, ids: dict[str, str]) -> None:
        super().__init__(str(failure), failure.details)
        self.ids = ids
        """By address: what an earlier run began to create, and the state lacks."""


def find_program(folder: Path, wanted: str | None) -> str:
    """Unless one is `wanted`, the one that wrote the folder's lock file comes first."""
    lock = folder / ".terraform.lock.hcl"
    by_tofu = lock.is_file() and b"registry.opentofu.org" in lock.read_bytes()
    for name in [wanted] if wanted else ["tofu", "terraform"] if by_tofu else ["terraform", "tofu"]:
        if program := shutil.which(name):
            return str(Path(program).absolute())
    missing = f"{wanted} is not" if wanted else "Neither terraform nor tofu is"
    raise Unusable(f"{missing} on the PATH. See https://developer.hashicorp.com/terraform/install or opentofu.org.")


class Terraform:
    def __init__(self, program: str, folder: Path, own: RunFolder, console: Console) -> None:
        self._program, self._folder, self._own, self._console = program, folder, own, console
        self.name = Path(program).stem
        self.variables: dict[str, str] = {}
        """They travel in the environment, which other users cannot list."""
        self.subscription = ""
        self._file = own.scratch / "plan"

    def init(self, plugin_dir: Path | None) -> None:
        options = ["-input=false", "-no-color", *([f"-plugin-dir={plugin_dir.resolve()}"] if plugin_dir else [])]
        try:
            self._text("init", *options)
        except Failure as failure:
            # The answers now ask for another version of a provider than the lock file has.
            if "init -upgrade" not in " ".join(" ".join(failure.details).split()):
                raise
            self._text("init", "-upgrade", *options)

    def plan(self, *, targets: Sequence[str] = (), options: Sequence[str] = ()) -> Plan:
        options = [*options, *(f"-target={address}" for address in targets)]
        try:
            self._messages(["plan", *options, f"-out={self._file}"], lambda _: None)
            document = self._document("show", "-json", str(self._file))
            plan = Plan(SavedPlan(document), self._file.read_bytes())
        finally:
            self._file.unlink(missing_ok=True)
        self._console.hide(_sensitive_in(document.get("prior_state", {})))
        if not targets and "-destroy" not in options:
            self._own.unfinished = {item for item in self._own.unfinished if plan.saved.is_new(item)}
        return plan

    def apply(self, plan: Plan, title: Callable[[str], str]) -> None:
        earlier, found = self._own.unfinished, dict[str, str]()

        def follow(message: dict[str, Any]) -> None:
            if hook := message.get("hook"):
                # Terraform has read the plan by now. Windows may refuse until it has ended.
                with suppress(OSError):
                    self._file.unlink()
                self._progress(message["type"], hook, title)
            diagnostic = message.get("diagnostic", {})
            if match := _ALREADY_THERE.search(f"{diagnostic.get('summary')} {diagnostic.get('detail')}"):
                found[diagnostic.get("address", "")] = match[1]

        try:
            self._file.write_bytes(plan.file)
            self._messages(["apply", str(self._file)], follow)
        except Failure as failure:
            if ours := {address: found[address] for address in found.keys() & earlier}:
                raise AlreadyThere(failure, ours) from None
            raise
        finally:
            self._file.unlink(missing_ok=True)
            # What was there before we first tried is somebody else's.
            self._own.unfinished -= found.keys() - earlier

    def _progress(self, kind: str, hook: dict[str, Any], title: Callable[[str], str]) -> None:
        address, action = hook.get("resource", {}).get("addr", ""), hook.get("action")
        if action not in _WORDS or address.startswith("terraform_data."):
            return
        doing, done = _WORDS[action]
        seconds = hook.get("elapsed_seconds", 0)
        if kind == "apply_start":
            if action == "create":
                self._own.unfinished |= {address}
            self._console.say(f"{doing} {title(address)}")
        elif kind == "apply_complete":
            self._own.unfinished -= {address}
            self._console.say(f"{done} {title(address)} ({duration(seconds)})")
        elif kind == "apply_errored":
            self._console.say(f"failed {doing} {title(address)} ({duration(seconds)})")
        elif kind == "apply_progress" and seconds % _REMINDER_SECONDS < 10:
            self._console.say(f"still {doing} {title(address)} ({duration(seconds)})")

    def adopt(self, address: str, resource_id: str, *, broken: bool) -> None:
        self._text("import", "-input=false", "-no-color", _WAIT_FOR_LOCK, address, resource_id)
        if broken:
            self._text("taint", "-no-color", _WAIT_FOR_LOCK, address)

    def outputs(self) -> dict[str, Any]:
        found = self._document("output", "-json")
        return {name: item["value"] for name, item in found.items() if not item.get("sensitive")}

    def hide_state(self) -> None:
        """Before a log is shown, which may hold any secret that has been made since the plan."""
        with suppress(Failure):
            self._console.hide(_sensitive_in(self._document("show", "-json")))

    def _run(self, arguments: Sequence[str], on_line: Callable[[str], None]) -> int:
        def stopping() -> None:
            self._console.say(f"Stopping. {self.name} is saving its state; another interrupt may lose some of it.")

        environment = {f"TF_VAR_{name}": value for name, value in self.variables.items()}
        # So that it stays the one that was shown, whatever becomes of the Azure CLI's default meanwhile.
        environment |= {"ARM_SUBSCRIPTION_ID": self.subscription, "TF_IN_AUTOMATION": "1"}
        # The runner looks into the group before each apply, and needs no Azure CLI as the folder's own check does.
        environment["DELETE_WHOLE_GROUP"] = "true"
        return programs.run([self._program, *arguments], self._folder, environment, on_line, stopping)

    def _text(self, *arguments: str) -> list[str]:
        lines: list[str] = []
        if self._run(arguments, lines.append):
            first = next((number for number, line in enumerate(lines) if "Error" in line), 0)
            # The other commands print the state.
            shown = lines[first:] if first or arguments[0] not in ("show", "output") else lines[:5]
            raise Failure(f"{self.name} {arguments[0]} failed.", list(map(self._shortened, shown)))
        return lines

    def _shortened(self, line: str) -> str:
        """Its secrets go first, since a part of one would not be recognised."""
        return self._console.safe(line)[:_LONGEST_LINE]

    def _document(self, *arguments: str) -> dict[str, Any]:
        lines = self._text(*arguments)
        # Warnings, and the logs of TF_LOG, may stand around it.
        start = next((number for number, line in enumerate(lines) if line.startswith("{")), 0)
        try:
            return dict(json.JSONDecoder().raw_decode("\n".join(lines[start:]))[0])
        except (ValueError, TypeError):
            raise Failure(f"What {self.name} {arguments[0]} printed was not understood.") from None

    def _messages(self, arguments: Sequence[str], on_message: Callable[[dict[str, Any]], None]) -> None:
        errors: list[str] = []
        stray: list[str] = []

        def read(line: str) -> None:
            try:
                message = dict(json.loads(line))
            except (ValueError, TypeError):
                stray.append(line)
                return
            # No other message is shown: one of type log can hold the whole state.
            if message.get("diagnostic", {}).get("severity") == "error":
                errors.append(_error_text(message["diagnostic"]))
            on_message(message)

        command, *rest = arguments
        if self._run([command, "-json", "-input=false", _WAIT_FOR_LOCK, *rest], read):
            raise Failure(f"{self.name} {command} failed.", errors or list(map(self._shortened, stray[-20:])))


def _error_text(diagnostic: Mapping[str, Any]) -> str:
    where = diagnostic.get("range") or {}
    place = f"{where['filename']}:{where['start']['line']}" if where else ""
    subject = " at ".join(filter(None, (diagnostic.get("address"), place)))
    parts = (f"Error: {diagnostic.get('summary', '')}", subject and f"In {subject}.", diagnostic.get("detail"))
    return "\n".join(filter(None, parts))


def _sensitive_in(state: Mapping[str, Any]) -> Iterator[str]:
    modules = [state.get("values", {}).get("root_module", {})]
    for module in modules:
        modules += module.get("child_modules", [])
        for resource in module.get("resources", []):
            yield from _marked(resource.get("values"), resource.get("sensitive_values"))


def _marked(value: Any, marks: Any) -> Iterator[str]:
    """`marks` has the shape of the value, with true where all below is sensitive."""
    if isinstance(value, dict):
        for key, item in value.items():
            # azurerm marks an app's whole secret block, with the name that an error is about.
            if key not in ("name", "identity"):
                yield from _marked(item, marks.get(key) if isinstance(marks, dict) else marks)
    elif isinstance(value, list):
        for item, mark in zip(value, marks if isinstance(marks, list) else [marks] * len(value), strict=False):
            yield from _marked(item, mark)
    elif isinstance(value, str) and marks is True:
        yield value

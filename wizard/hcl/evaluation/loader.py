"""A folder of Terraform to its expanded resources."""

import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wizard.hcl.diagnostics import Gap, LoadError, Location, Problem
from wizard.hcl.evaluation.calls import CallTree
from wizard.hcl.evaluation.cycles import cycles
from wizard.hcl.evaluation.dependencies import Dependencies
from wizard.hcl.evaluation.downloads import DATA_FOLDER, Downloads
from wizard.hcl.evaluation.evaluator import Evaluator
from wizard.hcl.evaluation.files import Files
from wizard.hcl.evaluation.inputs import root_inputs
from wizard.hcl.evaluation.instance import Instance, WrittenInstance
from wizard.hcl.evaluation.module import Module
from wizard.hcl.evaluation.names import Declared, declared_in, undeclared
from wizard.hcl.evaluation.requirements import LOCK_FILE, Requirement, requirements
from wizard.hcl.evaluation.run import Run
from wizard.hcl.evaluation.scope import Scope, Tree
from wizard.hcl.evaluation.sources import Sources
from wizard.hcl.syntax.parser import collector_paused, parse_expression
from wizard.hcl.syntax.tree import constant


class Configuration:
    """Bodies are evaluated on first use, which can meet a limit.

    So read `problems` and `complete` after the bodies that matter.
    """

    has_exact_lines = True
    """Whether each value has its own line, and not that of the argument or the file around it."""

    def __init__(self, run: Run, sources: Sources, required: dict[str, Requirement]) -> None:
        self.instances: list[Instance] = []
        self.providers: list[Instance] = []
        self.requirements = required
        self.problems: list[Problem] = run.problems
        self.gaps: list[Gap] = run.gaps
        self.blanks = run.blanks
        """The lines whose text is, or is built from, a root variable's empty default, with that variable."""
        self.sensitive_variables: set[str] = set()
        self.secrets: set[str] = set()
        """Text that is known to be sensitive, wherever it turns up."""
        self.downloaded: dict[str, Location] = {}
        """For the address of each downloaded module instance, with its last dot, the user's call that leads to it."""
        self.downloaded_folders: dict[str, Location] = {}
        """For the folder of each downloaded module, the first such call."""
        self._run = run
        self._sources = sources

    @property
    def complete(self) -> bool:
        """False if resources may exist that were not seen."""
        return self._run.complete

    @property
    def knows_secrets(self) -> bool:
        """Whether anything is known of a sensitive value."""
        return self._run.knows_secrets

    def caller(self, file: str, address: str) -> Location | None:
        """If the file was downloaded, the user's module call that leads to the block with this address."""
        first = self.downloaded_folders.get(posixpath.dirname(file))
        calls = (call for prefix, call in self.downloaded.items() if address.startswith(prefix))
        return first and next(calls, first)

    def line(self, location: Location) -> str:
        return self._sources.line(location)


def load(
    source: Path | Mapping[str, str],
    *,
    var_files: Sequence[Path] = (),
    variables: Mapping[str, str] = {},
    overlay: Mapping[str, str | None] = {},
    workspace: str | None = None,
    environment: Mapping[str, str] = {},
    reveal: bool = False,
    fill: bool = False,
) -> Configuration:
    """`source` is a folder, or file names with their text. `variables` are as given to `-var`.

    With an `overlay`, the folder is read as it will be once those files are written, and need not exist yet.
    `environment` is looked at for TF_VAR_ values, TF_WORKSPACE and TF_DATA_DIR. To `reveal` is to take sensitive
    values as plain ones, so nothing that comes of it may be shown. To `fill` is to take empty defaults as unknown.
    """
    _check_usage(source, var_files, may_be_new=bool(overlay))
    run = Run(reveals=reveal, fills=fill)
    sources = Sources(run, source, overlay)
    data_folder = environment.get("TF_DATA_DIR") or DATA_FOLDER
    workspace = workspace or environment.get("TF_WORKSPACE") or _selected_workspace(sources, data_folder)
    with collector_paused():
        calls = CallTree(run, sources, Downloads(sources, data_folder))
        for module in calls.modules.values():
            for problem in undeclared(module):
                run.report(problem)
        for problem in cycles(calls.root):
            run.report(problem)
        folder = source if isinstance(source, Path) else Path()
        inputs = root_inputs(run, sources, calls.root.module, folder, var_files, variables, environment)
        lock = sources.document(LOCK_FILE) if LOCK_FILE in sources.names(".") else None
        configuration = Configuration(run, sources, requirements(calls.modules.values(), lock))
        configuration.sensitive_variables = {
            key[1] for key, item in calls.root.module.declarations.items() if key[0] == "var" and item.sensitive
        }
        seen: set[Module] = set()
        tree = Tree(run, Dependencies(), Files(sources), workspace)
        for member in Scope(tree, calls.root, "", inputs.get, True).walk():
            if isinstance(member, Instance):
                configuration.instances.append(member)
                continue
            if member.call.downloaded_by:
                configuration.downloaded[member.prefix] = member.call.downloaded_by
                configuration.downloaded_folders.setdefault(member.call.module.folder, member.call.downloaded_by)
            if member.call.module not in seen:
                seen.add(member.call.module)
                configuration.providers += _providers(member)
    return configuration


def declarations(source: Path | Mapping[str, str], overlay: Mapping[str, str | None] = {}) -> dict[str, Declared]:
    """What the folder's own files declare, by address, as in `var.x`, `module.x` or `data.type.x`.

    Nothing is evaluated, and a file that cannot be parsed declares nothing.
    """
    run = Run()
    return declared_in(Module(run, Sources(run, source, overlay), "."))


def evaluate(expression: str) -> Any:
    """The plain value of an expression that names nothing."""
    return Evaluator(Run(), "").guarded(parse_expression(expression), {}).value


def _check_usage(source: Path | Mapping[str, str], var_files: Sequence[Path], may_be_new: bool) -> None:
    try:
        if isinstance(source, Path) and (source.exists() or not may_be_new):
            if not source.is_dir():
                raise LoadError(f"{source} is not a folder.")
            next(source.iterdir(), None)
        for path in var_files:
            if not path.exists() or path.is_dir():
                raise LoadError(f"The variable file {path} does not exist.")
    except OSError as error:
        raise LoadError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _selected_workspace(sources: Sources, data_folder: str) -> str | None:
    """Where none was ever selected, "default" would be a guess: a pipeline usually selects one."""
    selected = "environment" in sources.names(data_folder)
    return (sources.text(f"{data_folder}/environment") or "").strip() if selected else None


def _providers(scope: Scope) -> list[Instance]:
    providers: list[Instance] = []
    for declaration in scope.call.module.providers:
        alias = constant(declaration.block.body, "alias")
        address = f"{scope.prefix}provider.{declaration.block.labels[0]}" + (f".{alias}" if alias else "")
        providers.append(WrittenInstance(scope, declaration, address, {}, scope.certain))
    return providers

"""From a path to the text of an answers file, with notes on what was guessed, changed or left out."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.answers.file import MAX_BYTES, UnusableFile
from wizard.answers.saving import to_yaml
from wizard.azure.services import offered
from wizard.compose import COMPOSE_NAMES, costs, find
from wizard.compose.binds import walk
from wizard.compose.design import Choices, Design
from wizard.compose.files import WIDEN, Files, is_file, is_folder, real
from wizard.compose.forms import Mount
from wizard.compose.loading import Loader
from wizard.compose.notes import Note, Notes
from wizard.compose.verdict import Verdict, verdict_on, with_obstacles
from wizard.deployment.findings import errors
from wizard.insight.cost import estimate
from wizard.project.review import Review
from wizard.wording import count, listing, wrapped

_DOCKERFILE = re.compile(r"(?i)(.*\.)?(docker|container)file(\.(?!ya?ml$).*)?")


class Database(NamedTuple):
    """A service that can be managed, or kept as a container."""

    name: str
    title: str
    managed: bool
    cost: str
    container_cost: str


class Conversion(NamedTuple):
    text: str
    summary: str
    notes: list[Note]
    databases: list[Database]
    verdict: Verdict


def convert(
    paths: Sequence[Path],
    *,
    keep: Collection[str] = (),
    manage: Collection[str] = (),
    profiles: Sequence[str] = (),
    env_files: Sequence[Path] = (),
    project_folder: Path | None = None,
    answers_folder: Path | None = None,
) -> Conversion:
    """Later paths override earlier ones. Raises `UnusableFile` unless the answers will generate without an error."""
    sources = [_source(path) for path in paths]
    files, notes = Files(project_folder or sources[0].parent), Notes()
    for given, source in zip(paths, sources, strict=True):
        if given.is_dir() and source.is_symlink() and not files.holds(source):
            raise UnusableFile(str(given / source.name), None, "This is a link out of the project's folder.", WIDEN)
    loader = Loader(files, notes)
    if len(sources) == 1 and _DOCKERFILE.fullmatch(sources[0].name):
        project = loader.load_dockerfile(sources[0])
    else:
        project = loader.load(sources, [real(path) for path in env_files], profiles)
        _note_override(sources, files, notes)
    design = Design(project, Choices(keep, manage, real(answers_folder or files.folder)), files, notes)
    databases = _databases(design, [*keep, *manage])
    review = Review(design.answers())
    _refuse_errors(review, design)
    assert review.answers and review.deployment
    listed = notes.in_order()
    text = _with_comments(to_yaml(with_obstacles(review.answers, design)), listed, design)
    if len(text.encode()) > MAX_BYTES:
        message = f"The answers would be over the limit of {MAX_BYTES // 1024} KiB."
        raise project.at.refusal(message, "Import a part of the project.")
    parts = {"app": design.apps, "job": design.jobs, "managed service": design.managed}
    made = listing(count(len(items), noun) for noun, items in parts.items() if items)
    return Conversion(
        text, f"{made}, for {estimate(review.deployment).headline}.", listed, databases, verdict_on(review, design)
    )


def _source(path: Path) -> Path:
    found = find(path) if is_folder(path) else path
    if found is None:
        raise UnusableFile(str(path), None, "This folder has no Compose file and no Dockerfile.", "Name the file.")
    if not is_file(found):
        raise UnusableFile(str(path), None, "There is no such file or folder.", "Check the path.")
    return real(found.parent) / found.name


def _note_override(sources: list[Path], files: Files, notes: Notes) -> None:
    for name in COMPOSE_NAMES if len(sources) == 1 else ():
        override = sources[0].with_name(name.replace(".", ".override."))
        if sources[0].name in COMPOSE_NAMES and is_file(override):
            message = "This file was not read, as such files mostly hold settings for development."
            remedy = f"To have it, import with --from {sources[0].name} --from {override.name}."
            notes.add("left out", files.start_of(override), message, remedy)


def _databases(design: Design, keep: Collection[str]) -> list[Database]:
    names = [service.name for service in design.databases]
    if unknown := sorted(set(keep) - {service.name for service in design.project.services}):
        remedy = f"The databases are {listing(map(repr, names))}." if names else "Leave out --keep."
        raise design.project.at.refusal(f"There is no service {unknown[0]!r} to keep or manage.", remedy)
    found = []
    for service in design.databases:
        kind, managed = str(service.software.managed), service in design.managed
        title = offered()[kind].title
        found.append(Database(str(service.name), title, managed, costs.managed(kind), costs.container()))
        if managed:
            message = f"{service.name} is managed {title}, for {costs.managed(kind)}. It is private, and starts empty."
            remedy = f"To keep the container, for {costs.container()}, import with --keep {service.name}."
            service.note("changed", service.at("image"), message, remedy, by_flag=True)
            for mount in (mount for mount in service.mounts if _has_first_scripts(mount)):
                problem = f"The managed {service.name} does not run the first scripts that are mounted here."
                service.obstacle(mount.at, problem, "Run them once from a job, or as a migration.")
            at = [mount.at for mount in service.mounts if mount.kind == "bind" and "conf" in mount.target]
            for place in (*at, *(word.at for word in service.words[:1])):
                message = f"The managed {service.name} takes no command or settings file."
                service.note("left out", place, message, "Set what it needs on the server.")
    if design.managed:
        message = f"A new VNet keeps the databases private, for {costs.vnet()}."
        remedy = "Without it they have public addresses, behind a password."
        design.notes.add("guessed", design.managed[0].at("image"), message, remedy)
    return found


def _has_first_scripts(mount: Mount) -> bool:
    path = mount.folder / mount.source
    return "initdb" in mount.target and mount.source.isprintable() and (is_file(path) or any(walk(path)))


def _refuse_errors(review: Review, design: Design) -> None:
    services = {"apps": design.apps, "jobs": design.jobs, "services": design.managed}
    for finding in errors(review.findings):
        key, index, setting, *_ = (*finding.at.path, "", "", "")
        if isinstance(index, int) and str(key) in services:
            service = services[str(key)][index]
            raise service.at(str(setting)).refusal(f"In {service.name!r}: {finding.message}", finding.remedy)
        raise design.project.at.refusal(finding.message, finding.remedy)


def _with_comments(text: str, notes: list[Note], design: Design) -> str:
    """A note on one service stands above that service's answers, and the others at the top."""
    by_name: dict[str, list[Note]] = defaultdict(list)
    names = {str(service.name): name for service, name in design.names.items()}
    for note in notes:
        by_name[names.get(note.service, "")].append(note)
    header, _, body = text.partition("\n")

    def above(item: re.Match[str]) -> str:
        return _comment(by_name.pop(item[1], []), "  ") + item[0]

    body = re.sub(r'(?m)^  - name: "?([\w-]+)"?$', above, body)
    return f"{header}\n{_comment([note for rest in by_name.values() for note in rest], '')}{body}"


def _comment(notes: list[Note], indent: str) -> str:
    lines = (f"{note.place}: {note.kind}: {note.message} {note.remedy}" for note in notes)
    return "".join(f"{row}\n" for line in lines for row in wrapped(line, 118, f"{indent}# ", f"{indent}#   "))

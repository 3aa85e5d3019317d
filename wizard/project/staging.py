"""Keeps a deployment whole when stages are added, renamed or taken away around it."""

import posixpath
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from wizard.answers import stages
from wizard.answers.partial import name_of
from wizard.answers.shape import shape
from wizard.folder import Action, Choice, FileChange, FolderError, Update
from wizard.folder.snapshot import take_snapshot
from wizard.folder.text import plain
from wizard.folder.update import with_lines
from wizard.forecast.effects import Effect
from wizard.forecast.resources import effects
from wizard.plan import deployment_of
from wizard.project import local_state
from wizard.project.history import History, Run
from wizard.project.review import Review

# What Terraform reads or keeps in a folder, apart from the providers that `init` fetches again.
_TERRAFORMS = (
    *("*.tf", "*.tofu", "*.tfvars", "*.tf.json", "*.tfvars.json", "*.tfbackend", "*.tftest.hcl", "tests/*.tftest.hcl"),
    *(".terraform.lock.hcl", "terraform.tfstate", "terraform.tfstate.backup", "terraform.tfstate.d/*/*"),
    # Which remote state and workspace it uses. Left behind, they would offer to migrate one state over another.
    *(".terraform/terraform.tfstate", ".terraform/environment"),
)
_IGNORE = ".gitignore"
_RELATIVE_PATH = re.compile(
    r'(\bsource\s*=\s*"(?=\.\.?/)|\$\{path\.(?:module|root)\}/|\b(?:templatefile|file(?:base64|exists|sha\d+|md5)?)\("(?![/$~]))([^"$]*)'
)


def keeping_names(data: Any, history: History) -> Any:
    """The design, in which the stage that continues a deployment made without stages has that deployment's name."""
    names = stages.names(data)
    unnamed = [stage for stage in names if not stages.override_of(data, stage).get("name")]
    if history.last and unnamed:
        if history.last.answers.name in (name_of(stages.override_of(data, stage)) for stage in names):
            return data
        run = history.last
        return _named(data, min(unnamed, key=lambda stage: _distance(run, data, stage)), run.answers.name)
    # The name was saved in the folder's answers, but these may come from a file that never got it.
    for stage in unnamed:
        last = history.stages.get(stage, History()).last
        if last and last.answers.name == name_of(data):
            return _named(data, stage, last.answers.name)
    return data


def _named(data: Any, stage: str, name: str) -> Any:
    return stages.with_override(data, stage, stages.override_of(data, stage) | {"name": name})


def _distance(run: Run, data: Any, stage: str) -> tuple[float, int]:
    answers = shape(stages.of_stage(data, stage) | {"name": run.answers.name}).answers
    if answers is None:
        return float("inf"), 0
    found = effects(run.deployment, deployment_of(answers, run.pins))
    return sum(effect.destructive for effect in found), len(found)


def moves(folder: Path, history: History, reviews: Mapping[str, Review], recorded: Mapping[str, str]) -> dict[str, str]:
    """The files that follow a deployment to its new folder, the user's own and the state among them."""
    origins = {item.origin: stage for stage, item in reviews.items() if item.origin not in (None, stage)}
    found: dict[str, str] = {}
    for origin, stage in origins.items():
        assert origin is not None
        _need_room(folder, history, reviews, stage)
        paths = [path for pattern in _TERRAFORMS for path in sorted((folder / origin).glob(pattern)) if path.is_file()]
        names = {*reviews[stage].file_names, *(path.relative_to(folder / origin).as_posix() for path in paths)}
        names |= {posixpath.basename(name) for name in recorded if origin and posixpath.dirname(name) == origin}
        for name in sorted(names - {_IGNORE}):
            if posixpath.join(stage, name) not in recorded or stage in origins:
                found[posixpath.join(origin, name)] = posixpath.join(stage, name)
    homes = {run.answers.name: stage for stage, review in reviews.items() if (run := review.history.last)}
    former = {place: homes[name] for place, name in history.deployed.items() if name in homes and place not in reviews}
    for place, stage in (former | local_state.owners(folder, reviews)).items():
        for name in local_state.STATE_FILES:
            found[posixpath.join(place, name)] = posixpath.join(stage, name)
    found = {old: new for old, new in found.items() if old != new}
    for place in sorted({posixpath.dirname(old) for old in found}):
        if (lock := folder / place / ".terraform.tfstate.lock.info").exists():
            raise FolderError(
                f"Terraform is working in {lock.parent}, whose state has to move. Wait, or delete {lock}."
            )
    return found


def _need_room(folder: Path, history: History, reviews: Mapping[str, Review], stage: str) -> None:
    held = history.deployed.get(stage)
    if held and not any(item.history.last and item.history.last.answers.name == held for item in reviews.values()):
        raise FolderError(
            f"{folder / stage} holds {held}, which no stage continues, so another deployment cannot move there. "
            f"Remove {_subject(stage)} in a run of its own first, or give `name: {held}` to a stage."
        )


def _own_patterns(folder: Path, place: str, recorded: Mapping[str, str]) -> list[str]:
    """What the user added to a .gitignore."""
    name = posixpath.join(place, _IGNORE)
    ours = recorded.get(name, "").splitlines()
    return [line for line in plain(take_snapshot(folder / name).text("replace") or "").splitlines() if line not in ours]


def ignore_files_that_stay(folder: Path, files: Mapping[str, str], recorded: Mapping[str, str]) -> dict[str, Choice]:
    """A stage's folder that is no longer written may still hold what the user had git ignore."""
    dropped = (name for name in recorded if posixpath.basename(name) == _IGNORE and name not in files)
    return {name: Choice.KEEP for name in dropped if _own_patterns(folder, posixpath.dirname(name), recorded)}


def still_ignored(update: Update, reviews: Mapping[str, Review], recorded: Mapping[str, str]) -> Update:
    """What git ignored in a deployment's old folder, it ignores in the new one too."""
    for stage, review in reviews.items():
        if review.origin is not None and review.origin != stage:
            lines = _own_patterns(update.folder, review.origin, recorded)
            reason = f"with your lines from {posixpath.join(review.origin, _IGNORE)}"
            update = with_lines(update, posixpath.join(stage, _IGNORE), lines, reason)
    return update


def relinked(update: Update, generated: Mapping[str, str]) -> Update:
    """With the paths to modules and files still right in the files that move."""
    return update._replace(changes=[_relinked(change, update, generated) for change in update.changes])


def _relinked(change: FileChange, update: Update, generated: Mapping[str, str]) -> FileChange:
    source = update.sources.get(change.name)
    if not source or not change.name.endswith(".tf") or not change.writes:
        return change
    before = update.snapshots[source].text("replace") or ""
    text = before if change.action is Action.MOVE else change.after or ""
    # What is generated has its paths from the new folder already. The user may have renamed its file.
    old, new = posixpath.dirname(source), posixpath.dirname(change.name)
    ours = (text for name, text in generated.items() if posixpath.dirname(name) == new and name.endswith(".tf"))
    after = with_paths_from(text, old, new, {match[0] for text in ours for match in _RELATIVE_PATH.finditer(text)})
    if after == text:
        return change
    return FileChange(change.name, Action.UPDATE, before, after, f"from {source}, with its paths adjusted", "", True)


def with_paths_from(text: str, old: str, new: str, unchanged: Collection[str] = ()) -> str:
    """Terraform that was written in one folder, with its paths to modules and files as seen from another."""

    def relink(match: re.Match[str]) -> str:
        if match[0] in unchanged:
            return match[0]
        target = posixpath.normpath(posixpath.join(old, match[2]))
        path = posixpath.relpath(target, new or ".")
        path += "/" if match[2].endswith("/") or not match[2] else ""
        return match[1] + (f"./{path}" if match[2].startswith(".") and not path.startswith(".") else path)

    return _RELATIVE_PATH.sub(relink, text)


def stage_files(stage: str, review: Review) -> dict[str, str]:
    """By their paths from the project's folder."""
    files = {posixpath.join(stage, name): text for name, text in review.renderer.texts().items()}
    if stage:
        files[f"{stage}/README.md"] += (
            f"\n## Stage\n\nThis is the stage `{stage}`. `aca-wizard.yaml` and `.aca-wizard/` are in the folder above, "
            "and serve every stage.\n"
        )
    return files


def index_files(reviews: Mapping[str, Review]) -> dict[str, str]:
    """What the folder above the stages holds."""
    rows = [
        f"| [{stage}]({stage}/README.md) | `{review.answers.name}` | {review.answers.location} |\n"
        for stage, review in reviews.items()
        if review.answers
    ]
    readme = (
        "# Stages\n\n"
        "`aca-wizard.yaml` holds one design, and what each stage changes in it. Each stage is a Terraform folder with\n"
        "its own names and state, so run Terraform there.\n"
        "Every stage gets a copy of a `.tf` file that you put here.\n\n"
        f"| Stage | Project name | Region |\n|---|---|---|\n{''.join(rows)}\n"
        "To change the design, run `aca-wizard .` here, or edit the answers and run:\n\n"
        "```sh\naca-wizard generate aca-wizard.yaml --out .\n```\n"
    )
    return {"README.md": readme, ".gitignore": next(iter(reviews.values())).file(".gitignore")}


def effects_of(folder: Path, history: History, reviews: Mapping[str, Review]) -> list[Effect]:
    """What happens to whole deployments: those that come, move to another folder, or are no longer written."""
    continued = {review.origin: stage for stage, review in reviews.items() if review.history.last}
    deployed = {place: item.last for place, item in history.places.items() if item.last}
    found = [Effect("add", about=_subject(stage)) for stage in reviews if deployed and stage not in continued.values()]
    # After a merge, the record may have one deployment under both its old stage and its new one.
    living = {run.answers.name for review in reviews.values() if (run := review.history.last)}
    for place, run in deployed.items():
        name, stage = run.answers.name, continued.get(place)
        if stage is None and name in living:
            continue
        if stage is None:
            reason = (
                f"before you write this, run terraform destroy in {folder / place}, since deleting its files leaves "
                f"it running; to keep it, give `name: {name}` to the answers that continue it"
            )
            found.append(Effect("destroy", about=_subject(place), remark=reason))
        elif stage != place:
            reason = f"to {folder / stage}, with its names and its state"
            choice = f"; to keep it as another stage, give that one `name: {name}`" if len(reviews) > 1 else ""
            found.append(Effect("move", about=f"the deployment {name}", remark=reason + choice))
    return found


def dropped_folders(
    folder: Path, recorded: Mapping[str, str], files: Mapping[str, str], history: History
) -> list[Effect]:
    """Folders of Terraform beside the stages, such as the bootstrap, that are no longer written."""
    old, new = ({posixpath.dirname(name) for name in side if name.endswith(".tf")} for side in (recorded, files))
    reason = "deleting its files leaves what it made in Azure, which holds your deployment and its state"
    return [
        Effect("destroy", about=f"the folder {place}", remark=reason)
        for place in sorted(old - new - history.places.keys())
        if any((folder / place).glob("*.tf"))
    ]


def _subject(stage: str) -> str:
    return f"the stage {stage}" if stage else "the deployment without stages"

"""Decides what happens to one file."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from wizard.folder import markers
from wizard.folder.text import normalised, realigned, styled_like, unified_diff
from wizard.secrets import CERTAIN, masked

SoundnessCheck = Callable[[str, str], bool]


class Choice(StrEnum):
    KEEP = "keep"
    TAKE = "take"


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    MERGE = "merge"
    DELETE = "delete"
    MOVE = "move"
    UNCHANGED = "unchanged"
    KEEP = "keep"
    STAYS_DELETED = "stays deleted"
    CONFLICT = "conflict"


class FileChange(NamedTuple):
    name: str
    action: Action
    before: str | None
    after: str | None  # For a conflict, the text that is on offer.
    reason: str = ""
    clashes: str = ""
    needs_backup: bool = False

    @property
    def writes(self) -> bool:
        return self.action in (Action.CREATE, Action.UPDATE, Action.MERGE, Action.DELETE, Action.MOVE)

    @property
    def diff(self) -> str:
        """For showing. An earlier release may have written a password."""
        return masked(self.clashes or unified_diff(self.name, self.before, self.after), CERTAIN)


class Versions(NamedTuple):
    """One file as it was last generated, as it is on disk, and as it is generated now."""

    name: str
    base: str | None
    current: str | None
    generated: str | None
    written_before: bool
    verbatim: bool
    is_link: bool
    their_base: str | None = None
    """As another branch last generated it, in the middle of a git merge."""


def decide(file: Versions, choice: Choice | None, is_sound: SoundnessCheck | None) -> FileChange:
    if file.current is None and not file.is_link:
        return _absent(file, choice)
    if _same(file.name, file.current, file.generated):
        return _leave(file, Action.UNCHANGED)
    if choice == Choice.KEEP:
        return _leave(file, Action.KEEP)
    if choice == Choice.TAKE:
        return _replace(file)
    change = _reconcile(file, is_sound)
    if change.writes and file.is_link:
        return _conflict(file, "It is a symbolic link. Taking the generated text replaces only the link.")
    return change


def _absent(file: Versions, choice: Choice | None) -> FileChange:
    wanted = not file.written_before or file.verbatim or choice == Choice.TAKE
    if file.generated is not None and wanted:
        return FileChange(file.name, Action.CREATE, None, file.generated)
    return _leave(file, Action.STAYS_DELETED)


def _reconcile(file: Versions, is_sound: SoundnessCheck | None) -> FileChange:
    if file.verbatim:
        return _replace(file)
    if sides := markers.sides(file.current or ""):
        return _unmark(file, sides, is_sound)
    if file.their_base is not None and _same(file.name, file.their_base, file.current):
        return _replace(file._replace(base=file.their_base))
    if file.base is None:
        return _conflict(file, "A file of this name is already there, and aca-wizard did not write it.")
    if _same(file.name, file.base, file.generated):
        return _leave(file, Action.UNCHANGED)
    if file.current is None or _same(file.name, file.base, file.current):
        return _replace(file)
    if file.generated is None and _only_switched(file.name, file.base, file.current):
        return _replace(file)
    if file.generated is None:
        return _conflict(file, "It is no longer generated, but you edited it.")
    return _merge(file, file.base, file.current, file.generated, is_sound)


def _only_switched(name: str, base: str, current: str) -> bool:
    """Whether the only edit is the one that such a file asks for, like setting images_pushed to true."""
    return name.endswith(".auto.tfvars") and _same(name, base.replace("= false", "= true"), current)


def _unmark(file: Versions, sides: tuple[str, str], is_sound: SoundnessCheck | None) -> FileChange:
    """Settles a conflict that git left, by merging each branch's edits, if it has any, into the new text."""
    bases = (file.base, file.their_base or file.base)
    generated = {line for text in (*bases, file.generated) for line in normalised(file.name, text or "").split("\n")}
    text, clean = file.generated, True
    for base, side in zip(bases, sides, strict=True):
        change = decide(file._replace(base=base, current=side, generated=text, their_base=None), None, is_sound)
        if change.action is not Action.CONFLICT:
            text = change.after
        # Git cuts the record and the file in different places, so a side may differ from its base with no edit in it.
        elif not generated.issuperset(normalised(file.name, side).split("\n")):
            clean = False
    if not clean:
        line = markers.first_line(file.current or "")
        return _conflict(file, f"It holds {markers.NAME} at line {line}, among edits of yours. Settle them by hand.")
    action = Action.DELETE if text is None else Action.MERGE
    return FileChange(file.name, action, file.current, text, f"It held {markers.NAME}.", needs_backup=True)


def _merge(file: Versions, base: str, current: str, generated: str, is_sound: SoundnessCheck | None) -> FileChange:
    # Imported here because most runs merge nothing, and subprocess is slow to load.
    from wizard.folder.merge import CannotMerge, merge

    try:
        merged = merge(*(normalised(file.name, text) for text in (base, current, generated)))
    except CannotMerge as error:
        return _conflict(file, f"You edited it and its generated text changed, but {error}.")
    if merged.clashes:
        return _conflict(file, "You edited lines that the new answers also change.", merged.clashes)
    if _same(file.name, merged.text, current):
        return _leave(file, Action.UNCHANGED)
    text = realigned(file.name, merged.text)
    if is_sound and not is_sound(file.name, text):
        reason = "Your edits and the new text do not make a valid file together: an attribute may be set twice."
        return _conflict(file, reason)
    return FileChange(file.name, Action.MERGE, current, styled_like(current, text), needs_backup=True)


def _replace(file: Versions) -> FileChange:
    edited = file.current is not None and not _same(file.name, file.base, file.current)
    if file.generated is None:
        return FileChange(file.name, Action.DELETE, file.current, None, needs_backup=edited)
    after = file.generated if file.verbatim else styled_like(file.current or "", file.generated)
    return FileChange(file.name, Action.UPDATE, file.current, after, needs_backup=edited)


def _leave(file: Versions, action: Action) -> FileChange:
    return FileChange(file.name, action, file.current, file.current)


def _conflict(file: Versions, reason: str, clashes: str = "") -> FileChange:
    return FileChange(file.name, Action.CONFLICT, file.current, file.generated, reason, clashes)


def _same(name: str, one: str | None, other: str | None) -> bool:
    if one is None or other is None or one == other:
        return one == other
    return normalised(name, one) == normalised(name, other)

"""The answers file that a folder keeps: reading it after a git merge, and replacing it without loss."""

import re
from contextlib import suppress
from pathlib import Path

from wizard.answers.file import MAX_BYTES, Document, UnusableFile, parse, read
from wizard.answers.shape import shape
from wizard.folder import Action, FileChange, markers
from wizard.folder.text import plain
from wizard.wording import listing, printable


def read_answers(path: Path, *, settle: bool = True) -> Document:
    """Like `read`. Where git left a conflict, and the branches changed different answers, it has both.

    Only a file that is about to be rewritten should be settled, or the markers would stay in it unnoticed.
    """
    try:
        return read(path)
    except UnusableFile:
        text = ""
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= MAX_BYTES:
                text = path.read_text("utf-8-sig", errors="replace")
        if not (sides := markers.sides(text)):
            raise
    return _settled(path, sides, markers.first_line(text), settle)


def _settled(path: Path, sides: tuple[str, str], line: int | None, settle: bool) -> Document:
    from wizard.answers.merging import merge_answers
    from wizard.answers.saving import partial_to_yaml

    file, both = str(path), ""
    with suppress(UnusableFile):
        base, ours, theirs = (parse(text, file) for text in _versions(path, sides))
        merged = merge_answers(base.data, ours.data, theirs.data)
        if merged.clashes:
            both = f", since both branches changed {printable(listing(merged.clashes))}"
        elif settle:
            return parse(partial_to_yaml(merged.data, ours, theirs), file)
    remedy = "Keep the answers that you want and delete the markers. Generating then settles the other files."
    raise UnusableFile(file, line, f"This holds {markers.NAME}{both}.", remedy)


def _versions(path: Path, sides: tuple[str, str]) -> list[str]:
    """Git merges by line, and so may have mixed up items that moved. Its index has each branch's file whole."""
    from wizard.folder.merge import being_merged

    versions = being_merged(path)
    base, ours, theirs, present = (set(text.splitlines()) for text in (*versions, "\n".join(sides)))
    edited_since = (((ours | theirs) - base) | (ours & theirs)) - present or present - (ours | theirs | {""})
    return [versions[0], *sides] if edited_since else versions


def _meaning(text: str) -> object:
    """Equal for answers that say the same, whatever their spelling. What is malformed says nothing."""
    try:
        return shape(parse(plain(text), "").data).answers
    except UnusableFile:
        return None


def guarded(change: FileChange, replaceable: list[str | None], reason: str) -> FileChange:
    """A conflict unless the answers in the folder are the new ones, or are in one of the `replaceable` texts."""
    texts = [plain(text) for text in (*replaceable, change.after) if text is not None]
    if not change.writes or change.before is None or plain(change.before) in texts:
        return change
    held = _meaning(change.before)
    if held is not None and held in map(_meaning, texts):
        return change._replace(needs_backup=True)
    return change._replace(action=Action.CONFLICT, reason=reason, needs_backup=False)


def backed_up(change: FileChange) -> FileChange:
    """With a backup wherever more than answers would be lost."""
    before, after = (set(re.findall(r"#.*\S", text or "")) for text in (change.before, change.after))
    if change.writes and markers.first_line(change.before or ""):
        return change._replace(needs_backup=True, reason=f"It held {markers.NAME}.")
    return change._replace(needs_backup=True) if change.writes and before - after else change

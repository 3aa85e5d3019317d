"""Follows generated resources that the user has moved to other files."""

import posixpath
from collections.abc import Collection, Mapping
from pathlib import Path

from wizard.folder import Action, FileChange
from wizard.hcl.syntax.tree import constant
from wizard.inspection.root_module import RootModule, blocks_of, terraform_texts


def _declared(text: str) -> set[tuple[str, ...]]:
    blocks = blocks_of(text)
    labelled = {(block.type, *block.labels) for block in blocks if block.labels}
    return labelled | {("local", name) for block in blocks if block.type == "locals" for name in block.body.attributes}


def find_renamed(folder: Path, texts: Mapping[str, str], ours: Collection[str]) -> dict[str, str]:
    """For each generated file that is gone, the one file of the user's that declares the most of what it did."""
    gone = [name for name in texts if name.endswith(".tf") and not (folder / name).exists()]
    renamed: dict[str, str] = {}
    for place in {posixpath.dirname(name) for name in gone}:
        found = {posixpath.join(place, name): text for name, text in terraform_texts(folder / place).items()}
        theirs = {name: _declared(text) for name, text in found.items() if name not in ours}
        for name in (name for name in gone if theirs and posixpath.dirname(name) == place):
            wanted = _declared(texts[name])
            best = max(theirs, key=lambda other: len(theirs[other] & wanted))
            if 2 * len(theirs[best] & wanted) > len(wanted):
                renamed[name] = best
                del theirs[best]
    return renamed


def missed(change: FileChange, base: str, generated: str | None, folder: RootModule) -> FileChange:
    """For a deleted file whose text would have changed: a conflict if what it declared lives on elsewhere."""
    for block in (block for block in blocks_of(base) if block.type == "resource"):
        name = constant(block.body, "name")
        for item in folder.instances.values():
            if item.type == block.labels[0] and (
                item.name == block.labels[-1] or (name and item.body["name"].data == name)
            ):
                reason = (
                    f"The answers change it, but its {item.address} is now in {item.where.file}, where the change "
                    "cannot be merged. Make the change there by hand, and keep this file deleted."
                )
                return change._replace(action=Action.CONFLICT, before=base, after=generated, reason=reason)
    return change._replace(reason="What the answers change in it is not written.")

"""Three-way merge of normalised text, by `git merge-file`."""

import os
import re
import subprocess
import tempfile
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from wizard.folder.text import split_lines

# git exits with the number of conflicts, up to this; anything else is a failure.
_MOST_CONFLICTS = 127
_OPENING = r"\s*(\w+(?: \"[\w-]+\")*) \{"


class CannotMerge(Exception):
    """git is missing or gave up. The message says which."""


class Merge(NamedTuple):
    text: str
    clashes: str  # The hunks that overlap, with markers. If there are any, `text` is of no use.


class _Edit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merge(base: str, yours: str, generated: str) -> Merge:
    # Markers longer than any line cannot be confused with the text.
    size = 7 + max(map(len, split_lines(base + yours + generated)))
    hunk = re.compile(
        rf"^<{{{size}}} yours\n(.*?)^\|{{{size}}} base\n(.*?)^={{{size}}}\n(.*?)^>{{{size}}} generated\n",
        re.DOTALL | re.MULTILINE,
    )
    clashes = []

    def resolve(match: re.Match[str]) -> str:
        your_part, base_part, generated_part = match.groups()
        combined = _combine_neighbours(base_part, your_part, generated_part)
        if combined is None:
            combined = _keep_added_blocks(base_part, your_part, generated_part)
        if combined is None:
            clashes.append(
                f"<<<<<<< yours\n{your_part}||||||| last generated\n{base_part}"
                f"=======\n{generated_part}>>>>>>> generated now\n"
            )
        return combined or ""

    text = hunk.sub(resolve, _git_merge_file({"yours": yours, "base": base, "generated": generated}, size))
    return Merge(text, "\n".join(clashes))


def _git_merge_file(versions: dict[str, str], marker_size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in versions.items():
            Path(scratch, name).write_bytes(text.encode())
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": str(Path(scratch).parent),
        }
        command = ["git", "merge-file", "--stdout", "--diff3", f"--marker-size={marker_size}", *versions]
        try:
            result = subprocess.run(
                command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, capture_output=True
            )
        except FileNotFoundError as error:
            raise CannotMerge("merging needs git, which is not on PATH") from error
    if not 0 <= result.returncode <= _MOST_CONFLICTS or (result.returncode and not result.stdout):
        raise CannotMerge(f"git could not merge it ({result.stderr.decode(errors='replace').strip()})")
    return result.stdout.decode()


def _combine_neighbours(base: str, yours: str, generated: str) -> str | None:
    """Apply edits that git refused only because they touch, or return None if they really clash.

    One side must only have rewritten lines in place. Then no line moved, so there is a single place for
    each edit of the other side.
    """
    lines = split_lines(base)
    sides = [_edits(lines, split_lines(side)) for side in (yours, generated)]
    if not any(all(edit.end - edit.start == len(edit.lines) for edit in side) for side in sides):
        return None
    combined: list[str] = []
    position = 0
    for edit in sorted(set.union(*sides)):
        if edit.start < position:
            return None
        combined += [*lines[position : edit.start], *edit.lines]
        position = edit.end
    return "".join(combined + lines[position:])


def _keep_added_blocks(base: str, yours: str, generated: str) -> str | None:
    """Keep whole blocks that you put next to what changed, such as a variable at the end of the file.

    No side may leave the block that the hunk lies in, so yours stay where they belong. Blocks of one name really clash.
    """
    if not (yours.startswith(base) or yours.endswith(base)):
        return None
    after = yours.startswith(base)
    added = yours.removeprefix(base) if after else yours.removesuffix(base)
    names = _block_names(added)
    if not names or names & _block_names(generated) or not all(map(_is_nested, (base, added, generated))):
        return None
    if not added.strip().endswith("}") or not re.match(r"(\s*#.*\n)*" + _OPENING, added):
        return None
    # The blank line that sets your blocks apart stays between them and ours.
    return generated + added if after and (base or added.startswith("\n")) else added + generated


def _block_names(text: str) -> set[str]:
    return set(re.findall(f"(?m)^{_OPENING}", text))


def _is_nested(text: str) -> bool:
    depths = list(accumulate(1 if mark in "{[(" else -1 for mark in re.findall(r"[][{}()]", text)))
    return not depths or (min(depths) == 0 and depths[-1] == 0)


def _edits(base: list[str], side: list[str]) -> set[_Edit]:
    opcodes = SequenceMatcher(None, base, side, autojunk=False).get_opcodes()
    return {_Edit(start, end, tuple(side[low:high])) for tag, start, end, low, high in opcodes if tag != "equal"}


def being_merged(path: Path) -> list[str]:
    """A file's common ancestor, and the two branches' versions, while git is merging them. Otherwise empty texts."""
    commands = (["git", "cat-file", "blob", f":{stage}:./{path.name}"] for stage in (1, 2, 3))
    try:
        results = [
            subprocess.run(item, cwd=path.parent, stdin=subprocess.DEVNULL, capture_output=True) for item in commands
        ]
    except OSError:
        return ["", "", ""]
    return [result.stdout.decode("utf-8-sig", errors="replace") for result in results]

"""Reads the files of a project, within its folder and within limits."""

import os
import re
from collections import ChainMap
from io import StringIO
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from wizard.answers.file import MAX_BYTES, MAX_CHARACTERS, MAX_DEPTH, MAX_VALUES, UnusableFile, nodes
from wizard.answers.types import MAX_TEXT
from wizard.compose.interpolation import Variables, interpolate
from wizard.compose.text import Place, Text, Tree
from wizard.project.mounted_files import fault_of
from wizard.secrets import LIKELY, find

MAX_FILES = 500
MAX_TOTAL_BYTES = 4 * MAX_BYTES
WIDEN = "If it may be read, name a folder that holds it with --project-folder."
# Compose also takes `NAME: value` in an env file.
_COLON_PAIR = re.compile(r"\s*[\w.-]+:")


class Files:
    def __init__(self, folder: Path) -> None:
        self.folder = real(folder)
        self._texts: dict[Path, str] = {}
        self._bytes = self._values = self._characters = 0

    def holds(self, path: Path) -> bool:
        """Links are followed first, so that none leads out of the folder."""
        return real(path).is_relative_to(self.folder)

    def holds_text(self, path: Path) -> bool:
        """Whether it is a file of the project that could be mounted: text, and not too large."""
        return self.holds(path) and not fault_of(path)

    def start_of(self, path: Path) -> Place:
        return Place(self.name(path), 1)

    def name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def text(self, path: Path) -> str:
        """The caller has made sure that the project holds this file, or that the user named it."""
        if path not in self._texts:
            self._texts[path] = self._read(path, self.name(path))
        return self._texts[path]

    def _read(self, path: Path, name: str) -> str:
        if not is_file(path):
            raise UnusableFile(name, None, "There is no such file.", "Check the path.")
        try:
            with path.open("rb") as stream:
                content = stream.read(MAX_BYTES + 1)
        except OSError as failure:
            raise UnusableFile(name, None, f"Cannot be read: {failure.strerror}.", "Check its permissions.") from None
        self._bytes += len(content)
        if len(content) > MAX_BYTES:
            raise UnusableFile(
                name, None, f"This is over the limit of {MAX_BYTES // 1024} KiB.", "Import a part of it."
            )
        if len(self._texts) >= MAX_FILES or self._bytes > MAX_TOTAL_BYTES:
            message = f"With this file, the project is over the limit of {MAX_FILES} files or 1 MiB."
            raise UnusableFile(name, None, message, "Import a part of it.")
        try:
            return content.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as failure:
            line = content.count(b"\n", 0, failure.start) + 1
            raise UnusableFile(name, line, "This is not UTF-8 text.", "Save it as UTF-8.") from None

    def variables(self, path: Path, known: Variables, *, raw: bool = False) -> dict[Text, Text | None]:
        """An env file. A name that stands alone has no value."""
        found: dict[Text, Text | None] = {}
        own: dict[str, Text] = {}
        visible = ChainMap(dict(known), own)
        name = self.name(path)
        for binding in parse_stream(StringIO(self.text(path))):
            written = binding.original.string
            at = Place(name, binding.original.line + written[: len(written) - len(written.lstrip())].count("\n"))
            if _COLON_PAIR.match(written):
                written = written.replace(":", "=", 1)
                binding = next(parse_stream(StringIO(written)))
            after = written.partition("=")[2]
            if binding.error and not raw:
                raise at.refusal("This line is not NAME=value.", "Close its quotes, or make it a comment with #.")
            if not binding.key:
                continue
            value = None if binding.value is None else Text(after.rstrip("\n") if raw else binding.value, at)
            if value is not None and not raw and not after.lstrip().startswith("'"):
                escaped = value.replace("\\$", "$$") if after.lstrip().startswith('"') else value
                value = interpolate(Text(escaped, at), visible)
            self.count(at, len(value or ""))
            found.pop(key := Text(binding.key, at), None)
            found[key] = value
            if value is not None:
                own[key] = value
        return found

    def tree(self, path: Path, variables: Variables) -> Tree:
        """A Compose file, with its aliases, merge keys and variables worked out."""
        name = self.name(path)
        root = nodes(self.text(path), name)
        if not isinstance(root, MappingNode):
            raise Place(name, 1).refusal("This is not a Compose file.", "Name a file that has services: in it.")
        return self._mapping(root, name, variables, 0)

    def count(self, at: Place, characters: int, values: int = 1) -> None:
        if characters > MAX_TEXT:
            raise at.refusal(f"This text is over the limit of {MAX_TEXT:,} characters.", "Shorten it.")
        self._values += values
        self._characters += characters
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            message = f"The project expands past the limit of {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters."
            raise at.refusal(message, "Use fewer aliases, or import a part of it.")

    def _value(self, node: Node, name: str, variables: Variables, depth: int) -> Any:
        at = Place(name, node.start_mark.line + 1)
        if depth > MAX_DEPTH:
            message = f"This is nested deeper than the limit of {MAX_DEPTH} levels."
            raise at.refusal(message, "Check the brackets, the indentation and any alias of itself.")
        tag = str(node.tag)
        if not tag.startswith("tag:yaml.org") and tag not in ("!reset", "!override"):
            raise at.refusal("A value that starts with ! is a YAML tag.", "Put the value in quotes.")
        self.count(at, 0)
        if tag == "!reset" or tag.endswith(":null"):
            return None
        if isinstance(node, MappingNode):
            return self._mapping(node, name, variables, depth)
        if isinstance(node, SequenceNode):
            return [self._value(item, name, variables, depth + 1) for item in node.value if str(item.tag) != "!reset"]
        value = interpolate(Text(node.value.lower() if tag.endswith(":bool") else node.value, at), variables)
        self.count(at, len(value), 0)
        return value

    def _mapping(self, node: MappingNode, name: str, variables: Variables, depth: int) -> Tree:
        inherited: Tree = {}
        own: Tree = {}
        for key_node, value in node.value:
            at = Place(name, key_node.start_mark.line + 1)
            if not isinstance(key_node, ScalarNode):
                raise at.refusal("A key must be plain text.", "Quote a value that starts with { or [.")
            key = Text(key_node.value, at)
            key.replaces = str(value.tag) in ("!reset", "!override")
            if str(key_node.tag).endswith(":merge"):
                for source in value.value if isinstance(value, SequenceNode) else [value]:
                    merged = self._value(source, name, variables, depth + 1)
                    if not isinstance(merged, dict):
                        raise at.refusal("<< merges only mappings.", "Point it at a mapping's anchor.")
                    inherited |= {key: item for key, item in merged.items() if key not in inherited}
            elif key in own:
                raise at.refusal("This key is given twice.", "Keep one of them.")
            elif depth or not key.startswith("x-"):
                own[key] = self._value(value, name, variables, depth + 1)
        return {key: item for key, item in inherited.items() if key not in own} | own


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_file(path: Path) -> bool:
    """False also for a name that the system refuses, where `Path.is_file` raises."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def path_from(folder: Path, written: Text) -> Path:
    """A path that a file names. Paths are shown, so none may hold a secret."""
    if not written.isprintable() or written.secrets or find(written, LIKELY):
        raise written.at.refusal("This path holds a secret or a control character.", "Write the path out.")
    if "://" in written:
        raise written.at.refusal("This is an address, and nothing is fetched.", "Put the file in the project.")
    # The home folder is outside every project, whatever it is called.
    return Path(os.path.normpath(folder / re.sub("^~", "/~", written.replace("\\", "/"))))

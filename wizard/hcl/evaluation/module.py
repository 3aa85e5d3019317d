"""What the files of one folder declare, before anything is evaluated."""

import posixpath
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wizard.hcl.diagnostics import Gap, Location, Problem
from wizard.hcl.evaluation.run import Run
from wizard.hcl.evaluation.sources import Sources
from wizard.hcl.syntax.parser import Document
from wizard.hcl.syntax.tree import Attribute, Block, Body, Comment, TupleOf, constant, references

if TYPE_CHECKING:
    from wizard.hcl.evaluation.uses import Use

# How a reference spells a declaration: ("var", "x"), ("data", "type", "x"), ("resource", "type", "x").
Key = tuple[str, ...]
# The path of a reference, after the declaration that it would name.
Named = tuple[Key, list[str | int]]

_PREFIXES_AND_LABELS = {
    "resource": ("resource", 2),
    "data": ("data", 2),
    "variable": ("var", 1),
    "output": ("output", 1),
    "module": ("module", 1),
}
_SUFFIXES = (".tf", ".tf.json")
_UNREAD_SUFFIXES = (".tofu", ".tofu.json")


class Declaration(NamedTuple):
    """A top-level block. A local is a block whose one attribute is `value`."""

    file: str
    block: Block
    file_comments: list[Comment]
    overridden: Mapping[str, str] = {}
    """The arguments and kinds of block that come from an override file, with that file."""

    def file_of(self, name: str) -> str:
        return self.overridden.get(name, self.file)

    def overridden_by(self, other: "Declaration") -> "Declaration":
        """Each argument is replaced, and so are all blocks of a kind. Only lifecycle is merged."""
        old, new = self.block.body, other.block.body
        names = {*new.attributes, *(block.produces for block in new.blocks)}
        blocks = [*(block for block in old.blocks if block.produces not in names), *new.blocks]
        if lifecycles := [block for block in (*old.blocks, *new.blocks) if block.type == "lifecycle"]:
            settings = {name: item for block in lifecycles for name, item in block.body.attributes.items()}
            merged = lifecycles[0]._replace(body=Body(settings, lifecycles[0].body.blocks))
            blocks = [*(block for block in blocks if block.type != "lifecycle"), merged]
        attributes = {name: item for name, item in old.attributes.items() if name not in names} | new.attributes
        return self._replace(
            block=self.block._replace(body=Body(attributes, blocks)),
            overridden={**self.overridden, **dict.fromkeys(names, other.file)},
        )

    @property
    def where(self) -> Location:
        return Location(self.file, self.block.line)

    @property
    def sensitive(self) -> bool:
        return any(constant(self.block.body, flag) in (True, "true") for flag in ("sensitive", "ephemeral"))

    @property
    def enabled(self) -> Attribute | None:
        """OpenTofu's switch, which gives a block one instance or none."""
        for block in reversed(self.block.body.blocks):
            if block.type == "lifecycle":
                return block.body.attributes.get("enabled")
        return None

    def comments(self) -> list[str]:
        comments, line = self.file_comments, self.block.line
        start = bisect_left(comments, line, key=lambda comment: comment.line)
        end = bisect_right(comments, self.block.last_line, key=lambda comment: comment.line)
        while start and comments[start - 1].alone and comments[start - 1].last_line >= line - 1:
            start -= 1
            line = comments[start].line
        return [comment.text for comment in comments[start:end]]


def key_of(path: list[str | int]) -> Key:
    """The declaration that a reference would name."""
    if path[0] in ("var", "local", "module", "resource", "data"):
        return tuple(map(str, path[: 3 if path[0] in ("resource", "data") else 2]))
    return ("resource", *map(str, path[:2]))


def named_in(syntax: object) -> list[Named]:
    return [(key_of(path), path) for path in references(syntax)]


def spelled(key: Key) -> str:
    return ".".join(key[1:] if key[0] == "resource" else key)


class Module:
    def __init__(self, run: Run, sources: Sources, folder: str) -> None:
        self.folder = folder
        self.declarations: dict[Key, Declaration] = {}
        # Names whose value cannot be taken from their declaration, and why.
        self.untrusted: dict[Key, str] = {}
        self.providers: list[Declaration] = []
        self.settings: list[Declaration] = []
        self.has_unread_files = False
        self._run = run
        names = [name for name in sources.names(folder) if name.endswith((*_SUFFIXES, *_UNREAD_SUFFIXES))]
        names = [name for name in names if not name.startswith(".")]
        self.exists = bool(names)
        for name in sorted(names, key=_is_override):
            self._read(sources, posixpath.normpath(posixpath.join(folder, name)), _is_override(name))

    @cached_property
    def uses(self) -> "dict[Key, list[Use]]":
        from wizard.hcl.evaluation.uses import uses_in  # That module reads this one's declarations.

        return uses_in(self)

    @cached_property
    def references(self) -> dict[Key, list[Named]]:
        """What each declaration names."""
        return {key: named_in(item.block.body) for key, item in self.declarations.items()}

    def _read(self, sources: Sources, file: str, overrides: bool) -> None:
        document = None
        if file.endswith(_SUFFIXES):
            document = sources.document(file)
        else:
            self._run.report(Gap(Location(file, 1), file, "only .tf and .tf.json files are read"), hides_resources=True)
        if document is None:
            self.has_unread_files = True
            if overrides:
                for key in list(self.declarations):
                    self._distrust(key, Location(file, 1))
            return
        for name, attribute in document.body.attributes.items():
            self._run.report(Problem(Location(file, attribute.line), f'"{name}" is set outside any block'))
        for block in document.body.blocks:
            self._add_block(file, block, document, overrides)

    def _add_block(self, file: str, block: Block, document: Document, overrides: bool) -> None:
        declaration = Declaration(file, block, document.comments)
        declared: dict[Key, Declaration] = {}
        if block.type == "terraform":
            self.settings.append(declaration)
        elif block.type == "provider" and block.labels:
            self._add_provider(declaration, overrides)
        elif block.type == "locals":
            for name, attribute in block.body.attributes.items():
                local = Block(attribute.line, attribute.line, "local", [name], Body({"value": attribute}, []))
                declared["local", name] = Declaration(file, local, [])
        elif block.type in _PREFIXES_AND_LABELS:
            prefix, count = _PREFIXES_AND_LABELS[block.type]
            if len(block.labels) == count:
                declared[prefix, *block.labels] = declaration
            else:
                message = f"a {block.type} block needs {'one label' if count == 1 else 'two labels'}"
                self._run.report(Problem(declaration.where, message), hides_resources=True)
        if block.type in ("resource", "data", "module", "output"):
            self._check_meta_arguments(file, block)
        for key, item in declared.items():
            if overrides:
                self._override(key, item)
            else:
                self._declare(key, item)

    def _check_meta_arguments(self, file: str, block: Block) -> None:
        attributes = block.body.attributes
        if (after := attributes.get("depends_on")) and not isinstance(after.expression, TupleOf):
            self._run.report(Problem(Location(file, after.line), "depends_on takes a list that is written out"))
        if "count" in attributes and "for_each" in attributes:
            self._run.report(Problem(Location(file, block.line), "a block has count or for_each, and never both"))

    def _add_provider(self, declaration: Declaration, overrides: bool) -> None:
        for index, earlier in enumerate(self.providers if overrides else ()):
            if _provider_name(earlier.block) == _provider_name(declaration.block):
                self.providers[index] = earlier.overridden_by(declaration)
                return
        self.providers.append(declaration)

    def _declare(self, key: Key, declaration: Declaration) -> None:
        first = self.declarations.setdefault(key, declaration)
        if first is not declaration:
            message = f"{spelled(key)} is already declared at {first.file}:{first.block.line}"
            self._run.report(Problem(declaration.where, message), hides_resources=_makes_resources(key))
            self.untrusted[key] = f"{spelled(key)} is declared twice"

    def _override(self, key: Key, declaration: Declaration) -> None:
        if key in self.declarations:
            self.declarations[key] = self.declarations[key].overridden_by(declaration)
        elif not self.has_unread_files:
            message = f"{spelled(key)} is overridden, but no other file declares it"
            self._run.report(Problem(declaration.where, message))

    def _distrust(self, key: Key, where: Location) -> None:
        reason = f"{where.file} may override it, and could not be read"
        self.untrusted[key] = f"{spelled(key)}: {reason}"
        self._run.report(Gap(where, spelled(key), reason), hides_resources=_makes_resources(key))
        if _makes_resources(key):
            self.declarations.pop(key, None)

    def local_source(self, call: Declaration) -> str | None:
        """The folder that a module block names, unless it is remote."""
        source = constant(call.block.body, "source")
        if not isinstance(source, str) or not source.startswith(("./", "../", ".\\", "..\\")):
            return None
        return posixpath.normpath(posixpath.join(self.folder, source.replace("\\", "/")))


def _provider_name(block: Block) -> tuple[str, object]:
    return block.labels[0], constant(block.body, "alias")


def _is_override(name: str) -> bool:
    stem = name.removesuffix(".json").rpartition(".")[0]
    return stem == "override" or stem.endswith("_override")


def _makes_resources(key: Key) -> bool:
    return key[0] in ("resource", "data", "module")

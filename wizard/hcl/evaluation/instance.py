"""One resource, data source or provider block, evaluated as far as it is asked about."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import getitem
from typing import TYPE_CHECKING

from wizard.azure import regions
from wizard.hcl.diagnostics import Location
from wizard.hcl.evaluation.blocks import block_list, blocks_by_type
from wizard.hcl.evaluation.module import Declaration
from wizard.hcl.evaluation.run import Lazy
from wizard.hcl.syntax.tree import Block, Constant, TupleOf, constant_path
from wizard.hcl.values import Node, Reference, Unknown, path_text

if TYPE_CHECKING:
    from wizard.hcl.evaluation.dependencies import Vertex
    from wizard.hcl.evaluation.evaluator import Bindings
    from wizard.hcl.evaluation.scope import Scope
    from wizard.hcl.evaluation.uses import Use

_META_ARGUMENTS = frozenset({"count", "for_each", "depends_on", "provider"})
_META_BLOCKS = frozenset({"lifecycle", "provisioner", "connection"})
_MODES = {"resource": "managed", "data": "data", "provider": "provider"}


class Instance(ABC):
    mode: str
    type: str
    name: str
    address: str
    where: Location
    certain: bool
    """False if it stands for any number of instances, perhaps none."""
    exists = False
    """Whether a plan shows that it was created, or read, already."""
    write_only = False
    """Whether it has secret arguments that a plan leaves out."""
    unchanged = False
    """Whether revealing the sensitive values has left its body as it was, so that it need not be judged again."""

    def __repr__(self) -> str:
        return f"Instance({self.address})"

    @property
    @abstractmethod
    def body(self) -> Node:
        """The arguments and nested blocks, without those that Terraform itself interprets."""

    @property
    @abstractmethod
    def argument_places(self) -> dict[str, Location]:
        """Where each argument and kind of block is named, which is not always where its value was set."""

    @property
    @abstractmethod
    def ignore_changes(self) -> list[str]: ...

    @property
    @abstractmethod
    def runs_commands(self) -> bool: ...

    @property
    @abstractmethod
    def comments(self) -> list[str]:
        """Those directly above and inside the block and the module calls that lead to it, without their markers."""

    @abstractmethod
    def depends_on(self, other: Instance) -> bool:
        """Whether the other is finished before this one starts."""

    @property
    def uses(self) -> list[Use]:
        """Where its module reads its attributes. A plan does not tell."""
        return []

    def read(self, path: tuple[str | int, ...], where: Location) -> Node:
        """What another expression gets for `type.name.path`: the configured value, or a reference."""
        return Node(Reference(self, path), where)


class WrittenInstance(Instance):
    def __init__(self, scope: Scope, declaration: Declaration, address: str, bindings: Bindings, certain: bool) -> None:
        block = declaration.block
        self.mode = _MODES[block.type]
        self.type = block.labels[0]
        self.name = block.labels[-1]
        self.address = address
        self.where = declaration.where
        self.certain = certain
        self._scope = scope
        self._declaration = declaration
        self._bindings = bindings
        self._arguments: dict[str, Lazy] = {}

    @cached_property
    def body(self) -> Node:
        run = self._scope.run
        body = run.guarded(self.where, self._body)
        return _filled(body, run.blanks) if run.fills else body

    def _body(self) -> Node:
        attributes = self._declaration.block.body.attributes
        self._scope.run.spend(len(attributes))
        names = [name for name in attributes if name not in _META_ARGUMENTS]
        return Node({name: self._argument(name) for name in (*names, *self._blocks)}, self.where)

    @property
    def argument_places(self) -> dict[str, Location]:
        lines = {name: attribute.line for name, attribute in self._declaration.block.body.attributes.items()}
        lines |= {name: blocks[0].line for name, blocks in self._blocks.items()}
        return {name: Location(self._declaration.file_of(name), line) for name, line in lines.items()}

    @cached_property
    def ignore_changes(self) -> list[str]:
        paths = []
        for block in self._declaration.block.body.blocks:
            if block.type == "lifecycle" and (attribute := block.body.attributes.get("ignore_changes")):
                listed = attribute.expression
                for item in listed.elements if isinstance(listed, TupleOf) else [listed]:
                    paths.append(path_text(constant_path(item)).removeprefix("."))
        return ["all" if path == "*" else path for path in paths if path]

    @property
    def runs_commands(self) -> bool:
        return any(block.type == "provisioner" for block in self._declaration.block.body.blocks)

    @cached_property
    def comments(self) -> list[str]:
        return [*self._scope.comments, *self._declaration.comments()]

    def depends_on(self, other: Instance) -> bool:
        return isinstance(other, WrittenInstance) and self._scope.tree.dependencies.reaches(self._vertex, other._vertex)

    @property
    def uses(self) -> list[Use]:
        return self._scope.call.module.uses.get(self._vertex[1], [])

    @cached_property
    def _vertex(self) -> Vertex:
        block = self._declaration.block
        return self._scope.call, (block.type, *block.labels)

    @cached_property
    def _blocks(self) -> dict[str, list[Block]]:
        groups = blocks_by_type(self._declaration.block.body)
        return {name: blocks for name, blocks in groups.items() if name not in _META_BLOCKS}

    def read(self, path: tuple[str | int, ...], where: Location) -> Node:
        name, *steps = path
        if (self.type, name) == ("terraform_data", "output"):
            name = "input"
        attributes = self._declaration.block.body.attributes
        if (self.type, name) == ("azapi_resource", "output") and "body" in attributes and steps[:1] == ["properties"]:
            # Azure reports back the text and numbers that it was sent.
            sent = reduce(getitem, steps, self._argument("body"))
            if isinstance(sent.data, str | int | Fraction):
                return sent
        if isinstance(name, str) and (name in self._blocks or name in attributes) and name not in _META_ARGUMENTS:
            found = self._in_blocks(name, steps) if name in self._blocks else self._argument(name)
            if found is not None and found.data is not None and (name in self._blocks or not steps):
                if name == "location" and self.type.startswith("azurerm_") and isinstance(found.data, str):
                    # azurerm keeps "West Europe" as westeurope, and names are often built from that.
                    found = found.converted(regions.normalise(found.data))
                twin = found.copy()
                twin.refers_to, twin.read_at = self, where
                return twin
        return super().read(path, where)

    def _in_blocks(self, name: str, steps: list[str | int]) -> Node | None:
        """Blocks stay references, since the provider adds attributes to them and may reorder them."""
        if len(steps) < 2:
            return None
        node, blocks = self._argument(name), self._blocks[name]
        while len(steps) >= 2:
            index, step, *steps = steps
            node = node[index][step]
            blocks = [inner for block in blocks for inner in _nested(block) if inner.produces == step]
            if not blocks:
                return None if steps or not isinstance(index, int) else node
        return None

    def _argument(self, name: str) -> Node:
        attributes = self._declaration.block.body.attributes
        if name not in self._blocks and type(constant := attributes[name].expression) is Constant:
            return self._scope.run.constant(constant.value, Location(self._declaration.file_of(name), constant.line))
        if name not in self._arguments:
            line = self._blocks[name][0].line if name in self._blocks else attributes[name].line
            where = Location(self._declaration.file_of(name), line)
            compute = partial(self._evaluate, name)
            self._arguments[name] = Lazy(self._scope.run, f"{self.address}.{name}", where, compute)
        return self._arguments[name].get()

    def _evaluate(self, name: str) -> Node:
        evaluator = self._scope.evaluator(self._declaration.file_of(name))
        if name in self._blocks:
            return block_list(evaluator, self._blocks[name], self._bindings)
        return evaluator.evaluate(self._declaration.block.body.attributes[name].expression, self._bindings)


def _filled(node: Node, blanks: Mapping[Location, str]) -> Node:
    data = node.data
    if isinstance(data, list):
        return node.converted([_filled(item, blanks) for item in data], node.kind)
    if isinstance(data, dict):
        return node.converted({key: _filled(item, blanks) for key, item in data.items()}, node.kind)
    return node.converted(Unknown("it may be filled in")) if data == "" and node.where in blanks else node


def _nested(block: Block) -> list[Block]:
    if block.type == "dynamic":
        return [inner for content in block.body.blocks for inner in content.body.blocks]
    return block.body.blocks

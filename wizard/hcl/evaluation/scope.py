"""One instance of a module: what each name in it stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from wizard.hcl.diagnostics import Gap, Location
from wizard.hcl.evaluation.access import Outputs, Unexpanded
from wizard.hcl.evaluation.calls import ModuleCall
from wizard.hcl.evaluation.constraints import convert
from wizard.hcl.evaluation.dependencies import Dependencies
from wizard.hcl.evaluation.evaluator import Evaluator
from wizard.hcl.evaluation.expansion import Repetition, repetitions, stand_in
from wizard.hcl.evaluation.files import Files
from wizard.hcl.evaluation.instance import Instance, WrittenInstance
from wizard.hcl.evaluation.module import Declaration, Key, key_of, spelled
from wizard.hcl.evaluation.names import BUILT_IN
from wizard.hcl.evaluation.run import Lazy, Run
from wizard.hcl.limits import MAX_INSTANCES, LimitMet
from wizard.hcl.syntax.tree import constant
from wizard.hcl.values import AfterApply, Node, Reference, Unknown, Unset

NO_WORKSPACE = "no workspace is selected"
# The value given for a variable, or None if there is none.
Inputs = Callable[[str], Node | None]


class Tree(NamedTuple):
    """What all scopes share."""

    run: Run
    dependencies: Dependencies
    files: Files
    workspace: str | None


class Scope:
    def __init__(
        self, tree: Tree, call: ModuleCall, prefix: str, inputs: Inputs, certain: bool, comments: Sequence[str] = ()
    ) -> None:
        self.comments = comments
        """Those of the module calls that lead here."""
        self.tree = tree
        self.run = tree.run
        self.call = call
        self.prefix = prefix
        self.certain = certain
        self._inputs = inputs
        self._values: dict[Key, Lazy] = {}
        self._expanded: dict[Key, list[Instance | Scope]] = {}

    def evaluator(self, file: str) -> Evaluator:
        return Evaluator(self.run, file, self._resolve, self.tree.files)

    def walk(self) -> Iterator[Instance | Scope]:
        """Expands this module and those below it, in the order of their files."""
        yield self
        for key in self.call.module.declarations:
            if key[0] in ("resource", "data", "module"):
                self._lazy(key).get()
                for member in self._expanded.get(key, ()):
                    yield from member.walk() if isinstance(member, Scope) else (member,)

    def value(self, key: Key, where: Location) -> Node:
        module = self.call.module
        if key in module.untrusted:
            return Node(Unknown(module.untrusted[key]), where)
        if key not in module.declarations:
            return Node(Unknown(f"{spelled(key)} is not declared in the files that were read"), where)
        return self._lazy(key).get()

    def _resolve(self, path: list[str | int], where: Location) -> tuple[Node, int]:
        if path[:2] in (["path", "module"], ["path", "root"]):
            return Node(self.call.module.folder if path[1] == "module" else ".", where), 2
        if path[:2] in (["terraform", "workspace"], ["tofu", "workspace"]):
            return Node(self.tree.workspace or Unknown(NO_WORKSPACE), where), 2
        if path[0] in BUILT_IN:
            return Node(Unknown(f"{'.'.join(map(str, path[:2]))} is known only when Terraform runs"), where), 1
        key = key_of(path)
        # A resource is usually named without the word "resource".
        return self.value(key, where), len(key) if key[0] == path[0] else len(key) - 1

    def _lazy(self, key: Key) -> Lazy:
        if key not in self._values:
            declaration = self.call.module.declarations[key]
            method = {"var": self._variable, "local": self._named, "output": self._named}.get(key[0], self._expand)
            compute = partial(method, key, declaration)
            self._values[key] = Lazy(self.run, self.prefix + spelled(key), declaration.where, compute)
        return self._values[key]

    def _named(self, key: Key, declaration: Declaration) -> Node:
        body = declaration.block.body
        if "value" not in body.attributes:
            return Node(Unknown(f"{spelled(key)} has no value"), declaration.where)
        node = self.evaluator(declaration.file_of("value")).evaluate(body.attributes["value"].expression, {})
        if constraint := body.attributes.get("type"):
            node = convert(node, constraint.expression, self._constants(declaration, "type"))
        return self.run.secret(node) if declaration.sensitive else node

    def _constants(self, declaration: Declaration, argument: str) -> Callable[..., Node]:
        return partial(Evaluator(self.run, declaration.file_of(argument)).evaluate, bindings={})

    def _variable(self, key: Key, declaration: Declaration) -> Node:
        body = declaration.block.body
        node = self._inputs(key[1])
        if node is None or (node.data is None and constant(body, "nullable") in (False, "false")):
            if default := body.attributes.get("default"):
                node = self._constants(declaration, "default")(default.expression)
                if node.data == "" and not self.prefix:
                    self.run.blanks[node.where] = key[1]
            else:
                node = Node(Unset(self.prefix, key[1]), declaration.where)
        if constraint := body.attributes.get("type"):
            self.run.spend(node.size)
            node = convert(node, constraint.expression, self._constants(declaration, "type"))
        return self.run.secret(node) if declaration.sensitive else node

    def _expand(self, key: Key, declaration: Declaration) -> Node:
        where, attributes = declaration.where, declaration.block.body.attributes
        self.run.spend(1)
        if key[0] == "module" and key[1] not in self.call.children:
            return Node(Unknown(f"{self.prefix}{spelled(key)} was not read"), where)
        argument = next((name for name in ("count", "for_each") if name in attributes), None)
        if argument is None:
            return self._single(key, declaration)
        repeats: list[Repetition] = []

        def repeat() -> Node:
            node = self.evaluator(declaration.file_of(argument)).evaluate(attributes[argument].expression, {})
            repeats.extend(repetitions(argument, node))
            return node

        outcome = self.run.guarded(where, repeat).data
        if isinstance(outcome, Unknown):
            cause = outcome.cause
            if isinstance(cause, AfterApply):
                cause = cause._replace(through=(argument, *cause.through))
            else:
                cause = f"{argument} is not known: {cause}"
            self.run.report(Gap(where, self.prefix + spelled(key), str(cause)))
            return Node(Unexpanded(cause, self._instantiate(key, [stand_in(cause, where)], False)[0]), where)
        nodes = self._instantiate(key, repeats, self.certain)
        if argument == "count":
            return Node(nodes, where)
        return Node({item.key: node for item, node in zip(repeats, nodes, strict=True)}, where)

    def _single(self, key: Key, declaration: Declaration) -> Node:
        """A block that is not enabled is null."""
        if switch := declaration.enabled:
            where = declaration.where
            enabled = self.evaluator(declaration.file_of("lifecycle")).guarded(switch.expression, {})
            if enabled.data in (False, "false"):
                return Node(None, where)
            if isinstance(enabled.data, Unknown):
                self.run.report(Gap(where, self.prefix + spelled(key), f"enabled is not known: {enabled.data.reason}"))
                self._instantiate(key, [Repetition(None, {})], False)
                return enabled.unknown(where)
        return self._instantiate(key, [Repetition(None, {})], self.certain)[0]

    def _instantiate(self, key: Key, repeats: list[Repetition], certain: bool) -> list[Node]:
        self.run.instance_count += len(repeats)
        if self.run.instance_count > MAX_INSTANCES:
            raise LimitMet(MAX_INSTANCES, "instances")
        declaration = self.call.module.declarations[key]
        members = self._expanded[key] = []
        nodes = []
        for repetition in repeats:
            address = self.prefix + spelled(key) + repetition.suffix
            member: Instance | Scope
            if key[0] == "module":
                inputs = partial(self._argument, declaration, repetition)
                comments = [*self.comments, *declaration.comments()]
                member = Scope(self.tree, self.call.children[key[1]], f"{address}.", inputs, certain, comments)
                nodes.append(Node(member._outputs(declaration.where), declaration.where))
            else:
                member = WrittenInstance(self, declaration, address, repetition.bindings, certain)
                nodes.append(Node(Reference(member, ()), declaration.where))
            members.append(member)
        return nodes

    def _argument(self, call: Declaration, repetition: Repetition, name: str) -> Node | None:
        attribute = call.block.body.attributes.get(name)
        evaluator = self.evaluator(call.file_of(name))
        return evaluator.evaluate(attribute.expression, repetition.bindings) if attribute else None

    def _outputs(self, where: Location) -> Outputs:
        module = self.call.module
        self.run.spend(len(module.declarations) // 4)
        names = None if module.has_unread_files else [key[1] for key in module.declarations if key[0] == "output"]
        return Outputs(names, lambda name: self.value(("output", name), where))

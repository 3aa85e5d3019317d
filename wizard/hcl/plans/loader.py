"""A plan from `terraform show -json` as a configuration, so that the same reader and rules serve both."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from wizard.hcl.diagnostics import Gap, Location
from wizard.hcl.evaluation.instance import Instance
from wizard.hcl.evaluation.loader import Configuration
from wizard.hcl.evaluation.requirements import Requirement
from wizard.hcl.evaluation.run import Run
from wizard.hcl.evaluation.sources import Sources
from wizard.hcl.plans.document import Change, Configured, ConfiguredResource, Module, Plan, Provider, ResourceChange
from wizard.hcl.plans.links import PlanLinks
from wizard.hcl.plans.references import Path, PlannedModule, Traced, references_in
from wizard.hcl.plans.source import adopted
from wizard.hcl.plans.values import BodyReader, Planned
from wizard.hcl.values import Node, Unknown, keyless

# A shorter secret is looked for only as a whole value.
_UNMISTAKABLE = 6


class PlannedInstance(Instance):
    def __init__(self, plan: PlannedConfiguration, item: ResourceChange) -> None:
        self.plan = plan
        self.mode, self.type, self.name, self.address = item.mode, item.type, item.name, item.address
        self.planned = Planned(item.change.after or {}, item.change.after_unknown, item.change.after_sensitive)
        self.certain = True
        self.exists = "create" not in item.change.actions and item.change.actions != ["read"]
        self.module, own = plan.root.descend(item.address)
        block = keyless(own)
        self.key = own.removeprefix(block)
        self.configured = self.module.resources.get(block) or ConfiguredResource(address=own)
        self.module.instances.setdefault(block, []).append(self)
        self._written = plan.written.get(keyless(item.address))
        self.where = self._written.where if self._written else plan.where
        self._twin = plan.written_exactly.get(item.address) if "sensitive_body" in self.configured.expressions else None
        self.write_only = "sensitive_body" in self.configured.expressions and not self._twin
        self.kind = str(self.at(("type",)).value).partition("@")[0] if self.type == "azapi_resource" else self.type

    @cached_property
    def body(self) -> Node:
        return self.plan.run.guarded(self.where, self._body)

    def _body(self) -> Node:
        planned, written = self.planned, self.configured.expressions
        if self.mode == "data" and self.exists:
            written = dict.fromkeys(planned.steps(), _CONSTANT) | written
        match written:
            case {"ignore_body_changes": {"constant_value": list(paths)}}:  # It is write-only, and so not planned.
                planned = planned._replace(value=planned.value | {"ignore_body_changes": paths})
        body = BodyReader(self).block(planned, written, (), self.where)
        if self._twin:
            secrets = adopted(self._twin.body["sensitive_body"], self.plan, self.where)
            return Node(body.data | {"sensitive_body": secrets}, body.where)
        return _with_unknown_secrets(body) if self.write_only else body

    @property
    def argument_places(self) -> dict[str, Location]:
        return self._written.argument_places if self._written else {}

    @property
    def ignore_changes(self) -> list[str]:
        return self._written.ignore_changes if self._written else []

    @property
    def comments(self) -> list[str]:
        return self._written.comments if self._written else []

    @property
    def runs_commands(self) -> bool:
        return bool(self.configured.provisioners)

    def depends_on(self, other: Instance) -> bool:
        if other.exists:
            return True
        if self._written and isinstance(other, PlannedInstance) and other._written:
            return self._written.depends_on(other._written)
        # The usual case, which needs no reference to be traced.
        if any(other in self.module.instances.get(name, ()) for name in self.configured.depends_on):
            return True
        earlier, opaque = self._earlier
        if other in earlier:
            return True
        if not opaque or keyless(other.address) not in self.plan.referred_to:
            return False
        # A local value may lead to it, but not from a block that it waits for itself: that would be a cycle.
        return not (isinstance(other, PlannedInstance) and other._surely_waits_for(opaque))

    def _surely_waits_for(self, blocks: set[PlannedInstance]) -> bool:
        """In a module, `_earlier` may list too many."""
        earlier, _ = self._earlier
        return blocks <= earlier and not any(item.module.parent for item in (self, *earlier))

    @cached_property
    def _earlier(self) -> tuple[set[PlannedInstance], set[PlannedInstance]]:
        """The blocks that it waits for, and those on the way, itself included, whose references are not all seen."""
        found: set[PlannedInstance] = set()
        pending, opaque = [self], set()
        while pending:
            instance = pending.pop()
            for traced in instance._waits_for:
                if traced.opaque:
                    opaque.add(instance)
                new = {source.instance for source in traced.sources} - found
                found |= new
                pending += new
        return found, opaque

    @cached_property
    def _waits_for(self) -> list[Traced]:
        """A local value in a module may use any of the call's arguments, so all of those count."""
        found = []
        scope: PlannedModule | None = self.module
        block: Configured | None = self.configured
        while scope and block:
            references = references_in(block.expressions)
            references += [*block.count_expression.references, *block.for_each_expression.references]
            found += [scope.trace(listed, block, "", order=True) for listed in (references, block.depends_on) if listed]
            block, scope = scope.call, scope.parent
        return found

    def trace(self, references: list[str]) -> Traced:
        return self.module.trace(references, self.configured, self.key)

    def at(self, path: Path) -> Planned:
        planned = self.planned
        for step in path:
            planned = planned(step)
        return planned

    def is_unknown(self, path: Path) -> bool:
        return self.at(path).unknown is True

    def computed(self) -> Iterator[tuple[Path, Any]]:
        """The single values that Azure reports. Those that are not known yet are None."""
        written, filled = self.configured.expressions, self.planned.filled()
        pending: list[tuple[Path, Planned]] = [
            ((name,), part) for name, part in filled.items() if not isinstance(written.get(name), dict)
        ]
        while pending:
            path, planned = pending.pop()
            if planned.unknown is True:
                yield path, None
            elif isinstance(planned.value, (list, dict)):
                # Deeper in azurerm's blocks lies what was written, and not what is reported.
                if path[0] in _REPORTING_BLOCKS:
                    pending += [((*path, key), planned(key)) for key in planned.steps()]
            elif planned.value is not None:
                yield path, planned.value


_CONSTANT = {"constant_value": None}
_REPORTING_BLOCKS = ("identity", "ingress", "ip_configuration", "output", "sensitive_output")


def _with_unknown_secrets(arguments: Node) -> Node:
    """No plan holds azapi's sensitive_body, which may declare secrets that the body only names."""
    properties = arguments["body"]["properties"]
    listed = {item["name"].data for item in properties["configuration"]["secrets"].elements() or [] if item.known}
    if not isinstance(properties["template"].data, dict) or set(_secrets_named(properties.value)) <= listed:
        return arguments
    unknown = Node(Unknown("a plan does not hold sensitive_body"), arguments.where)
    for name in ("secrets", "configuration", "properties"):
        unknown = Node({name: unknown}, arguments.where)
    return Node(arguments.data | {"sensitive_body": unknown}, arguments.where)


def _secrets_named(value: Any) -> Iterator[Any]:
    for key, part in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        if str(key).lower().endswith("secretref") and isinstance(part, str):
            yield part
        yield from _secrets_named(part)


def _texts(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, (list, dict)):
            pending += item.values() if isinstance(item, dict) else item
        elif isinstance(item, str) and item:
            yield item


def _sensitive_defaults(module: Module) -> Iterator[Any]:
    yield from (variable.default for variable in module.variables.values() if variable.sensitive)
    for call in module.module_calls.values():
        if call.module:
            sensitive = [name for name, variable in call.module.variables.items() if variable.sensitive]
            given = (call.expressions.get(name) for name in sensitive)
            yield from (
                item["constant_value"]
                for item in given
                if isinstance(item, dict) and isinstance(item.get("constant_value"), str)
            )
            yield from _sensitive_defaults(call.module)


class PlannedConfiguration(Configuration):
    """`source` is the Terraform beside the plan, for what no plan has: lines, comments, lifecycle, sensitive_body."""

    has_exact_lines = False

    def __init__(self, document: Plan, name: str, source: Configuration | None) -> None:
        self.run = Run()
        self.where = Location(name, 0)
        providers = document.configuration.provider_config.values()
        constraint = ", ".join(item.version_constraint for item in providers if item.name == "azurerm")
        super().__init__(self.run, Sources(self.run, {}, {}), {"azurerm": Requirement(None, constraint, self.where)})
        self.written = {keyless(item.address): item for item in source.instances} if source else {}
        self.written_exactly = {item.address: item for item in source.instances} if source else {}
        if source:
            self.downloaded, self.downloaded_folders = source.downloaded, source.downloaded_folders
        module = document.configuration.root_module
        self.root = PlannedModule(module)
        self.referred_to = {keyless(item.resource) for item in document.relevant_attributes}
        sensitive = {key for key, variable in module.variables.items() if variable.sensitive}
        given = [item.value for key, item in document.variables.items() if key in sensitive]
        self.secrets = set(_texts([*given, *_sensitive_defaults(module)]))
        self._unmistakable = [secret for secret in self.secrets if len(secret) >= _UNMISTAKABLE]
        self._planned = [PlannedInstance(self, item) for item in _remaining(document)]
        self.by_address = {item.address: item for item in self._planned}
        self.links = PlanLinks(self._planned)
        self.instances += self._planned
        self.providers += [_provider(self, item) for item in providers if item.expressions]
        if document.errored or not document.complete:
            reason = "Terraform met an error while planning" if document.errored else "only a part was planned"
            self.run.report(Gap(self.where, "the plan", reason), hides_resources=True)
        self._names: dict[str, set[str]] = {}

    def loaded(self, *, reveal: bool = False) -> PlannedConfiguration:
        """To `reveal` is for good. Only the bodies that hold something sensitive are then read again."""
        if reveal:
            self.run.reveals = True
            for instance in (*self.instances, *self.providers):
                if "body" in vars(instance):
                    instance.unchanged = not instance.body.sensitive
                    if not instance.unchanged:
                        del instance.body
        return self

    def holds_secret(self, text: str) -> bool:
        return text in self.secrets or any(map(text.__contains__, self._unmistakable))

    def names_of(self, resource_type: str) -> set[str]:
        if resource_type not in self._names:
            values = (item.planned.value for item in self._planned if item.type == resource_type)
            self._names[resource_type] = {str(value.get("name", value.get("object_id"))) for value in values}
        return self._names[resource_type]


def _remaining(document: Plan) -> list[ResourceChange]:
    """What will be there after the apply. Data sources that were read already are only in the state."""
    found = {
        item.address: item
        for item in document.resource_changes
        if not item.deposed and item.change.actions not in (["delete"], ["forget"])
    }
    for read in document.prior_state.values.root_module.walk():
        if read.mode == "data" and read.address not in found:
            change = Change(actions=["no-op"], after=read.values, after_sensitive=read.sensitive_values)
            found[read.address] = ResourceChange(
                address=read.address, mode="data", type=read.type, name=read.name, change=change
            )
    return list(found.values())


def _provider(plan: PlannedConfiguration, provider: Provider) -> Instance:
    """A plan has only the constants of a provider block."""
    written = provider.expressions
    change = Change(
        actions=["no-op"],
        after=_of_each_argument(written, lambda item: item.get("constant_value")),
        after_unknown=_of_each_argument(written, lambda item: "constant_value" not in item),
    )
    address = ".".join(filter(None, (provider.module_address, "provider", provider.name, provider.alias)))
    item = ResourceChange(address=address, mode="provider", type=provider.name, name=provider.name, change=change)
    instance = PlannedInstance(plan, item)
    constants = _of_each_argument(written, lambda _: _CONSTANT)
    instance.configured = ConfiguredResource(address=address, expressions=constants)
    return instance


def _of_each_argument(block: dict[str, Any], read: Callable[[dict[str, Any]], Any]) -> dict[str, Any]:
    """A plan has an object for each argument, and a list for each kind of nested block."""
    found = {name: read(item) for name, item in block.items() if isinstance(item, dict)}
    for name, items in block.items():
        if isinstance(items, list):
            found[name] = [_of_each_argument(item, read) for item in items if isinstance(item, dict)]
    return found

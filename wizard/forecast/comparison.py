"""What Terraform will do, going by the folder's Terraform before a write and after it.

Resources are matched by address, as Terraform matches them. Those of a kind that we know are compared as a
deployment, which knows what forces a replacement. Any other is compared argument by argument.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from wizard import deployment as d
from wizard import hcl
from wizard.deployment.compare import is_named, key
from wizard.deployment.domains import CustomDomain
from wizard.deployment.values import Attribute, Partly, Unique, Unknown
from wizard.forecast.causes import Arguments, NewSubscription
from wizard.forecast.commands import ImportGroup, Terraform
from wizard.forecast.effects import Effect, in_order
from wizard.forecast.extra_steps import with_commands
from wizard.forecast.renewals import with_renewals
from wizard.forecast.resources import effects
from wizard.hcl.values import lies_in, path_text
from wizard.inspection.root_module import RootModule
from wizard.output import waits
from wizard.output.dialect import dialect_of
from wizard.reader.blocks import block_of
from wizard.reader.ingress.opening import sets_ip_rules
from wizard.reader.parts import PARTS

_TRIGGERS = ("replace_triggers_external_values", "triggers_replace", "keepers")
_IDENTIFYING = frozenset({"name", "location", "resource_group_name", "parent_id"})


def forecast(
    before: RootModule, after: RootModule, was: d.Deployment | None, planned: d.Deployment | None
) -> list[Effect]:
    """The plans, if there are any, give only the provider, and which addresses stand for the same thing in a switch."""
    old, new = _whole(before, was), _whole(after, planned)
    switching = old.provider != new.provider
    _label(old, new, after, _labels(was), _labels(planned))
    lookups = dict(_handed_over(old, new, after))
    imports = list(_taken_over(old, new, after))
    for module, deployment in ((before, old), (after, new)):
        for resource in deployment.resources:
            _make_comparable(resource, module, switching, after.moved if module is before else {})
    found = [*imports, *effects(old, new)]
    if after.subscription and before.subscription != after.subscription:
        cause = NewSubscription(before.subscription, after.subscription)
        if before.subscription:
            found.insert(0, Effect("replace", about="every resource", cause=cause))
        else:
            found.append(Effect("change", about="the subscription", cause=cause))
    for effect in _by_block(before, after, old, new, found, lookups):
        if effect.action == "replace":
            found = [other for other in found if (other.action, other.target) != ("change", effect.target)]
        found.append(effect)
    found = with_renewals(found, was, planned) if planned else found
    # A wait for a role changes nothing in Azure.
    found = [effect for effect in found if not (effect.address or "").startswith(f"{waits.TYPE}.")]
    return with_commands(in_order(found), old, new, before, after)


def _whole(module: RootModule, planned: d.Deployment | None) -> d.Deployment:
    provider = planned.provider if planned else module.provider
    majors = module.deployment.azurerm_majors
    # In the order of the plan, so that a cause is told before what follows from it.
    order = {address: index for index, address in enumerate(_labels(planned))}
    return d.Deployment(
        resources=sorted(module.deployment.resources, key=lambda item: order.get(item.address or "", len(order))),
        tags={name: value if isinstance(value, str) else "" for name, value in module.tags.items()},
        provider=provider,
        provider_version=planned.provider_version if planned else max(majors, default=None),
        backend=module.backend,
    )


def _labels(planned: d.Deployment | None) -> dict[str, str]:
    if planned is None:
        return {}
    dialect = dialect_of(planned)
    return {dialect.address(resource): resource.label for resource in planned.created}


def _label(
    old: d.Deployment, new: d.Deployment, after: RootModule, was: Mapping[str, str], planned: Mapping[str, str]
) -> None:
    """Gives two resources the same label exactly when Terraform takes them for the same."""
    for resource in (*old.resources, *new.resources):
        resource.label = planned.get(resource.address or "", resource.address or "")
        if isinstance(resource, CustomDomain):
            # With azapi, all of an app's domains have its address.
            resource.label = str(resource.name)
    taken = {(type(resource), resource.label) for resource in new.created}
    moved = after.moved
    for resource in (item for item in old.created if not isinstance(item, CustomDomain)):
        address = resource.address or ""
        target = moved.get(address, address)
        if target in after.instances:
            resource.label = planned.get(target, target)
            if isinstance(resource, d.Password):
                resource.name = after.instances[target].name  # It has no name but its label.
        elif address in was and (after.forgets(address) or (type(resource), was[address]) not in taken):
            resource.label = was[address]
        if after.forgets(address) and (type(resource), resource.label) not in taken:
            resource.existing = True  # It stays in Azure, as somebody else's.


def _handed_over(old: d.Deployment, new: d.Deployment, after: RootModule) -> Iterator[tuple[str, str]]:
    """What was ours and is now looked up is still the same resource. Gives its address, and its data source's."""
    for resource in [item for item in old.resources if item.existing and after.forgets(item.address)]:
        looked_up = (item for item in new.resources if item.existing and type(item) is type(resource))
        if same := next((item for item in looked_up if is_named(resource, str(item.name))), None):
            resource.name, resource.id = same.name, same.id
            for item in new.created:
                if isinstance(item.location, Attribute) and item.location.resource is same:
                    item.location = resource.location
            yield str(resource.address), str(same.address)


def _taken_over(old: d.Deployment, new: d.Deployment, after: RootModule) -> Iterator[Effect]:
    """A resource group that was looked up and is now ours is still the same group, so nothing in it is replaced."""
    ours = {str(item.name).lower(): item for item in new.created if isinstance(item, d.ResourceGroup)}
    for group in [item for item in old.resources if isinstance(item, d.ResourceGroup) and item.existing]:
        if successor := ours.get(str(group.name).lower()):
            vars(group).update(vars(successor))
            commands = ImportGroup(str(group.address), str(group.name), after.subscription), Terraform("apply")
            advice = ("it exists already, so it must be imported first",)
            yield Effect("add", group, group.address, advice=advice, commands=commands)


class _Unresolved(Unique):
    """A value that is known only at the apply, and that equals another of the same spelling."""

    def __init__(self, shown: str, spelling: str) -> None:
        super().__init__(f"{shown} {spelling}")
        self._shown = shown

    def __str__(self) -> str:
        return self._shown


def _after_moves(spelling: str, moved: Mapping[str, str]) -> str:
    """A reference to a moved resource, by the address that it has now. A formula has spaces for its dots."""
    for old, new in moved.items():
        for dot in (dot for dot in ". " if old.replace(".", dot) in spelling):
            pattern = rf"(?<![\w-]){re.escape(old.replace('.', dot))}(?![\w-])"
            spelling = re.sub(pattern, new.replace(".", dot).replace("\\", r"\\"), spelling)
    return spelling


def _make_comparable(resource: d.Resource, module: RootModule, switching: bool, moved: Mapping[str, str]) -> None:
    if resource.existing:
        # It is the same resource however it is looked up.
        resource.label, resource.id = str(resource.name).lower(), None if switching else resource.id
        return
    for part in resource.walk():
        for name, value in list(part.settings()):
            if isinstance(value, Partly):
                formula = module.formula(resource.address or "", name) if part is resource else ""
                spelling = "" if switching else _after_moves(formula or value.reason, moved)
                setattr(part, name, _Unresolved(str(value), spelling))
            elif type(value) is Unknown and value.awaits and not switching:
                formula = module.formula(resource.address or "", name) if part is resource else ""
                setattr(part, name, _Unresolved(_after_moves(value.awaits, moved), _after_moves(formula, moved)))
            elif switching and isinstance(value, list) and all(isinstance(item, d.Node) for item in value):
                # azurerm sorts into blocks what azapi keeps in one list.
                value.sort(key=lambda item: str(getattr(item, "name", None) or getattr(item, "kind", "")))
    if switching:
        # One provider states these where the other leaves them to Azure. A new region shows in the resource group.
        resource.location = resource.location if isinstance(resource, d.ResourceGroup) else None


def _by_block(
    before: RootModule,
    after: RootModule,
    old: d.Deployment,
    new: d.Deployment,
    found: list[Effect],
    lookups: dict[str, str],
) -> Iterator[Effect]:
    """What the deployment does not describe."""
    respelled = (old.provider, old.provider_version) != (new.provider, new.provider_version)
    described = {resource.address: resource for resource in (*new.created, *old.created)}
    # With azapi, an app shares its address with its domains.
    described |= {app.address: app for app in (*new.all(d.App), *old.all(d.App))}
    reported = {(effect.action, effect.target) for effect in found}
    moved, renamed_references = after.moved, after.moved | lookups
    earlier = {moved.get(address, address): item for address, item in before.instances.items()}
    for address in sorted(earlier.keys() | after.instances.keys()):
        was, now = earlier.get(address), after.instances.get(address)
        resource = described.get(address)
        target = key(resource) if resource else address
        if was and now:
            as_before = respelled or was.type != now.type or sets_ip_rules(block_of(now))
            paths = [] if as_before or ("replace", target) in reported else _changed(was, now, renamed_references)
            paths = [path for path in paths if not (path.startswith("tags") and old.tags != new.tags)]
            if resource and resource.location:  # The deployment has its region, however the block spells that.
                paths = [path for path in paths if path != "location"]
            renamed = address not in described and not _IDENTIFYING.isdisjoint(paths)
            if renamed or any(path.startswith(_TRIGGERS) for path in paths):
                yield Effect("replace", resource, address, Arguments(tuple(paths)))
            elif paths and ("change", target) not in reported and block_of(now).type not in PARTS:
                yield Effect("change", resource, address, Arguments(tuple(paths)))
        elif (only := was or now) and not after.forgets(address):
            is_reported = {address, only.address} & described.keys() or block_of(only).type in PARTS
            only_a_trigger = only.type == "terraform_data" and not only.runs_commands
            if not is_reported and not only_a_trigger and not sets_ip_rules(block_of(only)):
                yield Effect("destroy" if was else "add", address=address)


def _changed(before: hcl.Instance, after: hcl.Instance, moved: Mapping[str, str]) -> list[str]:
    """Only the arguments' paths, since their values may be secret."""
    old, new = dict(_leaves(before.body.value, (), moved)), dict(_leaves(after.body.value, (), {}))
    ignored = after.ignore_changes
    changed = (path for path in old | new if old.get(path) != new.get(path))
    paths = [path_text(path).removeprefix(".") for path in changed]
    return [path for path in paths if "all" not in ignored and not lies_in(path, ignored)]


def _leaves(
    value: Any, path: tuple[str | int, ...], moved: Mapping[str, str]
) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, step), moved)
    else:
        # A resource that becomes a data source, as a group does that the bootstrap takes over, keeps its values.
        yield path, _after_moves(repr(value), moved).replace("data.", "") if isinstance(value, hcl.Unknown) else value

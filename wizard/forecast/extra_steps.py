"""The commands for the few changes that a plain `terraform apply` cannot make."""

import json
from collections.abc import Iterator
from dataclasses import replace
from shlex import quote
from typing import NamedTuple

from wizard import deployment as d
from wizard.deployment.compare import differences, key
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import seen
from wizard.forecast.commands import Az, Command, RemoveFile, Terraform, WriteFile
from wizard.forecast.effects import Effect, by_target
from wizard.inspection.root_module import RootModule
from wizard.kinds import kind_of, with_parents
from wizard.output import views
from wizard.output.dialect import Azurerm

_LEAVING = "leaving.tf.json"


class _ExtraStep(NamedTuple):
    effect: Effect
    why: str
    address: str
    command: Az | None = None


class _Change:
    def __init__(self, old: d.Deployment, new: d.Deployment, found: list[Effect]) -> None:
        self.old = old.created
        self._new = {key(resource): resource for resource in new.created}
        self._destructive = by_target(found, "replace", "destroy")
        self._updates = by_target(found, "change")

    def ending(self, resource: object) -> Effect | None:
        """What destroys or replaces one of the old resources."""
        return self._destructive.get(key(resource)) if isinstance(resource, d.Resource) else None

    def update(self, resource: d.Resource) -> Effect | None:
        return self._updates.get(key(resource))

    def successor(self, resource: d.Resource) -> d.Resource | None:
        return self._new.get(key(resource))

    def replaced_in_place(self) -> Iterator[tuple[d.Resource, d.Resource, Effect]]:
        """Those whose successor has the same ID in Azure."""
        for was in self.old:
            if (effect := self.ending(was)) and (now := self.successor(was)) and _path(was) == _path(now):
                yield was, now, effect


def with_commands(
    found: list[Effect], old: d.Deployment, new: d.Deployment, before: RootModule, after: RootModule
) -> list[Effect]:
    """Each effect that needs an extra step says why. The first of them has all the commands, in order."""
    change = _Change(old, new, found)
    destroy = [*_guard_is_skipped(change, before, after), *_name_is_taken(change, before, after)]
    detach = list(_still_attached(change, before))
    forced = [] if destroy else list(_goes_unnoticed(change))
    refresh = [*_host_changes(change), *_left_closed(change)]
    leave = list(_provider_goes(change, before, after))
    by_hand = list(_profile_in_use(change))
    unread = list(_closed_account_goes(change, old, new))
    if not (steps := [*destroy, *detach, *forced, *refresh, *leave, *by_hand, *unread]):
        return found
    commands: list[Command] = [step.command for step in by_hand if step.command]
    if leave:
        commands.append(WriteFile(_LEAVING, _providers_of(leave, before)))
    if destroy:
        commands.append(Terraform("destroy", targets=_addresses(destroy)))
    if detach:
        commands.append(Terraform("apply", targets=_addresses(detach)))
    commands.append(Terraform("apply", replace=_addresses(forced), refresh=not unread))
    if refresh:
        commands.append(Terraform("apply"))
    if leave:
        commands.append(RemoveFile(_LEAVING))
    reasons = {step.effect: step.why for step in steps}
    first = next(effect for effect in found if effect in reasons)
    return [
        replace(effect, advice=(*effect.advice, reasons[effect]), commands=tuple(commands) if effect is first else ())
        if effect in reasons
        else effect
        for effect in found
    ]


def _addresses(steps: list[_ExtraStep]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.address for item in steps))


def _path(resource: d.Resource) -> list[str]:
    return [str(item.name).lower() for item in with_parents(resource)]


def _name_is_taken(change: _Change, before: RootModule, after: RootModule) -> Iterator[_ExtraStep]:
    """Terraform would create the successor first, and Azure has room for only one of a name."""
    created_first = before.created_first | after.created_first
    blocked = {was: effect for was, _, effect in change.replaced_in_place() if was.address in created_first}
    for was, effect in blocked.items():
        if was.group not in blocked:
            yield _ExtraStep(effect, "it keeps its name, so it must be destroyed first", str(was.address))


def _guard_is_skipped(change: _Change, before: RootModule, after: RootModule) -> Iterator[_ExtraStep]:
    """Terraform runs no provisioner for what it deletes after creating the successor."""
    for was in change.old:
        now, effect = change.successor(was), change.ending(was)
        guarded = isinstance(was, d.ResourceGroup) and str(was.address).startswith("azapi_")
        if guarded and now and effect and was.address in before.created_first | after.created_first:
            yield _ExtraStep(effect, "only a destroy checks that it holds nothing of other people's", str(was.address))


def _still_attached(change: _Change, before: RootModule) -> Iterator[_ExtraStep]:
    """Terraform deletes what is dropped before it updates the rest. azurerm has associations to delete first."""
    for subnet in change.old:
        if isinstance(subnet, d.Subnet) and str(subnet.address).startswith("azapi_") and not change.ending(subnet):
            for attached in (getattr(subnet, name) for name in Azurerm.ATTACHMENTS):
                effect = change.ending(attached)
                if effect and effect.action == "destroy" and attached.address not in before.created_first:
                    yield _ExtraStep(effect, "its subnet must let go of it first", str(subnet.address))


def _goes_unnoticed(change: _Change) -> Iterator[_ExtraStep]:
    """Azure refuses the change in place, and the provider would send it as an update."""
    for was, now, effect in change.replaced_in_place():
        causes = [cause for cause in kind_of(now).replaced_by.causes if cause.how == "renaming"]
        if any(cause.covers(now, difference) for difference in differences(was, now) for cause in causes):
            yield _ExtraStep(effect, "its name stays the same, so Terraform needs -replace", str(now.address))


def _host_changes(change: _Change) -> Iterator[_ExtraStep]:
    """azurerm plans an app's old host name, so what refers to it follows only in the next apply."""
    for was in change.old:
        now = change.successor(was)
        if isinstance(was, d.App) and isinstance(now, d.App) and str(now.address).startswith("azurerm_"):
            reaches = {app.ingress.external if isinstance(app.ingress, d.Ingress) else None for app in (was, now)}
            if reaches == {True, False} and (update := change.update(now)):
                yield _ExtraStep(update, "its URL changes, which takes a second apply", str(now.address))


def _left_closed(change: _Change) -> Iterator[_ExtraStep]:
    """An app is closed before its sign-in is deleted. azurerm opens it only if it happens to update it after that."""
    for was in change.old:
        if isinstance(was, SignIn) and isinstance(was.app, d.App) and not change.successor(was):
            now = change.successor(was.app)
            if now and str(now.address).startswith("azurerm_") and (update := change.update(now)):
                yield _ExtraStep(update, "azurerm would leave it closed until a second apply", str(now.address))


def _provider_goes(change: _Change, before: RootModule, after: RootModule) -> Iterator[_ExtraStep]:
    """Terraform destroys a resource with the provider configuration that made it, which went with the answer."""
    gone = before.aliases.keys() - after.aliases.keys()
    for was in change.old:
        effect = change.ending(was)
        if effect and effect.action == "destroy" and before.alias_of(str(was.address)) in gone:
            yield _ExtraStep(effect, "that takes its subscription's provider once more", str(was.address))


def _providers_of(steps: list[_ExtraStep], before: RootModule) -> str:
    usual = {"features": {}, "resource_provider_registrations": "none"}
    aliases = sorted({before.alias_of(step.address) for step in steps})
    blocks = [{"alias": alias, "subscription_id": before.aliases[alias], **usual} for alias in aliases]
    return json.dumps({"provider": {"azurerm": blocks}}, separators=(",", ":"))


def _profile_in_use(change: _Change) -> Iterator[_ExtraStep]:
    """Terraform updates the environment before its workloads. That Azure then refuses is unconfirmed."""
    for was in change.old:
        now = change.successor(was)
        if not (isinstance(was, d.Hosted) and isinstance(now, d.Hosted) and (update := change.update(now))):
            continue
        had, has = (_profiles(item.environment) for item in (was, now))
        # The profiles of an environment that is looked up are not known, and not ours to drop.
        if was.profile in had - has and not getattr(now.environment, "existing", True):
            why = "Azure may refuse to drop a profile that is in use, so move it first"
            group = getattr(now.group, "name", None)
            if now.profile in had and isinstance(group, str):
                verb = "job update" if isinstance(now, d.Job) else "update"
                which = f"--resource-group {quote(group)} --name {quote(str(now.name))}"
                command = Az(f"containerapp {verb} {which} --workload-profile-name {quote(str(now.profile))}")
                yield _ExtraStep(update, why, str(now.address), command)
            else:
                yield _ExtraStep(update, f"{why}, in a run that keeps {was.profile}", str(now.address))


def _profiles(environment: object) -> set[object]:
    return {item.name for item in seen(environment.profiles)} if isinstance(environment, d.Environment) else set()


def _closed_account_goes(change: _Change, old: d.Deployment, new: d.Deployment) -> Iterator[_ExtraStep]:
    """With the last closed account goes the setting that kept azurerm 4 from calling it, which it refuses."""
    for was in change.old if new.provider_version == 4 else []:
        effect = change.ending(was)
        if isinstance(was, d.StorageAccount) and effect and effect.action == "destroy" and views.endpoints(was, old):
            yield _ExtraStep(effect, "azurerm 4 may be unable to read it first", str(was.address))

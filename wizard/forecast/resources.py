"""What Terraform will do to get from one deployment to another."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard.deployment.compare import Difference, differences, key, links_of
from wizard.deployment.values import Unknown
from wizard.forecast.causes import Cause, Follows, NotImportable, ReplacedWith, Settings, StateMoves
from wizard.forecast.effects import Effect, in_order
from wizard.kinds import kind_of
from wizard.kinds.replacement import ALWAYS
from wizard.wording import count

# A key follows from the resource that it opens, whose change is told.
_NEVER_SENT = ("pipeline_owns_image", "key", "workspace_key")
_ONLY_AT_CREATION = ("create_mode", "source", "restore_time")


def effects(before: d.Deployment, after: d.Deployment) -> list[Effect]:
    return in_order([*_Comparison(before, after).of_resources(), *_of_the_whole(before, after)])


class _Comparison:
    def __init__(self, before: d.Deployment, after: d.Deployment) -> None:
        self.old = {key(resource): resource for resource in before.created}
        self.new = {key(resource): resource for resource in after.created}
        self.provider = after.provider
        self.imports = (before.provider, after.provider) == ("azapi", "azurerm")
        self.changes = {
            slot: [item for item in differences(self.old[slot], resource) if _reaches_azure(resource, item)]
            for slot, resource in self.new.items()
            if slot in self.old
        }
        if before.provider != after.provider:
            self.changes = {slot: list(filter(_is_sure, changes)) for slot, changes in self.changes.items()}
        self.replaced: dict[object, Cause | None] = {}

    def of_resources(self) -> Iterator[Effect]:
        for slot, resource in self.old.items():
            if slot not in self.new:
                yield Effect("destroy", resource, resource.address, remark=_holder_and_scope(resource))
        for slot, resource in self.new.items():
            if slot not in self.old:
                yield Effect("add", resource, resource.address, remark=_holder_and_scope(resource))
            elif cause := self.why_replaced(resource):
                remark = kind_of(resource).replaced_by.remark
                words = remark(resource) if remark and isinstance(cause, Settings) else ""
                yield Effect("replace", self.old[slot], resource.address, cause, remark=words)
            elif self.changes[slot]:
                yield Effect("change", resource, resource.address, Settings(resource, tuple(self.changes[slot])))
            elif source := next(filter(self.why_replaced, links_of(resource)), None):
                yield Effect("change", resource, resource.address, Follows(source))

    def why_replaced(self, resource: d.Resource) -> Cause | None:
        slot = key(resource)
        if slot not in self.replaced:
            self.replaced[slot] = self._why_replaced(resource) if slot in self.changes else None
        return self.replaced[slot]

    def _why_replaced(self, resource: d.Resource) -> Cause | None:
        replaced_by = kind_of(resource).replaced_by
        if forcing := replaced_by.forcing(resource, self.changes[key(resource)], self.provider):
            return Settings(resource, tuple(forcing))
        for name in (*ALWAYS, *replaced_by.settings(self.provider)):
            if isinstance(link := getattr(resource, name, None), d.Resource) and self.why_replaced(link):
                return ReplacedWith(link)
        if self.imports and replaced_by.on_import and (why := replaced_by.on_import(resource)):
            return NotImportable(why)
        return None


def _is_sure(difference: Difference) -> bool:
    """One provider may spell out a value that the other leaves to the apply, and that is no change."""
    unknown = [isinstance(side, Unknown) for side in (difference.before, difference.after)]
    return difference.path[0] in ALWAYS or unknown[0] == unknown[1]


def _reaches_azure(resource: d.Resource, difference: Difference) -> bool:
    if kind_of(resource).replaced_by.passes_over(resource, difference):
        return False
    if isinstance(resource, d.Environment) and difference.path == ("mode",):
        # Azure keeps a mode that is no longer named, and one with a subnet has this mode already.
        return difference.after is not None and not resource.subnet
    if isinstance(resource, d.DatabaseServer) and difference.path[0] in _ONLY_AT_CREATION:
        return False
    ignored_image = difference.path in (("containers", 0, "image"), ("containers", 0, "registry"))
    pipeline = getattr(resource, "pipeline_owns_image", False)
    return difference.path[0] not in _NEVER_SENT and not (pipeline and ignored_image)


def _holder_and_scope(resource: d.Resource) -> str:
    """A role assignment has no name to tell it from others of the same role."""
    if not isinstance(resource, d.RoleAssignment):
        return ""
    ends = (("for", resource.principal), ("on", resource.scope))
    return " ".join(f"{word} {end.title}" for word, end in ends if isinstance(end, d.Resource))


def _of_the_whole(before: d.Deployment, after: d.Deployment) -> Iterator[Effect]:
    if before.tags != after.tags:
        yield Effect("change", about="the tags", remark="on every resource, in place")
    if any(differences(before.backend, after.backend, ("backend",))):
        yield Effect("change", about="where the state is kept", cause=StateMoves(perhaps_a_copy=False))
    if before.provider != after.provider:
        kept = {key(item) for item in before.created} & {key(item) for item in after.created}
        how = f"from {before.provider} to {after.provider}, without recreating them"
        yield Effect("move", about=count(len(kept), "resource"), remark=how)
    elif before.provider_version != after.provider_version:
        reason = f"from {before.provider_version} to {after.provider_version}; run terraform init -upgrade"
        yield Effect("change", about="azurerm's version", remark=reason)

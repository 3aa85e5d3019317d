"""What the region offers this subscription, what policy allows there, and how much quota is left."""

from collections import Counter
from typing import Any

from wizard import deployment as d
from wizard.azure import regions, sources, subscriptions
from wizard.deployment.findings import SetAnswer, error, warning
from wizard.deployment.values import NotKnown, answer, known, need, seen
from wizard.kinds import kind_of
from wizard.rules.engine import Findings
from wizard.subscription.errors import AzureError
from wizard.subscription.preflight.engine import once, question
from wizard.subscription.preflight.facts import Facts, unless_absent
from wizard.subscription.replies import Reply, at, understood
from wizard.subscription.resources import version_of
from wizard.wording import closest, listing

LOCATION = answer("location")
_NAMED_REGIONS = 8
_CORES = {"D": "ManagedEnvironmentGeneralPurposeCores", "E": "ManagedEnvironmentMemoryOptimizedCores"}
_CONSUMPTION_CORES = "ManagedEnvironmentConsumptionCores"


class _Type(Reply):
    resource_type: str
    locations: list[str]


class _Provider(Reply):
    resource_types: list[_Type]


class _Named(Reply):
    name: str


class _Usage(Reply):
    name: str = at("name.value")
    current_value: float
    limit: float


class _Assignment(Reply):
    name: str
    title: str | None = at("properties.displayName", None)
    enforcement: str | None = at("properties.enforcementMode", None)
    effect: Any = at("properties.parameters.effect.value", "Deny")
    allowed: list[str] | None = at("properties.parameters.listOfAllowedLocations.value", None)


class _Restriction(Reply):
    result: str
    values: list[str] | None = None
    default_value: str | None = None
    policy_effect: str = "Deny"
    assignment: str = at("policy.policyAssignmentId", "")

    def refuses(self, value: str | None) -> bool:
        if self.policy_effect.lower() != "deny":
            return False
        listed = value is not None and regions.normalise(value) in map(regions.normalise, self.values or ())
        if self.result == "Required":
            return not listed if self.values else value is None
        return self.result == "Deny" and listed


class _Field(Reply):
    field: str
    restrictions: list[_Restriction]


class _Restrictions(Reply):
    field_restrictions: list[_Field]


def _new_environments(deployment: d.Deployment) -> list[d.Environment]:
    return [item for item in deployment.all(d.Environment) if not item.existing]


def _one_of_each_type(deployment: d.Deployment) -> list[d.Resource]:
    regional = (item for item in deployment.created if item.location and not isinstance(item, d.ResourceGroup))
    return list({kind_of(item).arm_type: item for item in regional if item.location != "global"}.values())


def _elsewhere(region: str, allowed: list[str]) -> tuple[str, SetAnswer | None]:
    """The remedy and the fix. Azure's lists also hold regions that are only for its own use."""
    usable = sorted(regions.ALL & set(map(regions.normalise, allowed)))
    if not usable:
        return "Choose another region.", None
    best = closest(region, usable, cutoff=0.8) or (regions.DEFAULT if regions.DEFAULT in usable else usable[0])
    choice = listing(usable, "or") if len(usable) <= _NAMED_REGIONS else f"another region, such as {best}"
    return f"Choose {choice}.", SetAnswer(LOCATION, best)


@question("region-not-offered", "The regions for the {}", _one_of_each_type, subscriptions.REGISTRATION)
def region_not_offered(resource: d.Resource, facts: Facts) -> Findings:
    """The region offers each type of resource to this subscription.

    Azure refuses it with LocationNotAvailableForResourceType.
    """
    namespace, _, name = kind_of(resource).arm_type.partition("/")
    types = understood(_Provider, facts.provider(namespace).result()).resource_types
    offered = next((item.locations for item in types if item.resource_type.lower() == name.lower()), None)
    if not offered:
        raise NotKnown("Azure lists no regions for it.")
    if not {facts.region, "global"} & set(map(regions.normalise, offered)):
        # The same words for each type, so that a wrong region is said once for each provider.
        message = f"{facts.region} does not offer {namespace} to this subscription."
        yield error(LOCATION, message, *_elsewhere(facts.region, offered))


def _restrictions(resource: d.Resource, facts: Facts) -> Any:
    content = {"type": kind_of(resource).arm_type, "name": facts.place.name(resource), "tags": facts.answers.tags}
    if isinstance(resource, d.ResourceGroup):
        content["type"] = "Microsoft.Resources/subscriptions/resourceGroups"
    body = {
        "resourceDetails": {"resourceContent": content, "apiVersion": version_of(resource)},
        "pendingFields": [{"field": "location", "values": [facts.region]}, {"field": "tags"}],
    }
    scope = facts.place.id(facts.place.group) if facts.place.group.existing else facts.place.scope
    return facts.ask(f"{scope}/providers/Microsoft.PolicyInsights/checkPolicyRestrictions", "2024-10-01", body)


def _policed(deployment: d.Deployment) -> list[d.Resource]:
    """Policies on regions and tags come in two kinds: for groups, and for all that is in them."""
    both = [*deployment.all(d.ResourceGroup)[:1], *[*_new_environments(deployment), *deployment.all(d.Workload)][:1]]
    return [item for item in both if not item.existing]


@question("policy-denies", "Policy on the {}", _policed, subscriptions.POLICY)
def policy_denies(resource: d.Resource, facts: Facts) -> Findings:
    """No policy denies the region or the tags.

    Azure refuses with RequestDisallowedByPolicy, or for a student's subscription with RequestDisallowedByAzure.
    """
    tags = {name.lower(): value for name, value in facts.answers.tags.items()}
    for item in understood(_Restrictions, _restrictions(resource, facts).result()).field_restrictions:
        tag = item.field.removeprefix("tags.") if item.field.startswith("tags.") else ""
        for rule in item.restrictions:
            policy = f"The policy {rule.assignment.rpartition('/')[2]}" if rule.assignment else "A policy"
            allowed = rule.values or [] if rule.result == "Required" else []
            if item.field == "location" and rule.refuses(facts.region):
                remedy = _elsewhere(facts.region, allowed or _allowed_regions(facts))
                yield error(LOCATION, f"{policy} does not allow {facts.region}.", *remedy)
            elif tag and rule.refuses(tags.get(tag.lower())):
                value = rule.default_value or next(iter(allowed), None)
                fix = SetAnswer(answer("tags"), facts.answers.tags | {tag: value}) if value else None
                remedy_text = f"Set it to {listing(allowed, 'or')}." if allowed else "Give it a value that is allowed."
                yield error(answer("tags"), f"{policy} asks for the tag {tag}.", remedy_text, fix)


def _region_lists(facts: Facts) -> list[_Assignment]:
    path = f"{facts.place.scope}/providers/Microsoft.Authorization/policyAssignments"
    found = (understood(_Assignment, item) for item in facts.listed(path, "2021-06-01", "atScope()").result())
    denying = (item for item in found if item.enforcement != "DoNotEnforce" and str(item.effect).lower() == "deny")
    return [item for item in denying if item.allowed]


def _allowed_regions(facts: Facts) -> list[str]:
    try:
        lists = [set(map(regions.normalise, item.allowed or ())) for item in _region_lists(facts)]
    except AzureError:
        return []
    return sorted(set.intersection(*lists)) if lists else []


@question("policy-denies", "The regions that policy allows", once, subscriptions.POLICY)
def region_not_listed(deployment: d.Deployment, facts: Facts) -> Findings:
    """The list does not show exemptions, so it only warns, and only where Azure itself gave no verdict."""
    against = [item for item in _region_lists(facts) if facts.region not in map(regions.normalise, item.allowed or ())]
    try:
        if against and any(item.at == LOCATION for one in _policed(deployment) for item in policy_denies(one, facts)):
            return
    except AzureError:
        pass
    for item in against:
        message = f"The policy {item.title or item.name} does not list {facts.region} among its regions."
        yield warning(LOCATION, message, *_elsewhere(facts.region, _allowed_regions(facts)))


def _in_region(facts: Facts, environment: d.Environment, what: str) -> list[Any]:
    path = f"{facts.place.scope}/providers/Microsoft.App/locations/{facts.region}/{what}"
    if not (listed := facts.listed(path, version_of(environment)).result()):
        raise NotKnown("Azure's list is empty.")
    return listed


@question("quota-full", "The quota of environments", _new_environments, sources.QUOTAS)
def environments_quota(environment: d.Environment, facts: Facts) -> Findings:
    """The region has room for another environment, and an environment has the cores that its workloads start with.

    Azure refuses the environment with MaxNumberOfRegionalEnvironmentsInSubExceeded, or replicas stay pending.
    """
    facts.group_contents()
    usages = (understood(_Usage, item) for item in _in_region(facts, environment, "usages"))
    usage = next((item for item in usages if item.name == "ManagedEnvironmentCount"), None)
    if usage is None:
        raise NotKnown("Azure does not list it.")
    if usage.current_value >= usage.limit and not facts.is_deployed(environment):
        message = f"The subscription has {usage.current_value:g} of its {usage.limit:g} environments in {facts.region}."
        remedy = "Use an existing environment, choose another region, or ask for more under Quotas in the portal."
        yield error(LOCATION, message, remedy)


@question("quota-full", "The cores of the {}", lambda deployment: deployment.all(d.Environment), sources.QUOTAS)
def cores_quota(environment: d.Environment, facts: Facts) -> Findings:
    listed = unless_absent(facts.listed(f"{facts.place.id(environment)}/usages", version_of(environment)))
    if listed is None:  # It has no quota before it exists.
        return
    if not listed:
        raise NotKnown("Azure's list is empty.")
    wanted: Counter[str] = Counter()
    for profile in [] if environment.existing else seen(environment.profiles):
        if (sku := need(profile.facts)).general_purpose:
            wanted[_CORES[sku.name[0]]] += sku.cpu * (need(profile.min_nodes) or 0)
    for app in facts.deployment.hosted_in(environment):
        if app.profile in (None, "Consumption") and not (environment.existing and facts.is_deployed(app)):
            wanted[_CONSUMPTION_CORES] += app.size()[0] * max(app.fewest_replicas(), 1)  # type: ignore[assignment]
    for usage in (understood(_Usage, item) for item in listed):
        # What is in use in our own environment is what the design asks for.
        room = usage.limit - (usage.current_value if environment.existing else 0)
        if wanted[usage.name] > max(room, 0):
            message = f"The design starts with {wanted[usage.name]:g} cores, and {usage.name} has room for {room:g}."
            yield warning(environment.at, message, "Ask for more on the environment's Quota page, or start smaller.")


def _with_own_profiles(deployment: d.Deployment) -> list[d.Environment]:
    return [item for item in _new_environments(deployment) if len(seen(item.profiles)) > 1]


@question("profile-not-offered", "The region's profile types", _with_own_profiles, sources.PROFILES)
def profile_not_offered(environment: d.Environment, facts: Facts) -> Findings:
    """The region offers each profile type to this subscription.

    Azure refuses the environment.
    """
    listed = _in_region(facts, environment, "availableManagedEnvironmentsWorkloadProfileTypes")
    offered = [understood(_Named, item).name for item in listed]
    for profile in seen(environment.profiles):
        if known(profile.sku) and profile.sku.lower() not in map(str.lower, offered):
            message = f"{facts.region} does not offer {profile.sku} to this subscription."
            yield error(profile.origin("sku"), message, f"Choose another region, or {listing(offered, 'or')}.")

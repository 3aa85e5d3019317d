"""Warnings that depend on what was written before, which neither the answers nor the Terraform show."""

from collections.abc import Collection, Hashable, Iterator, Mapping

from wizard.azure import sources
from wizard.deployment import App, Deployment, Environment, EnvVar, Ingress, Profile, Resource, VaultSecret, Workload
from wizard.deployment.compare import key
from wizard.deployment.findings import Finding, warning
from wizard.deployment.rule_register import declare
from wizard.deployment.values import Attribute, answer, ingredients, known, seen
from wizard.forecast.effects import Effect, by_target
from wizard.kinds import kind_of

_TOPIC = "Running it again"
_SWITCH = declare(
    "switch-with-replacement",
    _TOPIC,
    "Nothing is replaced in the middle of a provider switch.",
    "The new provider has no earlier values to compare with, and may plan an update that Azure refuses.",
)
_GPU = declare(
    "gpu-profile-added",
    _TOPIC,
    "A dedicated GPU profile is there from the environment's creation.",
    "Terraform plans an update, but Azure adds only the other kinds of profile later.",
    sources.PROFILES,
)
_REVISION = declare(
    "revision-not-yet",
    _TOPIC,
    "A new app sends traffic only to its first revision.",
    "No other exists yet, so Azure refuses the app.",
    sources.REVISIONS,
)
_REPOINTED = declare(
    "variable-repointed",
    _TOPIC,
    "A variable that led to one service does not come to lead to another unnoticed.",
    "The workload then reads and writes other data, although Terraform shows an ordinary change.",
)


def warnings_of(
    before: Deployment | None, after: Deployment, effects: list[Effect], *, switching: bool
) -> list[Finding]:
    replaced = by_target(effects, "replace")
    earlier = before.created if before else []
    staying: dict[Hashable, Resource] = {key(item): item for item in earlier if key(item) not in replaced}
    found = [*_gpu_profiles(staying, after), *_revisions(staying, after)]
    if switching and replaced:
        message = "A replacement in the middle of a provider switch may be planned as an update, which Azure refuses."
        remedy = "Apply the switch alone first, finish it as the README says, and then make this change."
        found.append(warning(answer("provider"), message, remedy)._replace(rule=_SWITCH.id))
    return found


def _dedicated_gpus(environment: Environment) -> list[Profile]:
    return [item for item in seen(environment.profiles) if known(sku := item.facts) and sku.dedicated and sku.gpu]


def _gpu_profiles(staying: Mapping[Hashable, Resource], after: Deployment) -> Iterator[Finding]:
    for environment in after.all(Environment):
        if isinstance(earlier := staying.get(key(environment)), Environment):
            had = {(profile.name, profile.sku) for profile in _dedicated_gpus(earlier)}
            for profile in _dedicated_gpus(environment):
                if (profile.name, profile.sku) not in had:
                    message = f"Azure cannot add the dedicated GPU profile {profile.name} to an existing environment."
                    remedy = "If this folder was applied, replace the environment (-replace), or use a serverless GPU."
                    yield warning(profile.origin("sku"), message, remedy)._replace(rule=_GPU.id)


def _revisions(staying: Collection[Hashable], after: Deployment) -> Iterator[Finding]:
    for app in after.all(App):
        is_new = key(app) not in staying
        for weight in seen(app.ingress.traffic) if is_new and isinstance(app.ingress, Ingress) else []:
            if weight.revision not in (None, app.revision_suffix):
                message = f"{app.name} is new, so it has no revision {weight.revision} to send traffic to."
                remedy = "Deploy with that suffix first, and split the traffic in a later run."
                yield warning(weight.origin("revision"), message, remedy)._replace(rule=_REVISION.id)


def repointed(was: Deployment | None, planned: Deployment) -> Iterator[Finding]:
    before = {slot: service for slot, _, service in _variables(was)} if was else {}
    reported = set()
    for slot, variable, service in _variables(planned) if before else ():
        old = before.get(slot, service)
        if old.label != service.label and (pair := (slot[0], old.label, service.label)) not in reported:
            reported.add(pair)
            message = f"{variable.name} led to the {old.title}, and now leads to the {service.title}."
            remedy = "If that is not meant, put the first back among what the workload uses."
            yield warning(variable.at, message, remedy)._replace(rule=_REPOINTED.id)


def _variables(deployment: Deployment) -> Iterator[tuple[tuple[Hashable, ...], EnvVar, Resource]]:
    """Each variable that is made from a part of a service, with that service."""
    in_vault = {entry.name: entry.value for entry in deployment.all(VaultSecret)}
    for workload in deployment.all(Workload):
        secrets = {
            item.name: in_vault.get(item.vault_secret, item.value) for item in seen(getattr(workload, "secrets", []))
        }
        for container in workload.all_containers():
            for variable in seen(container.env):
                parts = ingredients(secrets.get(variable.secret, variable.value))
                sources = (part.resource for part in parts if isinstance(part, Attribute))
                if service := next((item for item in sources if kind_of(item).access), None):
                    yield (key(workload), container.name, variable.name), variable, service

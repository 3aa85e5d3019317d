"""Public images through the registry's cache, so that workloads pull from the registry alone."""

import re

from wizard.azure import images, roles
from wizard.azure.images import LONGEST_RULE_NAME, OPEN_UPSTREAMS
from wizard.deployment import Container, Resource, VaultSecret, Workload
from wizard.deployment.findings import SetAnswer, Severity
from wizard.deployment.registry_cache import CacheCredentials, CacheRule
from wizard.deployment.values import Variable, answer
from wizard.plan.connections import grant
from wizard.plan.consistency import report
from wizard.plan.naming import with_digest
from wizard.plan.planner import Planner, identifier

_AT = answer("registry", "cache")


def pull_through_cache(planner: Planner, container: Container) -> None:
    """Points a container with a public image at the registry's copy, where the cache can fetch one."""
    registry, image = planner.registry, images.parse(str(container.image))
    if not planner.answers.registry.cache or not registry or not registry.azure or container.registry:
        return
    if not image.is_valid or image.host == "mcr.microsoft.com":
        return
    if image.host not in (images.DOCKER_HUB, *OPEN_UPSTREAMS):
        message = f"The registry's cache cannot fetch from {image.host}, so this image is pulled from there."
        remedy = "To pull it from your registry, copy it there with az acr import."
        report(planner, "image-not-cached", container.origin("image"), message, remedy, Severity.ADVICE)
        return
    container.upstream, container.registry = str(container.image), registry
    container.image = str(image._replace(named_host=None, path=_target(planner, _source(image))))


def add_cache_rules(planner: Planner) -> None:
    """One for each repository. A wildcard would let any workload pull anything, past the firewall."""
    rules: dict[str, list[Resource]] = {}
    signing_in: list[Resource] | None = None
    for workload in planner.all(Workload):
        for image in (images.parse(item.upstream) for item in workload.all_containers() if item.upstream):
            if (source := _source(image)) not in rules:
                rule = _rule(planner, source)
                rules[source] = [rule]
                if image.host == images.DOCKER_HUB:
                    signing_in = _sign_in_to_docker_hub(planner) if signing_in is None else signing_in
                    rule.credentials = next(iter(planner.all(CacheCredentials)), None)
                    rules[source] += signing_in
            workload.after += [item for item in rules[source] if item not in workload.after]
    if planner.answers.registry.cache and planner.registry and planner.all(Workload) and not rules:
        message = "No workload has a public image that the cache could fetch."
        report(planner, "image-not-cached", _AT, message, "Turn the cache off.", Severity.ADVICE, SetAnswer(_AT, None))


def _source(image: images.Image) -> str:
    is_official = image.host == images.DOCKER_HUB and "/" not in image.path
    return f"{image.host}/{'library/' if is_official else ''}{image.path}"


def _target(planner: Planner, source: str) -> str:
    """Under the project's name, since the rules of projects that share a registry must not overlap."""
    return f"{planner.answers.name}/cache/{source}"


def _name(readable: str, unique: str) -> str:
    return with_digest(re.sub("[^a-z0-9]+", "-", readable), unique, LONGEST_RULE_NAME)


def _rule(planner: Planner, source: str) -> CacheRule:
    assert planner.registry
    planner.registry.caches = True
    target, base = _target(planner, source), source.rpartition("/")[2]
    name, label = _name(f"{planner.answers.name}-{base}", target), identifier(_name(base, source))
    return planner.add(
        CacheRule(name=name, label=label, at=_AT, registry=planner.registry, source=source, target=target)
    )


def _sign_in_to_docker_hub(planner: Planner) -> list[Resource]:
    """Gives what must be there before the first pull."""
    spec, vault = planner.answers.registry, planner.vault
    assert planner.registry
    if not vault:
        message = "The cache fetches from Docker Hub only as a user, whose name and token it reads from a key vault."
        fix = SetAnswer(answer("key_vault", "kind"), "new", "Add a key vault")
        report(planner, "cache-needs-vault", _AT, message, "Add a vault, new or existing.", Severity.ERROR, fix)
        return []
    credentials = CacheCredentials(
        name=_name(f"{planner.answers.name}-docker-hub", planner.answers.name),
        label="docker_hub",
        at=_AT,
        registry=planner.registry,
        server=images.DOCKER_HUB,
        vault=vault,
        user_secret=spec.docker_hub_user_secret,
        token_secret=spec.docker_hub_token_secret,
    )
    planner.add(credentials)
    before: list[Resource] = []
    for what, name in (("user", spec.docker_hub_user_secret), ("token", spec.docker_hub_token_secret)):
        label = f"reads_{what}"
        if vault.existing:
            before += grant(planner, label, vault, roles.SECRETS_USER, credentials, name)
            continue
        value = Variable(f"docker_hub_{what}", f"The {what} with which the registry's cache signs in to Docker Hub.")
        at = answer("registry", f"docker_hub_{what}_secret")
        entry = VaultSecret(name=name, label=identifier(name), at=at, origins={"name": at}, vault=vault, value=value)
        credentials.after.append(planner.add(entry))
        before += grant(planner, label, entry, roles.SECRETS_USER, credentials)
    return before

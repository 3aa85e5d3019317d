"""The resource group, the registry, and the identity with its roles."""

from wizard.azure import ids, names, roles
from wizard.deployment import Identity, Registry, Resource, ResourceGroup, RoleAssignment, Vault
from wizard.deployment.values import UNKNOWN, answer
from wizard.plan.site import Site

_NAME = answer("name")


def add_group(site: Site) -> None:
    existing, at = site.answers.resource_group.existing, answer("resource_group", "existing")
    if not existing:
        site.group = site.create(ResourceGroup, site.named("rg"), _NAME)
    elif "/" in existing:
        site.group = site.refer(ResourceGroup, existing, ids.RESOURCE_GROUP, at)
    else:
        site.group = site.add(ResourceGroup(name=existing, existing=True, at=at, origins={"name": at}))


def add_registry(site: Site) -> None:
    said, at = site.answers.registry, answer("registry")
    if said.kind == "new":
        site.registry = site.create(
            Registry,
            site.global_name("cr", names.REGISTRY.longest),
            at,
            sku=said.sku or ("Premium" if said.private else "Basic"),
            public=not said.private,
            admin=said.auth == "admin",
            abac=False,
            origins={"public": at.child("private"), "admin": at.child("auth")},
        )
    elif said.kind == "existing" and said.id:
        site.registry = site.refer(Registry, said.id, ids.REGISTRY, at.child("id"), abac=said.abac)
    elif said.kind == "other" and said.server:
        site.registry = site.add(Registry(name=said.server, at=at.child("server"), existing=True, azure=False))


def pulls_by_identity(site: Site) -> bool:
    return bool(site.registry and site.registry.azure and site.answers.registry.auth == "identity")


def add_identity(site: Site) -> None:
    """It follows the registry and the vault, not their users, so that adding an app changes only that app."""
    answers = site.answers
    if vault_id := answers.key_vault.existing:
        site.vault = site.refer(Vault, vault_id, ids.VAULT, answer("key_vault", "existing"))
    rules = [*(app.scale_rules for app in answers.apps), *(job.scale_rules for job in answers.jobs)]
    scales_by_identity = any(rule.identity for listed in rules for rule in listed)
    if answers.identity.existing:
        site.identity = site.refer(Identity, answers.identity.existing, ids.IDENTITY, answer("identity", "existing"))
    elif pulls_by_identity(site) or site.vault or scales_by_identity:
        site.identity = site.create(Identity, site.named("id"), answer("identity"))
    if site.registry and pulls_by_identity(site):
        site.before_pull += _grant(site, "pull", site.registry, roles.pull_role(site.registry.abac is True))
    if site.vault:
        site.before_secrets += _grant(site, "secrets", site.vault, roles.SECRETS_USER)


def _grant(site: Site, label: str, scope: Resource, role: str) -> list[RoleAssignment]:
    assert site.identity
    assignment = RoleAssignment(name=UNKNOWN, label=label, at=scope.at, scope=scope, role=role, principal=site.identity)
    if site.answers.permissions.assign_roles:
        return [site.add(assignment)]
    site.roles_to_request.append(assignment)
    site.identity.silenced.add("role-missing")
    return []

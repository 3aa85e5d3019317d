"""The resource group, the registry, and the identity with its roles."""

from wizard.answers.addresses import given_as_reference
from wizard.answers.project import Answers
from wizard.azure import ids, names, roles
from wizard.deployment import Identity, Registry, ResourceGroup, Workload
from wizard.deployment.findings import SetAnswer
from wizard.deployment.values import answer
from wizard.plan import vault
from wizard.plan.connections import connect
from wizard.plan.consistency import report
from wizard.plan.kept import SHARED_SCALERS, WHOLE_VAULT
from wizard.plan.planner import Planner
from wizard.wording import listing

_NAME = answer("name")


def add_group(planner: Planner) -> None:
    existing, at = planner.answers.resource_group.existing, answer("resource_group", "existing")
    if not existing:
        planner.group = planner.create(ResourceGroup, planner.named("rg"), _NAME)
    elif "/" in existing or given_as_reference(existing):
        planner.group = planner.refer(ResourceGroup, existing, ids.RESOURCE_GROUP, at)
    else:
        [name] = planner.as_deployed(ResourceGroup, existing)
        planner.group = planner.add(ResourceGroup(name=name, existing=True, at=at, origins={"name": at}))


def add_registry(planner: Planner) -> None:
    spec, at = planner.answers.registry, answer("registry")
    if spec.kind == "new":
        planner.registry = planner.create(
            Registry,
            planner.global_name("cr", names.REGISTRY.longest),
            at,
            sku=spec.sku or ("Premium" if spec.private else "Basic"),
            public=not spec.private,
            data_endpoints=spec.private,
            admin=spec.auth == "admin",
            abac=False,
            origins={"public": at.child("private"), "admin": at.child("auth")},
        )
    elif spec.kind == "existing" and spec.id:
        planner.registry = planner.refer(Registry, spec.id, ids.REGISTRY, at.child("id"), abac=spec.abac)
        if spec.private:
            planner.registry.public, planner.registry.origins["public"] = False, at.child("private")
    elif spec.kind == "other" and spec.server:
        planner.registry = planner.add(Registry(name=spec.server, at=at.child("server"), existing=True, azure=False))


def pulls_by_identity(planner: Planner) -> bool:
    return bool(planner.registry and planner.registry.azure and planner.answers.registry.auth == "identity")


def add_identity(planner: Planner) -> None:
    """The project's one identity pulls images. It follows the registry, so that adding an app changes only that app."""
    answers = planner.answers
    vault.add_vault(planner)
    planner.reads_whole_vault, planner.shares_scalers = _reads_whole_vault(planner), _shares_scalers(planner)
    if answers.identity.existing:
        at = answer("identity", "existing")
        planner.identity = planner.refer(Identity, answers.identity.existing, ids.IDENTITY, at)
        _check_shared_secrets(planner)
    elif pulls_by_identity(planner) or planner.reads_whole_vault or planner.shares_scalers:
        planner.identity = planner.create(Identity, planner.named("id"), answer("identity"))
    connect_registry(planner, None, planner.identity)
    connect_vault(planner, None, planner.identity)


def _check_shared_secrets(planner: Planner) -> None:
    """An existing identity serves every workload, so each can read what any of them names."""
    named = {spec.name: {item.vault_secret for item in spec.secrets} - {None} for spec in planner.answers.workloads}
    every = set().union(*named.values())
    if others := [name for name, own in named.items() if own != every]:
        message = f"All workloads hold this identity, so {listing(others)} can read the others' secrets in the vault."
        at = answer("identity", "existing")
        fix = SetAnswer(at, None, "Give each workload its own")
        report(planner, "identity-shared", at, message, "Leave it out, and each gets an identity of its own.", fix=fix)


def _reads_whole_vault(planner: Planner) -> bool:
    whole, at = planner.answers.key_vault.whole, answer("key_vault", "whole")
    if not planner.vault or not planner.vault.existing:
        return False
    if whole is None:
        whole = not _vault_is_for_certificates(planner.answers) and planner.keeps(WHOLE_VAULT)
    if whole:
        message = f"Every workload that holds the project's identity can read all secrets in the {planner.vault.title}."
        fix = SetAnswer(at, False, "Let each read only the secrets that it names")
        report(planner, "identity-shared", at, message, "Grant each a role on just the secrets that it names.", fix=fix)
    return whole


def _shares_scalers(planner: Planner) -> bool:
    """A scaler's role is granted by hand, so a deployed one keeps the identity that has it."""
    answers, at = planner.answers, answer("identity", "shared")
    rules = [*(app.scale_rules for app in answers.apps), *(job.scale_rules for job in answers.jobs)]
    if not any(rule.identity for listed in rules for rule in listed):
        return False
    if answers.identity.existing or answers.identity.shared is not None:
        return bool(answers.identity.existing or answers.identity.shared)
    if (kept := planner.keeps(SHARED_SCALERS)) and len(answers.workloads) > 1:
        message = "Scalers sign in as the project's one identity, so every workload that holds it has their roles."
        remedy = "Give each workload its own, and grant the scalers' roles to those."
        report(planner, "identity-shared", at, message, remedy, fix=SetAnswer(at, False, "Give each workload its own"))
    return kept


def _vault_is_for_certificates(answers: Answers) -> bool:
    """Then workloads get no role on it, since one that reads secrets also reads the certificates' private keys."""
    has_certificate = answers.front_end.certificate or any(app.ingress.certificate for app in answers.apps)
    return bool(has_certificate) and not any(item.vault_secret for _, spec in answers.placed() for item in spec.secrets)


def connect_registry(planner: Planner, workload: Workload | None, identity: Identity | None) -> None:
    if (registry := planner.registry) and registry.azure:
        role = roles.pull_role(registry.abac is True)
        connect(planner, workload, registry, "pulls", identity if pulls_by_identity(planner) else None, {"pull": role})


def connect_vault(planner: Planner, workload: Workload | None, identity: Identity | None) -> None:
    if planner.vault and planner.reads_whole_vault:
        connect(planner, workload, planner.vault, "reads", identity, {"secrets": roles.SECRETS_USER})

"""Domains on an app, their certificates, and the records of every domain that lies in the project's zone."""

import re

from wizard.answers.ingress import Ingress
from wizard.answers.mentions import Key, Sentence
from wizard.azure import domains, roles
from wizard.deployment import App, Deployment, Environment, Identity, Resource, Vault, published
from wizard.deployment.domains import Certificate, CustomDomain, ManagedCertificate, PublicRecord, PublicZone, TxtRecord
from wizard.deployment.front_door import FrontDoorDomain, FrontDoorRoute, FrontDoorSecurity
from wizard.deployment.values import Attribute, Origin, need, seen
from wizard.plan.connections import connect, label_apart
from wizard.plan.consistency import report
from wizard.plan.naming import hyphenated, with_digest
from wizard.plan.planner import Planner

_TTL = 300
_LONGEST_NAME = 60
_IDENTITY = "certificates"


def label_of(name: str) -> str:
    """Terraform takes a hyphen in a label, so a.b.com and a-b.com keep different ones."""
    return re.sub(r"\.|^(?=[0-9-])", "_", name)


def slug(name: str) -> str:
    """For the name of something in Azure. Where two domains could give the same, it ends in a digest."""
    plain = re.sub(r"[.-]+", "-", name)
    if "-" not in name and len(plain) <= _LONGEST_NAME:
        return plain
    return with_digest(plain, name, _LONGEST_NAME)


def certificate_name(in_vault: str) -> str:
    return f"vault-{slug(in_vault).strip('-')}"


def add_domains(planner: Planner, app: App, spec: Ingress, names: dict[str, Origin]) -> None:
    if not names:
        return
    environment, at = need(app.environment), app.at.child("ingress", "certificate")
    own = _own_certificate(planner, environment, spec.certificate, at) if spec.certificate else None
    if not spec.certificate and (obstacle := _obstacle(spec)):
        message = f"A free certificate cannot be issued for {next(iter(names))}: {obstacle}."
        report(planner, "publishing-conflict", at, message, "Name a certificate from your key vault.")
        return
    environment.requested.add("verification_id")
    by_azapi, zones = planner.answers.provider == "azapi", Deployment(resources=[*planner.all(PublicZone)])
    for name, name_at in names.items():
        label = f"{label_of(name)}_with_{own.label}" if own else label_of(name)
        domain = CustomDomain(name=name, label=label, at=name_at, origins={"name": name_at}, app=app, certificate=own)
        domain.binding = domains.SNI if own else domains.AUTO if by_azapi else domains.UNBOUND
        domain.declared = "app" if by_azapi else "resource"
        domain.bound_later, domain.released = not (own or by_azapi), by_azapi or not own
        domain.ignored = ["certificate_binding_type"] if domain.bound_later else []
        planner.add(domain)
        if not own:
            certificate = ManagedCertificate(
                name=slug(name),
                label=label,
                at=name_at,
                origins={"subject": name_at},
                location=Attribute(environment, "location"),
                environment=environment,
                subject=name,
                validation=domains.BY_HTTP if published.is_apex(name, zones) else domains.BY_CNAME,
                domain=domain,
                after=[domain],
            )
            planner.add(certificate)


def _obstacle(spec: Ingress) -> str | None:
    """Why DigiCert could not call the app."""
    if spec.reach == "vnet":
        return "only the VNet reaches the app"
    if any(cidr.prefixlen for cidr in spec.allow_ips):
        return "the issuer is not among the allowed addresses"
    return "the app requires a client certificate" if spec.client_certificates == "require" else None


def _own_certificate(planner: Planner, environment: Environment, name: str, at: Origin) -> Certificate | None:
    if found := next((item for item in planner.all(Certificate) if item.vault_secret == name), None):
        return found
    if environment.existing:
        message = "The wizard does not change an existing environment, which needs an identity to read the vault."
        report(planner, "publishing-conflict", at, message, "Use a free certificate, or a new environment.")
        return None
    if not (vault := vault_of_certificates(planner, at)):
        return None
    identity, grants = vault_reader(planner, vault, _IDENTITY, at)
    environment.identities = [identity]
    certificate = Certificate(
        name=certificate_name(name),
        label=label_of(name),
        at=at,
        location=Attribute(environment, "location"),
        environment=environment,
        vault=vault,
        vault_secret=name,
        identity=identity,
        after=grants,
    )
    return planner.add(certificate)


def vault_of_certificates(planner: Planner, at: Origin) -> Vault | None:
    if planner.vault and planner.vault.existing:
        return planner.vault
    message = "This certificate must be in a key vault that exists already, and none is named."
    remedy = Sentence("Give that vault's ID as ", Key(("key_vault", "existing")), ".")
    report(planner, "answer-missing", at, message, remedy)
    return None


def vault_reader(planner: Planner, vault: Vault, label: str, at: Origin) -> tuple[Identity, list[Resource]]:
    """An identity that may read certificates, with the role that must come first."""
    label = label_apart(planner, label)
    made = next((item for item in planner.all(Identity) if item.label == label), None)
    identity = made or planner.create(Identity, planner.named("id", hyphenated(label)), at, label=label)
    connect(planner, None, vault, "reads", identity, {"secrets": roles.SECRETS_USER})
    grant = planner.grants[identity, vault, roles.SECRETS_USER, None]
    return identity, [grant] if grant in planner.resources else []


def add_records(planner: Planner) -> None:
    view = Deployment(resources=list(planner.resources))
    for needed in published.needed_records(view):
        if not (zone := published.zone_of(needed.host, view)):
            continue
        record = needed.kind(
            name=domains.record_name(needed.host, str(zone.name).lower()),
            label=label_of(needed.host.lstrip("_")),
            at=needed.owner.at,
            zone=zone,
            ttl=_TTL,
            values=[] if needed.is_alias else [needed.value],
            target=needed.value.resource if needed.is_alias else None,
        )
        _order(planner.add(record), needed.owner, view)


def _order(record: PublicRecord, owner: Resource, view: Deployment) -> None:
    if isinstance(owner, CustomDomain):
        owner.after.append(record)
        if owner.declared == "app":
            need(owner.app).after.append(record)
        for certificate in view.linked(ManagedCertificate, "domain", owner):
            certificate.after.append(record)
    elif isinstance(owner, FrontDoorDomain) and not isinstance(record, TxtRecord):
        # Visitors arrive only once they are served and filtered, and the record goes before the domain does.
        record.after += [route for route in view.all(FrontDoorRoute) if owner in seen(route.domains)]
        record.after += view.all(FrontDoorSecurity)

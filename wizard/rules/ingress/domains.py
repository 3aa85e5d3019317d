"""Custom domains: the host name on the app, and the DNS records that it needs."""

from collections.abc import Sequence

from wizard.azure import domains, sources
from wizard.deployment import Deployment, Environment, Ingress
from wizard.deployment.domains import (
    ARecord,
    CnameRecord,
    CustomDomain,
    DnsSuffix,
    ManagedCertificate,
    PublicRecord,
    TxtRecord,
)
from wizard.deployment.findings import error, warning
from wizard.deployment.rule_register import InPlan
from wizard.deployment.values import Attribute, known, need, seen
from wizard.rules.common import by_azurerm, certain, ignores, repeats
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.ingress.fronts import app_at, own_app

rule = Topic("Custom domains").rule


def called(domain: CustomDomain) -> str:
    return domain.name if known(domain.name) else "this domain"


def wants_https(domain: CustomDomain, deployment: Deployment) -> bool:
    """Behind a proxy that ends TLS, a name is left without a certificate on purpose."""
    issued = deployment.linked(ManagedCertificate, "domain", domain)
    return (
        bool(issued) or domain.bound_later or ignores(domain, "certificate_binding_type") or not need(domain.disabled)
    )


def records_at(host: str, kind: type[PublicRecord], deployment: Deployment) -> list[PublicRecord]:
    return [item for item in deployment.all(kind) if item.host() == host]


@rule("domain-needs-ingress", CustomDomain, domains.MANAGED_CERTIFICATES)
def domain_needs_ingress(domain: CustomDomain, _: Deployment) -> Findings:
    """An app with a custom domain has HTTP ingress.

    Host names are a setting of the ingress, and TCP ingress does not look at them.
    """
    app = own_app(domain.app)
    if not (ingress := need(app.ingress)):
        message = f"The {app.title} has no ingress, so it cannot take {called(domain)}."
        yield error(domain.origin("app"), message, "Give the app an ingress.")
    elif need(ingress.transport) == "tcp":
        message = f"The {app.title} has TCP ingress, and custom domains serve only HTTP."
        yield warning(domain.origin("app"), message, "Remove the domain, and point a DNS record at the app instead.")


@rule("domain-taken", Deployment, domains.MANAGED_CERTIFICATES)
def domain_taken(deployment: Deployment, _: Deployment) -> Findings:
    """A host name belongs to one app of an environment.

    The environment chooses the app by that name.
    """

    def place(domain: CustomDomain) -> object:
        environment = domain.app.environment if known(domain.app) else None
        return (environment, domain.name) if environment and known(environment) and known(domain.name) else None

    for domain, first in repeats(certain(deployment.all(CustomDomain)), place):
        message = f"{domain.name} is a domain of the {need(first.app).title} already."
        yield about(domain, error(domain.origin("name"), message, "Give each host name once, to one app."))


@rule("domain-under-suffix", CustomDomain, domains.DNS_SUFFIX)
def domain_under_suffix(domain: CustomDomain, deployment: Deployment) -> Findings:
    """An app's own domain does not lie under its environment's DNS suffix.

    Azure gives every app a name there, and refuses any other.
    """
    for suffix in deployment.all(DnsSuffix):
        shared = need(suffix.environment) is need(own_app(domain.app).environment)
        if shared and need(domain.name).endswith(f".{need(suffix.name)}"):
            message = f"{domain.name} lies under {suffix.name}, the DNS suffix of the app's environment."
            yield error(domain.origin("name"), message, "Use the name that the suffix gives, or another domain.")


@rule("domain-unproved", CustomDomain, domains.MANAGED_CERTIFICATES)
def domain_unproved(domain: CustomDomain, deployment: Deployment) -> Findings:
    """Where a domain's records are written here, the TXT record asuid holds the verification ID, and comes first.

    Azure looks for it as the host name is added, and refuses the name with InvalidCustomHostNameValidation.
    """
    records = [item for item in deployment.all(PublicRecord) if not item.existing]
    environment = domain.app.environment if known(domain.app) else None
    # An internal environment asks for no proof.
    if not records or (isinstance(environment, Environment) and environment.internal is True):
        return
    proofs = [item for item in deployment.all(TxtRecord) if _holds_verification_id(item)]
    if not known(domain.name) and proofs and not any(item in domain.after for item in proofs):
        yield from _not_awaited(domain, proofs)
        return
    host = need(domain.name)
    wanted = f"{domains.PROOF}.{host}"
    if found := records_at(wanted, TxtRecord, deployment):
        values = [value for record in found for value in need(record.values)]
        if all(isinstance(value, Attribute) and value.name != "verification_id" for value in values):
            message = f"The TXT record {wanted} does not hold the verification ID."
            remedy = "Give it the environment's custom_domain_verification_id."
            yield about(found[0], warning(found[0].origin("values"), message, remedy))
        elif not any(item in domain.after for item in found):
            yield from _not_awaited(domain, found)
    elif nearby := [
        item for item in records if item.host() == host or (item in proofs and _is_stray(item, deployment))
    ]:
        deployment.need_complete()
        zone = need(need(nearby[0].zone).name).lower()
        if domains.is_within(host, zone):
            message = f"No TXT record {wanted} proves that {host} is yours."
            remedy = f"Add one named {domains.record_name(wanted, zone)}, with the verification ID, and depend on it."
            yield warning(domain.origin("name"), message, remedy)


def _holds_verification_id(record: PublicRecord) -> bool:
    return any(isinstance(value, Attribute) and value.name == "verification_id" for value in seen(record.values))


def _is_stray(proof: PublicRecord, deployment: Deployment) -> bool:
    return all(proof.host() != f"{domains.PROOF}.{need(item.name)}" for item in deployment.all(CustomDomain))


def _not_awaited(domain: CustomDomain, proofs: Sequence[PublicRecord]) -> Findings:
    message = f"Azure may be asked for {called(domain)} before the TXT record that proves it exists."
    remedy = f"Add {proofs[0].address or 'the record'} to depends_on."
    if domain.declared == "app":
        remedy += " Take its value from the environment, which has the same verification ID as the app."
    yield warning(domain.origin("name"), message, remedy)


@rule("domain-record", CnameRecord, domains.DNS_RECORDS)
def domain_record(record: CnameRecord, _: Deployment) -> Findings:
    """An apex has an A record for the environment's static address, and a subdomain a CNAME for the app's host name.

    DNS allows no CNAME at the top of a zone, and an A record takes only an address.
    """
    if record.name == domains.APEX:
        message = "A zone's apex cannot have a CNAME record."
        yield error(record.origin("name"), message, "Use an A record, for the environment's static IP address.")


@also("domain-record", ARecord)
def address_record(record: ARecord, _: Deployment) -> Findings:
    for value in seen(record.values):
        if app := app_at(value):
            message = f"This A record holds the host name of the {app.title}, and not an address."
            yield error(record.origin("values"), message, "Use the environment's static IP address, or a CNAME.")


@rule("domain-drift", CustomDomain, sources.azurerm_issue(27362), InPlan.WITH_ITS_FOLDER)
def domain_drift(domain: CustomDomain, deployment: Deployment) -> Findings:
    """Terraform does not undo a binding or a host name that another step has added.

    azurerm replaces a domain whose binding has changed, and an azapi app that is written without its domains loses
    them.
    """
    unbound = domain.declared == "resource" and domain.certificate is None and wants_https(domain, deployment)
    if unbound and not ignores(domain, "certificate_binding_type"):
        message = f"Once a managed certificate is bound to {called(domain)}, every plan replaces the domain."
        yield warning(domain.at, message, "Put certificate_binding_type in ignore_changes.")
    app = domain.app
    if not known(app) or app.existing or by_azurerm(app, deployment):
        return
    listed = any(item.declared == "app" for item in deployment.linked(CustomDomain, "app", app))
    if not listed and not ignores(app, "customDomains", "ingress", "configuration", "properties", "body"):
        message = f"The {app.title} is written without {called(domain)}, so its next update removes the name."
        yield warning(domain.at, message, "List the domain in the app's own customDomains, with bindingType Auto.")


@rule("revision-address", Ingress, sources.azurerm_issue(20696))
def revision_address(ingress: Ingress, deployment: Deployment) -> Findings:
    """Callers, DNS records and front ends use an app's own host name, and not that of its latest revision.

    A revision's name stops answering once the next revision takes over, and Terraform learns the new one only on a
    later run.
    """
    app = deployment.owners[ingress]
    for address, at in ingress.revision_host_uses:
        message = f"latest_revision_fqdn names one revision of the {app.title}, and stops answering after the next."
        remedy = "Use the app's own address: ingress[0].fqdn, or configuration.ingress.fqdn with azapi."
        yield warning(at, message, remedy)._replace(resource=address)

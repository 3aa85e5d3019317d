"""The certificates of custom domains: Azure's free ones, and those from a vault."""

from collections.abc import Iterator

from wizard.azure import domains, sources
from wizard.deployment import App, Deployment, Identity
from wizard.deployment.domains import ARecord, CaaRecord, Certificate, CnameRecord, CustomDomain, ManagedCertificate
from wizard.deployment.findings import error, warning
from wizard.deployment.front_door import FrontDoorDomain
from wizard.deployment.gateway import GatewayRoute
from wizard.deployment.published import is_apex
from wizard.deployment.values import Attribute, known, need, seen
from wizard.rules.common import certain, repeats
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.ingress.domains import called, records_at, wants_https
from wizard.rules.ingress.fronts import app_at, firewall_of, own_app, vault_access
from wizard.rules.uses import all_endpoints, principal

rule = Topic("Certificates").rule
_FROM_A_VAULT = "Use a certificate of your own, from a key vault."


def _wants_managed(domain: CustomDomain, deployment: Deployment) -> bool:
    if deployment.linked(ManagedCertificate, "domain", domain) or domain.binding == domains.AUTO:
        return True
    return domain.declared == "resource" and not domain.certificate and wants_https(domain, deployment)


@rule("certificate-validation", ManagedCertificate, domains.MANAGED_CERTIFICATES)
def certificate_validation(certificate: ManagedCertificate, deployment: Deployment) -> Findings:
    """A managed certificate is validated by HTTP for an apex and by CNAME for a subdomain, and is for no wildcard.

    Otherwise Azure refuses it, or it stays pending until the apply times out. azurerm's default is HTTP.
    """
    host, method, at = need(certificate.subject), need(certificate.validation), certificate.origin("validation")
    if not method:
        yield warning(at, "No validation method is given, and Azure has no default.", "Give HTTP or CNAME.")
    elif host.startswith("*"):
        yield error(certificate.origin("subject"), "A managed certificate cannot be for a wildcard.", _FROM_A_VAULT)
    elif is_apex(host, deployment):
        if method == domains.BY_CNAME:
            message = f"{host} is an apex domain, which has no CNAME record to be validated by."
            yield warning(at, message, "Validate it by HTTP, with an A record for the environment's static IP address.")
    elif method == domains.BY_HTTP and not records_at(host, ARecord, deployment):
        message = f"{host} is a subdomain, and its certificate is validated by HTTP, which is meant for an apex."
        yield warning(at, message, "Set the domain control validation to CNAME.")


@rule("certificate-too-early", ManagedCertificate, sources.apps_issue(796))
def certificate_too_early(certificate: ManagedCertificate, deployment: Deployment) -> Findings:
    """A managed certificate is created after its host name is on an app, and after the record that leads there.

    Azure refuses it with RequireCustomHostnameInEnvironment, or with FailedCnameValidation.
    """
    at = certificate.origin("subject")
    if not (domain := need(certificate.domain)):
        deployment.need_complete()
        if not need(certificate.environment).existing:
            message = f"No app has the host name that the {certificate.title} is for."
            yield warning(at, message, "Add the custom domain to an app first, and make the certificate depend on it.")
        return
    if domain not in certificate.after:
        message = f"The {certificate.title} may be requested before {called(domain)} is a host name of its app."
        if domain.certificate is certificate:
            remedy = "Add the name first, with bindingType Auto and no certificate, and depend on that."
        else:
            remedy = f"Add {domain.address or 'the custom domain'} to its depends_on."
        yield warning(at, message, remedy)
    host = need(certificate.subject)
    pointers = [*records_at(host, CnameRecord, deployment), *records_at(host, ARecord, deployment)]
    if pointers and not any(item.existing or item in certificate.after for item in pointers):
        message = f"The {certificate.title} may be requested before {host} leads to the app."
        yield warning(at, message, f"Add {pointers[0].address or 'the record'} to its depends_on.")


@rule("certificate-unreachable", CustomDomain, domains.MANAGED_CERTIFICATES)
def certificate_unreachable(domain: CustomDomain, deployment: Deployment) -> Findings:
    """A domain with a managed certificate leads straight to an app that the whole internet can reach.

    DigiCert calls it to issue the certificate, and again to renew it.
    """
    if _wants_managed(domain, deployment) and (obstacle := next(_obstacles(domain, deployment), None)):
        message = f"A free managed certificate cannot be issued or renewed for {called(domain)}: {obstacle}."
        remedy = _FROM_A_VAULT if domain.address else "Name one from your key vault in ingress.certificate."
        yield warning(domain.origin("name"), message, remedy)


def _obstacles(domain: CustomDomain, deployment: Deployment) -> Iterator[str]:
    if domain.proxied_by:
        yield f"{domain.proxied_by} sends it through a proxy"
    if known(host := domain.name):
        fronted = [item.host for item in deployment.all(FrontDoorDomain)]
        fronted += [name for item in deployment.all(GatewayRoute) for name in seen(item.domains)]
        if host in fronted:
            yield "a front end answers for that name"
    yield from _closed(own_app(domain.app))
    for record in records_at(need(host), CnameRecord, deployment) if deployment.all(CnameRecord) else ():
        for value in need(record.values):
            if isinstance(value, Attribute) and app_at(value) is not domain.app:
                yield f"its CNAME record leads to the {value.resource.title}, and not straight to the app"


def _closed(app: App) -> Iterator[str]:
    if known(ingress := app.ingress) and ingress:
        if ingress.external is False:
            yield "the app's ingress is not external"
        if any(item.allow is True and item.cidr != "0.0.0.0/0" for item in seen(ingress.ip_rules)):
            yield "the app's IP restrictions shut the issuer out"
        if ingress.client_certificates == "require":
            yield "the app requires a client certificate"
    environment = need(app.environment)
    if environment.internal is True or environment.expected_internal:
        yield "the environment is internal"
    if environment.public_access is False:
        yield "the environment has no public network access"


@also("certificate-unreachable", CaaRecord)
def issuer_not_allowed(record: CaaRecord, deployment: Deployment) -> Findings:
    managed = [item for item in deployment.all(CustomDomain) if _wants_managed(item, deployment)]
    if not any(domains.is_within(need(item.name), record.host()) for item in managed):
        return
    issuers = [need(value).partition(";")[0].strip().lower() for value in need(record.values)]
    if issuers and domains.ISSUER not in issuers:
        message = f"This CAA record does not let {domains.ISSUER} issue the managed certificate."
        yield warning(record.origin("values"), message, f"Add the record 0 issue {domains.ISSUER}.")


@rule("certificate-not-bound", CustomDomain, sources.azurerm_issue(27362))
def certificate_not_bound(domain: CustomDomain, deployment: Deployment) -> Findings:
    """Something binds a certificate to each custom domain, and azurerm is not asked to bind a managed one.

    azurerm sends no binding without a certificate's ID, even if Auto is written, and refuses the ID of a managed
    certificate. The domain then has no HTTPS.
    """
    by_azapi = "PATCH the app's customDomains with azapi_resource_action, or run az containerapp hostname bind"
    if domain.declared == "resource" and isinstance(domain.certificate, ManagedCertificate):
        message = "azurerm's custom domain refuses the ID of a managed certificate."
        yield error(domain.origin("certificate"), message, f"Leave the ID out. To bind it, {by_azapi}.")
    elif domain.certificate is None and need(domain.binding) == domains.SNI:
        message = f"{called(domain).capitalize()} is {domains.SNI}, but has no certificate."
        yield error(domain.origin("binding"), message, "Give certificateId, or use Auto for a managed certificate.")
    elif need(domain.binding) == domains.UNBOUND and not domain.bound_later and not domain.scripted:
        if not wants_https(domain, deployment):
            return
        deployment.need_complete()
        message = f"Nothing binds a certificate to {called(domain)}, so it has no HTTPS."
        remedy = "Set its bindingType to Auto, and create a managed certificate after it."
        if domain.declared == "resource":
            message += " azurerm sends the binding Disabled, and cannot bind a managed certificate."
            remedy = f"Once the certificate is issued, {by_azapi}."
        yield warning(domain.at, message, remedy)


@rule("certificate-in-use", ManagedCertificate, domains.CERTIFICATE_IN_USE)
def certificate_in_use(certificate: ManagedCertificate, deployment: Deployment) -> Findings:
    """A step unbinds a managed certificate before Terraform destroys it.

    It is created after its host name, so it is destroyed first, and Azure refuses that with CertificateInUse.
    """
    domain = need(certificate.domain)
    if domain and (domain.bound_later or domain.binding == domains.AUTO) and not (domain.released or domain.scripted):
        deployment.need_complete()
        message = f"Destroying or renaming the {certificate.title} fails with CertificateInUse: nothing unbinds it."
        remedy = 'Add an azapi_resource_action with when = "destroy" that empties customDomains, and depends on it.'
        yield warning(certificate.at, message, remedy)


@rule("certificate-repeated", Deployment, sources.apps_issue(607))
def certificate_repeated(deployment: Deployment, _: Deployment) -> Findings:
    """An environment has one managed certificate for a host name.

    Azure refuses the second with DuplicateManagedCertificateInEnvironment.
    """
    created = [item for item in certain(deployment.all(ManagedCertificate)) if not item.existing]
    placed = [item for item in created if known(item.environment) and known(item.subject)]
    for item, first in repeats(placed, lambda item: (item.environment, item.subject)):
        if item.name != first.name:
            message = f"The {first.title} is for {item.subject} already."
            yield about(item, error(item.origin("subject"), message, "Keep one of them."))


@rule("certificate-elsewhere", CustomDomain, sources.AZURERM_APPS)
def certificate_elsewhere(domain: CustomDomain, _: Deployment) -> Findings:
    """A domain's certificate is in the environment of its app.

    Azure looks for it only there.
    """
    if (certificate := need(domain.certificate)) and not certificate.existing:
        home, wanted = need(certificate.environment), need(own_app(domain.app).environment)
        if home is not wanted and not (home.existing and wanted.existing):
            message = f"The {certificate.title} is in the {home.title}, and the app is in the {wanted.title}."
            yield warning(domain.origin("certificate"), message, "Add the certificate to the app's environment.")


@rule("certificate-access", Certificate, domains.VAULT_CERTIFICATES)
def certificate_access(certificate: Certificate, deployment: Deployment) -> Findings:
    """A certificate from a vault is read by an identity of the environment, which has Key Vault Secrets User by then.

    The app's identities do not count. Unless another is named, azurerm asks for the system-assigned one.
    """
    if not certificate.vault or not (identity := need(certificate.identity)):
        return
    environment, at = need(certificate.environment), certificate.origin("identity")
    if not environment.existing and identity not in [need(item) for item in need(environment.identities)]:
        name = identity.title if isinstance(identity, Identity) else "system-assigned identity"
        message = f"The {certificate.title} is read with the {name}, which the {environment.title} does not have."
        verdict = warning if environment.scripted or (isinstance(identity, Identity) and identity.existing) else error
        yield verdict(at, message, "Add it to the environment's identity block.")
        return
    yield from vault_access(certificate, principal(identity, environment), certificate.vault, at, deployment)


@also("certificate-access", Certificate)
def certificate_way_in(certificate: Certificate, deployment: Deployment) -> Findings:
    """A service endpoint did not do. Source: sources.apps_issue(888)."""
    vault = need(certificate.vault)
    if vault and firewall_of(vault, deployment) and not all_endpoints(vault, deployment):
        message = f"The firewall of the {vault.title} keeps the environment from reading this certificate."
        yield warning(certificate.origin("vault"), message, "Give the vault a private endpoint in the VNet.")

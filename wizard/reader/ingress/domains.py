"""Public DNS records, custom domains and certificates."""

from wizard import deployment as d
from wizard import hcl
from wizard.azure import domains
from wizard.deployment.domains import (
    ARecord,
    CaaRecord,
    Certificate,
    CnameRecord,
    CustomDomain,
    DnsSuffix,
    ManagedCertificate,
    PublicZone,
    TxtRecord,
)
from wizard.deployment.values import Attribute, Unknown
from wizard.reader import access
from wizard.reader.ingress import hosts
from wizard.reader.register import reads
from wizard.reader.views import MISSING, Setting, Settings, View

_VAULT_CERTIFICATE = "azurerm_key_vault_certificate"


def _record(view: View, values: Setting) -> Settings:
    links = view.links
    if view.azapi:
        above = links.by_id(view["parent_id"], PublicZone)
    else:
        above = links.by_name(view["zone_name"], PublicZone, view["resource_group_name"])
    return {
        "zone": above.otherwise(MISSING),
        "values": values,
        "ttl": view["ttl | properties.TTL"].integer(),
        "target": links.by_id(view["target_resource_id | properties.targetResource.id"]),
    }


@reads(ARecord)
def a_record(view: View) -> Settings:
    listed = view["records | properties.ARecords"]
    return _record(view, listed.each(lambda item: hosts.host(item.within("ipv4Address")).value))


@reads(CnameRecord)
def cname_record(view: View) -> Settings:
    alias = hosts.host(view["record | properties.CNAMERecord.cname"])
    return _record(view, alias._replace(value=[alias.value] if alias.value else []))


@reads(TxtRecord)
def txt_record(view: View) -> Settings:
    def text(item: View) -> object:
        first = item["value"].first()
        return hosts.reported(first) or first.required().value

    return _record(view, view["record | properties.TXTRecords"].each(text))


@reads(CaaRecord)
def caa_record(view: View) -> Settings:
    pairs = view["record | properties.caaRecords"].each(lambda item: (item["tag"].text(), item["value"].required()))
    issuers = pairs.map(lambda found: [value.value for tag, value in found if tag.value not in ("iodef", "issuewild")])
    return _record(view, issuers)


def _environment(view: View) -> Setting:
    return view.links.required(view["container_app_environment_id | parent_id"], d.Environment)


def _placed(view: View) -> Settings:
    """A certificate is in the region of its environment, which azurerm sees to by itself."""
    environment = _environment(view)
    return {"environment": environment, "location": environment.map(lambda found: Attribute(found, "location"))}


def vault_certificate(view: View, *, versionless: bool = False) -> Settings:
    """A certificate with its private key is read as a secret, so its own address will not do."""
    data = view.node.data
    if isinstance(data, hcl.Reference) and len(data.path) == 1:
        address, attribute, kind = data.instance.address, data.path[0], data.instance.type
        right = "versionless_secret_id" if kind == _VAULT_CERTIFICATE else "versionless_id"
        expected = None
        if kind == _VAULT_CERTIFICATE and attribute in ("id", "versionless_id", "resource_manager_id"):
            expected = "the address of the certificate's secret"
        elif versionless and (kind, attribute) in (
            (_VAULT_CERTIFICATE, "secret_id"),
            ("azurerm_key_vault_secret", "id"),
        ):
            expected = "a secret's address without a version"
        if expected:
            return {"vault": view.holding(view.misdirected(f"{address}.{attribute}", expected, f"{address}.{right}"))}
    return access.vault_secret(view)


@reads(Certificate)
def certificate(view: View) -> Settings:
    _mind_file(view["certificate_blob_base64 | properties.value"])
    view["certificate_password | properties.password"].secret()
    from_vault = view["certificate_key_vault | properties.certificateKeyVaultProperties"]
    if from_vault.absent:
        return _placed(view)
    return {
        **_placed(view),
        "identity": access.principal(from_vault["identity"]).otherwise(d.SYSTEM),
        **vault_certificate(from_vault["key_vault_secret_id | keyVaultUrl"], versionless=not view.azapi),
    }


def _mind_file(view: View) -> None:
    """These attributes hold only the public half. Source: issue 380 of Azure/terraform-provider-azapi."""
    view.secret()
    data = view.node.data
    if isinstance(data, hcl.Reference) and data.path in (("certificate_data",), ("certificate_data_base64",)):
        written = f"{data.instance.address}.{data.path[0]}"
        view.misdirected(written, "a certificate with its private key", "data.azurerm_key_vault_secret.<name>.value")


@reads(ManagedCertificate)
def managed_certificate(view: View) -> Settings:
    validation = view["domain_control_validation | properties.domainControlValidation"]
    method = validation.choice(domains.BY_HTTP, domains.BY_CNAME, "TXT", default=domains.BY_HTTP)
    return {
        **_placed(view),
        "subject": hosts.own_host(view["subject_name | properties.subjectName"]).otherwise(MISSING),
        "validation": validation.holding(None) if view.azapi and validation.absent else method,
    }


@reads(CustomDomain)
def custom_domain(view: View) -> Settings:
    """azurerm's resource, which sends no binding unless it has a certificate."""
    given = view["container_app_environment_certificate_id"]
    data = given.node.data
    if isinstance(data, hcl.Reference) and isinstance(view.links.by_instance.get(data.instance), ManagedCertificate):
        found = given.holding(view.links.by_instance[data.instance])
    else:
        found = view.links.by_id(given, Certificate)
    binding = view["certificate_binding_type"].word(domains.UNBOUND)
    return {
        "name": hosts.own_host(view["name"]).otherwise(MISSING),
        "app": view.links.required(view["container_app_id"], d.App),
        "certificate": found,
        "disabled": _disabled(view["certificate_binding_type"]),
        "binding": binding if found.value else binding._replace(value=domains.UNBOUND),
    }


def listed_domain(view: View) -> Settings:
    """An item of an app's customDomains."""
    found = view.links.by_id(view["certificateId"])
    if not isinstance(found.value, Certificate | ManagedCertificate | Unknown | None):
        found = found._replace(value=Unknown("the value is no certificate's ID", given=True))
    binding = view["bindingType"].choice(domains.UNBOUND, domains.SNI, domains.AUTO, default=domains.UNBOUND)
    name = hosts.own_host(view["name"]).otherwise(MISSING)
    return {"name": name, "certificate": found, "binding": binding, "disabled": _disabled(view["bindingType"])}


def _disabled(binding: View) -> Setting:
    return binding.word("").map(lambda text: text.lower() == domains.UNBOUND.lower())


@reads(DnsSuffix)
def dns_suffix(view: View) -> Settings:
    view["certificate_blob_base64"].secret()
    view["certificate_password"].secret()
    return {"name": hosts.own_host(view["dns_suffix"]).otherwise(MISSING), "environment": _environment(view)}

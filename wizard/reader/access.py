"""The values that name an identity, a registry, an image or a Key Vault secret."""

import re

from wizard import deployment as d
from wizard import hcl
from wizard.azure import egress, images
from wizard.deployment.values import Attribute, Unknown
from wizard.reader.links import NameKey, is_plain, name_key
from wizard.reader.views import Context, Setting, Settings, View, joined, partly, unknown_of

_SECRET_URL = re.compile(r"https://([^/]+)/+secrets/([^/]+)(?:/[^/]*)?", re.I)
_SECRET_PATH = re.compile(r"/?secrets/([^/]+)(?:/[^/]*)?")
SECRET_TYPES = ("azurerm_key_vault_secret", "azurerm_key_vault_certificate")
_SECRET_ADDRESS = "the address of a Key Vault secret"
_NAME_UNKNOWN = Unknown("the secret's name is not known", given=True)
# Attributes that are easily taken for it.
_NO_SECRET_URL = {
    "azurerm_key_vault": ("id", "vault_uri"),
    "azurerm_key_vault_secret": ("resource_id", "resource_versionless_id"),
}


def principal(view: View) -> Setting:
    data = view.node.data
    if isinstance(data, str) and data.lower() == d.SYSTEM:
        return view.holding(d.SYSTEM)
    if isinstance(data, str) and data.lower() == "system-environment":
        return view.holding(Unknown("the environment's system-assigned identity is not followed", given=True))
    if isinstance(data, hcl.Reference) and data.path[-1:] in (("principal_id",), ("client_id",)):
        written = f"{data.instance.address}.{data.path[-1]}"
        if isinstance(view.links.by_instance.get(data.instance), d.Identity):
            return view.holding(view.malformed(written, "an identity's resource ID", f"{data.instance.address}.id"))
    return view.links.by_id(view, d.Identity)


def identities(view: View) -> Setting:
    """Those that are attached to a resource."""
    block = view["identity"]
    kind = block["type"].text("")
    if isinstance(kind.value, Unknown):
        return kind
    system = block.holding([d.SYSTEM] if "systemassigned" in kind.value.lower() else [])
    if "userassigned" not in kind.value.lower():
        return system
    if not (in_body := block["| userAssignedIdentities"]).absent:
        return in_body.holding(Unknown("identities that are listed in the body are not followed"))
    return joined(system, block["identity_ids"].each(lambda item: principal(item).value or unknown_of(item.node)))


def _registry_at(view: View, host: NameKey) -> d.Resource | Unknown | None:
    """The Azure registry with this login server, or None if the host is not known to be one."""
    *start, last = host
    if isinstance(last, hcl.Reference) and not start:
        reported = view.links.attribute(hcl.Node(last, view.node.where))
        found = reported.resource if reported and reported.name == "login_server" else None
        return found if isinstance(found, d.Registry) else None
    if isinstance(last, str) and last.endswith(images.ACR_SUFFIX):
        name = (*start, *filter(None, [last.removesuffix(images.ACR_SUFFIX)]))
        return view.links.named(d.Registry, name, view.at) if name else None
    return None


def _mistaken_server(view: View, lowercase: bool) -> Unknown | None:
    """Sources: issue 12 of Azure/aci-deploy, and issue 80 of Azure-Samples/aisearch-openai-rag-audio."""
    data, source = view.node.data, view.node.refers_to
    if source and isinstance(view.links.by_instance.get(source), d.Registry):
        for name in ("name", "id"):
            if data == hcl.Reference(source, (name,)) or (name == "name" and data == source.body[name].data):
                example = "output.properties.loginServer" if source.type == "azapi_resource" else "login_server"
                return view.misdirected(f"{source.address}.{name}", "a login server", f"{source.address}.{example}")
    text = str(partly(data.parts)) if isinstance(data, hcl.Template) else data
    if not isinstance(text, str):
        return None
    if "://" in text:
        # What follows the scheme could hold a password.
        view.links.conceal(view.node)
        return view.malformed(f"{text.partition('://')[0]}://…", "a host name", f"name{images.ACR_SUFFIX}")
    if lowercase and text != text.lower():
        return view.malformed(text, "a host name in lowercase", text.lower())
    return None


def server(view: View, *, lowercase: bool = False) -> Setting:
    if view.absent or view.node.sensitive or isinstance(view.node.data, list | dict):
        return view.unread()
    if mistake := _mistaken_server(view, lowercase):
        return view.holding(mistake)
    host = name_key(view.node.data)
    if registry := _registry_at(view, host):
        return view.holding(registry)
    if not is_plain(host) or images.ACR_SUFFIX in str(host[0]):
        return view.holding(unknown_of(view.node))
    return view.holding(d.Registry(name=str(host[0]), at=view.at, existing=True, azure=False))


def username(view: View) -> Setting:
    """A registry's own name is that of its admin user."""
    source = view.node.refers_to
    registry = view.links.by_instance.get(source) if source else None
    if source and isinstance(registry, d.Registry):
        data = view.node.data
        if data == source.body["name"].data or data == hcl.Reference(source, ("name",)):
            return view.holding(Attribute(registry, "admin_username"))
    return view.word()


def image(view: View) -> Settings:
    """An image in an Azure registry is split into that registry and its path."""
    data, whole = view.node.data, view.required()
    parts = list(data.parts) if isinstance(data, hcl.Template) else [data]
    slash = next((index for index, part in enumerate(parts) if isinstance(part, str) and "/" in part), None)
    if slash is None or view.node.sensitive:
        return {"image": whole}
    end, _, start = str(parts[slash]).partition("/")
    host, path = [*parts[:slash], *filter(None, [end])], [*filter(None, [start]), *parts[slash + 1 :]]
    registry = _registry_at(view, name_key(hcl.Template(host))) if host else None
    if not isinstance(registry, d.Registry):
        return {"image": whole}
    text = "".join(map(str, path)) if all(isinstance(part, str) for part in path) else partly(path)
    return {"registry": view.holding(registry), "image": view.holding(text)}


def vault_of(secret: hcl.Instance, view: View) -> Setting | None:
    """The vault of a secret that is declared or looked up with azurerm."""
    if secret.type not in SECRET_TYPES:
        return None
    vault = view.links.by_id(View(secret.body["key_vault_id"], Context(False, view.links)), d.Vault).value
    return view.holding(vault if isinstance(vault, d.Vault) else Unknown(getattr(vault, "reason", ""), given=True))


def _vault_in(url: hcl.Template, view: View) -> Settings | None:
    """For an address whose host is built as a vault's name is, of parts that are not all known."""
    start, *rest = url.parts
    if not isinstance(start, str) or not start.startswith("https://"):
        return None
    parts = [start.removeprefix("https://"), *rest]
    for index, part in enumerate(parts):
        if isinstance(part, str) and egress.VAULT_SUFFIX in part:
            end, _, path = part.partition(egress.VAULT_SUFFIX)
            vaults = view.links.find(d.Vault, name_key(hcl.Template(filter(None, [*parts[:index], end]))))
            match = _SECRET_PATH.fullmatch(path) if index == len(parts) - 1 else None
            name = match[1] if match else _NAME_UNKNOWN
            return {"vault": view.holding(vaults[0]), "vault_secret": view.holding(name)} if len(vaults) == 1 else None
    return None


def vault_secret(view: View) -> Settings:
    data, links = view.node.data, view.links
    if data in (None, ""):
        return {}
    example = f"https://<vault>{egress.VAULT_SUFFIX}/secrets/<name>"
    if isinstance(data, hcl.Reference) and len(data.path) == 1:
        instance, attribute = data.instance, data.path[0]
        if attribute in _NO_SECRET_URL.get(instance.type, ()):
            right = f"{instance.address}.versionless_id" if instance.type == "azurerm_key_vault_secret" else example
            return {"vault": view.holding(view.malformed(f"{instance.address}.{attribute}", _SECRET_ADDRESS, right))}
    if isinstance(data, hcl.Reference) and (vault := vault_of(data.instance, view)):
        return {"vault": vault}
    if isinstance(data, hcl.Template) and isinstance(head := data.parts[0], hcl.Reference):
        found = links.by_instance.get(head.instance)
        if isinstance(found, d.Vault) and head.path[-1:] in (("vault_uri",), ("vaultUri",)):
            match = _SECRET_PATH.fullmatch(data.parts[1]) if isinstance(data.parts[1], str) else None
            name = match[1] if match and len(data.parts) == 2 and not view.node.sensitive else _NAME_UNKNOWN
            return {"vault": view.holding(found), "vault_secret": view.holding(name)}
    if isinstance(data, hcl.Template) and not view.node.sensitive and (found_by_name := _vault_in(data, view)):
        return found_by_name
    if not isinstance(data, str) or view.node.sensitive:
        return {"vault": view.unread()}
    if not (url := _SECRET_URL.fullmatch(data)):
        # Not repeated, in case it is the secret itself.
        links.conceal(view.node)
        return {"vault": view.holding(view.malformed("…", _SECRET_ADDRESS, example))}
    by_host = links.named(d.Vault, name_key(url[1].partition(".")[0]), view.at)
    return {"vault": view.holding(by_host), "vault_secret": view.holding(url[2])}

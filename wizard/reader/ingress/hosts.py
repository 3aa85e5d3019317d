"""Which app, environment or front end a host name stands for."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard import hcl
from wizard.deployment.front_door import FrontDoorDomain, FrontDoorEndpoint
from wizard.deployment.values import Attribute
from wizard.reader.links import Links, name_key
from wizard.reader.views import Setting, View

REVISION_HOST = ("latest_revision_fqdn", "latestRevisionFqdn")
_PROOF = ("custom_domain_verification_id", "customDomainVerificationId")
# The last step of a reference, in either provider's spelling.
_REPORTED: list[tuple[type[d.Resource], tuple[str, ...], str]] = [
    (d.App, ("fqdn",), "fqdn"),
    (d.App, REVISION_HOST, "revision_fqdn"),
    (d.App, _PROOF, "verification_id"),
    (d.Environment, _PROOF, "verification_id"),
    (d.PublicIp, ("ip_address", "ipAddress"), "ip_address"),
    (FrontDoorEndpoint, ("host_name", "hostName"), "host"),
    (FrontDoorDomain, ("validation_token", "validationToken"), "validation_token"),
]
_HOST_NAME = "a bare host name"


def host(view: View) -> Setting:
    """An Attribute if Azure reports it, however it is spelled, and otherwise text in lowercase."""
    data = view.node.data
    if found := reported(view):
        return view.holding(found)
    start = data.parts[0] if isinstance(data, hcl.Template) else data
    if isinstance(start, str) and "://" in start and not view.node.sensitive:
        return view.holding(view.malformed(f"{start.partition('://')[0]}://…", _HOST_NAME, "www.example.com"))
    return view.word().map(str.lower)


def own_host(view: View) -> Setting:
    """The name of a custom domain, which Azure takes without the dot that ends a name in DNS."""
    data = view.node.data
    if isinstance(data, hcl.Reference) and data.instance.type.startswith("azurerm_dns_") and data.path == ("fqdn",):
        written = f"{data.instance.address}.fqdn"
        return view.holding(
            view.misdirected(written, f"{_HOST_NAME}, as it ends in a dot", f'trimsuffix({written}, ".")')
        )
    bare = host(view)
    if isinstance(bare.value, str) and bare.value.endswith((".", "/")):
        return view.holding(view.malformed(bare.value, _HOST_NAME, bare.value.rstrip("./")))
    return bare


def reported(view: View) -> Attribute | None:
    data, links = view.node.data, view.links
    if isinstance(data, hcl.Template):
        return _built_host(data, view)
    if not isinstance(data, hcl.Reference) or not data.path:
        return None
    resource = links.by_instance.get(data.instance)
    for model, spellings, name in _REPORTED:
        if isinstance(resource, model) and data.path[-1] in spellings:
            return Attribute(resource, name)
    return links.attribute(view.node)


def _built_host(template: hcl.Template, view: View) -> Attribute | None:
    """An app's name before its environment's default domain, which is known before the app exists."""
    *start, last = template.parts
    domain = view.links.attribute(hcl.Node(last, view.node.where))
    if not domain or domain.name != "default_domain" or not start or not isinstance(start[-1], str):
        return None
    name = [*start[:-1], *filter(None, [start[-1].removesuffix(".").removesuffix(".internal")])]
    apps = view.links.find(d.App, name_key(hcl.Template(name))) if name else []
    return Attribute(apps[0], "fqdn") if len(apps) == 1 else None


def revision_hosts(node: hcl.Node, links: Links) -> Iterator[tuple[d.App, hcl.Location]]:
    """Each place in a value where the host name of an app's latest revision is used."""
    data = node.data
    if isinstance(data, (list, dict)):
        for child in data.values() if isinstance(data, dict) else data:
            if not child.known:
                yield from revision_hosts(child, links)
    for part in data.parts if isinstance(data, hcl.Template) else (data,):
        if isinstance(part, hcl.Reference) and part.path and part.path[-1] in REVISION_HOST:
            app = links.by_instance.get(part.instance)
            if isinstance(app, d.App):
                yield app, node.where

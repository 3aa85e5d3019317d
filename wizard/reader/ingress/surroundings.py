"""What can be said of domains and front ends only once every block is read: who binds, approves and waits."""

from collections.abc import Iterator
from typing import Any, Literal

from wizard import deployment as d
from wizard import hcl
from wizard.azure import domains as facts
from wizard.deployment.domains import Certificate, CustomDomain, DnsSuffix, ManagedCertificate, PublicRecord
from wizard.deployment.front_door import OriginLink
from wizard.deployment.gateway import Gateway
from wizard.deployment.values import Unknown
from wizard.reader.blocks import Block, silenced
from wizard.reader.ingress import domains, hosts, opening
from wizard.reader.links import Links, NameKey, is_plain, name_key
from wizard.reader.views import Context, View, origin

_APP = "microsoft.app/containerapps"
_DOMAINS = "properties.configuration.ingress.customDomains"
_CLOUDFLARE = ("cloudflare_record", "cloudflare_dns_record")
# Beside the kinds that are read, these are often given an app's address.
_CALLERS = ("azuread_application", "azurerm_api_management", "azurerm_linux_", "azurerm_windows_", *_CLOUDFLARE)
_DECLARED: dict[str, Literal["app", "patch", "update"]] = {
    "azapi_resource": "app",
    "azapi_resource_action": "patch",
    "azapi_update_resource": "update",
}
_Instances = dict[d.Resource, hcl.Instance]


def complete(blocks: list[Block], links: Links, instances: _Instances, granted: _Instances) -> None:
    """Adds the resources that are items in another's body, to `links` and to `instances`."""
    managed = [block for block in blocks if block.instance.mode == "managed"]
    scripts = [block.instance for block in managed if block.is_script]
    _note_revision_hosts(managed, links)
    for block in filter(opening.sets_ip_rules, managed):
        opening.hand_over_ip_rules(block, links)
    _add_suffixes(managed, links, instances)
    named = _add_domains([block for block in managed if not opening.sets_ip_rules(block)], links, instances)
    for domain in named:
        app = instances.get(domain.app) if isinstance(domain.app, d.App) else None
        domain.scripted = any(app is None or script is app or script.depends_on(app) for script in scripts)
    _note_proxies(managed, links, named)
    _link_certificates(instances, named, bool(scripts))
    approves = bool(scripts) or any((block.type or "").endswith("/privateendpointconnections") for block in managed)
    for resource in links.resources:
        if isinstance(link := getattr(resource, "link", None), OriginLink):
            link.approved = approves
    _order(instances | granted)


def _note_revision_hosts(blocks: list[Block], links: Links) -> None:
    for block in blocks:
        instance = block.instance
        if instance in links.by_instance or instance.type.startswith(_CALLERS):
            for app, where in hosts.revision_hosts(instance.body, links):
                if isinstance(app.ingress, d.Ingress):
                    app.ingress.revision_host_uses.append((instance.address, origin(where)))


def _adopt(resource: d.Resource, view: View, instance: hcl.Instance, instances: _Instances) -> None:
    resource.address, resource.certain, resource.silenced = instance.address, instance.certain, silenced(instance)
    resource.malformed = view.context.malformed
    view.links.resources.append(resource)
    instances[resource] = instance


def _add_suffixes(blocks: list[Block], links: Links, instances: _Instances) -> None:
    for block in blocks:
        if block.type == "microsoft.app/managedenvironments":
            view = block.view(links)
            if (name := hosts.own_host(view["properties.customDomainConfiguration.dnsSuffix"])).value:
                suffix = view.make(DnsSuffix, name=name)
                suffix.environment = _changed(block, view, d.Environment)
                _adopt(suffix, view, block.instance, instances)


def _changed(block: Block, view: View, model: type[d.Resource]) -> Any:
    """The resource that an azapi block creates or changes."""
    links = view.links
    found = links.by_instance.get(block.instance) or links.by_id(view["resource_id"], model).value
    return found or links.by_name(view["name"], model).otherwise(Unknown("what it changes is not given")).value


def _add_domains(blocks: list[Block], links: Links, instances: _Instances) -> dict[CustomDomain, NameKey]:
    """Every custom domain, with its name as written. Steps that repeat a name are one domain."""
    named = {
        item: name_key(instance.body["name"].data)
        for item, instance in instances.items()
        if isinstance(item, CustomDomain)
    }
    steps = [(block, block.view(links)) for block in blocks if block.type == _APP]
    releases = [(block, view) for block, view in steps if block.instance.body["when"].data == "destroy"]
    listed = [item for step in steps if step not in releases for item in _listed(*step)]
    for domain, view, instance in sorted(
        listed, key=lambda item: (item[0].declared != "app", bool(item[0].certificate))
    ):
        key = name_key(view["name"].node.data)
        same = (item for item in named if item.app is domain.app and _may_be_same(named[item], key))
        if first := next((item for item in same if instances[item] is not instance), None):
            first.bound_later = first.bound_later or domain.binding != facts.UNBOUND
        else:
            named[domain] = key
            _adopt(domain, view, instance, instances)
    for block, view in releases:
        app = _changed(block, view, d.App)
        for domain in named:
            domain.released = domain.released or domain.app is app or isinstance(app, Unknown)
    return named


def _may_be_same(one: NameKey, other: NameKey) -> bool:
    return one == other or not (is_plain(one) and is_plain(other))


def _listed(block: Block, view: View) -> Iterator[tuple[CustomDomain, View, hcl.Instance]]:
    instance, given = block.instance, view[_DOMAINS]
    if given.absent:
        return
    app, items = _changed(block, view, d.App), given.items()
    for item in [given] if items is None else items:
        # Each has its own list of malformed values.
        item = View(item.node, Context(True, view.links))
        domain = item.make(CustomDomain, app=item.holding(app), **domains.listed_domain(item))
        domain.declared = _DECLARED[instance.type]
        version = str(instance.body["type"].data).partition("@")[2]
        if domain.binding == facts.AUTO and "" < version < facts.AUTO_SINCE and not version.endswith("preview"):
            item["bindingType"].malformed(
                facts.AUTO, f"a binding type before API version {facts.AUTO_SINCE}", facts.SNI
            )
        yield domain, item, instance


def _note_proxies(blocks: list[Block], links: Links, named: dict[CustomDomain, NameKey]) -> None:
    for block in blocks:
        if block.type in _CLOUDFLARE and (view := block.view(links))["proxied"].flag().value is True:
            target, name = hosts.reported(view["content, value"]), view["name"].text().value
            for domain, key in named.items():
                by_label = isinstance(name, str) and str(domain.name).startswith(f"{name}.")
                if target and (by_label or key == name_key(view["name"].node.data)):
                    domain.proxied_by = block.instance.address


def _link_certificates(instances: _Instances, named: dict[CustomDomain, NameKey], scripted: bool) -> None:
    for certificate, instance in instances.items():
        if isinstance(certificate, ManagedCertificate) and not certificate.existing:
            subject = (
                instance.body["subject_name"].data or instance.body["body"].decoded()["properties"]["subjectName"].data
            )
            key = name_key(subject)
            certificate.domain = next((domain for domain in named if named[domain] == key), None)
            if not certificate.domain and (scripted or any(_may_be_same(key, other) for other in named.values())):
                certificate.domain = Unknown("it cannot be told whether an app has the certificate's host name")


def _order(instances: _Instances) -> None:
    """Records which of the things that each needs are created before it."""
    needs: dict[type, tuple[type[d.Resource], ...]] = {
        CustomDomain: (PublicRecord,),
        ManagedCertificate: (PublicRecord, CustomDomain),
        Certificate: (d.RoleAssignment,),
        Gateway: (d.RoleAssignment, d.DnsLink, d.DnsRecord),
    }
    for resource, instance in instances.items():
        if kinds := needs.get(type(resource)):
            resource.after = [
                item for item, other in instances.items() if isinstance(item, kinds) and instance.depends_on(other)
            ]

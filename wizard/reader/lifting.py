"""From evaluated Terraform to a deployment."""

from collections.abc import Iterator, Sequence
from ipaddress import IPv4Network
from typing import NamedTuple

from wizard import deployment as d
from wizard import hcl
from wizard.deployment.findings import Unchecked
from wizard.deployment.values import Unknown, seen
from wizard.reader import networks, parts
from wizard.reader.blocks import Block, block_of, silenced
from wizard.reader.grants import grants
from wizard.reader.ingress import surroundings
from wizard.reader.kinds import Readable, readable
from wizard.reader.links import Links, NameKey, elsewhere, keys_of, name_key, parse_id
from wizard.reader.spelling import written
from wizard.reader.views import Context, View, origin, settle
from wizard.reader.wiring import wiring

_AZURERM_MAJORS = (2, 3, 4, 5)
_IMAGE_PATHS = ("template[0].container[0].image", "body.properties.template.containers[0].image")


class Reading(NamedTuple):
    deployment: d.Deployment
    instances: dict[d.Resource, hcl.Instance]
    """The block that each resource was read from."""
    gaps: list[Unchecked]
    concealed: set[hcl.Location]
    """Lines that may hold a secret."""
    secrets: Sequence[str] = ()
    """Text that is or may be a secret. The longest comes first, since masking a part of it would leave the rest."""


def read(configuration: hcl.Configuration) -> Reading:
    with hcl.collector_paused():
        return _read(configuration)


def _read(configuration: hcl.Configuration) -> Reading:
    links, blocks = Links(), [block_of(instance) for instance in configuration.instances]
    declared = [block for block in blocks if not block.azapi or block.instance.type == "azapi_resource" or block.writes]
    views: dict[d.Resource, tuple[Block, Readable, View]] = {}
    # A data source may look up what another block creates, so those come first.
    for block in sorted(declared, key=lambda block: block.instance.mode == "data"):
        if (kind := readable(block.type)) and not _only_asks(block, kind):
            view = View(block.content(), Context(block.azapi, links, write_only=block.instance.write_only))
            views.setdefault(_declare(block, kind, view), (block, kind, view))
    for resource, (block, kind, view) in sorted(
        views.items(), key=lambda item: not isinstance(item[0], d.Network | d.Subnet)
    ):
        _fill(resource, kind, view)
        if resource.existing and block.instance.exists:
            _fill_looked_up(resource, kind, view)
    managed = [block for block in declared if block.instance.mode == "managed"]
    spelled = [item for instance in (*configuration.providers, *configuration.instances) if (item := written(instance))]
    hidden = list(_hidden(managed))
    attached = [block for block in (*managed, *filter(parts.is_service_setting, blocks)) if block.type in parts.PARTS]
    parts.attach(attached, links, configuration.complete and not hidden)
    for block in filter(parts.is_update, blocks):
        parts.update(block, links)
    granted: dict[d.Resource, hcl.Instance] = dict(
        grants((block for block in blocks if block.instance.mode == "managed"), links)
    )
    instances = {resource: block.instance for resource, (block, _, _) in views.items()}
    surroundings.complete(blocks, links, instances, granted)
    requirement = configuration.requirements.get("azurerm")
    deployment = d.Deployment(
        resources=[*links.resources, *granted],
        complete=configuration.complete and not hidden,
        written=spelled,
        azurerm_majors=tuple(major for major in _AZURERM_MAJORS if not requirement or requirement.allows_major(major)),
    )
    _order(deployment, instances | granted)
    deployment.wiring = wiring(blocks, links, instances | granted)
    _note_scripts(deployment, instances, [block.instance for block in blocks if block.is_script])
    gaps = [Unchecked(gap.subject, gap.reason, origin(gap.where)) for gap in configuration.gaps]
    secrets = sorted(links.secrets | configuration.secrets, key=len, reverse=True)
    return Reading(deployment, instances, gaps + hidden, links.concealed, secrets)


def _hidden(blocks: list[Block]) -> Iterator[Unchecked]:
    """Blocks that may create anything."""
    for instance, kind in blocks:
        if kind is None:
            yield Unchecked(instance.address, "its type is not known", origin(instance.where))
        elif kind.endswith(("_template_deployment", "microsoft.resources/deployments")):
            yield Unchecked(instance.address, "ARM templates are not read", origin(instance.where))


def _only_asks(block: Block, kind: Readable) -> bool:
    """A look-up of a server that need not exist asks how far ours has grown. It is no second server."""
    instance = block.instance
    optional = not instance.certain or instance.body["ignore_not_found"].data is True
    return instance.mode == "data" and optional and issubclass(kind.model, d.DatabaseServer)


def _declare(block: Block, kind: Readable, view: View) -> d.Resource:
    """The resource with its name only, since its settings may refer to any other."""
    instance, links = block.instance, view.links
    given = view["name"]
    name, key, places = given.required(), name_key(given.node.data), _places(view, kind)
    given_id = view["resource_id"].text().value if view.azapi else None
    parsed = parse_id(given_id) if isinstance(given_id, str) else None
    if parsed:
        name = name._replace(value=parsed.name)
        key, *places = keys_of(parsed)
    elif not kind.arm:
        # What only Terraform knows of has no name but its label.
        name, key = name._replace(value=instance.name), name_key(instance.address)
    elif given.absent:
        key = (hcl.Unknown("its name is not given"),)
    looked_up = instance.mode == "data"
    if looked_up and (same := links.find(kind.model, key, *places, surely=True)):
        resource = same[0]
    else:
        resource = kind.model(name=name.value, at=origin(instance.where), address=instance.address, id=parsed)
        resource.origins["name"] = name.at
        resource.certain, resource.silenced = instance.certain, silenced(instance)
        resource.ignored, resource.malformed = instance.ignore_changes, view.context.malformed
        links.add(elsewhere(resource) if looked_up else resource, key, *places)
    links.by_instance[instance] = resource
    return resource


def _places(view: View, kind: Readable) -> list[NameKey]:
    given = [view["resource_group_name | parent_id"], view["virtual_network_name |"]]
    return [] if kind.model is d.ResourceGroup else [_place(item) for item in given if not item.absent]


def _place(view: View) -> NameKey:
    """A parent's ID is no name, so it only ever matches itself."""
    data = view.node.data
    return (hcl.Unknown("it is an ID"),) if view.azapi and isinstance(data, str) else name_key(data)


def _fill(resource: d.Resource, kind: Readable, view: View) -> None:
    links = view.links
    if kind.grouped:
        parent = view["resource_group_name | parent_id"]
        settle(resource, {"group": (links.by_id if view.azapi else links.by_name)(parent, d.ResourceGroup)})
    if resource.existing:
        if isinstance(resource, d.Subnet) and not resource.id:
            settle(resource, {"network": networks.network_above(view)})
        elif isinstance(resource, d.DnsZone) and not resource.id:
            settle(resource, kind.read(view))
        return
    settle(resource, {"location": view["location"].word(), "own_tags": view["tags"].mapping(), **kind.read(view)})
    _mind_ignored(resource)
    if isinstance(resource, d.Network):
        _add_inline_subnets(resource, view)


def _fill_looked_up(resource: d.Resource, kind: Readable, view: View) -> None:
    """A plan holds what a data source found. That has fewer attributes than the resource, so no default counts."""
    if not view.azapi:
        found = kind.read(View(view.node, Context(False, view.links)))
        plain = (str, int, IPv4Network)
        settle(resource, {name: item for name, item in found.items() if item.stated and isinstance(item.value, plain)})


def _mind_ignored(resource: d.Resource) -> None:
    """What Terraform is told to leave alone is usually set by other means."""
    ignored = resource.ignored
    if isinstance(resource, d.Hosted):
        resource.pipeline_owns_image = any(path in _IMAGE_PATHS for path in ignored)
    words = {"secrets": ("secret", "secrets"), "delegation": ("delegation", "delegations"), "zones": ("zone_group",)}
    for setting, endings in words.items():
        if getattr(resource, setting, True) in (None, []) and any(path.endswith(endings) for path in ignored):
            setattr(resource, setting, Unknown("it is in ignore_changes, and may be set elsewhere"))


def _add_inline_subnets(network: d.Network, view: View) -> None:
    for item in view["subnet | properties.subnets"].items() or []:
        subnet = item.make(d.Subnet, name=item["name"].required(), **networks.subnet_settings(item))
        subnet.network, subnet.address, subnet.silenced = network, network.address, network.silenced
        subnet.certain = network.certain
        places = [_place(view["resource_group_name | parent_id"]), name_key(view["name"].node.data)]
        view.links.add(subnet, name_key(item["name"].node.data), *places)


def _order(deployment: d.Deployment, instances: dict[d.Resource, hcl.Instance]) -> None:
    """Records which of the roles that a workload could need are created before it."""
    for workload in deployment.all(d.Workload):
        if workload.existing:
            continue
        secrets = seen(workload.secrets) if isinstance(workload, d.Hosted) else []
        used = [*(login.identity for login in seen(workload.logins)), *(secret.identity for secret in secrets)]
        identities = dict.fromkeys(item for item in (*used, *seen(workload.identities)) if isinstance(item, d.Identity))
        workload.after = [
            role
            for identity in identities
            for role in deployment.linked(d.RoleAssignment, "principal", identity)
            if instances[workload].depends_on(instances[role])
        ]


def _note_scripts(
    deployment: d.Deployment, instances: dict[d.Resource, hcl.Instance], scripts: list[hcl.Instance]
) -> None:
    for environment in deployment.all(d.Environment):
        if not environment.existing:
            own, hosted = instances[environment], deployment.hosted_in(environment)
            environment.scripted = any(
                script is own or any(instances[workload].depends_on(script) for workload in hosted)
                for script in scripts
                if script is own or script.depends_on(own)
            )

"""What can be said of the services around the workloads only once every block is read."""

from wizard import deployment as d
from wizard import hcl
from wizard.deployment.values import Maybe, Unknown
from wizard.deployment.wiring import Logs, StoredSecret, Wiring
from wizard.reader import access, contents, parts
from wizard.reader.blocks import Block, silenced
from wizard.reader.gates import gates
from wizard.reader.links import Links
from wizard.reader.views import View, origin

# Beside any block with a provisioner, these can put an image into a registry.
_FILLING = (
    "docker_",
    "ko_",
    "shell_script",
    "azurerm_container_registry_task",
    "azurerm_container_registry_cache_rule",
    "azurerm_resource_deployment_script",
    "microsoft.containerregistry/registries/",
    "microsoft.resources/deploymentscripts",
)
_DESTINATION = "logs_destination | properties.appLogsConfiguration.destination"


def wiring(blocks: list[Block], links: Links, instances: dict[d.Resource, hcl.Instance]) -> Wiring:
    managed, order = [block for block in blocks if block.instance.mode == "managed"], dict(instances)

    def stand_in(block: hcl.Instance, name: Maybe[str] = "") -> d.Resource:
        """For a block of no kind that is described here, so that its place in the order can be asked for."""
        found = d.Foreign(name=name, address=block.address, at=origin(block.where), silenced=silenced(block))
        order[found] = block
        return found

    def waits(later: d.Resource, earlier: d.Resource) -> bool:
        return later not in order or earlier not in order or order[later].depends_on(order[earlier])

    found, updates = Wiring(gates=gates(managed, links), waits=waits), []
    for block in managed:
        instance, resource = block.instance, links.by_instance.get(block.instance)
        if _may_do_anything(block):
            found.scripts.append(stand_in(instance))
        if isinstance(resource, d.Subnet | d.Environment | d.EnvironmentStorage | d.Share):
            _add(found, resource, block.view(links))
        elif block.type in access.SECRET_TYPES:
            view = block.view(links)
            vault = links.required(view["key_vault_id"], d.Vault).value
            empty = view["value"].node.data == ""
            found.stored.append(StoredSecret(stand_in(instance, view["name"].required().value), vault, empty))
        elif block.type == "microsoft.app/managedenvironments" and parts.is_update(block):
            updates.append(block.view(links))
    if any(not view[_DESTINATION].absent for view in updates):
        found.logs.clear()
    return found


def _add(found: Wiring, resource: d.Resource, view: View) -> None:
    if isinstance(resource, d.Subnet):
        found.service_endpoints[resource] = _service_endpoints(view)
    elif isinstance(resource, d.Environment):
        destination = view[_DESTINATION].word().map(str.lower)
        if not view.azapi and resource.workspace:
            destination = destination.otherwise("log-analytics")
        found.logs[resource] = Logs(destination.value, destination.at)
    elif isinstance(resource, d.Share):
        protocol = view["enabled_protocol | properties.enabledProtocols"].word("SMB")
        found.nfs[resource] = protocol.map(lambda name: name.upper() == "NFS").value
    else:
        body = view.within("properties.azureFile, properties.nfsAzureFile")
        account = body["account_name, nfs_server_url | accountName, server"]
        found.files[resource] = contents.files(account, body["share_name | shareName"], body["access_key | accountKey"])


def _may_do_anything(block: Block) -> bool:
    imports = str(block.instance.body["action"].data).lower() == "importimage" if block.azapi else False
    return block.is_script or imports or (block.type or "").startswith(_FILLING)


def _service_endpoints(view: View) -> Maybe[list[str]]:
    listed = view["service_endpoints, service_endpoint | properties.serviceEndpoints"]
    names = listed.all_known(lambda item: (item["service"] if isinstance(item.node.data, dict) else item).required())
    return names.value if isinstance(names.value, list | Unknown) else []

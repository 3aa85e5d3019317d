"""Container groups."""

from wizard import deployment as d
from wizard.deployment.values import Unknown
from wizard.reader import access, contents
from wizard.reader.register import reads
from wizard.reader.views import Setting, Settings, View, joined


@reads(d.ContainerGroup)
def group(view: View) -> Settings:
    body = view.within("properties")
    listed = body["container | containers"].each(lambda item: _container(item, body))
    _mind_workspace_id(body["diagnostics.log_analytics.workspace_id | diagnostics.logAnalytics.workspaceId"])
    subnets = body["subnet_ids | subnetIds"].each(lambda item: view.links.required(item.within("id"), d.Subnet).value)
    subnet = subnets.map(lambda found: found[0] if found else None)
    if not (profile := body["network_profile_id | networkProfile"]).absent:
        subnet = profile.holding(Unknown("the subnet is given by a network profile", given=True))
    address = body["| ipAddress"]
    unaddressed = "None" if view.azapi and address.absent else "Public"
    reach = body["ip_address_type | ipAddress.type"].word(unaddressed).map(str.title)
    return {
        "containers": listed,
        "init_containers": body["init_container | initContainers"].each(lambda item: _container(item, body)),
        "identities": access.identities(view),
        "logins": body["image_registry_credential | imageRegistryCredentials"].each(_login),
        "reach": reach,
        "subnet": subnet,
        "ports": _exposed_ports(body, listed, reach),
        "dns_label": body["dns_name_label | ipAddress.dnsNameLabel"].word(),
        "dns_servers": body["dns_config.nameservers | dnsConfig.nameServers"].texts(),
        "restart_policy": body["restart_policy | restartPolicy"].word("Always"),
        "spot": _is(body["priority"], "spot"),
        "windows": _is(body["os_type | osType"], "windows"),
        "confidential": _is(body["sku"], "confidential"),
        "zones": view["zones"].texts(),
        "volume_count": _volume_count(body),
    }


def _mind_workspace_id(view: View) -> None:
    """A group wants the workspace's customer ID, where an azurerm environment wants its resource ID."""
    source = contents.content(view).value.whole
    if source and isinstance(source.resource, d.Workspace) and source.attribute == "id":
        right = "output.properties.customerId" if source.type == "azapi_resource" else "workspace_id"
        view.misdirected(source.address, "the workspace's customer ID", source.address.removesuffix("id") + right)


def _is(view: View, word: str) -> Setting:
    return view.text("").map(lambda text: text.lower() == word)


def _exposed_ports(body: View, containers: Setting, reach: Setting) -> Setting:
    ports = body["exposed_port | ipAddress.ports"].each(_port)
    if body.azapi or ports.stated or reach.value == "None":
        return ports
    # Without a list of its own, azurerm exposes every port of every container.
    if isinstance(containers.value, Unknown):
        return containers
    found = joined(ports, *(Setting(item.ports, ports.at) for item in containers.value))
    return found.map(lambda all_ports: [_twin(port) for port in all_ports])


def _twin(port: d.Port) -> d.Port:
    return d.Port(at=port.at, origins=port.origins, number=port.number, protocol=port.protocol)


def _volume_count(body: View) -> Setting:
    if body.azapi:
        return body["volumes"].each(id).map(len)
    names = body["container"].each(lambda item: item["volume"].all_known(lambda volume: volume["name"].required()))
    return names.map(lambda lists: joined(body.holding([]), *lists).map(lambda found: len(set(found))).value)


def _port(view: View) -> d.Port:
    number = view["port"].integer(Unknown("no port is given"))
    return view.make(d.Port, number=number, protocol=view["protocol"].word("TCP").map(str.upper))


def _login(view: View) -> d.Login:
    return view.make(
        d.Login,
        registry=access.server(view["server"]),
        identity=access.principal(view["user_assigned_identity_id | identity"]),
        username=access.username(view["username"]),
        password=view["password"].secret(),
    )


def _container(view: View, group: View) -> d.Container:
    body = view.within("properties")
    gpu = body["gpu | resources.requests.gpu"]
    return view.make(
        d.Container,
        name=view["name"].required(),
        **access.image(body["image"]),
        image_chosen=body.holding(body["image"].node.chosen),
        cpu=body["cpu | resources.requests.cpu"].number(),
        memory=body["memory | resources.requests.memoryInGB"].number(),
        cpu_limit=body["cpu_limit | resources.limits.cpu"].number(),
        memory_limit=body["memory_limit | resources.limits.memoryInGB"].number(),
        gpu=gpu.block(lambda _: True).otherwise(False),
        command=body["commands | command"].texts(),
        ports=body["ports"].each(_port),
        env=_environment(body),
        mounts=body["volume | volumeMounts"].each(lambda item: _mount(item, group)),
    )


def _mount(view: View, group: View) -> d.Mount:
    name, shares = view["name"].required(), [view]
    if view.azapi:
        shares = [
            item["azureFile"] for item in group["volumes"].items() or [] if item["name"].text().value == name.value
        ]
    files = None
    if shares and (share := shares[0]["share_name | shareName"]).node.data not in (None, ""):
        account, key = "storage_account_name | storageAccountName", "storage_account_key | storageAccountKey"
        files = contents.files(shares[0][account], share, shares[0][key])
    return view.make(d.Mount, volume=name, path=view["mount_path | mountPath"].required(), files=view.holding(files))


def _environment(body: View) -> Setting:
    if body.azapi:
        return body["environmentVariables"].each(_azapi_variable)
    return joined(
        _variables(body["environment_variables"], False), _variables(body["secure_environment_variables"], True)
    )


def _azapi_variable(view: View) -> d.EnvVar:
    secure = not view["secureValue"].absent
    return _variable(view["secureValue" if secure else "value"], view["name"].required(), secure)


def _variables(mapping: View, secure: bool) -> Setting:
    if (entries := mapping.entries()) is None:
        return mapping.unread()
    return mapping.holding([_variable(value, value.holding(name), secure) for name, value in entries.items()])


def _variable(value: View, name: Setting, secure: bool) -> d.EnvVar:
    value.links.conceal(value.node)
    return value.make(
        d.EnvVar,
        name=name,
        value=value.secret() if secure else value.text(),
        secure=value.holding(secure),
        content=contents.content(value),
    )

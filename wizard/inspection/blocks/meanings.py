"""Holds each value to the meaning that its argument takes."""

import re
from collections.abc import Iterator

from wizard import hcl
from wizard.inspection.blocks import addresses
from wizard.inspection.blocks.addresses import Slip
from wizard.inspection.blocks.folder import AzapiBlock, Fault, Folder
from wizard.inspection.blocks.table_of_meanings import (
    APP,
    CLIENT,
    CONTENT,
    ENVIRONMENT,
    GROUP,
    HOST,
    ID,
    LOOKALIKES,
    NAME,
    PRINCIPAL,
    TAKES,
    TENANT,
    URL,
    VAULT_SECRET,
    Given,
    Takes,
    an_id,
    argument_takes,
    reported,
    variable_takes,
)
from wizard.rules.providers.blocks import MEANING

_LINK_TARGETS = ("private_connection_resource_id", "privateLinkServiceId")
_EXTENSIONS = ("microsoft.authorization/", "microsoft.insights/diagnosticsettings", "microsoft.resources/")
_WANTED_ATTRIBUTE = {ID: "id", NAME: "name", PRINCIPAL: "principal_id", CLIENT: "client_id", TENANT: "tenant_id"}
_SCHEME = re.compile(r"https?://", re.IGNORECASE)


def faults(folder: Folder) -> Iterator[Fault]:
    for instance in folder.configuration.instances:
        if instance.unchanged:
            continue
        if block := folder.azapi.get(instance):
            yield from _Walk(folder, instance).azapi(block)
        elif instance.type.startswith(("azurerm_", "azuread_")):
            yield from _Walk(folder, instance).visit(instance.body, instance.type)


def _given(node: hcl.Node) -> Given | None:
    data, source = node.data, node.refers_to
    if isinstance(data, hcl.Reference):
        return reported(data)
    if source and source.type.startswith(("azurerm_", "azapi_")):
        # A name is known from its block, and so is no reference by the time that it gets here.
        same = [name for name, item in (source.body.entries() or {}).items() if item.data == data]
        if (source.type, same) == ("azurerm_key_vault_secret", ["value"]):
            return Given(CONTENT, source, "value")
        return Given(NAME, source, "name") if same == ["name"] else None
    start = data.parts[0] if isinstance(data, hcl.Template) else data
    if isinstance(start, str) and not node.sensitive and _SCHEME.match(start):
        return Given(URL)
    return None


class _Walk:
    def __init__(self, folder: Folder, instance: hcl.Instance) -> None:
        self.folder, self.instance = folder, instance

    def azapi(self, block: AzapiBlock) -> Iterator[Fault]:
        parent = block.kind.rpartition("/")[0]
        if "/" not in parent:
            parent = GROUP if block.apis and not block.kind.startswith(_EXTENSIONS) else ""
        yield from self._held(block.arguments["parent_id"], "parent_id", an_id(parent))
        yield from self._held(block.arguments["resource_id"], "resource_id", an_id("" if block.action else block.kind))
        yield from self.visit(block.arguments["identity"], f"{block.kind}.identity")
        yield from self.visit(block.body, block.kind)

    def visit(self, node: hcl.Node, path: str) -> Iterator[Fault]:
        data = node.data
        if isinstance(data, list):
            for item in data:
                yield from self.visit(item, path)
        elif isinstance(data, dict) and not node.marked:
            for name, item in data.items():
                if name in TAKES and (takes := argument_takes(f"{path}.{name}", name)):
                    for value in item.data if isinstance(item.data, list) else (item,):
                        yield from self._held(value, name, takes)
                if name in addresses.FORMS and addresses.has_form(f"{path}.{name}", name):
                    # What was put here by mistake may be a key.
                    yield from (self._slip(item, slip)._replace(secret=True) for slip in addresses.in_form(item, name))
                if isinstance(item.data, hcl.Template):
                    yield from (self._slip(item, slip) for slip in addresses.in_template(item, name))
                elif isinstance(item.data, (list, dict)) and name != "tags":
                    yield from self.visit(item, f"{path}.{name}")
            if path.endswith((".env", ".environmentVariables")) and isinstance(node["name"].data, str):
                yield from self._variable(node["name"].data if not node["name"].sensitive else "", node["value"])
            elif path.endswith("environment_variables"):
                for name, item in data.items():
                    yield from self._variable(name, item)

    def _variable(self, name: str, value: hcl.Node) -> Iterator[Fault]:
        # What an app makes of plain text, or of another app's name, is its own affair.
        if isinstance(value.data, hcl.Reference) and name.isidentifier() and (takes := variable_takes(name)):
            yield from self._held(value, name, takes)

    def _fault(self, node: hcl.Node, takes: Takes, message: str, remedy: str) -> Fault:
        where = node.read_at or node.where
        return Fault(takes.rule, self.instance, where, message, remedy, takes.certain, node.sensitive)

    def _held(self, node: hcl.Node, name: str, takes: Takes) -> Iterator[Fault]:
        if isinstance(node.data, (list, dict)) or node.data is None:
            return
        if takes.meanings == (ID,) and isinstance(node.data, (str, hcl.Template)):
            yield from self._built_id(node, name, takes)
        if takes.meanings == (VAULT_SECRET,) and (slip := addresses.in_secret_url(node, name)):
            yield self._slip(node, slip, certain=True)
        elif not (given := _given(node)) or (not given.source and takes.meanings == (VAULT_SECRET,)):
            return
        elif given.meaning == CONTENT and takes.meanings != (VAULT_SECRET,):
            # A vault may keep anything.
            return
        elif given.meaning not in takes.meanings:
            if HOST in takes.meanings and given.meaning == NAME and _may_be_host(node, given):
                return
            message = f"{name} takes {takes.meanings[0]}, and {given} is {given.meaning}."
            yield self._fault(node, takes, message, self._remedy(given, takes))
        elif (
            given.source
            and takes.of
            and given.meaning != HOST
            and (kind := self._kind(given.source)) not in (None, takes.of)
        ):
            if given.meaning == NAME and self._has_namesake(takes.of, node):
                return
            message = f"{name} takes {given.meaning} of {_noun(takes.of)}, and {given} is that of {_noun(str(kind))}."
            yield self._fault(node, takes, message, self._remedy(given, takes))
        elif given.source and name in _LINK_TARGETS and self._kind(given.source) == APP:
            message = f"Private Link leads to an environment, and {given} is an app's."
            yield self._fault(node, takes, message, "Give the ID of the app's environment.")

    def _kind(self, instance: hcl.Instance) -> str | None:
        if instance.type == "azurerm_container_app_environment_custom_domain":
            return ENVIRONMENT
        return LOOKALIKES.get(instance.type) or self.folder.kind_of(instance)

    def _has_namesake(self, kind: str, name: hcl.Node) -> bool:
        others = (item for item in self.folder.configuration.instances if self._kind(item) == kind)
        return any(item.body["name"].data == name.data or not item.body["name"].known for item in others)

    def _remedy(self, given: Given, takes: Takes) -> str:
        wanted, source = takes.meanings[0], given.source
        if (wanted, given.meaning) == (URL, HOST):
            return "Put https:// before it."
        if (wanted, given.meaning) == (HOST, URL):
            return "Give the host alone, without https:// or a path."
        if source and takes.of.endswith("/servers") and "flexible" in source.type:
            return "Use the block of the same kind whose type has flexible in its name."
        if source and takes.of and self._kind(source) != takes.of:
            source = next((item for item in self.folder.managed if self._kind(item) == takes.of), None)
        own = source and (takes.of or wanted == ID or source.type == "azurerm_user_assigned_identity")
        if source and own and wanted in _WANTED_ATTRIBUTE:
            return f"Write {source.address}.{_WANTED_ATTRIBUTE[wanted]}."
        return f"Refer to the attribute that is {wanted}."

    def _slip(self, node: hcl.Node, slip: Slip, certain: bool = False) -> Fault:
        rule = "scheme-repeated" if slip.repeats_scheme else MEANING.id
        return Fault(rule, self.instance, node.where, slip.message, slip.remedy, certain, secret=node.sensitive)

    def _built_id(self, node: hcl.Node, name: str, takes: Takes) -> Iterator[Fault]:
        if slip := addresses.in_resource_id(node, name):
            yield self._slip(node, slip)
        elif takes.of and (built := addresses.kind_beneath(node)) and (source := built[0].source):
            kind, steps = self._kind(source), built[1]
            if kind and kind != GROUP and (len(steps) % 2 or "/".join([kind, *steps[::2]]) != takes.of):
                message = f"{name} takes the ID of {_noun(takes.of)}, and this one is put together otherwise."
                yield self._slip(node, Slip(message, f"Follow {built[0]} with a type and a name for each level."))


def _may_be_host(name: hcl.Node, given: Given) -> bool:
    """Zones and custom domains are named by a host name."""
    return "." in name.data if isinstance(name.data, str) else bool(re.search("dns|domain|azapi", str(given)))


def _noun(kind: str) -> str:
    from wizard.kinds import of_type

    if " " in kind:
        return kind
    noun = found.model.NOUN if (found := of_type(kind)) else kind
    if kind.endswith("servers"):
        noun = "flexible server" if "flexible" in kind else "single server"
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"

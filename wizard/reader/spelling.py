"""azurerm's blocks as they are written, for the rules that are about that provider."""

from fractions import Fraction
from typing import Any

from wizard import hcl
from wizard.azure import azurerm
from wizard.deployment import Written
from wizard.reader.blocks import silenced
from wizard.reader.kinds import readable
from wizard.reader.views import origin, unknown_of


def written(instance: hcl.Instance) -> Written | None:
    kind = "provider" if instance.mode == "provider" else instance.type.removeprefix("azurerm_")
    wanted = readable(instance.type) or kind in azurerm.REMOVED_IN_5
    if not wanted or instance.mode == "data" or not instance.type.startswith("azurerm"):
        return None
    if not isinstance(block := _plain(instance.body), Written):
        return None
    block.type, block.address, block.certain = kind, instance.address, instance.certain
    block.silenced, block.ignored = silenced(instance), instance.ignore_changes
    block.spelled = block.spelled | {name: origin(where) for name, where in instance.argument_places.items()}
    return block


def _plain(node: hcl.Node) -> Any:
    data = node.data
    if isinstance(data, hcl.Unknown) or (node.marked and data is not None):
        return unknown_of(node)
    if type(data) is list:
        return [_plain(item) for item in data]
    if type(data) is not dict:
        return float(data) if type(data) is Fraction else data
    origins, values = {}, {}
    for name, item in data.items():
        origins[name] = origin(item.where)
        if item.data is not None:
            values[name] = _plain(item)
    return Written(at=origin(node.where), origins=origins, spelled=origins, values=values)

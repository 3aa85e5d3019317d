"""Reads a resource as Azure returns it, which is an azapi body."""

from fractions import Fraction
from typing import Any

from wizard import deployment as d
from wizard import hcl
from wizard.reader.links import Links
from wizard.reader.register import READERS
from wizard.reader.views import Context, View

_NOWHERE = hcl.Location("", 0)


def live_settings(model: type[d.Resource], body: Any) -> dict[str, Any]:
    view = View(_node(body), Context(True, Links()))
    settings = {"location": view["location"].word(), **READERS[model](view)}
    return {name: setting.value for name, setting in settings.items()}


def _node(data: Any) -> hcl.Node:
    if isinstance(data, dict):
        return hcl.Node({key: _node(value) for key, value in data.items()}, _NOWHERE)
    if isinstance(data, list):
        return hcl.Node([_node(item) for item in data], _NOWHERE)
    return hcl.Node(Fraction(str(data)) if isinstance(data, float) else data, _NOWHERE)

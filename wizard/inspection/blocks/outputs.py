"""What other blocks read of an azapi block, held to what it exports.

Source: buildOutputFromBody in azapi 2.12.0's internal/services, and its release notes for 2.0.1.
"""

from collections.abc import Iterator
from itertools import takewhile

from wizard import hcl
from wizard.inspection.blocks.folder import AzapiBlock, Fault, Folder, Path
from wizard.inspection.blocks.keys import path_fault
from wizard.rules.providers.blocks import AZAPI_VERSION, OUTPUT
from wizard.wording import did_you_mean, printable, shown

_EXPORTS = {"output": "response_export_values", "sensitive_output": "sensitive_response_export_values"}


def faults(folder: Folder) -> Iterator[Fault]:
    requirement = folder.requirement("azapi")
    is_2, only_2 = requirement.reaches("2"), not requirement.allows_major(1)
    by_default = is_2 and not any(item.body["disable_default_output"].data is True for item in folder.azapi_providers)
    for block in folder.azapi.values():
        yield from _exports_exist(block)
        for use in block.instance.uses:
            attribute, *steps = use.path
            path = tuple(map(str, takewhile(lambda step: isinstance(step, str), steps)))
            found: tuple[str, str] | None = None
            if attribute == "body" and block.declares and path and not block.body_is_text:
                found = _unwritten(block, path)
            elif attribute == "output" and use.decoded and is_2:
                message = "From azapi 2, an output is an object, which jsondecode() refuses."
                remedy = "Remove jsondecode() around it." + ("" if only_2 else ' Or stay on azapi "~> 1.15".')
                yield Fault(AZAPI_VERSION.id, block.instance, use.where, message, remedy, only_2 and use.certain)
            elif attribute == "output" and path and not use.decoded and not is_2 and block.body_is_text:
                found = "With azapi 1 and a body in JSON, the output is JSON text.", "Put jsondecode() around it."
            elif attribute in _EXPORTS and path:
                found = _unexported(block, _EXPORTS[str(attribute)], path, by_default)
            if found:
                yield Fault(OUTPUT.id, block.instance, use.where, *found, use.certain)


def _listed(exports: hcl.Node) -> list[Path]:
    items = (item.data for item in exports.elements() or () if not item.sensitive)
    return [tuple(item.split(".")) for item in items if isinstance(item, str)]


def _exports_exist(block: AzapiBlock) -> Iterator[Fault]:
    """azapi passes over a path that Azure's reply lacks."""
    exports = block.arguments["response_export_values"]
    for path in _listed(exports) if not block.action else ():
        text = shown(".".join(path))
        if any("[" in step for step in path):
            message, remedy = f"{text} exports nothing, since a listed path takes no index.", "Export the whole list."
            yield Fault(OUTPUT.id, block.instance, exports.where, message, remedy)
        elif (fault := path_fault(block, path)) and fault[1].sure:
            message = f"{text} exports nothing, since Azure reports no {shown(fault[0])} there."
            yield Fault(OUTPUT.id, block.instance, exports.where, message, fault[1].remedy)


def _unexported(block: AzapiBlock, argument: str, path: Path, by_default: bool) -> tuple[str, str] | None:
    exports, dotted = block.arguments[argument], printable(".".join(path))
    if not exports.known or exports.sensitive:
        return None
    message = f"{dotted} is read from the output, but is not exported."
    if isinstance(exports.data, dict):
        remedy = f"{did_you_mean(path[0], exports.data)}The output has only the keys of {argument}."
        return None if path[0] in exports.data else (message, remedy)
    listed = _listed(exports)
    is_default = exports.data is None and by_default and block.instance.type != "azapi_resource_action"
    if not is_default and not any(item == ("*",) or item[: len(path)] == path[: len(item)] for item in listed):
        return message, f'{did_you_mean(dotted, map(".".join, listed))}Add "{dotted}" to {argument}.'
    if block.action or not block.api:
        return None
    if (fault := path_fault(block, path)) and fault[1].sure and path not in listed:
        return f"{dotted} is read from the output, but Azure reports no {shown(fault[0])} there.", fault[1].remedy
    keys = block.api.along(path)
    if is_default and len(keys) == len(path) and keys[-1].is_single and not any(key.read_only for key in keys):
        return message, f'By default only what is read-only is. Add {argument} = ["{dotted}"].'
    return None


def _unwritten(block: AzapiBlock, path: Path) -> tuple[str, str] | None:
    node = block.arguments["body"]
    for step in path:
        if not isinstance(node.data, dict) or node.marked:
            return None
        if step not in node.data:
            dotted = printable(".".join(path))
            remedy = f'Read output.{dotted}, with "{dotted}" in response_export_values.'
            return f"{dotted} is read from the body, which holds only what is written there.", remedy
        node = node[step]
    return None

"""Checks output against the schemas of the providers that cannot be installed, and against ARM's types."""

import json
import lzma
import re
from copy import deepcopy
from functools import cache

import hcl2

from tests.support.tools import shared
from wizard import hcl
from wizard.azure import express

_META = {
    "count",
    "for_each",
    "depends_on",
    "provider",
    "lifecycle",
    "provisioner",
    "alias",
    "__is_block__",
    "__comments__",
    "__inline_comments__",
}
_SCHEMAS = {"azapi": "azapi-2.12.0", "azurerm": "azurerm-5.2.0"}
_REQUIRED, _READ_ONLY = 1, 2

# The list of versions is open, and azurerm sends MySQL 8.4 with the same API version.
_NEWER_THAN_THE_TYPES = ("8.4",)


@cache
def _data(name):
    with lzma.open(shared(name)) as file:
        return json.load(file)


def provider_problems(files):
    """Blocks of other providers are left to Terraform itself, which has them everywhere."""
    schemas = {name: _data(f"provider-schemas/{_SCHEMAS[name]}.json.xz") for name in _SCHEMAS}
    tables = {
        mode: {kind: item for schema in schemas.values() for kind, item in schema[table].items()}
        for mode, table in (("resource", "resource_schemas"), ("data", "data_source_schemas"))
    }
    texts = [text for name, text in files.items() if name.endswith(".tf")]
    declared = set()
    for document in map(hcl2.loads, texts):
        for name, body in (
            (key.strip('"'), body) for block in document.get("provider", []) for key, body in block.items()
        ):
            if name in schemas:
                yield from _block(name, body, schemas[name]["provider"]["block"])
        for mode, table in tables.items():
            for block in document.get(mode, []):
                [(kind, [(label, body)])] = [(key.strip('"'), value.items()) for key, value in block.items()]
                declared.add((mode, kind, label.strip('"')))
                if kind in table:
                    yield from _block(kind, body, table[kind]["block"])
                elif kind.partition("_")[0] in schemas:
                    yield f"{kind} is unknown"
    reference = rf"(data\.)?\b((?:{'|'.join(_SCHEMAS)})_\w+)\.(\w+)(?:\.(\w+))?"
    code = re.sub(r"(removed|moved) {\n +from = .*", "", "".join(texts))
    for data, kind, label, name in re.findall(reference, code):
        mode = "data" if data else "resource"
        if (mode, kind, label) not in declared:
            yield f"{data}{kind}.{label} is not declared"
        elif name and kind in tables[mode] and name not in _members(tables[mode][kind]["block"]):
            yield f"{kind} exports no {name}"


def _members(schema):
    return schema.get("attributes", {}) | schema.get("block_types", {})


def _block(where, body, schema):
    members = _members(schema)
    for name, member in members.items():
        if (member.get("required") or member.get("min_items")) and name not in body:
            yield f"{where} needs {name}"
    for name in body.keys() - _META:
        value, member = body[name], members.get(name)
        is_block = isinstance(value, list) and value and isinstance(value[0], dict) and "__is_block__" in value[0]
        if not member or member.get("deprecated"):
            yield f"{where} takes no {name}"
        elif "block" in member and not is_block:
            yield f"{where}.{name} must be a block"
        elif "block" in member and len(value) > member.get("max_items", len(value)):
            yield f"{where} has too many {name}"
        elif "block" not in member and not (member.get("optional") or member.get("required")):
            yield f"{where}.{name} is read-only"
        elif is_block:
            for item in value:
                yield from _block(f"{where}.{name}", item, member.get("block") or _as_block(member))


def _as_block(attribute):
    """Terraform lets a set of objects be written as blocks."""
    kind = attribute.get("type")
    names = kind[1][1] if isinstance(kind, list) and isinstance(kind[1], list) else ()
    return {"attributes": {name: {"optional": True} for name in names}}


def arm_problems(files):
    """Stricter than azapi: an open enum takes only its listed values, and what is exported must exist."""
    for pushed in ("false", "true") if "images.auto.tfvars" in files else (None,):
        for instance in hcl.load(files, variables={"images_pushed": pushed} if pushed else {}).instances:
            if instance.type == "azapi_resource":
                yield from _resource(instance.address, instance.mode, instance.body.value)
            elif instance.type == "azapi_resource_action" and instance.body["method"].data in ("PUT", "PATCH"):
                yield from _resource(instance.address, instance.mode, instance.body.value, whole=False)


def _resource(address, mode, given, whole=True):
    if given["type"] == express.ENVIRONMENT_TYPE:
        # There are no types for this version yet, so all but the mode is held to the last that has them.
        given = deepcopy(given) | {"type": "Microsoft.App/managedEnvironments@2026-01-01"}
        given.get("body", {}).get("properties", {}).pop("environmentMode", None)
        exported = given.get("response_export_values", [])
        given["response_export_values"] = [path for path in exported if path != "properties.environmentMode"]
    name, version = given["type"].split("@")
    if name == "Microsoft.Insights/diagnosticSettings":
        return  # The type data that we have lacks it. The real azapi judges it in tests/applied.
    types = _data(f"arm-types/{name.partition('/')[0].lower()}-{version}.json.xz")
    root = next(
        (item for item in types if item["$type"] == "ResourceType" and item["name"].lower() == given["type"].lower()),
        None,
    )
    if not root:
        yield f"{given['type']} is unknown"
        return
    walker = _Walker(types)
    if mode == "managed":
        body = given.get("body", {}) | {key: given[key] for key in ("name", "location", "tags") if key in given}
        yield from walker.check(address, body, root["body"], required=whole)
        yield from walker.check(address, given.get("sensitive_body"), root["body"], required=False)
    for path in given.get("response_export_values", []):
        kind = root["body"]
        for step in path.split("."):
            kind = kind and walker.follow(kind).get("properties", {}).get(step, {}).get("type")
        if not kind:
            yield f"{address} cannot export {path}"


class _Walker:
    def __init__(self, types):
        self.types = types

    def follow(self, reference):
        return self.types[int(reference["$ref"].removeprefix("#/"))]

    def check(self, where, value, reference, required):
        kind = self.follow(reference)
        if value is None or isinstance(value, hcl.Unknown) or kind["$type"] == "AnyType":
            return
        if kind["$type"] == "UnionType":
            listed = [item["value"] for item in map(self.follow, kind["elements"]) if "value" in item]
            if value not in listed and not (where.endswith(".version") and value in _NEWER_THAN_THE_TYPES):
                yield f"{where} is {value!r}, not one of {listed}"
        elif kind["$type"] == "ArrayType" and isinstance(value, list):
            for item in value:
                yield from self.check(f"{where}[]", item, kind["itemType"], required)
        elif kind["$type"].endswith("ObjectType") and isinstance(value, dict):
            yield from self._object(where, value, kind, required)
        elif not self._fits(value, kind):
            yield f"{where} is {value!r}, which is no {kind['$type']}"

    def _object(self, where, value, kind, required):
        properties = kind.get("properties") or kind.get("baseProperties") or {}
        if "discriminator" in kind:
            chosen = kind["elements"].get(value.get(kind["discriminator"]))
            properties = properties | (self.follow(chosen)["properties"] if chosen else {})
        for name, item in properties.items():
            if required and item["flags"] & (_REQUIRED | _READ_ONLY) == _REQUIRED and name not in value:
                yield f"{where} needs {name}"
        for name, item in value.items():
            reference = properties.get(name, {}).get("type") or kind.get("additionalProperties")
            if not reference or properties.get(name, {}).get("flags", 0) & _READ_ONLY:
                yield f"{where} takes no {name}"
            else:
                yield from self.check(f"{where}.{name}", item, reference, required)

    @staticmethod
    def _fits(value, kind):
        if kind["$type"] == "StringType" and isinstance(value, str):
            length = kind.get("minLength", 0) <= len(value) <= kind.get("maxLength", len(value))
            return length and re.search(kind.get("pattern", ""), value)
        if kind["$type"] == "IntegerType" and not isinstance(value, bool | str | list | dict):
            return kind.get("minValue", value) <= value <= kind.get("maxValue", value)
        return isinstance(value, bool) if kind["$type"] == "BooleanType" else value == kind.get("value")

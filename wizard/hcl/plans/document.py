"""The parts of `terraform show -json` that are read."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import IO, Any

from pydantic import BaseModel, Field, ValidationError

from wizard.hcl.diagnostics import LoadError
from wizard.hcl.limits import MAX_INSTANCES, MAX_PLAN_BYTES

_HOW = "Make it with `terraform plan -out=tfplan`, and then `terraform show -json tfplan > plan.json`."


class Change(BaseModel):
    actions: list[str]
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None
    after_unknown: dict[str, Any] | bool | None = None
    after_sensitive: dict[str, Any] | bool | None = None
    replace_paths: list[list[str | int]] = Field(default_factory=list)


class ResourceChange(BaseModel):
    address: str
    mode: str
    type: str
    name: str
    change: Change
    deposed: str | None = None
    action_reason: str = ""


class StateResource(BaseModel):
    address: str
    mode: str
    type: str
    name: str
    values: dict[str, Any] | None = None
    sensitive_values: dict[str, Any] | bool | None = None


class StateModule(BaseModel):
    resources: list[StateResource] = []
    child_modules: list[StateModule] = []

    def walk(self) -> Iterator[StateResource]:
        yield from self.resources
        for child in self.child_modules:
            yield from child.walk()


class StateValues(BaseModel):
    root_module: StateModule = StateModule()


class State(BaseModel):
    values: StateValues = StateValues()


class Expression(BaseModel, frozen=True):
    references: tuple[str, ...] = ()


class Configured(BaseModel):
    """A resource or a module call. Its `expressions` nest as its blocks do, but lack those that are dynamic."""

    # A plain default would be deep-copied for each resource.
    expressions: dict[str, Any] = Field(default_factory=dict)
    count_expression: Expression = Expression()
    for_each_expression: Expression = Expression()
    depends_on: list[str] = Field(default_factory=list)


class ConfiguredResource(Configured):
    address: str
    provisioners: list[Any] = Field(default_factory=list)


class Output(BaseModel):
    expression: Expression = Expression()
    depends_on: list[str] = []


class Variable(BaseModel):
    sensitive: bool = False
    default: Any = None


class Module(BaseModel):
    resources: list[ConfiguredResource] = []
    module_calls: dict[str, Call] = {}
    outputs: dict[str, Output] = {}
    variables: dict[str, Variable] = {}


class Call(Configured):
    module: Module | None = None


class Provider(BaseModel):
    name: str
    alias: str = ""
    module_address: str = ""
    version_constraint: str = ""
    expressions: dict[str, Any] = {}


class PlanConfiguration(BaseModel):
    provider_config: dict[str, Provider] = {}
    root_module: Module = Module()


class Given(BaseModel):
    value: Any = None


class Relevant(BaseModel):
    resource: str


class Plan(BaseModel):
    configuration: PlanConfiguration
    variables: dict[str, Given] = {}
    resource_changes: list[ResourceChange] = []
    prior_state: State = State()
    relevant_attributes: list[Relevant] = []
    complete: bool = True
    errored: bool = False


def parse_plan(stream: IO[bytes], name: str) -> Plan:
    """No refusal quotes the file, since a plan holds secrets in plain text."""
    content = stream.read(MAX_PLAN_BYTES + 1)
    if len(content) > MAX_PLAN_BYTES:
        raise LoadError(f"{name} is over the limit of {MAX_PLAN_BYTES:,} bytes for a plan. Check its folder instead.")
    if not content.strip():
        raise LoadError(f"{name} is empty. {_HOW}")
    if content.startswith(b"PK"):
        raise LoadError(f"{name} is Terraform's binary plan. Check the output of `terraform show -json {name}`.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise LoadError(f"{name} is neither a folder nor a plan: it is not valid JSON{place}. {_HOW}") from None
    if not isinstance(data, dict) or not {"format_version", "configuration"} <= data.keys():
        state = isinstance(data, dict) and "terraform_version" in data and data.keys() & {"values", "lineage"}
        raise LoadError(f"{name} is {'a state, and ' if state else ''}not a plan. {_HOW}")
    if not str(data["format_version"]).startswith(("0.", "1.")):
        raise LoadError(f"{name} is in a format of plan that is not known here. Check its folder instead.")
    try:
        plan = Plan.model_validate(data)
    except ValidationError as error:
        raise LoadError(f"{name} is damaged in its {error.errors()[0]['loc'][0]}. {_HOW}") from None
    if len(plan.resource_changes) > MAX_INSTANCES:
        raise LoadError(f"{name} is over the limit of {MAX_INSTANCES:,} resources for a plan. Plan a smaller part.")
    return plan

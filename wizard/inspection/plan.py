"""Checks a plan, which knows every variable, data source and remote state."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from wizard import hcl, rules
from wizard.deployment import Deployment, Registry, Resource, Vault
from wizard.deployment.findings import Finding, Unchecked
from wizard.deployment.rule_register import RULES, InPlan
from wizard.hcl.plans.document import Plan, parse_plan
from wizard.hcl.plans.loader import PlannedConfiguration
from wizard.hcl.values import keyless
from wizard.inspection.folder import Inspection, inspect_loaded
from wizard.reader.views import origin
from wizard.rules.changes import Removal, losses

_READ_LAST = "~plan.auto.tfvars.json"
# The provider that made the plan has accepted its arguments.
_SETTLED_BY_PLANNING = ("azurerm-version", "azapi-version")
# A plan has the value, and not whether a variable or a condition gave it.
_ABOUT_THE_SOURCE = ("placeholder-returns",)
# Rules that hold only until somebody has had the chance to fill a resource of this kind.
_WHILE_EMPTY: dict[str, type[Resource]] = {
    "image-not-pushed": Registry,
    "vault-secret-missing": Vault,
    "vault-not-writable": Vault,
}


def inspect_plan(stream: IO[bytes], name: str, folder: Path | None = None, ignore: Collection[str] = ()) -> Inspection:
    """`folder` may hold the plan's Terraform. Raises `hcl.LoadError` if the stream holds no plan."""
    with hcl.collector_paused():
        document, source = parse_plan(stream, name or "The input"), None
    values = json.dumps({key: item.value for key, item in document.variables.items()})
    load_source = partial(hcl.load, folder or {}, overlay={_READ_LAST: values})
    with suppress(hcl.LoadError):
        source = load_source() if folder else None
    inspection = inspect_loaded(PlannedConfiguration(document, name, source).loaded, {*ignore, *_SETTLED_BY_PLANNING})
    actions = {item.address: item.change.actions for item in document.resource_changes}
    findings, unchecked = [], list(inspection.unchecked)
    written = {keyless(item.address) for item in source.instances} if source else set()
    confirmed = set()
    if source and any(finding.rule in _ABOUT_THE_SOURCE for finding in inspection.findings):
        confirmed = {(item.rule, item.resource) for item in inspect_loaded(load_source, ()).findings}
    for finding in inspection.findings:
        if finding.rule in _ABOUT_THE_SOURCE and (finding.rule, finding.resource) not in confirmed:
            continue
        if RULES[finding.rule].in_plan is InPlan.WITH_ITS_FOLDER and keyless(finding.resource or "") not in written:
            reason = "a plan does not show ignore_changes; put it in the folder of its Terraform"
            unchecked.append(Unchecked(finding.resource or "", reason, finding.at, finding.rule))
        elif not _is_past(finding, actions, inspection.deployment):
            findings.append(finding)
    silenced = {item.address: item.silenced for item in inspection.deployment.resources}
    for finding in losses(list(_removals(document, name, source))):
        if finding.rule not in (*ignore, *silenced.get(finding.resource, ())):
            findings.append(finding)
    return inspection._replace(findings=sorted(findings, key=rules.order), unchecked=unchecked)


def _is_past(finding: Finding, actions: dict[str, list[str]], deployment: Deployment) -> bool:
    """Whether the plan shows that what the finding predicts is over, or has not come true."""
    own = actions.get(finding.resource or "", ["create"])
    if kind := _WHILE_EMPTY.get(finding.rule):
        return not any("create" in actions.get(item.address or "", ()) for item in deployment.all(kind))
    if RULES[finding.rule].in_plan is InPlan.WHEN_CREATED:
        return "create" not in own
    return finding.rule == "perpetual-diff" and own == ["no-op"]


def _removals(document: Plan, name: str, source: hcl.Configuration | None) -> Iterator[Removal]:
    places = {keyless(item.address): item.where for item in source.instances} if source else {}
    for item in document.resource_changes:
        change = item.change
        if item.mode == "managed" and "delete" in change.actions:
            kind = (change.before or {}).get("type") if item.type == "azapi_resource" else item.type
            where = places.get(keyless(item.address), hcl.Location(name, 0))
            yield Removal(
                item.address,
                str(kind).partition("@")[0],
                origin((source and source.caller(where.file, item.address)) or where),
                "create" in change.actions,
                item.action_reason,
                # Only the argument, since a deeper step may be a key of a sensitive map.
                list(dict.fromkeys(str(path[0]) for path in change.replace_paths if path)),
            )

"""Checks of the blocks as they are written. Each is a mechanism with a table, and covers a kind of mistake.

The rules in `wizard.rules` judge what will exist in Azure. These judge what lies between: types, references, owners
and versions. `wizard/rules/providers/blocks.py` has their ids.
"""

from collections.abc import Collection, Iterator

from wizard import hcl
from wizard.deployment.findings import Finding, Severity
from wizard.deployment.values import Origin
from wizard.inspection.blocks import meanings, owners, releases, tiers, values
from wizard.inspection.blocks.folder import Fault, Folder
from wizard.reader.blocks import silenced
from wizard.reader.views import origin

# By a block's rule, the rules that may find the same mistake.
_OVERLAPS = {
    "wrong-meaning": ("value-malformed", "domain-record", "share-access"),
    "scheme-repeated": ("scheme-repeated",),
}


def check_blocks(
    configuration: hcl.Configuration, ignore: Collection[str], found: list[Finding], concealed: set[hcl.Location]
) -> list[Finding]:
    """Without what a rule has `found` in the same value, since that knows more about it."""
    reported: dict[tuple[str | None, Origin], list[Finding]] = {}
    for item in found:
        reported.setdefault((item.resource, item.at), []).append(item)
    findings: dict[Finding, None] = {}
    with hcl.collector_paused():
        faults = list(_faults(Folder(configuration)))
    for fault in faults:
        instance, at = fault.instance, origin(fault.where)
        if fault.rule in ignore or fault.rule in silenced(instance):
            continue
        severity = Severity.ERROR if fault.certain and instance.certain else Severity.WARNING
        same = reported.get((instance.address, at), [])
        if not configuration.has_exact_lines:
            same = [item for item in same if item.rule in _OVERLAPS.get(fault.rule, ())]
        if not any(item.severity in (severity, Severity.ERROR) for item in same):
            findings[Finding(severity, at, fault.message, fault.remedy, fault.rule, instance.address)] = None
            if fault.secret:
                concealed.add(fault.where)
    return list(findings)


def _faults(folder: Folder) -> Iterator[Fault]:
    for module in (values, meanings, owners, releases, tiers):
        yield from module.faults(folder)
    if folder.azapi:
        from wizard.inspection.blocks import bodies, drift, ignored, needs, outputs, registrations, siblings, updates

        for module in (bodies, needs, drift, outputs, ignored, siblings, updates, registrations):
            yield from module.faults(folder)

"""One fault in a block with count or for_each is found once for each instance, and is said once."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wizard.deployment.findings import Finding
from wizard.hcl.values import keyless


class Repeated(NamedTuple):
    finding: Finding
    """As it was found for the first instance."""
    instances: list[str]


def gathered(findings: Iterable[Finding]) -> list[Repeated]:
    groups: dict[object, Repeated] = {}
    # One line can hold several faults of one instance, and those stay apart.
    earlier: Counter[object] = Counter()
    for finding in findings:
        # Without a line, only the same way out shows that it is the same fault.
        fault = (finding.rule, finding.severity, finding.at, None if finding.at.line else finding.remedy)
        earlier[fault, finding.resource] += 1
        key = (fault, keyless(finding.resource or ""), earlier[fault, finding.resource])
        group = groups.setdefault(key, Repeated(finding, []))
        if finding.resource:
            group.instances.append(finding.resource)
    return list(groups.values())

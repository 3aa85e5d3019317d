"""Arguments whose expression Terraform cannot evaluate, as far as the evaluator can tell."""

from collections.abc import Iterator

from wizard import hcl
from wizard.hcl.values import Refused
from wizard.inspection.blocks.folder import Fault, Folder
from wizard.rules.providers.blocks import EXPRESSION


def faults(folder: Folder) -> Iterator[Fault]:
    for instance in folder.managed:
        for node in _refused(instance.body) if instance.certain and not instance.unchanged else ():
            message = f"With the values that are known here, Terraform refuses this: {node.data.fault}."
            remedy = "Mend the expression, or give the variables that it uses with --var-file."
            yield Fault(EXPRESSION.id, instance, node.where, message, remedy)


def _refused(node: hcl.Node) -> Iterator[hcl.Node]:
    data = (node.encoded or node).data
    if isinstance(data, Refused):
        yield node
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        if not item.known:
            yield from _refused(item)

"""Blocks in azurerm's own spelling, for the few rules that are about the provider and not about Azure."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from wizard.deployment.node import Node, node
from wizard.deployment.values import Origin, Unknown


@node
class Written(Node):
    NOUN = "block"

    type: str = ""
    """The resource type without `azurerm_`, or `provider`. Empty in a nested block."""
    address: str | None = None
    silenced: Collection[str] = ()
    certain: bool = True
    ignored: Collection[str] = ()
    """The paths in its ignore_changes."""
    values: dict[str, Any]
    """The arguments that are not null. Nested blocks are lists of Written."""
    spelled: dict[str, Origin]
    """Where each argument is named, null or not. Its value may have been set elsewhere."""

    def blocks(self, path: str) -> list[Written]:
        """The nested blocks at a dotted path that are known to be there. The empty path is this block."""
        found = [self]
        for name in path.split(".") if path else ():
            lists = [nested for block in found if type(nested := block.values.get(name)) is list]
            found = [block for nested in lists for block in nested if type(block) is Written]
        return found

    def has(self, name: str) -> bool:
        """Whether the argument is certainly given: an unknown value may turn out to be null."""
        value = self.values.get(name)
        return value.given if isinstance(value, Unknown) else not self.lacks(name)

    def lacks(self, name: str) -> bool:
        value = self.values.get(name)
        return value in (None, "", []) or (isinstance(value, Written) and not value.values)

    def ignores(self, name: str) -> bool:
        return any(path == "all" or f"{path}.".startswith((f"{name}.", f"{name}[")) for path in self.ignored)

"""One folder of Terraform as it stands, or as it will stand once some files are written."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from ipaddress import IPv4Network
from pathlib import Path
from typing import Any

from wizard import deployment as d
from wizard import hcl
from wizard.hcl import limits
from wizard.hcl.syntax.parser import parse_document
from wizard.hcl.syntax.tree import Attribute, Block, Traversal, constant, constant_path
from wizard.hcl.values import keyless, lies_in, path_text
from wizard.plan import Pins
from wizard.plan.kept import kept_in
from wizard.reader import read

# A new image is a change to the design even while its placeholder runs. The name sorts last, so that it wins.
_PUSHED = {"~.auto.tfvars": "images_pushed = true\n"}


def blocks_of(text: str) -> list[Block]:
    """None at all if the text is not Terraform."""
    try:
        return parse_document(text).body.blocks
    except hcl.HclSyntaxError:
        return []


def terraform_texts(folder: Path) -> dict[str, str]:
    paths = [path for path in sorted(folder.glob("*.tf")) if path.is_file() and not path.name.startswith(".")]
    readable = [path for path in paths if path.stat().st_size <= limits.MAX_FILE_BYTES]
    return {path.name: path.read_text("utf-8-sig", errors="replace") for path in readable}


def backend_in(blocks: list[Block]) -> d.Backend | None:
    for block in (inner for outer in blocks if outer.type == "terraform" for inner in outer.body.blocks):
        if block.type == "backend":
            names = ("storage_account_name", "container_name", "key")
            account, container, key = (str(constant(block.body, name) or "") for name in names)
            return d.Backend(storage_account=account, container=container, key=key)
    return None


class RootModule:
    def __init__(self, folder: Path, overlay: Mapping[str, str | None]) -> None:
        """`overlay` stands in for files of the folder, and hides those for which it has None."""
        self._configuration = hcl.load(folder, overlay={**overlay, **_PUSHED})
        self.deployment = read(self._configuration).deployment
        texts = terraform_texts(folder) | dict(overlay)
        self._blocks = [
            block for name, text in texts.items() if text and name.endswith(".tf") for block in blocks_of(text)
        ]

    @cached_property
    def instances(self) -> dict[str, hcl.Instance]:
        return {item.address: item for item in self._configuration.instances if item.mode == "managed"}

    @property
    def provider(self) -> d.Provider:
        """That of most resources, since some kinds are written with azapi in either dialect."""
        azurerm = sum(item.type.startswith("azurerm_") for item in self.instances.values())
        return (
            "azurerm" if azurerm >= sum(item.type.startswith("azapi_") for item in self.instances.values()) else "azapi"
        )

    @property
    def subscription(self) -> str | None:
        given = (
            item.body["subscription_id"].data for item in self._configuration.providers if item.address.count(".") == 1
        )
        return next((item.lower() for item in given if isinstance(item, str)), None)

    @property
    def aliases(self) -> dict[str, str]:
        """The subscription of each further configuration of azurerm, by its alias."""
        blocks = [block.body for block in self._of_type("provider") if block.labels == ["azurerm"]]
        found = ((constant(body, "alias"), constant(body, "subscription_id")) for body in blocks)
        return {alias: given for alias, given in found if isinstance(alias, str) and isinstance(given, str)}

    def alias_of(self, address: str) -> str:
        """Of the provider configuration that a resource names, if any."""
        block = self._resources.get(address.partition("[")[0])
        return _address(block, "provider").partition(".")[2] if block else ""

    @property
    def tags(self) -> dict[str, Any]:
        """Those that most resources have."""
        tags = [item.own_tags for item in self.deployment.created if item.location and isinstance(item.own_tags, dict)]
        spelled = [repr(sorted(item.items())) for item in tags]
        return tags[spelled.index(Counter(spelled).most_common(1)[0][0])] if tags else {}

    @property
    def backend(self) -> d.Backend | None:
        return backend_in(self._blocks)

    @cached_property
    def moved(self) -> dict[str, str]:
        """New addresses by old ones. A whole block or module takes its instances along."""
        moves = {_address(block, "from"): _address(block, "to") for block in self._of_type("moved")}
        return moves | {
            old + address.removeprefix(new): address
            for old, new in moves.items()
            for address in self.instances
            if lies_in(address, [new])
        }

    def forgets(self, address: str | None) -> bool:
        """Whether it leaves the state and stays in Azure. A `removed` block names no instance."""
        return lies_in(keyless(address or ""), self._forgotten)

    @cached_property
    def _forgotten(self) -> set[str]:
        return {
            _address(block, "from")
            for block in self._of_type("removed")
            if any(constant(inner.body, "destroy") is False for inner in block.body.blocks)
        }

    @cached_property
    def created_first(self) -> set[str]:
        """What has create_before_destroy, which Terraform extends to all that it depends on."""
        names = {
            name
            for name, block in self._resources.items()
            if any(constant(inner.body, "create_before_destroy") for inner in block.body.blocks)
        }
        marked = [instance for address, instance in self.instances.items() if keyless(address) in names]
        return {
            address
            for address, instance in self.instances.items()
            if any(other is instance or other.depends_on(instance) for other in marked)
        }

    @property
    def pins(self) -> Pins:
        ranges = {
            subnet.address.rpartition(".")[2].removeprefix("subnet_"): str(subnet.cidr)
            for subnet in self.deployment.all(d.Subnet)
            if subnet.address and not subnet.existing and isinstance(subnet.cidr, IPv4Network)
        }
        environment = self.deployment.first(d.Environment)
        internal = environment.internal if environment and environment.subnet else None
        return Pins(ranges, internal if isinstance(internal, bool) else None, frozenset(kept_in(self.deployment)))

    def formula(self, address: str, argument: str) -> str:
        """How an argument is worked out, which tells apart values that are known only at the apply."""
        block = self._resources.get(address)
        attribute = block and block.body.attributes.get(argument)
        return " ".join(self._words(attribute.expression, ())) if attribute else ""

    def _words(self, syntax: Any, within: tuple[object, ...]) -> Iterator[str]:
        whole = constant_path(syntax) if isinstance(syntax, Traversal) else []
        path = whole[:2]
        if name := self._names.get(".".join(map(str, whole))):
            yield name
        elif path[:1] == ["local"] and path[-1] in self._locals and path[-1] not in within and len(within) < 4:
            yield from self._words(self._locals[path[-1]].expression, (*within, path[-1]))
        elif isinstance(syntax, tuple | list):
            # The first field of each piece of syntax is its line.
            for part in syntax[1:] if hasattr(syntax, "line") else syntax:
                yield from self._words(part, within)
        else:
            yield str(syntax)

    @cached_property
    def _names(self) -> dict[str, str]:
        """So that a name counts as the same whether it is read from a resource or from a data source."""
        named = ((item.address, item.body["name"].data) for item in self._configuration.instances)
        return {f"{address}.name": name for address, name in named if isinstance(name, str)}

    @cached_property
    def _resources(self) -> dict[str, Block]:
        return {".".join(block.labels): block for block in self._of_type("resource")}

    @cached_property
    def _locals(self) -> dict[str | int, Attribute]:
        return {name: item for block in self._of_type("locals") for name, item in block.body.attributes.items()}

    def _of_type(self, kind: str) -> list[Block]:
        return [block for block in self._blocks if block.type == kind]


def _address(block: Block, name: str) -> str:
    attribute = block.body.attributes.get(name)
    path, key = constant_path(attribute.expression) if attribute else [], ""
    # The syntax does not tell `.k` from `["k"]`. Names come in pairs, so a last one that is left over is a key.
    if sum(isinstance(step, str) for step in path) % 2:
        key = f"[{json.dumps(path.pop(), ensure_ascii=False)}]"
    return path_text(path).removeprefix(".") + key

"""The parts of Azure's replies that are read. One that lacks them is "not understood", and gives no verdict."""

from typing import Any, TypeVar

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from wizard.subscription.errors import AzureError

NOT_UNDERSTOOD = "The reply was not understood."
SUBSCRIPTIONS_VERSION = "2022-12-01"


class Reply(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


_R = TypeVar("_R", bound=Reply)


def at(path: str, default: Any = ...) -> Any:
    """A field that lies deeper, such as at `properties.location`."""
    return Field(default, validation_alias=AliasPath(*path.split(".")))


def understood(model: type[_R], body: Any) -> _R:
    try:
        return model.model_validate(body)
    except ValidationError:
        raise AzureError(NOT_UNDERSTOOD, 200) from None


class Listed(Reply):
    """Any resource."""

    id: str
    name: str
    location: str | None = None


class Subscription(Reply):
    subscription_id: str
    display_name: str = ""
    state: str


class Delegation(Reply):
    service: str = at("properties.serviceName")


class Subnet(Listed):
    prefix: str | None = at("properties.addressPrefix", None)
    prefixes: list[str] | None = at("properties.addressPrefixes", None)
    delegations: list[Delegation] | None = at("properties.delegations", None)
    addresses: list[Any] | None = at("properties.ipConfigurations", None)
    links: list[Any] | None = at("properties.serviceAssociationLinks", None)

    @property
    def ranges(self) -> list[str]:
        """Those of IPv4."""
        return [text for text in ([self.prefix] if self.prefix else self.prefixes or []) if ":" not in text]

    @property
    def in_use(self) -> bool:
        return bool(self.addresses or self.links)


class Network(Listed):
    prefixes: list[str] = at("properties.addressSpace.addressPrefixes")
    subnets: list[Subnet] = at("properties.subnets", [])

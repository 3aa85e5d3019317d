"""The caches, as nodes and as kinds."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard.azure.names import NameRule
from wizard.deployment.node import node
from wizard.deployment.values import UNKNOWN, Attribute, Maybe
from wizard.kinds import register
from wizard.kinds.access import Access, Flow, private_link
from wizard.kinds.parts import AZAPI_PARTS, Part
from wizard.kinds.pricing import Item, Meter, Price, fixed, titled
from wizard.kinds.record import DRAWN, IN_GROUP, Kind, Listing, Reported, only_read
from wizard.kinds.replacement import changing, lowering
from wizard.services.redis import ARM_TYPE, PORT, RETIRED_TYPE

_VERSION = "2025-07-01"
_PORTS = (str(PORT),)
# The attributes of azurerm's default_database, beside its key.
_SINGLE_VALUES = """
    access_keys_authentication_enabled client_protocol clustering_policy eviction_policy geo_replication_group_name id
    persistence_append_only_file_backup_frequency persistence_redis_database_backup_frequency port secondary_access_key
"""
_LISTS: dict[str, list[str]] = {"geo_replication_linked_database_ids": [], "module": []}
_PRIVATE = private_link(ARM_TYPE, "redis", Flow("private-redis", 225, "VirtualNetwork", _PORTS))


@node
class RedisDatabase(d.Node):
    NOUN = "Redis database"
    PORT = PORT

    clustering: Maybe[str]
    """NoCluster, OSSCluster or EnterpriseCluster."""
    access_keys: Maybe[bool]
    encrypted: Maybe[bool] = True


@node
class Redis(d.Cache):
    NOUN = "Redis cache"
    NAMING = NameRule(3, 60, r"(?!.*--)[A-Za-z0-9][A-Za-z0-9-]*[A-Za-z0-9]", "letters, digits and single inner hyphens")

    database: Maybe[RedisDatabase] | None = UNKNOWN


@node
class RedisCache(d.Resource):
    NOUN = "Redis cache"

    plain_port: Maybe[bool] = UNKNOWN
    """Whether it also listens without TLS."""


def _price(caches: list[Redis], meter: Meter) -> Iterator[Item]:
    for cache in caches:
        rate, nodes = str(cache.sku).replace("Balanced", "redis").lower(), 2 if cache.high_availability else 1
        price = meter.price(**{rate: nodes * meter.hours}) if rate in meter.rates else None
        yield fixed(titled(cache), price, f"{cache.sku}{', twice' if nodes > 1 else ''}")


def _allowances(cache: Redis) -> list[d.Allowance]:
    return [d.Allowance(name=f"redis-{cache.label}", hosts=[Attribute(cache, "host")], ports=[*_PORTS], protocol="Tcp")]


AZAPI_PARTS[Redis] = Part("database", f"{ARM_TYPE}/databases@{_VERSION}")
register(
    Kind(
        model=Redis,
        azurerm="managed_redis",
        arm=f"{ARM_TYPE}@{_VERSION}",
        label="redis",
        parent=IN_GROUP,
        file="redis.tf",
        reports={
            "host": Reported("hostname", "hostName", "mock.redis.azure.net"),
            "key": Reported(
                "default_database[0].primary_access_key",
                "primaryKey",
                "mock",
                listed_by=Listing("redis_keys", "listKeys", "primaryKey", of_part=True),
                secret=True,
                mocked_with=dict.fromkeys(_SINGLE_VALUES.split()) | _LISTS,
            ),
        },
        # azurerm asks Azure whether it can shrink in place, and replaces it if not.
        replaced_by=changing("high_availability") | lowering("sku", only="azurerm"),
        loses="its keys and values",
        price=Price("services", _price),
        # It has no service tag of its own.
        access=Access(_allowances, (Flow("redis", 220, "AzureCloud", _PORTS),), lambda _: (_PRIVATE,)),
        left_out_of_picture=DRAWN,
    ),
    only_read(RedisCache, azurerm="redis_cache", arm=f"{RETIRED_TYPE}@2024-11-01", parent=IN_GROUP, loses="its keys"),
)

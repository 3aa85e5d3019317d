"""A cache's database, and the addresses at which it answers."""

import re

from wizard import deployment as d
from wizard.azure import sources
from wizard.deployment.contents import Address
from wizard.deployment.findings import error, warning
from wizard.deployment.rule_register import InPlan
from wizard.deployment.values import known, need
from wizard.rules.common import by_azurerm
from wizard.rules.connection_strings import rule, variables_of
from wizard.rules.engine import Findings, also
from wizard.rules.uses import addresses_of, contents_of
from wizard.rules.workloads.container_settings import plain
from wizard.services.redis import PORT, RETIRED_PORT
from wizard.services.redis.model import Redis, RedisCache, RedisDatabase

_RETIREMENT_SOURCE = "https://learn.microsoft.com/azure/azure-cache-for-redis/cache-whats-new"
_PLAIN_PORT = 6379


@rule("redis-retired", RedisCache, _RETIREMENT_SOURCE, InPlan.WHEN_CREATED)
def redis_retired(cache: RedisCache, _: d.Deployment) -> Findings:
    """A new cache is Azure Managed Redis.

    Azure Cache for Redis was due to close to new caches in October 2026. Those that exist keep running.
    """
    message = f"The {cache.title} is an Azure Cache for Redis, which can no longer be created anew."
    yield warning(cache.at, message, "Use Azure Managed Redis, which is azurerm_managed_redis, on port 10000.")


@rule("redis-database", Redis, f"{sources.AZURERM_SERVICES}/managedredis")
def redis_database(cache: Redis, deployment: d.Deployment) -> Findings:
    """A Managed Redis has a database.

    azurerm refuses to create one without, and with azapi nothing listens until the database exists.
    """
    if need(cache.database) is None:
        remedy = "Add a database with the clustering policy NoCluster."
        if by_azurerm(cache, deployment):
            yield error(cache.at, f"The {cache.title} has no default_database block.", remedy)
        else:
            yield warning(cache.at, f"The {cache.title} has no database.", remedy)


@also("connection-string", d.Workload)
def redis_address(workload: d.Workload, deployment: d.Deployment) -> Findings:
    names = " ".join(plain(variable.name) for variable in variables_of(workload)).upper()
    for address, at in addresses_of(workload, deployment):
        cache = address.host.target
        judged = not cache.existing and address.host.form != "privatelink"
        if judged and isinstance(cache, RedisCache | Redis) and (fault := _fault(address, cache, names)):
            yield warning(at, *fault)
    for content, at in contents_of(workload):
        for source in content.sources:
            if isinstance(old := source.resource, RedisCache) and source.attribute == "port" and not old.plain_port:
                yield warning(at, f"This is the port of the {old.title} without TLS, which is off.", "Use ssl_port.")


def _fault(address: Address, cache: RedisCache | Redis, names: str) -> tuple[str, str] | None:
    database = cache.database if isinstance(cache, Redis) and isinstance(cache.database, RedisDatabase) else None
    if isinstance(cache, RedisCache):
        port, tls_only = RETIRED_PORT, cache.plain_port is False
    else:
        port, tls_only = PORT, bool(database and database.encrypted is True)
    right = f"Connect to rediss://HOST:{port}."
    dialled = address.port or (_PLAIN_PORT if address.scheme in ("redis", "rediss") else port)
    if known(dialled) and dialled != port and (tls_only or isinstance(cache, Redis)):
        return f"This connects to port {dialled}, but the {cache.title} listens only on {port}.", right
    # Some clients take TLS from a variable of its own.
    if address.scheme == "redis" and tls_only and not re.search(r"REDIS\w*(SSL|TLS)", names):
        return f"The {cache.title} speaks only TLS, and redis:// does not.", right
    if database and address.database:
        return "Azure Managed Redis has only database 0.", "Use that, with a prefix for the keys."
    if database and database.clustering == "OSSCluster" and address.scheme and "CLUSTER" not in names:
        message = f"The {cache.title} is a cluster, which ordinary clients such as Celery's cannot use."
        return message, "Choose the clustering policy NoCluster. Changing it later empties the database."
    return None

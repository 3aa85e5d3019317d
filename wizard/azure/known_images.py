"""What widely used public images listen on and need, unless they are told otherwise.

The facts are those of each image's own page, and hold for its recent tags. So the rules that rest on them only warn.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from wizard.azure import images

SOURCE = "https://github.com/docker-library/docs"


class KnownImage(NamedTuple):
    http: tuple[int, ...] = ()
    tcp: tuple[int, ...] = ()
    """Ports on which it speaks a protocol of its own."""
    needs: tuple[tuple[str, ...], ...] = ()
    """It stops unless it has one variable of each group, or that variable's _FILE twin."""
    verbs: tuple[str, ...] = ()
    """Its entry point wants one of these as its first argument."""
    data: str | None = None
    """Where it keeps what it writes."""
    on_smb: str | None = None
    """Why its data cannot lie on an SMB share: OWNERSHIP or LOCKS."""
    least_memory: float = 0
    """In GiB."""
    unprivileged_port: str | None = None
    """The variable that moves it off port 80, if it runs as a user who may not listen there in Container Apps."""
    user: str = ""
    """The ID that its program runs as, if that is not root."""

    @property
    def ports(self) -> tuple[int, ...]:
        return (*self.tcp, *self.http)


OWNERSHIP, LOCKS = "ownership", "locks"
_WEB = KnownImage(http=(80,))
_WEB_8080 = KnownImage(http=(8080,))
_REDIS = KnownImage(tcp=(6379,), data="/data")
_POSTGRES = KnownImage(
    tcp=(5432,),
    needs=(("POSTGRES_PASSWORD", "POSTGRES_HOST_AUTH_METHOD"),),
    data="/var/lib/postgresql",
    on_smb=OWNERSHIP,
)
_MYSQL_ROOT = ("MYSQL_ROOT_PASSWORD", "MYSQL_ALLOW_EMPTY_PASSWORD", "MYSQL_RANDOM_ROOT_PASSWORD")
_MARIADB_ROOT = (
    "MARIADB_ROOT_PASSWORD",
    "MARIADB_ROOT_PASSWORD_HASH",
    "MARIADB_ALLOW_EMPTY_ROOT_PASSWORD",
    "MARIADB_RANDOM_ROOT_PASSWORD",
)
_GRAFANA = KnownImage(http=(3000,), data="/var/lib/grafana", on_smb=LOCKS, user="472")
_COLLECTOR = KnownImage(http=(4317, 4318, 8888, 8889, 9411, 13133, 14250, 14268, 55679))

PLACEHOLDERS = ("k8se/quickstart", *(f"azuredocs/{name}-helloworld" for name in ("containerapps", "aci", "aks")))
# By the image's path, without its host and tag.
IMAGES = {
    **dict.fromkeys((*PLACEHOLDERS, "nginxdemos/hello", "httpd", "traefik/whoami"), _WEB),
    **dict.fromkeys(("nginxinc/nginx-unprivileged", "tomcat", "adminer", "swaggerapi/swagger-ui"), _WEB_8080),
    **dict.fromkeys(("postgres", "postgis/postgis", "pgvector/pgvector"), _POSTGRES),
    **dict.fromkeys(("redis", "valkey/valkey", "redis/redis-stack-server"), _REDIS),
    **dict.fromkeys(("grafana/grafana", "grafana/grafana-oss", "grafana/grafana-enterprise"), _GRAFANA),
    **dict.fromkeys(("otel/opentelemetry-collector", "otel/opentelemetry-collector-contrib"), _COLLECTOR),
    **dict.fromkeys(("wordpress", "nextcloud", "drupal", "joomla", "matomo"), KnownImage(http=(80,), user="33")),
    "chromadb/chroma": KnownImage(http=(8000,), data="/chroma/chroma", on_smb=LOCKS),
    "dotnet/aspire-dashboard": KnownImage(http=(18888, 18889, 18890)),
    "dpage/pgadmin4": KnownImage(
        http=(80,),
        needs=(("PGADMIN_DEFAULT_EMAIL",), ("PGADMIN_DEFAULT_PASSWORD",)),
        unprivileged_port="PGADMIN_LISTEN_PORT",
    ),
    "ghost": KnownImage(http=(2368,), user="1000"),
    "jenkins/jenkins": KnownImage(http=(8080,), tcp=(50000,), user="1000"),
    "keycloak/keycloak": KnownImage(http=(8080, 8443, 9000), verbs=("start", "start-dev")),
    "louislam/uptime-kuma": KnownImage(http=(3001,), data="/app/data", on_smb=LOCKS),
    "mariadb": KnownImage(tcp=(3306,), needs=((*_MARIADB_ROOT, *_MYSQL_ROOT),), data="/var/lib/mysql"),
    "memcached": KnownImage(tcp=(11211,)),
    "metabase/metabase": KnownImage(http=(3000,)),
    "minio/minio": KnownImage(http=(9000,), verbs=("server",), data="/data"),
    "mongo": KnownImage(tcp=(27017,), data="/data/db", on_smb=OWNERSHIP),
    "mssql/server": KnownImage(
        tcp=(1433,),
        needs=(("ACCEPT_EULA",), ("MSSQL_SA_PASSWORD", "SA_PASSWORD")),
        data="/var/opt/mssql",
        least_memory=2,
    ),
    "mysql": KnownImage(tcp=(3306, 33060), needs=(_MYSQL_ROOT,), data="/var/lib/mysql"),
    "n8nio/n8n": KnownImage(http=(5678,), data="/home/node/.n8n", on_smb=LOCKS, user="1000"),
    "nginx": KnownImage(http=(80,), data="/var/cache/nginx", on_smb=OWNERSHIP),
    "ollama/ollama": KnownImage(http=(11434,)),
    "open-webui/open-webui": KnownImage(http=(8080,), data="/app/backend/data", on_smb=LOCKS),
    "prom/prometheus": KnownImage(http=(9090,), data="/prometheus", user="65534"),
    "qdrant/qdrant": KnownImage(http=(6333, 6334), data="/qdrant/storage"),
    "rabbitmq": KnownImage(http=(15672, 15692), tcp=(5672, 5671, 1883), data="/var/lib/rabbitmq", on_smb=OWNERSHIP),
    "sonarqube": KnownImage(http=(9000,)),
    "vaultwarden/server": KnownImage(http=(80,), data="/data", on_smb=LOCKS),
}

# With no command, these print something or start a prompt, and end at once.
ENDING = re.compile(
    r"alpine|busybox|ubuntu|debian|node|python|golang|ruby|openjdk|eclipse-temurin|hello-world|azure-cli"
    r"|k8se/quickstart-jobs|(azurelinux|cbl-mariner)/base/core|dotnet/(sdk|runtime|aspnet)"
)
# Registered ports, by the protocol that is spoken on them.
TCP_PORTS = {
    22: "SSH",
    1433: "SQL Server",
    1883: "MQTT",
    3306: "MySQL",
    5432: "PostgreSQL",
    5672: "AMQP",
    6379: "Redis",
    9092: "Kafka",
    11211: "Memcached",
    27017: "MongoDB",
}
GRPC_PORTS = (4317, 6334, 18889, 50051)
# Where web frameworks listen by default. A port for health checks alone is seldom one of these.
CUSTOMARY_PORTS = (80, 443, 3000, 5000, 8000, 8080)
_PUBLIC_HOSTS = ("docker.io", "mcr.microsoft.com", "ghcr.io", "quay.io", "docker.n8n.io")


@lru_cache(maxsize=1024)
def path_of(image: str) -> str:
    """A public image's path without its host, tag and digest. Empty for one in any other registry."""
    parsed = images.parse(image)
    return parsed.path.removeprefix("library/") if parsed.host.endswith(_PUBLIC_HOSTS) else ""

"""Numeric limits and closed lists, grouped by source."""

# sources.SCALING; the ceiling is 300 in older copies of that page and in azurerm.
DEFAULT_MAX_REPLICAS = 10
MAX_REPLICAS = 1000

# sources.QUOTAS, an older copy: the current page says that defaults depend on the subscription.
DEFAULT_CORE_QUOTA = 100

# sources.INGRESS
HTTP_PORTS = (80, 443)
RESERVED_INGRESS_PORT = 36985
MAX_EXTRA_PORTS = 5

# Azure/azure-quickstart-templates#14660; the separator counts.
MAX_REVISION_NAME = 54

# sources.TAGS
MAX_TAGS = 50
MAX_DNS_TAGS = 15
DNS_TAG_NAME = r"[A-Za-z][A-Za-z0-9_.-]*"
MAX_TAG_NAME = 512
MAX_TAG_VALUE = 256
NOT_IN_TAG_NAMES = "<>%&\\?/"

# sources.GROUP_LIMITS; the FAQ of the same date says 32 and 256.
GROUP_MAX_CPU, GROUP_MAX_MEMORY = 31, 240
GROUP_DISPUTED_CPU, GROUP_DISPUTED_MEMORY = 32, 256
GROUP_USUAL_CPU, GROUP_USUAL_MEMORY = 4, 16
GROUP_MAX_PORTS = 5
GROUP_MEMORY_STEPS_PER_GB = 10  # From the text of the error MemoryRequirementNotTimesOfOneTenthGB.
GROUP_RESERVED_PORTS = (
    (22, 22),
    (1025, 1027),
    (3389, 3399),
    (9999, 9999),
    (19000, 19000),
    (19080, 19080),
    (19100, 19100),
    (19390, 19390),
    (20000, 30000),
    (49152, 65534),
)

# sources.AZURERM_APPS
AZURERM_MAX_REPLICAS = 300
AZURERM_MIN_CPU = 0.1
PROBE_RANGES = {"initial_delay": (0, 60), "period": (1, 240), "timeout": (1, 240)}
PROBE_MAX_FAILURES = {"liveness": 30, "readiness": 48, "startup": 240}
_SCALERS = """
    activemq artemis-queue aws-cloudwatch aws-dynamodb aws-dynamodb-streams aws-kinesis-stream aws-sqs-queue
    azure-app-insights azure-blob azure-data-explorer azure-eventhub azure-log-analytics azure-monitor
    azure-pipelines azure-queue azure-servicebus cassandra cpu cron datadog elasticsearch external
    external-push gcp-pubsub gcp-stackdriver gcp-storage github-runner graphite http huawei-cloudeye ibmmq
    influxdb kafka kubernetes-workload liiklus memory metrics-api mongodb mssql mysql nats-jetstream
    new-relic openstack-metric openstack-swift postgresql predictkube prometheus pulsar rabbitmq redis
    redis-cluster redis-cluster-streams redis-sentinel redis-sentinel-streams redis-streams selenium-grid
    solace-event-queue stan tcp
"""
AZURERM_SCALERS = frozenset(_SCALERS.split())

PORTS = (1, 65535)
PROBE_SUCCESSES = (1, 10)  # sources.PROBES
UNSET_INIT_CPU = 0.5  # microsoft/azure-container-apps#1189
TOO_LITTLE_FOR_SIDECARS = 0.1  # microsoft/azure-container-apps#1161
ZONE_REPLICAS = 2  # sources.ZONES
PREMIUM_INGRESS_NODES = 2  # sources.PREMIUM_INGRESS

RETENTION_DAYS = (30, 730)  # sources.AZURERM_WORKSPACE
SHARE_QUOTA = (1, 102400)  # sources.AZURERM_SHARE

# sources.GROUP_LIMITS; the FAQ gives Confidential 192 GB.
GROUP_MIN_CPU, GROUP_MIN_MEMORY = 1, 1
GROUP_CONFIDENTIAL_MEMORY, GROUP_DISPUTED_CONFIDENTIAL_MEMORY = 180, 192
GROUP_MAX_CONTAINERS, GROUP_MAX_VOLUMES = 60, 20
SPOT_MAX_CPU, SPOT_MAX_MEMORY = 4, 16  # sources.GROUP_SPOT

DEFAULT_MAX_EXECUTIONS = 100  # sources.JOBS
# The metadata key that holds each built-in rule's threshold. Source: sources.SCALING.
SCALE_THRESHOLDS = {"http": "concurrentRequests", "tcp": "concurrentConnections"}
# These measure running replicas, so they cannot start one. microsoft/azure-container-apps#707
LOAD_SCALERS = ("cpu", "memory")

# Our own limits. Azure publishes none for a secret, and Kubernetes keeps at most 1 MiB in one.
MOUNTED_FILE_BYTES = 256 * 1024
MOUNTED_BYTES = 768 * 1024

# Source: https://learn.microsoft.com/azure/postgresql/backup-restore/concepts-backup-restore
BACKUP_DAYS = (7, 35)

"""The common KEDA scalers, and what each must be told.

Source: the `keda` tags and checks in SOURCE. Container Apps ran that version in 2026-08
(microsoft/azure-container-apps#1819). Azure passes most rules on unread, so a faulty one deploys and never scales.
"""

from typing import NamedTuple

SOURCE = "https://github.com/kedacore/keda/tree/v2.18.1/pkg/scalers"
# Added to a setting's name, it names the container's variable that holds the value.
FROM_ENV = "FromEnv"

_NAMES = """
    activemq apache-kafka arangodb artemis-queue aws-cloudwatch aws-dynamodb aws-dynamodb-streams aws-kinesis-stream
    aws-sqs-queue azure-app-insights azure-blob azure-data-explorer azure-eventhub azure-log-analytics azure-monitor
    azure-pipelines azure-queue azure-servicebus beanstalkd cassandra couchdb cpu cron datadog dynatrace elasticsearch
    etcd external external-push forgejo-runner gcp-cloudtasks gcp-pubsub gcp-stackdriver gcp-storage github-runner
    graphite huawei-cloudeye ibmmq influxdb kafka kubernetes-workload liiklus loki memory metrics-api mongodb mssql
    mysql nats-jetstream new-relic nsq openstack-metric openstack-swift postgresql predictkube prometheus pulsar
    rabbitmq redis redis-cluster redis-cluster-streams redis-sentinel redis-sentinel-streams redis-streams
    selenium-grid solace-direct-messaging solace-event-queue solarwinds solr splunk splunk-observability stan
    sumologic temporal
"""
NAMES = frozenset(_NAMES.split())


class Field(NamedTuple):
    name: str
    help: str
    example: str = ""
    default: str = ""
    choices: tuple[str, ...] = ()
    number: bool = False
    in_metadata: bool = True
    in_auth: bool = False
    from_env: bool = False

    @property
    def secret(self) -> bool:
        """Whether it can only come from a secret."""
        return not self.in_metadata


class Scaler(NamedTuple):
    """Each of the three lists of needs holds texts like `a | b + c`: either a, or both b and c."""

    title: str
    fields: tuple[Field, ...]
    """Those worth offering, the necessary ones first."""
    needs: tuple[str, ...]
    needs_without_identity: tuple[str, ...] = ()
    needs_with_identity: tuple[str, ...] | None = None
    """None if it cannot sign in with an identity."""
    others: str = ""
    """The names of the rarer settings that it also reads."""
    checked: str = ""
    """The settings without which Azure refuses the rule (hashicorp/terraform-provider-azurerm#32464)."""

    def field(self, name: str) -> Field | None:
        return next((item for item in self.fields if item.name == name), None)

    def required(self, identity: bool) -> list[list[list[str]]]:
        """For each need, its alternatives; for each alternative, the fields that make it up."""
        signing_in = self.needs_with_identity if identity else None
        needs = (*self.needs, *(self.needs_without_identity if signing_in is None else signing_in))
        return [[option.replace("+", " ").split() for option in need.split("|")] for need in needs]


def _secret(name: str, help: str, *, from_env: bool = True) -> Field:
    return Field(name, help, in_metadata=False, in_auth=True, from_env=from_env)


def _target(name: str, things: str, default: str) -> Field:
    return Field(name, f"{things} for each replica.", default, default, number=True)


def _anywhere(name: str, help: str, example: str = "") -> Field:
    return Field(name, help, example, in_auth=True, from_env=True)


_STORAGE = (
    Field("accountName", "The storage account's name, when the scaler signs in by identity.", "stshop"),
    _secret("connection", "The storage account's connection string."),
)
_REDIS = (
    _anywhere("address", "The host and port, with no scheme.", "shop.westeurope.redis.azure.net:10000"),
    _anywhere("host", "The host, in place of an address."),
    _anywhere("port", "The port, in place of an address."),
    _anywhere("password", "The password or access key."),
    Field("enableTLS", "Azure's Redis needs true.", "true", "false"),
)
_REDIS_OTHERS = "addresses hosts ports username databaseIndex unsafeSsl tls ca cert key keyPassword"
_LOAD = (
    Field("type", "Utilization is a percentage.", "Utilization", choices=("Utilization", "AverageValue")),
    Field("value", "The load at which a replica is added.", "70"),
)

SCALERS = {
    "azure-servicebus": Scaler(
        "Service Bus",
        (
            Field("queueName", "The queue to watch.", "orders"),
            Field("topicName", "The topic, in place of a queue."),
            Field("subscriptionName", "The topic's subscription."),
            Field("namespace", "The namespace's short name, when the scaler signs in by identity.", "sb-shop"),
            _secret("connection", "A connection string with the Manage right."),
            _target("messageCount", "Waiting messages", "5"),
        ),
        ("queueName | topicName + subscriptionName",),
        ("connection",),
        ("namespace",),
        "activationMessageCount useRegex operation cloud endpointSuffix",
    ),
    "azure-queue": Scaler(
        "Storage queue",
        (Field("queueName", "The queue to watch.", "orders"), *_STORAGE, _target("queueLength", "Messages", "5")),
        ("queueName",),
        ("connection",),
        ("accountName",),
        "activationQueueLength queueLengthStrategy cloud endpointSuffix",
    ),
    "azure-blob": Scaler(
        "Blobs",
        (Field("blobContainerName", "The container to watch.", "inbox"), *_STORAGE, _target("blobCount", "Blobs", "5")),
        ("blobContainerName",),
        ("connection",),
        ("accountName",),
        "activationBlobCount blobDelimiter blobPrefix recursive globPattern cloud endpointSuffix",
    ),
    "azure-eventhub": Scaler(
        "Event Hubs",
        (
            _secret("connection", "The event hub's connection string."),
            _secret("storageConnection", "The connection string of the account that holds the checkpoints."),
            Field("eventHubNamespace", "The namespace's short name, for an identity.", "evh-shop", from_env=True),
            Field("eventHubName", "The hub, unless the connection string names it.", "events", from_env=True),
            Field("storageAccountName", "The account that holds the checkpoints, for an identity.", "stshop"),
            Field("consumerGroup", "The consumer group that the app reads as.", "$Default", "$Default"),
            Field("blobContainer", "The container that holds the checkpoints.", "checkpoints"),
            Field("checkpointStrategy", "blobMetadata for current SDKs, or azureFunction or dapr.", "blobMetadata"),
            _target("unprocessedEventThreshold", "Unread events", "64"),
        ),
        (),
        ("connection", "storageConnection"),
        ("eventHubNamespace", "eventHubName", "storageAccountName | storageConnection"),
        "activationUnprocessedEventThreshold stalePartitionInfoThreshold cloud endpointSuffix storageEndpointSuffix",
    ),
    "kafka": Scaler(
        "Kafka",
        (
            Field("bootstrapServers", "Brokers, as host:port with commas.", "broker:9092", from_env=True),
            Field("consumerGroup", "The group whose lag counts.", "orders", from_env=True),
            Field("topic", "The topic; left out, all that the group reads.", "orders", from_env=True),
            _target("lagThreshold", "Unread messages", "10"),
            Field("tls", "Whether to connect by TLS.", "enable", "disable", ("enable", "disable"), in_auth=True),
            Field(
                "sasl",
                "How to sign in.",
                "plaintext",
                choices=("none", "plaintext", "scram_sha256", "scram_sha512", "oauthbearer", "gssapi"),
                in_auth=True,
            ),
            _secret("username", "The SASL user.", from_env=False),
            _secret("password", "The SASL password.", from_env=False),
        ),
        ("bootstrapServers", "consumerGroup"),
        others="activationLagThreshold offsetResetPolicy allowIdleConsumers excludePersistentLag partitionLimitation "
        "scaleToZeroOnInvalidOffset limitToPartitionsWithLag ensureEvenDistributionOfPartitions version unsafeSsl ca "
        "cert key keyPassword saslTokenProvider scopes oauthTokenEndpointUri oauthExtensions keytab realm awsRegion "
        "kerberosConfig kerberosServiceName kerberosDisableFAST",
    ),
    "redis": Scaler(
        "Redis list",
        (Field("listName", "The list to watch.", "celery"), *_REDIS, _target("listLength", "Items", "5")),
        ("listName", "address | host + port"),
        others=f"activationListLength {_REDIS_OTHERS}",
    ),
    "redis-streams": Scaler(
        "Redis stream",
        (
            Field("stream", "The stream to watch.", "orders"),
            *_REDIS,
            Field("consumerGroup", "The group whose pending entries count.", "workers"),
            _target("pendingEntriesCount", "Pending entries", "5"),
        ),
        ("stream", "address | host + port"),
        others=f"streamLength lagCount activationLagCount {_REDIS_OTHERS}",
    ),
    "postgresql": Scaler(
        "PostgreSQL",
        (
            Field("query", "SQL that gives one number.", "SELECT count(*) FROM tasks"),
            Field("targetQueryValue", "How much of that number one replica takes.", "5"),
            _secret("connection", "The connection string."),
            *(
                Field(name, f"The {meaning}, in place of a connection string.", in_auth=True)
                for name, meaning in (
                    ("host", "host"),
                    ("port", "port"),
                    ("userName", "user"),
                    ("dbName", "database"),
                    ("sslmode", "SSL mode"),
                )
            ),
            _secret("password", "The password, in place of a connection string."),
        ),
        ("query", "targetQueryValue", "connection | host + port + userName + dbName + sslmode"),
        others="activationTargetQueryValue",
    ),
    "rabbitmq": Scaler(
        "RabbitMQ",
        (
            Field("queueName", "The queue to watch.", "orders"),
            _anywhere("host", "The broker's URL, with its credentials."),
            Field("mode", "QueueLength or MessageRate.", "QueueLength"),
            Field("value", "That amount for each replica.", "20"),
            Field("queueLength", "The older way to give a mode and a value."),
        ),
        ("queueName", "host", "mode + value | queueLength"),
        checked="queueName mode value",
        others="activationValue protocol vhostName useRegex excludeUnacknowledged pageSize operation "
        "timeout username password ca cert key keyPassword tls unsafeSsl",
    ),
    "cron": Scaler(
        "Time of day",
        (
            Field("timezone", "An IANA time zone.", "Europe/Stockholm"),
            Field("start", "When to scale out, in cron.", "0 7 * * 1-5"),
            Field("end", "When to scale in, in cron.", "0 19 * * 1-5"),
            Field("desiredReplicas", "Replicas between the two.", "1", number=True),
        ),
        ("timezone", "start", "end", "desiredReplicas"),
        checked="timezone start end desiredReplicas",
    ),
    "github-runner": Scaler(
        "GitHub Actions runners",
        (
            Field("owner", "The organisation, or the repositories' owner.", "acme", from_env=True),
            Field("runnerScope", "What the runners serve.", "repo", choices=("repo", "org", "ent"), from_env=True),
            _secret("personalAccessToken", "A token that may read Actions.", from_env=False),
            Field("repos", "Repositories, without the owner, with commas.", "shop", from_env=True),
            Field("labels", "The runners' labels, with commas.", from_env=True),
            _target("targetWorkflowQueueLength", "Queued jobs", "1")._replace(from_env=True),
            _secret("appKey", "A GitHub App's private key, in place of a token.", from_env=False),
            Field("applicationID", "That app's ID.", number=True, from_env=True),
            Field("installationID", "The ID of its installation.", number=True, from_env=True),
            Field("githubApiURL", "For GitHub Enterprise.", default="https://api.github.com", from_env=True),
        ),
        ("owner", "runnerScope", "personalAccessToken | appKey + applicationID + installationID"),
        others="noDefaultLabels enableEtags matchUnlabeledJobsWithUnlabeledRunners",
    ),
    "azure-pipelines": Scaler(
        "Azure Pipelines agents",
        (
            _anywhere("organizationURL", "With no slash at its end.", "https://dev.azure.com/example"),
            Field("poolName", "The agent pool.", "containers"),
            Field("poolID", "The pool's number, in place of its name.", number=True),
            _secret("personalAccessToken", "A token that may read agent pools."),
            _target("targetPipelinesQueueLength", "Queued jobs", "1"),
        ),
        ("organizationURL", "poolName | poolID"),
        ("personalAccessToken",),
        (),
        "activationTargetPipelinesQueueLength parent demands requireAllDemands requireAllDemandsAndIgnoreOthers "
        "jobsToFetch fetchUnfinishedJobsOnly caseInsensitiveDemandsProcessing",
    ),
    "cpu": Scaler("CPU use", _LOAD, ("value",), others="containerName"),
    "memory": Scaler("Memory use", _LOAD, ("value",), others="containerName"),
}

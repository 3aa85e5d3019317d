"""Containers, ingress, revisions, scaling, jobs, volumes and names, on both sides of each limit."""

from tests.rules.edits import (
    ENVIRONMENT,
    NO_PROFILES,
    NO_SUBNET,
    OWN_IMAGE,
    TCP,
    after,
    api,
    block,
    cidr,
    in_api,
    in_api_container,
    in_api_template,
    in_container,
    in_ingress,
    in_worker,
    in_worker_container,
    in_worker_template,
    ingress,
    judged,
    nested,
    part,
    resource,
    rm,
    runs_on,
    scale,
    size,
    swap,
)

WIDE = cidr("10.20.0.0/22")
MULTIPLE = swap("'Single'", "'Multiple'")
MANAGED = (", infrastructureSubnetId = azapi_resource.subnet.id", "")
ONE_WEIGHT = "percentage      = 100"


def probe(kind, **settings):
    return in_api_container(block(f"{kind}_probe", **{"transport": "'TCP'", "port": 80} | settings))


def init(**settings):
    return in_api_template(block("init_container", name="'init'", image="'a:1'", **settings))


def extra_ports(*ports, external="true"):
    return ingress(f"external = {external}, targetPort = 8080, additionalPortMappings = [{', '.join(ports)}]")


def traffic(*weights):
    return ingress(f"targetPort = 80, traffic = [{', '.join(f'{{ {weight} }}' for weight in weights)}]")


def restricted(*rules):
    return in_ingress(
        "".join(block("ip_security_restriction", action=f"'{a}'", ip_address_range=f"'{r}'") for a, r in rules)
    )


def suffix(text):
    return swap("scale = {", f"revisionSuffix = '{text}'\nscale = {{")


def cron(text):
    return "0 3 * * *", text


def tags(text):
    return in_api(f"tags = {text}".replace("'", '"'))


def scaler(kind):
    told = "{ value = '70' }" if kind in ("cpu", "memory") else "{ queueName = 'in', connectionFromEnv = 'QUEUE' }"
    return in_worker_template(block("custom_scale_rule", name="'load'", custom_rule_type=f"'{kind}'", metadata=told))


def volume(**settings):
    return in_api_template(block("volume", **{"name": "'data'"} | settings))


def mount(name, path):
    return block("volume_mounts", name=f"'{name}'", path=f"'{path}'")


def nfs_account(**settings):
    account = resource("storage_account", "stnfs", block("network_rules", default_action="'Deny'"), **settings)
    share = {"storage_account_id": "azurerm_storage_account.stnfs.id", "enabled_protocol": "'NFS'"}
    return account + part("storage_share", "data", name="'data'", **share)


def storage(**settings):
    return part(
        "container_app_environment_storage",
        "files",
        name="'files'",
        container_app_environment_id=f"{ENVIRONMENT}.id",
        access_mode="'ReadOnly'",
        **settings,
    )


def on_events(*blocks, **settings):
    trigger = nested("event_trigger_config", nested("scale", *blocks, **{"max_executions": 5} | settings))
    return 'schedule_trigger_config {\n    cron_expression = "0 3 * * *"\n  }', trigger


FILES = "azurerm_container_app_environment_storage.files.name"
SMB = storage(account_name="'st'", access_key="'k'", share_name="'data'")
NFS = storage(nfs_server_url="'stnfs.file.core.windows.net'", share_name="'/stnfs/data'")
QUEUE_RULE = block("rules", name="'queue'", custom_rule_type="'prometheus'")
SLEEPS = ("min_replicas = 2", "min_replicas = 0")
SECOND_TCP = in_worker(
    nested(
        "ingress",
        block("traffic_weight", latest_revision=True, percentage=100),
        external_enabled=True,
        transport="'tcp'",
        target_port=6379,
    )
)
INTERNAL_PORTS = [f"{{ targetPort = {9000 + number} }}" for number in range(6)]

CASES = [
    api("", size(0.25, "0.5Gi")),
    api("warning perpetual-diff", size(4, "8.0Gi")),
    api("error cpu-memory-pair", size(4.25, "8.5Gi")),
    api("error cpu-memory-pair", size(0.3, "0.6Gi")),
    api("error value-malformed", size(0.5, "1024Mi")),
    api("warning legacy-environment", NO_PROFILES, WIDE, size(2, "4Gi")),
    api("warning legacy-environment, warning cpu-memory-pair", NO_PROFILES, WIDE, size(2.25, "4.5Gi")),
    api("", runs_on("general"), size(0.01, "0.33Gi")),
    api("error container-size", runs_on("general"), size(0.125, "1Gi")),
    api("error container-size", runs_on("general"), size(0, "1Gi")),
    rm("error needs-azapi", ('cpu    = 1\n      memory = "6Gi"', 'cpu = 0.09\nmemory = "6Gi"')),
    rm("", ('cpu    = 1\n      memory = "6Gi"', 'cpu = 0.1\nmemory = "6Gi"')),
    rm(
        "warning cpu-too-small",
        ('cpu    = 1\n      memory = "6Gi"', 'cpu = 0.1\nmemory = "6Gi"'),
        in_worker(block("dapr", app_id="'w'")),
    ),
    api("error container-missing", ("containers = [{", "initContainers = [{")),
    rm("", init(cpu=0.5)),
    rm("error init-container-cpu", init(cpu=0.75)),
    rm("warning init-container-cpu", init(), ("cpu    = 0.5", "cpu = 0.25"), swap("'1Gi'", "'0.5Gi'")),
    api("error image-name", ("ghcr.io/example/api", "https://ghcr.io/example/api")),
    api("error image-name", ("example/api", "Example/api")),
    api("", ("api:1.4.2", "api:RC1")),
    api("advice image-unpinned", ("api:1.4.2", "api:latest")),
    api("", ("api:1.4.2", f"api@sha256:{'0' * 64}")),
    api("error image-name", ("api:1.4.2", "api@sha256:0123")),
    rm("", probe("liveness", initial_delay=60, interval_seconds=240, timeout=240, failure_count_threshold=30)),
    rm(
        "",
        probe("startup", initial_delay=0, failure_count_threshold=240),
        probe("readiness", failure_count_threshold=48),
    ),
    rm("error probe-range", probe("liveness", initial_delay=61)),
    rm("error probe-range", probe("liveness", interval_seconds=241)),
    rm("error probe-range", probe("liveness", timeout=0)),
    rm("error probe-range", probe("liveness", failure_count_threshold=31)),
    rm("error probe-range", probe("readiness", failure_count_threshold=49)),
    rm("error probe-range", probe("readiness", success_count_threshold=11)),
    rm("error probe-range", probe("startup", port=0), OWN_IMAGE),
    api(
        "error probe-range",
        in_container("probes = [{ type = 'Liveness', tcpSocket = { port = 8080 }, successThreshold = 2 }]"),
    ),
    api(
        "warning probe-range",
        in_container("probes = [{ type = 'liveness', tcpSocket = { port = 8080 }, failureThreshold = 31 }]"),
    ),
    rm("error probe-repeated", probe("liveness"), probe("liveness")),
    api("", ingress("targetPort = 65535")),
    api("error port-range", ingress("targetPort = 65536")),
    api("error port-range", ingress("targetPort = 36985")),
    api("error value-malformed", ingress("targetPort = 80, transport = 'grpc'")),
    api("", ingress("targetPort = 80, transport = 'Http2'")),
    rm("error value-malformed", swap("'auto'", "'Auto'")),
    rm("", TCP),
    rm("error tcp-needs-vnet", TCP, NO_SUBNET),
    rm("", TCP, NO_SUBNET, ("external_enabled = true", "")),
    rm("error exposed-port", TCP[0]),
    rm("", TCP[0], in_ingress("exposed_port = 8080")),
    rm("error exposed-port", in_ingress("exposed_port = 8080")),
    rm("error port-taken", TCP, SECOND_TCP),
    rm("", TCP, in_ingress("exposed_port = 6380"), SECOND_TCP),
    rm("error tcp-settings", TCP, in_ingress("allow_insecure_connections = true")),
    api("", extra_ports(*INTERNAL_PORTS[:5]), MANAGED),
    api("error extra-ports", extra_ports(*INTERNAL_PORTS)),
    api("error extra-ports", extra_ports("{ targetPort = 8080 }")),
    api("error extra-ports", extra_ports("{ targetPort = 9000, external = true }", external="false")),
    api("error extra-ports", extra_ports("{ targetPort = 9000, exposedPort = 443, external = true }")),
    api("error tcp-needs-vnet", extra_ports("{ targetPort = 9000, external = true }"), MANAGED),
    rm("", restricted(("Allow", "10.0.0.0/8"), ("Allow", "203.0.113.7"))),
    rm("error ip-rules-mixed", restricted(("Allow", "10.0.0.0/8"), ("Deny", "10.1.0.0/16"))),
    rm("error ip-rule-range", restricted(("Allow", "2001:db8::/32"))),
    api("", ingress("targetPort = 80, stickySessions = { affinity = 'sticky' }")),
    api("error sticky-sessions", ingress("targetPort = 80, stickySessions = { affinity = 'sticky' }"), MULTIPLE),
    rm("", in_ingress(block("cors", allowed_origins="['*']"))),
    rm("warning cors-origins", in_ingress(block("cors", allowed_origins="['*']", allow_credentials_enabled=True))),
    rm("error traffic-total", (ONE_WEIGHT, "percentage = 99")),
    rm("error traffic-target", ("latest_revision = true", "")),
    api("", MULTIPLE, traffic("latestRevision = true, weight = 80", "revisionName = 'shop-api--a', weight = 20")),
    api(
        "error traffic-needs-revisions",
        traffic("latestRevision = true, weight = 80", "revisionName = 'shop-api--a', weight = 20"),
    ),
    api(
        "error traffic-target",
        MULTIPLE,
        traffic("latestRevision = true, weight = 80", "latestRevision = true, weight = 20"),
    ),
    api("warning revision-suffix-fixed", suffix("a" * 44)),
    api("warning revision-suffix-fixed, error revision-name-length", suffix("a" * 45)),
    api("warning revision-suffix-fixed, error name-invalid", suffix("v1.2")),
    api("", suffix("")),
    rm("advice revision-suffix-fixed", swap("max_replicas = 10", "max_replicas = 10\nrevision_suffix = 'v1'")),
    api("", ("Single", "Labels"), ingress("targetPort = 80, traffic = [{ label = 'blue', weight = 100 }]")),
    api("error traffic-target", ingress("targetPort = 80, traffic = [{ label = 'blue', weight = 100 }]")),
    api("", suffix("r${timestamp()}")),
    api("", scale("minReplicas = 10, maxReplicas = 10")),
    api("error replica-range", scale("minReplicas = 11")),
    api("error replica-range", scale("minReplicas = 0, maxReplicas = 0")),
    api("warning core-quota", WIDE, scale("maxReplicas = 1000")),
    api("warning core-quota, error replica-range", WIDE, scale("maxReplicas = 1001")),
    rm("warning core-quota", WIDE, ("max_replicas = 10", "max_replicas = 300")),
    rm("warning core-quota, error needs-azapi", WIDE, ("max_replicas = 10", "max_replicas = 301")),
    rm("", SLEEPS, scaler("azure-servicebus")),
    rm("warning never-wakes", SLEEPS, scaler("cpu")),
    rm("error needs-azapi", scaler("azure-service-bus")),
    rm("warning scale-rule-kind", in_worker_template(block("http_scale_rule", name="'load'", concurrent_requests=5))),
    rm("", in_api_template(block("http_scale_rule", name="'load'", concurrent_requests=1))),
    rm("error scale-threshold", in_api_template(block("http_scale_rule", name="'load'", concurrent_requests=0))),
    api("advice event-rule-revisions", MULTIPLE, scale("rules = [{ name = 'bus', custom = { type = 'pulsar' } }]")),
    *(rm("", cron(text)) for text in ("59 23 31 12 7", "*/5 0-6,22 1 JAN mon-fri")),
    *(
        rm("error job-schedule", cron(text))
        for text in ("0 0 3 * * *", "60 3 * * *", "0 24 * * *", "0 3 0 * *", "*/0 * * * *", "5-1 * * * *")
    ),
    *(rm("warning job-schedule", cron(text)) for text in ("@daily", "0 0 31 2 *", "0 0 31 4,6 *", "0 0 L * *")),
    *(rm("", cron(text)) for text in ("0 0 29 2 *", "0 0 ? jul wed", "0 0 31 2 mon")),
    rm("", on_events(QUEUE_RULE)),
    rm("warning job-trigger", on_events()),
    rm("error scale-rule-kind", on_events(QUEUE_RULE.replace("prometheus", "http"))),
    rm("", on_events(QUEUE_RULE, min_executions=5)),
    rm("error job-range", on_events(QUEUE_RULE, min_executions=6)),
    rm("error job-range", ("= 600", "= 0")),
    rm("warning job-range", after('cron_expression = "0 3 * * *"')("replica_completion_count = 2")),
    rm("", volume(), in_api_container(mount("data", "/a") + mount("data", "/b"))),
    rm("error mount-path", volume(), in_api_container(mount("data", "/a") + mount("data", "/a/"))),
    rm("error volume-missing", in_api_container(mount("data", "/a"))),
    rm("error name-invalid", volume(name="'my.data'")),
    rm("", SMB, volume(storage_type="'AzureFile'", storage_name=FILES)),
    rm("error storage-missing", SMB, volume(storage_type="'AzureFile'", storage_name="'file'")),
    rm("error storage-missing", NFS, volume(storage_type="'AzureFile'", storage_name=FILES)),
    rm("", NFS, nfs_account(https_traffic_only_enabled=False)),
    rm("warning nfs-share", NFS, nfs_account()),
    rm("error nfs-share", NFS, NO_SUBNET),
    rm("", part("storage_share", "data", name="'data'", quota=102400)),
    rm("error share-quota", part("storage_share", "data", name="'data'", quota=102401)),
    rm("", after('"log-shop"')("retention_in_days = 730")),
    rm("error log-retention", after('"log-shop"')("retention_in_days = 29")),
    *(api("", ("shop-api", name)) for name in ("ab", "a" * 32, "a-${uuid()}")),
    *(
        api("error name-invalid", ("shop-api", name))
        for name in ("a", "a" * 33, "a--b", "a-", "Api", "a_${uuid()}", "a" * 33 + "${uuid()}")
    ),
    rm("error name-invalid", ("crshop7f3a", "cr-shop")),
    api("warning name-invalid", swap("'general'", f"'{'a' * 16}'")),
    rm("error name-repeated", ("shop-worker", "shop-api")),
    rm("error name-repeated", volume(), volume()),
    rm("warning name-repeated", in_worker_container(block("env", name="'QUEUE'", value="'a'"))),
    rm("", tags("{ for n in range(50) : 'tag${n}' => format('%256s', n) }")),
    rm("error tags", tags("{ for n in range(51) : 'tag${n}' => n }")),
    rm("error tags", tags("{ a = format('%257s', 1) }")),
    rm("error tags", tags("{ 'a/b' = 1 }")),
]
test_verdicts = judged(CASES)

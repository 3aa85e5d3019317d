"""Apps and jobs."""

from wizard import deployment as d
from wizard.azure import limits
from wizard.deployment.values import Unknown
from wizard.reader import access, containers, contents
from wizard.reader.ingress.settings import ingress
from wizard.reader.register import reads
from wizard.reader.views import Setting, Settings, View, joined

_CONFIGURATION = "properties.configuration"
_TRIGGERS = ("manual", "schedule", "event")
_AZURERM_RULES = {
    "http_scale_rule": "http",
    "tcp_scale_rule": "tcp",
    "azure_queue_scale_rule": "azure-queue",
    "custom_scale_rule": "custom",
}
_AZAPI_RULES = {"http": "http", "tcp": "tcp", "azureQueue": "azure-queue", "custom": "custom"}


def _common(view: View) -> Settings:
    template, configuration = view["template | properties.template"], view.within(_CONFIGURATION)
    environment = view["container_app_environment_id | properties.environmentId, properties.managedEnvironmentId"]
    return {
        "environment": view.links.required(environment, d.Environment),
        "profile": view["workload_profile_name | properties.workloadProfileName"].word(),
        "identities": access.identities(view),
        "logins": configuration["registry, registries"].each(_login),
        "secrets": configuration["secret, secrets"].each(_secret),
        "containers": template["container | containers"].each(containers.container),
        "init_containers": template["init_container | initContainers"].each(containers.container),
        "volumes": template["volume | volumes"].each(containers.volume),
    }


def _login(view: View) -> d.Login:
    return view.make(
        d.Login,
        registry=access.server(view["server"], lowercase=True),
        identity=access.principal(view["identity"]),
        username=access.username(view["username"]),
        password_secret=view["password_secret_name | passwordSecretRef"].word(),
    )


def _secret(view: View) -> d.Secret:
    return view.make(
        d.Secret,
        name=view["name"].required(),
        value=view["value"].secret(),
        content=contents.secret_content(view["value"], view["key_vault_secret_id | keyVaultUrl"]),
        identity=access.principal(view["identity"]),
        **access.vault_secret(view["key_vault_secret_id | keyVaultUrl"]),
    )


@reads(d.App)
def app(view: View) -> Settings:
    template, configuration = view["template | properties.template"], view.within(_CONFIGURATION)
    mode = configuration["revision_mode | activeRevisionsMode"].choice("Single", "Multiple", default="Single")
    if view.azapi:
        rules = template["scale.rules"].each(_azapi_rule)
    else:
        rules = joined(*(_rules_of_form(template[name], form) for name, form in _AZURERM_RULES.items()))
    return {
        **_common(view),
        "scale_rules": rules,
        "min_replicas": template["min_replicas | scale.minReplicas"].integer(0),
        "max_replicas": template["max_replicas | scale.maxReplicas"].integer(limits.DEFAULT_MAX_REPLICAS),
        "revision_suffix": template["revision_suffix | revisionSuffix"].word(),
        "multiple_revisions": mode.map("Multiple".__eq__),
        "ingress": configuration["ingress"].block(ingress),
        "dapr": configuration["dapr"].block(_dapr),
    }


def _dapr(view: View) -> d.Dapr | Unknown | None:
    enabled = view["| enabled"].flag(not view.azapi).value
    if enabled is not True:
        return enabled or None
    return view.make(
        d.Dapr,
        app_id=view["app_id | appId"].required(),
        port=view["app_port | appPort"].integer(),
        protocol=view["app_protocol | appProtocol"].choice("http", "grpc", default="http"),
    )


def _rules_of_form(listed: View, form: str) -> Setting:
    return listed.each(lambda rule: _scale_rule(rule, rule, form))


def _azapi_rule(rule: View) -> d.ScaleRule:
    name = next((name for name in _AZAPI_RULES if not rule[name].absent), "custom")
    return _scale_rule(rule, rule[name], "custom" if rule[name].unknown else _AZAPI_RULES[name])


def _scale_rule(rule: View, body: View, form: str) -> d.ScaleRule:
    metadata = body["metadata"].mapping()
    if form == "azure-queue":
        name, length = body["queue_name | queueName"].required(), body["queue_length | queueLength"].required()
        metadata = name._replace(value={"queueName": name.value, "queueLength": length.value})
    elif form != "custom" and not rule.azapi:
        threshold = body["concurrent_requests"].required()
        # azurerm sends this key for a TCP rule too.
        metadata = threshold._replace(value={limits.SCALE_THRESHOLDS["http"]: threshold.value})
    pairs = body["authentication | auth"].each(
        lambda item: (item["trigger_parameter | triggerParameter"].text(""), item["secret_name | secretRef"].required())
    )
    auth = pairs.map(lambda found: {_label(name, index): secret.value for index, (name, secret) in enumerate(found)})
    if isinstance(pairs.value, list) and pairs.value:
        auth = auth._replace(at=pairs.value[0][1].at)
    return rule.make(
        d.ScaleRule,
        name=rule["name"].required(),
        type=body["custom_rule_type | type"].required() if form == "custom" else body.holding(form),
        metadata=metadata,
        auth=auth,
        identity=access.principal(body["identity_id | identity"]),
    )


def _label(parameter: Setting, index: int) -> str:
    return parameter.value if isinstance(parameter.value, str) and parameter.value else f"#{index}"


@reads(d.Job)
def job(view: View) -> Settings:
    configuration = view.within(_CONFIGURATION)
    blocks = {name: configuration[f"{name}_trigger_config | {name}TriggerConfig"] for name in _TRIGGERS}
    if view.azapi:
        trigger = configuration["triggerType"].choice(*_TRIGGERS, closed=True)
    else:
        given = [name for name, block in blocks.items() if not block.absent]
        clear = len(given) == 1 and not blocks[given[0]].unknown
        trigger = blocks[given[0]].holding(given[0]) if clear else view.holding(Unknown("its trigger is not known"))
    settings = {
        **_common(view),
        "trigger": trigger,
        "timeout": configuration["replica_timeout_in_seconds | replicaTimeout"].integer(Unknown("it has no timeout")),
        "retries": configuration["replica_retry_limit | replicaRetryLimit"].integer(0),
    }
    if isinstance(trigger.value, Unknown):
        return settings | dict.fromkeys(("schedule", "parallelism", "completions", "scale_rules"), trigger)
    block = blocks[trigger.value]
    settings |= {
        "schedule": block["cron_expression | cronExpression"].text(),
        "parallelism": block["parallelism"].integer(1),
        "completions": block["replica_completion_count | replicaCompletionCount"].integer(1),
    }
    if trigger.value == "event":
        scale = block["scale"]
        settings |= {
            "min_executions": scale["min_executions | minExecutions"].integer(0),
            "max_executions": scale["max_executions | maxExecutions"].integer(limits.DEFAULT_MAX_EXECUTIONS),
            "scale_rules": _rules_of_form(scale["rules"], "custom"),
        }
    return settings

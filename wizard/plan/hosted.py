"""Apps and jobs."""

from typing import Any

from wizard.answers import containers as asked
from wizard.answers import workloads
from wizard.azure import limits
from wizard.azure.skus import CONSUMPTION
from wizard.deployment import App, Container, Dapr, Hosted, Job, Mount, Probe, ScaleRule, Secret, Volume
from wizard.deployment.values import UNKNOWN, Maybe, Origin, answer, seen
from wizard.plan import containers, releases, services, storage
from wizard.plan.consistency import report
from wizard.plan.ingress import settings as ingress
from wizard.plan.mounted_files import mount_files
from wizard.plan.obstacles import report_obstacles
from wizard.plan.planner import Planner, identifier

_PASSWORD_SECRET = "registry-password"
DEFAULT_TARGET, _DEFAULT_PERCENT = 10, 70


def add_apps_and_jobs(planner: Planner) -> None:
    for index, app in enumerate(planner.answers.apps):
        _add_app(planner, app, answer("apps", index))
    for index, job in enumerate(planner.answers.jobs):
        _add_job(planner, job, answer("jobs", index))


def _add_app(planner: Planner, spec: workloads.App, at: Origin) -> None:
    port = spec.ingress.port if spec.ingress.reach != "none" else None
    app = planner.create(
        App,
        spec.name,
        at,
        **_common(planner, spec, at, spec.scale_rules),
        min_replicas=_fewest_replicas(planner, spec),
        max_replicas=spec.max_replicas,
        ingress=ingress.plan_ingress(spec, at),
        multiple_revisions=spec.revisions.mode == "multiple",
        revision_suffix=spec.revisions.suffix,
        origins={
            "multiple_revisions": at.child("revisions", "mode"),
            "revision_suffix": at.child("revisions", "suffix"),
        },
    )
    releases.add_canary(planner, app, spec)
    if spec.dapr.enabled:
        dapr = spec.dapr
        app.dapr = Dapr(at=at.child("dapr"), app_id=dapr.app_id or spec.name, port=dapr.port or port)
        app.dapr.protocol = dapr.protocol
    probes = [_probe(planner, probe, at.child("probes", index), port) for index, probe in enumerate(spec.probes)]
    seen(app.containers)[0].probes = probes
    _connect(planner, app)


def _add_job(planner: Planner, spec: workloads.Job, at: Origin) -> None:
    on_events = spec.trigger == "event"
    job = planner.create(
        Job,
        spec.name,
        at,
        **_common(planner, spec, at, spec.scale_rules if on_events else []),
        trigger=spec.trigger,
        schedule=" ".join(spec.schedule.split()) if spec.schedule else UNKNOWN if spec.trigger == "schedule" else None,
        timeout=spec.timeout,
        retries=spec.retries,
        parallelism=spec.parallelism,
        completions=spec.parallelism,
        max_executions=spec.max_executions if on_events else None,
    )
    _connect(planner, job)


def _common(planner: Planner, spec: workloads.Hosted, at: Origin, rules: list[asked.ScaleRule]) -> dict[str, Any]:
    main = containers.container(planner, spec, at)
    main.mounts = [
        Mount(at=at.child("volumes", index), volume=volume.name, path=volume.path, sub_path=volume.sub_path)
        for index, volume in enumerate(spec.volumes)
    ]
    sidecars = [_companion(planner, spec, item, at.child("sidecars", i)) for i, item in enumerate(spec.sidecars)]
    inits = [
        _companion(planner, spec, item, at.child("init_containers", i)) for i, item in enumerate(spec.init_containers)
    ]
    secrets = [containers.secret(planner, spec, item, at.child("secrets", i)) for i, item in enumerate(spec.secrets)]
    files, file_volumes = mount_files(planner, spec, [main, *sidecars, *inits])
    secrets += files
    login = containers.login(planner, [main, *sidecars, *inits])
    if login and login.password:
        secrets.append(Secret(at=login.at, name=_PASSWORD_SECRET, value=login.password))
        login.password_secret, login.password = _PASSWORD_SECRET, None
    reads_vault = planner.reads_whole_vault and any(item.vault for item in secrets)
    signs_in = (
        reads_vault or (login and login.identity) or (planner.shares_scalers and any(rule.identity for rule in rules))
    )
    return {
        "label": identifier(spec.name),
        "environment": planner.environment,
        "profile": _profile_name(planner, spec.profile),
        "containers": [main, *sidecars],
        "init_containers": inits,
        "secrets": secrets,
        "logins": [login] if login else [],
        "identities": [planner.identity] if planner.identity and (signs_in or planner.identity.existing) else [],
        "volumes": [*_volumes(planner, spec, at), *file_volumes],
        "obstacles": report_obstacles(planner, spec, at),
        "scale_rules": [_scale_rule(planner, rule, at.child("scale_rules", i)) for i, rule in enumerate(rules)],
        "pipeline_owns_image": releases.pipeline_owns_image(planner, spec),
    }


def _volumes(planner: Planner, spec: workloads.Hosted, at: Origin) -> list[Volume]:
    """A volume that is mounted at several paths is declared once."""
    volumes: dict[object, Volume] = {}
    for index, item in enumerate(spec.volumes):
        volume = storage.volume(planner, item, at.child("volumes", index))
        volume.options = ",".join(dict.fromkeys(item.mount_options)) or None
        volume.origins = {"options": volume.at.child("mount_options")}
        volumes.setdefault((volume.name, volume.storage, volume.options), volume)
    return list(volumes.values())


def _connect(planner: Planner, workload: Hosted) -> None:
    if workload.logins:
        services.connect_registry(planner, workload, planner.identity)
    if any(secret.vault for secret in seen(workload.secrets)):
        services.connect_vault(planner, workload, planner.identity)


def _companion(planner: Planner, owner: workloads.Hosted, spec: asked.Companion, at: Origin) -> Container:
    companion = containers.container(planner, spec, at)
    parts = {volume.name: volume.sub_path for volume in reversed(owner.volumes)}
    companion.mounts = [
        Mount(at=at.child("mounts", name), volume=name, path=path, sub_path=parts.get(name))
        for name, path in spec.mounts.items()
    ]
    return companion


def _profile_name(planner: Planner, typed: str) -> str:
    """Azure compares profile names letter by letter; people do not."""
    declared = [CONSUMPTION, *(profile.name for profile in planner.answers.profiles)]
    return typed if typed in declared else next((name for name in declared if name.lower() == typed.lower()), typed)


def _fewest_replicas(planner: Planner, spec: workloads.App) -> int:
    if spec.min_replicas is not None:
        return spec.min_replicas
    flex = any(item.sku == "Flex" and item.name.lower() == spec.profile.lower() for item in planner.answers.profiles)
    if spec.scale_rules:
        wakes = any((rule.type or rule.kind) not in limits.LOAD_SCALERS for rule in spec.scale_rules)
    else:
        wakes = spec.ingress.reach != "none" and spec.ingress.transport != "tcp"
    return 0 if wakes and not flex else 1


def _probe(planner: Planner, spec: asked.Probe, at: Origin, ingress_port: int | None) -> Probe:
    if not (port := spec.port or ingress_port):
        message = "This probe has no port, and the app has no ingress to take one from."
        report(planner, "answer-missing", at.child("port"), message, "Give the port that the container listens on.")
    return Probe(
        at=at,
        kind=spec.kind,
        protocol="http" if spec.path else "tcp",
        port=port or UNKNOWN,
        path=spec.path,
        initial_delay=spec.initial_delay,
        period=spec.period,
        timeout=spec.timeout,
        failures=spec.failures,
    )


def _scale_rule(planner: Planner, spec: asked.ScaleRule, at: Origin) -> ScaleRule:
    rule = ScaleRule(at=at, name=spec.name, type=spec.kind, origins={"type": at.child("kind")})
    target = str(spec.target or DEFAULT_TARGET)
    metadata: dict[str, Maybe[str]]
    match spec.kind:
        case "http" | "tcp":
            metadata = {limits.SCALE_THRESHOLDS[spec.kind]: target}
        case "cpu" | "memory":
            metadata = {"type": "Utilization", "value": str(spec.target or _DEFAULT_PERCENT)}
        case "queue" if spec.service:
            # `supply` knows the scaler.
            rule.type, metadata = UNKNOWN, {}
        case "queue":
            metadata = {"queueName": spec.queue or UNKNOWN, "queueLength": target}
            rule.type, rule.auth = "azure-queue", {"connection": spec.secret or UNKNOWN}
            rule.origins["auth"] = at.child("secret")
        case "custom":
            metadata = dict(spec.metadata)
            rule.type, rule.auth, rule.origins = spec.type or UNKNOWN, dict(spec.auth), {}
            # `supply` gives it the workload's own.
            rule.identity = planner.identity if spec.identity and planner.shares_scalers else None
    rule.metadata = metadata
    return rule

"""Containers: their sizes, images and probes."""

from wizard.azure import images, limits, skus, sources
from wizard.deployment import App, Container, Deployment, Hosted, Probe, Registry, Workload
from wizard.deployment.findings import SetAnswer, advice, error, warning
from wizard.deployment.values import gib, known, need, seen
from wizard.rules.common import by_azurerm, is_legacy, repeats, within
from wizard.rules.engine import Findings, Topic, also
from wizard.rules.workloads.runners import RUNNER
from wizard.wording import listing, shown

rule = Topic("Containers").rule
_PAIRS = dict(skus.CONSUMPTION_PAIRS)
_PROBE_WORDS = {"initial_delay": "initial delay", "period": "period", "timeout": "timeout"}


@rule("cpu-memory-pair", Hosted, sources.CONTAINERS)
def cpu_memory_pair(workload: Hosted, _: Deployment) -> Findings:
    """On Consumption, a replica's containers add up to a step of 0.25 vCPU, up to 4, with 2Gi for each vCPU.

    Azure refuses any other total with ContainerAppInvalidResourceTotal.
    """
    cpu, memory = workload.size()
    containers = need(workload.containers)
    asked = f"{cpu:g} vCPU with {gib(memory)}" + (", over all containers," if len(containers) > 1 else "")
    if _PAIRS.get(cpu) == memory:
        if cpu > skus.CONSUMPTION_ONLY_MAX_CPU and is_legacy(workload.environment):
            most = skus.CONSUMPTION_ONLY_MAX_CPU
            message = f"{asked} is above the {most} vCPU and {gib(_PAIRS[most])} of an environment with no profiles."
            yield warning(containers[0].origin("cpu"), message, "Ask for less, or use an environment with profiles.")
        return
    if need(workload.runs_on().sku) != skus.CONSUMPTION:
        return
    by_cpu = next((pair for pair in skus.CONSUMPTION_PAIRS if pair[0] >= cpu), skus.CONSUMPTION_PAIRS[-1])
    by_memory = next((pair for pair in skus.CONSUMPTION_PAIRS if pair[1] >= memory), skus.CONSUMPTION_PAIRS[-1])
    options = listing((f"{pair[0]:g} vCPU with {gib(pair[1])}" for pair in dict.fromkeys((by_cpu, by_memory))), "or")
    message = (
        f"{asked} is not a size that Consumption offers: it goes in steps of 0.25 vCPU with 0.5Gi, up to 4 with 8Gi."
    )
    suspects = [containers[0].origin(name) for name in (("memory", "cpu") if cpu in _PAIRS else ("cpu", "memory"))]
    # If only one of the two is in a file of values, the other is likely a default.
    at = next((item for item in suspects if ".tfvars" in (item.file or "")), suspects[0])
    # Whether init containers count towards the total is unconfirmed.
    verdict = warning if _is_pair_with_init(workload, cpu, memory) else error
    yield verdict(at, message, f"Make the total {options}. A dedicated profile takes any ratio.")


def _is_pair_with_init(workload: Hosted, cpu: float, memory: float) -> bool:
    inits = seen(workload.init_containers)
    cpu += sum(need(item.cpu) or 0 for item in inits)
    memory += sum(need(item.memory) or 0 for item in inits)
    return _PAIRS.get(round(cpu, 6)) == round(memory, 6)


@rule("container-size", Container, sources.CONTAINERS)
def container_size(container: Container, deployment: Deployment) -> Findings:
    """A container's vCPU and memory are above zero, with at most two decimals.

    Azure refuses other amounts.
    """
    verdict = error if isinstance(deployment.owners[container], Hosted) else warning
    for setting, unit in (("cpu", " vCPU"), ("memory", "Gi" if verdict is error else " GB")):
        amount = need(getattr(container, setting))
        if amount is not None and amount <= 0:
            yield error(container.origin(setting), f"{amount:g}{unit} is nothing to run on.", "Make it more than 0.")
        elif amount is not None and round(amount, 2) != round(amount, 9):
            rounded = max(round(amount, 2), 0.01)
            fix = SetAnswer(container.origin(setting), rounded if setting == "cpu" else gib(rounded))
            yield verdict(fix.at, f"{amount:g}{unit} has more than two decimals.", f"Write {rounded:g}{unit}.", fix)


@rule("container-missing", Workload, sources.CONTAINERS)
def container_missing(workload: Workload, _: Deployment) -> Findings:
    """A workload has at least one container.

    Azure refuses an empty one.
    """
    if not need(workload.containers):
        yield error(workload.origin("containers"), f"The {workload.title} has no container.", "Add one.")


@rule("cpu-too-small", Hosted, sources.apps_issue(1161))
def cpu_too_small(workload: Hosted, _: Deployment) -> Findings:
    """A replica with a managed identity or Dapr has more than 0.1 vCPU.

    Azure has refused that little, since its own sidecars need a share. The exact floor is unpublished.
    """
    helped = seen(workload.identities) or (isinstance(workload, App) and workload.dapr)
    if helped and 0 < (cpu := workload.size()[0]) <= limits.TOO_LITTLE_FOR_SIDECARS:
        message = f"{cpu:g} vCPU has been refused as too little beside a managed identity or Dapr."
        at = need(workload.containers)[0].origin("cpu")
        yield warning(at, message, "Give it 0.25 vCPU or more.", SetAnswer(at, 0.25))


@rule("init-container-cpu", Hosted, sources.apps_issue(1189))
def init_container_cpu(workload: Hosted, _: Deployment) -> Findings:
    """An init container has no more vCPU than the other containers together.

    Azure refuses it with ContainerAppInitContainersInvalidCpu, and gives 0.5 to one that names no amount.
    """
    for init in need(workload.init_containers):
        cpu, total = need(init.cpu), workload.size()[0]
        remedy = f"Give it {total:g} vCPU or less."
        if cpu is None and total < limits.UNSET_INIT_CPU:
            message = f"Azure gives this init container {limits.UNSET_INIT_CPU} vCPU, and the others have {total:g}."
            yield warning(init.at, message, remedy)
        elif cpu is not None and cpu > total:
            message = f"This init container has {cpu:g} vCPU, more than the {total:g} of the other containers together."
            yield error(init.origin("cpu"), message, remedy)


@rule("image-name", Container, sources.CONTAINERS)
def image_name(container: Container, _: Deployment) -> Findings:
    """An image is written as host/path:tag, with a lowercase path and no scheme or spaces.

    Azure cannot parse anything else, and refuses the revision.
    """
    if not images.parse(image := need(container.image)).is_valid:
        remedy = "Write it like ghcr.io/team/app:1.0.0, with the path in lowercase."
        yield error(container.origin("image"), f"{shown(image)} is not the name of an image.", remedy)


@also("image-name", Workload)
def host_left_out(workload: Workload, _: Deployment) -> Findings:
    registries = (login.registry for login in seen(workload.logins))
    names = {
        str(item.name).lower() for item in registries if isinstance(item, Registry) and item.azure and known(item.name)
    }
    for container in workload.all_containers():
        if isinstance(container.image, str) and not container.registry:
            image = images.parse(container.image)
            if not image.named_host and (owner := image.path.partition("/")[0]) in names and "/" in image.path:
                message = f"{shown(container.image)} starts with the registry's name, and so is sought on Docker Hub."
                yield warning(container.origin("image"), message, f"Start it with {owner}{images.ACR_SUFFIX}.")


@rule("image-unpinned", Container, sources.FAQ)
def image_unpinned(container: Container, _: Deployment) -> Findings:
    """An image has a tag of its own, and not `latest`.

    It is pulled again at every start, so replicas of one revision can differ, and a new push deploys nothing.
    """
    image = container.image
    if not isinstance(image, str) or not (parsed := images.parse(image)).is_valid:
        return
    if not parsed.is_pinned and parsed.host != "mcr.microsoft.com" and not parsed.repository.endswith(RUNNER):
        message = f"{shown(image)} can be another image at each start."
        yield advice(container.origin("image"), message, "Give each build a tag of its own, or use a digest.")


@rule("probe-range", Probe, sources.PROBES)
def probe_range(probe: Probe, deployment: Deployment) -> Findings:
    """A probe's port, times and thresholds are within their ranges.

    azurerm and Azure refuse other values.
    """
    for setting, (low, high) in limits.PROBE_RANGES.items():
        yield from within(probe, setting, f"The probe's {_PROBE_WORDS[setting]}", low, high)
    kind = need(probe.kind)
    if most := limits.PROBE_MAX_FAILURES.get(kind):
        # Azure's own ceiling is disputed.
        verdict = error if by_azurerm(probe, deployment) else warning
        yield from within(probe, "failures", f"A {kind} probe's failure threshold", 1, most, verdict)
        low, high = limits.PROBE_SUCCESSES
        if kind == "readiness":
            yield from within(probe, "successes", "A readiness probe's success threshold", low, high)
        elif (successes := need(probe.successes)) not in (None, low):
            message = f"A {kind} probe's success threshold is {successes}, but must be {low}."
            yield error(probe.origin("successes"), message, "Leave it out.", SetAnswer(probe.origin("successes"), None))


@also("probe-range", Probe)
def probe_port(probe: Probe, _: Deployment) -> Findings:
    yield from within(probe, "port", "The probe's port", *limits.PORTS)


@rule("probe-repeated", Container, sources.PROBES)
def probe_repeated(container: Container, _: Deployment) -> Findings:
    """A container has at most one probe of each kind.

    Azure refuses a second.
    """
    for probe, _first in repeats(need(container.probes), lambda probe: probe.kind):
        yield error(probe.origin("kind"), f"This is the container's second {probe.kind} probe.", "Keep one of them.")

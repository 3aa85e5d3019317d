"""Takes where the workloads run into the answers: the cheapest profiles, or a VNet that exists."""

from typing import Any

from wizard.answers.questions import AnswerPath
from wizard.azure import regions
from wizard.azure.skus import CONSUMPTION
from wizard.deployment import Hosted
from wizard.deployment.values import gib, need
from wizard.insight.cheapest import Arrangement, Cheapest
from wizard.interview.draft import Draft
from wizard.interview.interview import Interview
from wizard.plan.network.spoke import answers_of, own_subnets, own_subnets_of

_PROFILES = ("profiles",)


def adopt(cheapest: Cheapest, best: Arrangement, draft: Draft) -> None:
    kept = [draft.get(profile.at.path) for profile in cheapest.kept]
    chosen = [
        {"name": group.name, "sku": group.sku.name, "min_nodes": str(nodes.fewest), "max_nodes": str(nodes.most)}
        for group in best.groups
        if (nodes := group.nodes)
    ]
    draft.set(_PROFILES, [*chosen, *kept])
    for group in best.groups:
        for usage in group.usages:
            draft.set((*usage.workload.at.path, "profile"), None if group.name == CONSUMPTION else group.name)
            if not group.nodes and usage.pair and usage.pair != usage.workload.size():
                _round_up(usage.workload, usage.pair, draft)


def _round_up(workload: Hosted, pair: tuple[float, float], draft: Draft) -> None:
    """Consumption offers only certain sizes. The main container takes the difference."""
    main, (cpu, memory) = need(workload.containers)[0], workload.size()
    draft.set((*workload.at.path, "cpu"), f"{round(need(main.cpu or 0) + pair[0] - cpu, 6):g}")
    draft.set((*workload.at.path, "memory"), gib(round(need(main.memory or 0) + pair[1] - memory, 6)))


def vnet_answers(interview: Interview, vnet: dict[str, Any]) -> dict[AnswerPath, Any] | None:
    """Subnets that this design made earlier are not counted as taken, or they would move."""
    deployment = interview.review.deployment
    found = answers_of(vnet, own_subnets_of(deployment) if deployment else own_subnets(""))
    if not found:
        return None
    answers: dict[AnswerPath, Any] = {("network", "kind"): "existing", ("network", "subnet_id"): None}
    if isinstance(location := vnet.get("location"), str):
        answers["location",] = regions.normalise(location)
    return answers | {("network", key): value for key, value in found.items()}

"""Draws how replicas fill the nodes of a dedicated profile."""

from textual.content import Content

from wizard.azure.skus import Sku
from wizard.deployment import Hosted, Profile
from wizard.deployment.packing import Load, load_of, nodes_needed, per_node, rollout_of, smallest_sku
from wizard.deployment.values import gib, need
from wizard.tui import look
from wizard.tui.widgets.note import Drawing
from wizard.wording import count

_MOST_DRAWN = 3
_NODE_CELLS = 16


def packing(profile: Profile, workloads: list[Hosted], first: Hosted | None = None) -> Drawing | None:
    """None for a profile without nodes. `first` is drawn even when there are too many to draw all."""
    sku, most = need(profile.facts), need(profile.max_nodes or 0)
    if not sku.dedicated:
        return None
    loads = [load_of(workload) for workload in sorted(workloads, key=lambda workload: workload is not first)]
    rollout = list(map(rollout_of, workloads))
    needed, releasing, smallest = nodes_needed(loads, sku), nodes_needed(rollout, sku) or 0, smallest_sku(rollout, most)
    replicas = count(sum(load.replicas for load in loads), "replica")
    if needed is None:
        verdict = Content.styled(f"✗ A replica must be smaller than a {sku.name} node.", look.BAD)
    else:
        sign, style = ("!", look.CAUTION) if releasing > most else ("✓", look.GOOD)
        release = f", and {releasing} during a release" if releasing > needed else ""
        takes = f"takes {count(needed, 'node')}{release}; the maximum is {most}."
        verdict = Content.styled(f"{sign} Full scale, {replicas}, {takes}", style)
    hint = f"The smallest that fits in {count(most, 'node')} is {smallest.name}." if smallest else None

    def draw(width: int) -> Content:
        name_width = min(max(len(load.name) for load in loads), 12)
        return look.headed(
            f"On one {sku.name} node: {sku.cpu} vCPU, {sku.memory} GiB, less Azure's share",
            *(
                look.hanging(
                    Content(load.name).truncate(name_width, ellipsis=True, pad=True) + " ", _node(load, sku), width
                )
                for load in loads[:_MOST_DRAWN]
            ),
            f"and {len(loads) - _MOST_DRAWN} more" if len(loads) > _MOST_DRAWN else None,
            verdict,
            Content.styled(f"  {hint}", look.MUTED) if hint and sku.general_purpose else None,
        )

    return draw


def _node(load: Load, sku: Sku) -> Content:
    each = per_node(load, sku)
    share = max(load.cpu / sku.cpu, load.memory / sku.memory) * _NODE_CELLS
    # Neighbouring replicas differ in shade, so that they can be counted.
    used = "".join("█▓"[int((cell + 0.5) / share) % 2] for cell in range(min(round(each * share), _NODE_CELLS - 1)))
    return Content.assemble(
        (used, look.INFO),
        ("░" * (_NODE_CELLS - len(used)), look.MUTED),
        f" {each} × {load.cpu:g} vCPU, {gib(load.memory)}",
    )

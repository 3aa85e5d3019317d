"""The tables that long lists are picked from. Their facts come from `wizard.azure`."""

from functools import cache

from textual.content import Content

from wizard.answers.questions import AnswerPath, asked_at
from wizard.azure import regions
from wizard.azure.services import offered
from wizard.azure.skus import CONSUMPTION, CONSUMPTION_PAIRS, SKUS, Sku
from wizard.deployment.values import gib
from wizard.interview.draft import Draft
from wizard.interview.notation import one_line
from wizard.tui import look
from wizard.tui.dialogs import Offer
from wizard.tui.widgets.controls import Menu

NOT_LISTED = "as typed: not in the wizard's list"
_REGION_HEADINGS = ("Region", "Zones", "Beyond Consumption, D and E")


def summary(value: str, detail: str) -> Content:
    return Content.assemble(value, (f"  {detail}", look.MUTED))


def _family(sku: Sku) -> str:
    if sku.gpu:
        return f"{'dedicated' if sku.dedicated else 'serverless'} {sku.gpu.split()[-1]}"
    return sku.name.rstrip("0123456789")


@cache
def _region_offers() -> list[Offer]:
    special = [sku for sku in SKUS.values() if sku.regions is not regions.ALL]
    return [
        Offer(
            name,
            (
                name,
                "yes" if name in regions.WITH_ZONES else ("no", look.MUTED),
                (", ".join(dict.fromkeys(_family(sku) for sku in special if name in sku.regions)), look.MUTED),
            ),
        )
        for name in sorted(regions.ALL)
    ]


def region_menu(draft: Draft, path: AnswerPath) -> Menu:
    region = draft.meaning(path) or one_line(draft.get(path))
    detail = "has zones" if region in regions.WITH_ZONES else "no zones" if region in regions.ALL else ""
    return Menu(_REGION_HEADINGS, _region_offers(), region, summary(region, detail), NOT_LISTED)


def _sku_size(sku: Sku) -> str:
    size = ", ".join(filter(None, (f"{sku.cpu} vCPU", f"{sku.memory} GiB", sku.gpu)))
    return f"{size} a node" if sku.dedicated else f"up to {size}"


def sku_menu(draft: Draft, path: AnswerPath) -> Menu:
    region = draft.meaning(("location",)) or "the region"
    on_azurerm = draft.meaning(("provider",)) != "azapi"

    def offer(sku: Sku) -> Offer:
        here = "yes" if region in sku.regions else ("not listed", look.CAUTION)
        needs = "" if sku.azurerm else ("azapi", look.CAUTION if on_azurerm else look.MUTED)
        billed = "node" if sku.dedicated else "use"
        return Offer(sku.name, (sku.name, f"{sku.cpu:>4}", f"{sku.memory:>3}", sku.gpu, billed, here, needs))

    chosen = SKUS.get(draft.meaning(path))
    return Menu(
        ("Type", "vCPU", "GiB", "GPU", "Pay by", "In region", "Needs"),
        [offer(sku) for sku in SKUS.values() if sku.name != CONSUMPTION or sku is chosen],
        chosen.name if chosen else "",
        summary(chosen.name, _sku_size(chosen)) if chosen else Content(one_line(draft.get(path))),
    )


# No profile can have this name.
NEW_PROFILE = "+"


def profile_menu(draft: Draft, path: AnswerPath) -> Menu:
    skus = {CONSUMPTION: SKUS.get(CONSUMPTION)}
    for index in range(draft.count(("profiles",))):
        if name := draft.meaning(("profiles", index, "name")):
            skus[name] = SKUS.get(draft.meaning(("profiles", index, "sku")))
    offers = [Offer(name, (name, sku.name, _sku_size(sku)) if sku else (name, "", "")) for name, sku in skus.items()]
    if len(skus) == 1:
        offers.append(Offer(NEW_PROFILE, ("A new one", "dedicated", "any size; the next step finds its nodes")))
    typed = draft.meaning(path) or one_line(draft.get(path))
    current = next((name for name in skus if name.lower() == typed.lower()), typed)
    sku = skus.get(current)
    detail = "" if not sku else "billed by the second" if sku.name == CONSUMPTION else f"{sku.name}, {_sku_size(sku)}"
    unlisted = "as typed: of an existing environment"
    return Menu(("Profile", "Type", "Size"), offers, current, summary(current, detail), unlisted)


_PAIRS = [Offer(f"{cpu:g}", (f"{cpu:g}", gib(memory))) for cpu, memory in CONSUMPTION_PAIRS]


def pair_menu(draft: Draft, workload: AnswerPath) -> Menu:
    cpu, memory = draft.meaning((*workload, "cpu")), draft.meaning((*workload, "memory"))
    if cpu is None:
        return Menu(("vCPU", "Memory"), _PAIRS, "", Content(one_line(draft.get((*workload, "cpu")))))
    return Menu(("vCPU", "Memory"), _PAIRS, f"{cpu:g}", Content(f"{cpu:g} vCPU and {gib(memory or cpu * 2)}"))


def choice_menu(draft: Draft, path: AnswerPath) -> Menu:
    """For a choice that is seldom changed, and so should take only one row."""
    asked, current = asked_at(path), draft.meaning(path) or ""
    assert asked
    offers = [Offer(value, (label,)) for value, label in asked.choices.items()]
    return Menu(("",), offers, current, Content(asked.choices.get(current) or one_line(draft.get(path))))


def version_menu(draft: Draft, path: AnswerPath) -> Menu:
    service = offered().get(draft.meaning((*path[:-1], "kind")))
    labels = {"": f"Automatic: {service.usual_version}"} if service else {}
    labels |= {str(version): str(version) for version in (service.versions if service else ())}
    current = one_line(draft.get(path))
    offers = [Offer(value, (label,)) for value, label in labels.items()]
    return Menu(("Version",), offers, current, Content(labels.get(current, current)))


def comes_in_pairs(draft: Draft, workload: AnswerPath) -> bool:
    """Whether the main container alone must be one of Consumption's pairs."""
    profile = draft.meaning((*workload, "profile")) or ""
    return profile.lower() == CONSUMPTION.lower() and not draft.count((*workload, "sidecars"))

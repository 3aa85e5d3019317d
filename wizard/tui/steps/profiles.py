"""Workload profiles: how replicas pack onto nodes, and what each choice would cost."""

import asyncio
from contextlib import suppress
from functools import partial

from textual.content import Content

from wizard.answers import platform
from wizard.answers.questions import AnswerPath
from wizard.azure.skus import CONSUMPTION, SKUS
from wizard.deployment import Deployment, Hosted, Profile
from wizard.deployment.values import NotKnown
from wizard.insight.break_even import Option, options
from wizard.insight.cheapest import Cheapest, cheapest
from wizard.interview.fixes import Fix, has_nodes
from wizard.interview.interview import Interview
from wizard.interview.outline import Entry, entries
from wizard.interview.placement import adopt
from wizard.kinds.pricing import Meter
from wizard.project.review import Review
from wizard.tui import look
from wizard.tui.nodes import packing
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.widgets.form import Form, Items
from wizard.tui.widgets.note import Drawing
from wizard.tui.widgets.table import Row
from wizard.wording import count, listing


class ProfileList(Items):
    EMPTY = "Consumption only. Enter adds dedicated nodes or a GPU."

    def columns(self) -> list[Entry]:
        return list(entries(platform.Profile))

    def row(self, item: AnswerPath) -> Row:
        name, sku, *nodes = super().row(item)
        return name, sku, *(nodes if has_nodes(self.interview.draft, item) else ("", ""))


class ProfilesStep(FormStep):
    NAME = "Profiles"
    LEAD = "Pay by the second on Consumption, or by the node."
    KEYS = asked_on(NAME)

    def __init__(self, interview: Interview) -> None:
        super().__init__(interview)
        self._cheapest: Cheapest | None = None
        self._asked: Review | None = None
        self._answered: Review | None = None

    def make_form(self) -> Form:
        return Form(ProfileList(self.interview, "Workload profiles", ("profiles",)), *self.parts_without("profiles"))

    @property
    def is_busy(self) -> bool:
        return self._answered is not self._asked

    def show(self) -> None:
        if (review := self.interview.review) is not self._asked:
            self._asked = review
            # Not a coroutine yet, since the next key may cancel it before it starts.
            search = partial(self._look_for_cheaper, review)
            self.app.run_worker(search, group="cheapest", exclusive=True)  # type: ignore[arg-type]
        super().show()

    async def _look_for_cheaper(self, review: Review) -> None:
        self._cheapest = await asyncio.to_thread(self._search, review)
        self._answered = review
        if self.is_attached:
            self.on_items_pointed()

    def _search(self, review: Review) -> Cheapest | None:
        with suppress(NotKnown):
            if review.answers and review.deployment and not review.problems:
                return cheapest(review.deployment, review.answers.average_load, Meter(self.interview.rates))
        return None

    def suggestion(self) -> Fix | None:
        found = self._search(self.interview.review) if self.is_busy else self._cheapest
        if found and found.best and found.is_better:
            return Fix("Use the cheapest profiles", partial(adopt, found, found.best))
        return None

    def draw(self, deployment: Deployment) -> Drawing | None:
        profile = next((item for item in deployment.all(Profile) if item.at.path == self.current_item), None)
        hosted, found = deployment.all(Hosted), self._cheapest
        on_it = [workload for workload in hosted if profile and workload.profile == profile.name]
        compared = on_it or [workload for workload in hosted if workload.profile in (None, CONSUMPTION)]
        unused = Content.styled("Nothing runs on it yet: choose it for a workload, one step back.", look.CAUTION)
        fit = packing(profile, on_it) if profile and on_it else None
        choices = options(compared, self.interview.rates, profile if on_it else None) if compared else []
        if not profile and not choices and not found:
            return None
        current = str(profile.sku) if profile and on_it else CONSUMPTION

        def draw(width: int) -> Content:
            return look.paragraphs(
                unused if profile and not on_it else None,
                _proposal(found, width) if found else None,
                fit(width) if fit else None,
                _comparison(choices, compared, current, width) if choices else None,
            )

        return draw


def _proposal(found: Cheapest, width: int) -> Content:
    if not found.best or not found.is_better:
        sign, style = ("✓", look.GOOD) if found.best else ("!", look.CAUTION)
        return Content.styled(f"{sign} {found.verdict}", style)
    rows: list[Row] = [("Type", "Nodes", "A month", "Runs")]
    for group in found.best.groups:
        names = listing(group.workloads) if len(group.workloads) < 4 else count(len(group.workloads), "workload")
        rows.append((group.sku.name, group.node_counts, f"${group.monthly:,.0f}", names))
    if found.best.fee:
        rows.append(("Management", "", f"${found.best.fee:,.0f}", ""))
    return look.stacked(
        Content.assemble(("The cheapest profiles", look.HEADING), ("  f2 Use them", look.INFO)),
        *look.columns(rows, width),
        Content.styled(found.verdict, look.GOOD),
    )


def _comparison(choices: list[Option], workloads: list[Hosted], current: str, width: int) -> Content:
    names = listing(str(item.name) for item in workloads) if len(workloads) < 3 else count(len(workloads), "workload")
    fits_consumption = choices[0].sku == CONSUMPTION
    rows: list[Row] = [("", "Type", "Nodes", "A month", "Cheaper" if fits_consumption else "")]
    for option in choices:
        style = "bold" if option.sku == current else ""
        when = _when_cheaper(option) if fits_consumption and option.sku != CONSUMPTION else ""
        rows.append(
            tuple((cell, style) for cell in ("●" if style else "", option.sku, option.nodes, option.amount, when))
        )
    note = "Load is the month's average, as a share of full scale."
    if not fits_consumption:
        on_gpus = SKUS[choices[0].sku].gpu
        note = "Each replica takes a whole GPU." if on_gpus else "A replica is too large for Consumption."
    return look.headed(
        f"What {names} would cost, from idle to the maximum",
        *look.columns(rows, width),
        Content.styled(note, look.MUTED),
    )


def _when_cheaper(option: Option) -> str:
    """The verdict, short enough for a column."""
    if option.cheaper_from:
        return f"from {option.cheaper_from}% load"
    return "never" if option.verdict.startswith("never") else "on full nodes"

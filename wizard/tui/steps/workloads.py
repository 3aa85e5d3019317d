"""Apps, workers, jobs and container groups, in one list."""

from typing import Any

from wizard.answers.base import Section
from wizard.answers.questions import AnswerPath, questions
from wizard.azure import images
from wizard.deployment import Deployment, Hosted
from wizard.deployment.findings import Finding
from wizard.interview.outline import WORKLOADS, Entry, entries
from wizard.tui import look
from wizard.tui.dialogs import Ask, Reply
from wizard.tui.nodes import packing
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.steps.ingress import IngressStep
from wizard.tui.widgets.form import Form, Items
from wizard.tui.widgets.note import Drawing
from wizard.tui.widgets.table import Row

# The profile comes before the size, which it restricts, and the one field that grows comes last.
_FIRST = ("name", "like", "image", "registry", "profile", "cpu", "memory")
_LAST = ("uses", "env")
# The answer that makes a workload public, with that value and a closed one.
_PUBLIC = {
    "apps": (("ingress", "reach"), "internet", "environment"),
    "container_groups": (("address",), "public", "none"),
}
_KINDS = (
    Reply("a", "App", "serves requests"),
    Reply("w", "Worker", "keeps running, with no ingress"),
    Reply("j", "Job", "runs to its end: by hand, cron or event"),
    Reply("g", "Container group", "one fixed copy on Container Instances"),
)


class WorkloadList(Items):
    EMPTY = "Nothing runs yet. Enter adds an app, a worker or a job."

    def entries_of(self, section: type[Section]) -> list[Entry]:
        keys = [key for key in questions(section) if key != "ingress"]
        order = [*_FIRST, *(key for key in keys if key not in (*_FIRST, *_LAST)), *_LAST]
        # `like` and `uses` need no fold, since they stay hidden until there is something to name.
        ordered = entries(section, sorted(keys, key=order.index))
        return [entry._replace(fold=None) if entry.path[0] in (*_FIRST, *_LAST) else entry for entry in ordered]

    def findings_of(self, item: AnswerPath) -> list[Finding]:
        return [finding for finding in super().findings_of(item) if WorkloadsStep.asks(finding.at.path)]

    def headings(self) -> Row:
        return "Name", "Kind", "Image"

    def row(self, item: AnswerPath) -> Row:
        kind = {"apps": "app", "jobs": "job", "container_groups": "group"}[str(item[0])]
        if kind == "app" and self.interview.draft.meaning((*item, "ingress", "reach")) == "none":
            kind = "worker"
        return self.cell((*item, "name")), (kind, look.MUTED), self.cell((*item, "image"))

    async def add(self) -> None:
        async def chosen(key: str | None) -> None:
            if key:
                await self.append(*self._fresh(key))

        await self.app.push_screen(Ask("Add a workload", None, *_KINDS), chosen)

    async def copy(self) -> None:
        """Nothing is opened to the internet unasked."""
        assert self.current
        draft, item = self.interview.draft, self.current
        key, public, closed = _PUBLIC.get(str(item[0]), ((), None, None))
        is_public = bool(key) and draft.meaning((*item, *key)) == public
        await super().copy()
        if is_public:
            self.interview.answer({(*item[:-1], draft.count(item[:-1]) - 1, *key): closed})
            where = "Ingress" if item[0] == "apps" else "Address"
            self.notify(f"The copy is not open to the internet. Change that under {where}.")

    def _fresh(self, key: str) -> tuple[AnswerPath, dict[str, Any]]:
        draft = self.interview.draft
        # Nothing is opened to the internet unasked, but for the first app.
        reach = "environment" if draft.count(("apps",)) else "internet"
        fresh: dict[str, tuple[AnswerPath, dict[str, Any]]] = {
            "a": (("apps",), {"ingress": {"reach": reach}}),
            "w": (("apps",), {"name": "worker"}),
            "j": (("jobs",), {"name": "task", "image": images.JOB_PLACEHOLDER}),
            "g": (("container_groups",), {"name": "group"}),
        }
        return fresh[key]


class WorkloadsStep(FormStep):
    NAME = "Workloads"
    LEAD = "What runs. Who can reach it comes later, under Ingress."
    KEYS = asked_on(NAME)

    @classmethod
    def asks(cls, path: AnswerPath) -> bool:
        return super().asks(path) and not IngressStep.asks(path)

    def make_form(self) -> Form:
        workloads = WorkloadList(self.interview, "Workloads", *((key,) for key in WORKLOADS))
        return Form(workloads, *self.parts_without(*WORKLOADS))

    def draw(self, deployment: Deployment) -> Drawing | None:
        hosted = deployment.all(Hosted)
        current = next((workload for workload in hosted if workload.at.path == self.current_item), None)
        if not current:
            return None
        return packing(current.runs_on(), [other for other in hosted if other.profile == current.profile], current)

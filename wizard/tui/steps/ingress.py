"""Who can reach each app, and what Azure needs for that."""

from wizard.answers.base import Section
from wizard.answers.questions import AnswerPath
from wizard.deployment import App, Deployment
from wizard.deployment.findings import Finding
from wizard.insight import reach
from wizard.interview.outline import Entry, entries
from wizard.tui import look
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.widgets.form import Form, Items
from wizard.tui.widgets.note import Drawing
from wizard.tui.widgets.request import RequestView
from wizard.tui.widgets.table import Row


class AppList(Items):
    EDITABLE = False
    EMPTY = "Only apps have ingress, and there is none. ^n moves on."

    def show(self, section: AnswerPath) -> None:
        super().show(section)
        # With one app there is none to choose.
        self.table.display = len(self.table.rows) != 1

    def entries_of(self, section: type[Section]) -> list[Entry]:
        return list(entries(section, ["ingress"]))

    def findings_of(self, item: AnswerPath) -> list[Finding]:
        return super().findings_of((*item, "ingress"))

    def help(self) -> tuple[str, str, str]:
        text = (
            "Each app has its own ingress. Without a front end, an environment serves either the internet or the VNet."
        )
        return self.heading, text, super().help()[2]

    def headings(self) -> Row:
        return "App", "Reached by", "Port"

    def row(self, item: AnswerPath) -> Row:
        port = (*item, "ingress", "port")
        closed = self.interview.draft.waits_for(port)
        return self.cell((*item, "name")), self.cell((*item, "ingress", "reach")), "" if closed else self.cell(port)


class IngressStep(FormStep):
    NAME = "Ingress"
    LEAD = "Say who should reach each app, and the rest follows."
    KEYS = asked_on(NAME)

    @classmethod
    def asks(cls, path: AnswerPath) -> bool:
        return super().asks(path) or (path[0] == "apps" and path[2:3] == ("ingress",))

    def make_form(self) -> Form:
        self._request = RequestView(self.interview)
        return Form(AppList(self.interview, "Apps", ("apps",)), *self.parts_without(), self._request)

    def _app(self, deployment: Deployment) -> App | None:
        return next((app for app in deployment.all(App) if app.at.path == self.current_item), None)

    def on_items_pointed(self) -> None:
        deployment = self.interview.review.deployment
        self._request.follow(self._app(deployment) if deployment else None, deployment)
        super().on_items_pointed()

    def draw(self, deployment: Deployment) -> Drawing | None:
        app = self._app(deployment)
        facts = reach.facts(app, deployment) if app else []
        return (lambda width: look.facts("What follows", width, *facts)) if facts else None

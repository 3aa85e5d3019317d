"""The name, the region and the provider, and folded away, the stages."""

from wizard.answers.partial import STAGES
from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.widgets.form import Fold, Form
from wizard.tui.widgets.stage_list import StageList
from wizard.wording import listing


class StagesFold(Fold):
    def make_form(self) -> Form:
        return Form(StageList(self.interview))

    def paths_in(self, section: AnswerPath) -> list[AnswerPath]:
        return [(STAGES,)]

    def is_asked(self) -> bool:
        return True

    def summary(self) -> str:
        return listing(self.interview.design.stages) or "such as dev and prod"

    def help(self) -> tuple[str, str, str]:
        return self.heading, "Optional. Deploys one design several times.", "enter fold or unfold"


class ProjectStep(FormStep):
    NAME = "Project"
    LEAD = "Every answer has a working default: ^n moves on."
    KEYS = (*asked_on(NAME), STAGES)

    def make_form(self) -> Form:
        return Form(*self.parts_without(STAGES), StagesFold(self.interview, Answers, "Stages", []))

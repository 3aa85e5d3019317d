"""What every piece of a form has: a place in the answers, help, and findings."""

from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from wizard.answers.questions import AnswerPath
from wizard.deployment.findings import Finding
from wizard.interview.fixes import Fix, fix_for
from wizard.interview.interview import Interview
from wizard.tui import look
from wizard.tui.findings import described
from wizard.tui.widgets.note import Note


class Part(Widget):
    """A piece of a form. It is told which section it shows, so one form serves every item of a list."""

    # It draws nothing of its own. Textual would otherwise work out its styles on every paint.
    BLANK = True

    def __init__(self, interview: Interview) -> None:
        super().__init__()
        self.interview = interview
        self.path: AnswerPath = ()
        self.remarks = Remarks(interview)

    def show(self, section: AnswerPath) -> None:
        raise NotImplementedError

    def holds(self, path: AnswerPath) -> bool:
        raise NotImplementedError

    async def reveal(self, path: AnswerPath) -> Widget:
        """Unfold and select what it takes to see a field, and return what should have the focus."""
        raise NotImplementedError

    def help(self) -> tuple[str, str, str]:
        """A title, a text, and the keys that work here."""
        raise NotImplementedError

    def appear(self, wanted: bool) -> None:
        # A field that only its finding keeps in view must not vanish while it is being mended.
        self.display = wanted or self.has_focus_within


class Remarks(Note):
    """Findings, each with its fix if it has one."""

    class FixChosen(Message):
        def __init__(self, fix: Fix) -> None:
            super().__init__()
            self.fix = fix

    def __init__(self, interview: Interview) -> None:
        super().__init__()
        self._interview = interview
        self.findings: list[Finding] = []
        self._fixes: list[Fix | None] = []

    def report(self, findings: list[Finding]) -> None:
        if findings or self.findings:
            self.findings, self._fixes = findings, [fix_for(finding, self._interview) for finding in findings]
            self.show(self._draw if findings else None)

    def _draw(self, width: int) -> Content:
        pairs = enumerate(zip(self.findings, self._fixes, strict=True))
        return look.stacked(*(described(finding, width, fix, f"fix({index})") for index, (finding, fix) in pairs))

    def action_fix(self, index: int) -> None:
        if fix := self._fixes[index]:
            self.post_message(self.FixChosen(fix))

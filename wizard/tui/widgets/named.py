"""Questions whose answers name other items of the design, which are offered."""

from typing import Any

from textual.content import Content

from wizard.answers.base import Section
from wizard.answers.questions import AnswerPath, asked_at, questions
from wizard.azure import images
from wizard.deployment import Workload
from wizard.interview.draft import Draft
from wizard.interview.interview import Interview
from wizard.interview.notation import one_line
from wizard.interview.outline import Entry
from wizard.tui import look
from wizard.tui.dialogs import Offer
from wizard.tui.widgets.controls import Checks, Menu
from wizard.tui.widgets.field import ChoiceField, Field, PickedField
from wizard.tui.widgets.part import Part


def naming_parts(interview: Interview, section: type[Section], entry: Entry) -> list[Part]:
    """Empty for any other question."""
    if entry.path == ("registry",) and "like" in questions(section):
        return [OwnImageField(interview, entry)]
    if not entry.asked.question.names:
        return []
    if entry.asked.shape == "lines":
        return [NamesField(interview, entry)]
    return [(LikeField if entry.asked.key == "like" else NameField)(interview, entry, _menu)]


def _candidates(draft: Draft, path: AnswerPath) -> dict[str, str]:
    """The name of each, with what it is."""
    asked = asked_at(path)
    assert asked
    items = ((key, index) for key in asked.question.names for index in range(draft.count((key,))))
    return {
        name: one_line(draft.get((*item, "kind")) or draft.get((*item, "image")))
        for item in items
        if item != path[:2] and (name := draft.meaning((*item, "name")))
    }


def _menu(draft: Draft, path: AnswerPath) -> Menu:
    asked, current = asked_at(path), draft.meaning(path) or one_line(draft.get(path))
    assert asked
    unset = asked.question.hint or "none"
    offers = [Offer(name, (name, (what, look.MUTED))) for name, what in _candidates(draft, path).items()]
    summary = Content(current) if current else Content.styled(unset, look.MUTED)
    return Menu(("", ""), [Offer("", ((unset, look.MUTED), "")), *offers], current, summary, "as typed")


class NameField(PickedField):
    def is_asked(self) -> bool:
        draft = self.interview.draft
        return super().is_asked() and bool(draft.get(self.path) or _candidates(draft, self.path))


class LikeField(NameField):
    def chosen(self, value: str) -> None:
        """A workload that was just added has a placeholder, which would hide the image that it inherits."""
        image, draft = (*self.path[:-1], "image"), self.interview.draft
        is_placeholder = draft.get(image) in (images.WEB_PLACEHOLDER, images.JOB_PLACEHOLDER)
        self.interview.answer({self.path: value, **({image: None} if value and is_placeholder else {})})


class OwnImageField(ChoiceField):
    """Says nothing about an image that is inherited."""

    def is_asked(self) -> bool:
        draft, workload = self.interview.draft, self.path[:-1]
        return bool(draft.get((*workload, "image")) or draft.get(self.path) or not draft.get((*workload, "like")))


class NamesField(Field):
    KEYS = "← → move · space turn on or off"
    control: Checks

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview, entry)
        self.control = Checks(self._turn)

    def _given(self) -> list[Any]:
        draft = self.interview.draft
        given = draft.meaning(self.path) or draft.get(self.path) or []
        return list(given) if isinstance(given, list) else [given]

    def is_asked(self) -> bool:
        return super().is_asked() and bool(self._given() or _candidates(self.interview.draft, self.path))

    def follow(self) -> None:
        given = [one_line(name) for name in self._given()]
        connected = self._connected()
        labels = {
            name: f"{name} (connected)" if name in connected and name not in given else name
            for name in (*_candidates(self.interview.draft, self.path), *given)
        }
        self.control.check(labels, given)

    def _connected(self) -> list[str]:
        """A variable, a scale rule or the workload that it is like can connect a service too."""
        deployment, draft = self.interview.review.deployment, self.interview.draft
        workloads = (item for item in deployment.all(Workload) if item.at.path == self.path[:2]) if deployment else ()
        services = (link.service.at.path[:2] for workload in workloads for link in workload.connections)
        return [draft.meaning((*path, "name")) for path in services if path[:1] == ("services",)]

    def _turn(self, name: str) -> None:
        others = [given for given in self._given() if one_line(given) != name]
        self.interview.answer({self.path: others if name in self.control.checked else [*others, name]})

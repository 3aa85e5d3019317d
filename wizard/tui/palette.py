"""What the command palette finds: fields, rules, and explanations of Azure's errors."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from wizard.answers.questions import asked_at
from wizard.deployment.values import dotted
from wizard.explain import Explanation, explanations, match
from wizard.project.rule_book import rule_book
from wizard.tui import look
from wizard.tui.dialogs import Reader
from wizard.tui.manual import rule_text
from wizard.tui.places import every_field, place_of
from wizard.tui.steps import STEPS, step_of

if TYPE_CHECKING:
    from wizard.tui.flow import Flow

_MOST_HITS = 30


class _Entry(NamedTuple):
    title: str
    detail: str
    more_words: str
    run: Callable[[], object]


class _Searched(Provider):
    """Every word must occur. Fuzzy matching finds too much in thousands of fields, and takes too long."""

    RANK = 0.0
    _entries: list[_Entry]

    @property
    def flow(self) -> "Flow":
        return cast("Flow", self.screen)

    def entries(self) -> Iterable[_Entry]:
        raise NotImplementedError

    async def startup(self) -> None:
        self._entries = list(self.entries())

    async def search(self, query: str) -> Hits:
        words = query.lower().split()
        scored = []
        for entry in self._entries:
            title, everything = entry.title.lower(), f"{entry.title} {entry.more_words}".lower()
            if all(word in everything for word in words):
                in_title = sum(len(word) for word in words if word in title)
                scored.append((self.RANK + in_title / len(title) / 2, entry))
        for score, entry in sorted(scored, key=lambda pair: -pair[0])[:_MOST_HITS]:
            yield self.hit(score, entry)

    def hit(self, score: float, entry: _Entry) -> Hit:
        return Hit(score, _display(entry), entry.run, text=entry.title)


def _display(entry: _Entry) -> Content:
    return Content.assemble(entry.title, (f"  {entry.detail}", f"not bold {look.MUTED}"))


class Commands(_Searched):
    RANK = 0.5

    def entries(self) -> Iterator[_Entry]:
        for index, step in enumerate(STEPS):
            yield _Entry(step.NAME, "step", "step go", partial(self.flow.action_go, index))
        for key, action, title in self.flow.COMMAND_KEYS:
            yield _Entry(title, key, key, partial(self.flow.run_action, action))

    async def discover(self) -> Hits:
        for entry in self._entries:
            yield DiscoveryHit(_display(entry), entry.run, text=entry.title)


class Fields(_Searched):
    RANK = 0.4

    def entries(self) -> Iterator[_Entry]:
        draft = self.flow.interview.draft
        for path in every_field(draft):
            asked = asked_at(path)
            assert asked
            key = dotted(path)
            step = STEPS[step_of(path)].NAME
            words = f"{step} {key} {key.replace('_', ' ')} {' '.join(asked.choices.values())}"
            title = " › ".join(place_of(path, draft))
            yield _Entry(title, f"{step}: {key}", words, partial(self.flow.jump_to, path))


class Knowledge(_Searched):
    def entries(self) -> Iterator[_Entry]:
        yield from map(self._explained, explanations())
        for rule in rule_book():
            name = f"rule {rule.id}"
            yield _Entry(rule.summary, name, name, partial(self._open, partial(Reader, name, rule_text(rule))))

    def _explained(self, entry: Explanation) -> _Entry:
        reader = partial(Reader, "Explanation", lambda width: Content(entry.as_text(width)))
        words = f"explain {entry.id} {' '.join(entry.codes)}"
        return _Entry(entry.title, f"explain {entry.id}", words, partial(self._open, reader))

    async def _open(self, reader: Callable[[], Reader]) -> None:
        await self.app.push_screen(reader())

    async def search(self, query: str) -> Hits:
        """A pasted error is matched as `aca-wizard explain` would."""
        matched = [self._explained(entry) for entry in match(query)]
        for place, entry in enumerate(matched):
            yield self.hit(0.39 - place / 1000, entry)
        async for hit in super().search(query):
            if hit.text not in [entry.title for entry in matched]:
                yield hit

"""The answers as they were typed, which need not be valid yet."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from pydantic import ValidationError

from wizard.answers.base import Section, clean_key, is_blank
from wizard.answers.partial import STAGES, adapter_of, spelled_out, value_at
from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath, Asked, applies, questions, section_at, whole_answer
from wizard.answers.stages import REMOVE
from wizard.azure.skus import CONSUMPTION
from wizard.interview import renaming
from wizard.interview.notation import REFERENCES
from wizard.interview.outline import WORKLOADS

# Holds a section's answers while their questions do not apply. No cleaned key has capitals.
_SHELF = "SHELF"
_KNOWN_AS = "known as"
_PORT_WAS_FOR = "port was for"
# Saved under azapi too, for the way back.
_NEVER_SHELVED = ("provider_version",)


class Draft:
    """An answer is shelved when its question stops applying, and comes back when it applies again.

    One that was out of place in the file it came from is not shelved, so that it draws its finding.
    An answer is replaced and never changed in place, since a field compares it with the one that it loaded.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    @classmethod
    def of_file(cls, given: dict[str, Any]) -> "Draft":
        return cls(deepcopy(spelled_out(given, as_fields=True)))

    def get(self, path: AnswerPath) -> Any:
        return value_at(self.data, path)

    def meaning(self, path: AnswerPath) -> Any:
        """The answer as its type, or its default if it is blank, or None if it is malformed."""
        section = section_at(path[:-1])
        assert section
        return _meaning(section, str(path[-1]), self.get(path))

    def count(self, path: AnswerPath) -> int:
        items = self.get(path)
        return len(items) if isinstance(items, list) else 0

    def waits_for(self, path: AnswerPath) -> AnswerPath | None:
        """The first question along the path that does not apply, if there is one."""
        section: type[Section] | None = Answers
        for depth, key in enumerate(path):
            if section and isinstance(key, str) and (asked := questions(section).get(key)):
                if asked.question.when and not _applies(section, asked, self.get(path[:depth])):
                    return path[: depth + 1]
                if asked.question.only_when_given and not self.get(path[: depth + 1]):
                    return path[: depth + 1]
                section = asked.section
        return None

    def set(self, path: AnswerPath, value: Any) -> None:
        """An empty value takes the answer away."""
        section, key = section_at(path[:-1]), str(path[-1])
        assert section
        holder = self._holder(path[:-1])
        conditional = [asked for asked in questions(section).values() if asked.question.when]
        applied = {asked.key for asked in conditional if _applies(section, asked, holder)}
        if key == "name" and renaming.is_followed(path[:-1]):
            self._follow_rename(path[:-1], value)
        if path[0] == "apps" and path[2:] == ("image",):
            holder.setdefault(_SHELF, {}).setdefault(_PORT_WAS_FOR, holder.get(key))
        elif path[0] == "apps" and path[2:] == ("ingress", "port"):
            self.confirm_port(path[:2])
        if value in (None, "", [], {}):
            holder.pop(key, None)
        else:
            holder[key] = value
        for asked in conditional:
            if _applies(section, asked, holder):
                if asked.key in holder.get(_SHELF, ()):
                    holder.setdefault(asked.key, holder[_SHELF].pop(asked.key))
            elif asked.key in applied and asked.key in holder and asked.key not in _NEVER_SHELVED:
                holder.setdefault(_SHELF, {})[asked.key] = holder.pop(asked.key)

    def change(self, path: AnswerPath, value: Any) -> None:
        """Sets an answer, an entry of one or an item of a list, given as a file would hold it. None removes it."""
        section, key, held = section_at(path[:-1]), path[-1], self.get(path[:-1])
        if section and key in questions(section):
            self.set(path, deepcopy(spelled_out({key: value}, section, as_fields=True).get(key)))
        elif value is None:
            if (around := whole_answer(path)) != path and (entries := self.get(around)):
                self._holder(around[:-1])[str(around[-1])] = deepcopy(entries)
            self.remove(path)
        elif isinstance(key, int):
            items = held if isinstance(held, list) else []
            self.set(path[:-1], [*items[:key], deepcopy(value), *items[key + 1 :]])
        else:
            self.set(path[:-1], (held if isinstance(held, dict) else {}) | {key: deepcopy(value)})

    def image_of_port(self, app: AnswerPath) -> Any:
        """The image that an app had before this one, if its port has not been answered since."""
        return self.get((*app, _SHELF, _PORT_WAS_FOR))

    def confirm_port(self, app: AnswerPath) -> None:
        self.remove((*app, _SHELF, _PORT_WAS_FOR))

    def add(self, path: AnswerPath, item: Mapping[str, Any]) -> int:
        """Append a copy of `item` with whatever it must have, under a free name. Returns its index."""
        section = section_at(path)
        assert section
        required = {
            key: asked.question.suggested for key, asked in questions(section).items() if asked.question.suggested
        }
        fresh: dict[str, Any] = required | deepcopy(dict(item))
        # A copy is not what its original was.
        fresh.pop("renamed_from", None)
        fresh.get(_SHELF, {}).pop(_KNOWN_AS, None)
        if isinstance(fresh.get("name"), str):
            fresh["name"] = self._free_name(path, fresh["name"])
        self.set(path, [*(self.get(path) if self.count(path) else []), fresh])
        return self.count(path) - 1

    def remove(self, path: AnswerPath) -> None:
        """Take away whatever is at the path, be it an item of a list or a key that is not a question."""
        holder, key = self.get(path[:-1]), path[-1]
        if isinstance(holder, list) and isinstance(key, int):
            del holder[key]
        elif isinstance(holder, dict):
            holder.pop(key, None)

    def reviewed(self) -> dict[str, Any]:
        """A copy without the shelves."""
        copy: dict[str, Any] = _without_shelves(Answers, self.data)
        return copy

    def reviewed_at(self, path: AnswerPath) -> Any:
        """A section, or a list of them, without its shelves."""
        section = section_at(path)
        return _without_shelves(section, self.get(path)) if section else self.get(path)

    def keepable(self) -> dict[str, Any]:
        """A copy without what no field shows: an unknown key, such as `password`, may hold a secret."""
        return _only_asked(Answers, self.data)

    def _holder(self, path: AnswerPath) -> dict[str, Any]:
        holder: Any = self.data
        for depth, key in enumerate(path):
            kind = list if depth + 1 < len(path) and isinstance(path[depth + 1], int) else dict
            if not isinstance(self.get(path[: depth + 1]), kind):
                holder[key] = kind()
            holder = holder[key]
        found: dict[str, Any] = holder
        return found

    def names(self, path: AnswerPath) -> list[str]:
        return [str(self.get((*path, index, "name"))).strip().lower() for index in range(self.count(path))]

    def _free_name(self, path: AnswerPath, wanted: str) -> str:
        # Workloads of all kinds share their names, and so do a workload's containers.
        section = section_at(path[:-1])
        assert section
        lists = [key for key, asked in questions(section).items() if asked.shape == "sections"]
        taken = {name for key in lists for name in self.names((*path[:-1], key))}
        taken.add(str(self.get((*path[:-1], "name"))) if len(path) > 1 else "")
        stem, dash, number = wanted.rpartition("-")
        stem = stem if dash and number.isdecimal() else wanted
        candidates = (wanted, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
        return next(name for name in candidates if name.lower() not in taken)

    def known_as(self, item: AnswerPath) -> str:
        """The name by which other answers refer to an item, which lags while its own is empty or taken."""
        return str(self.get((*item, _SHELF, _KNOWN_AS)) or self.get((*item, "name")) or "").strip()

    def _follow_rename(self, item: AnswerPath, typed: str | None) -> None:
        """What refers to an item stays with it while it is renamed, even through names that are empty or taken."""
        old, new, kind = self.known_as(item), (typed or "").strip(), str(item[-2])
        shelf = self._holder(item).setdefault(_SHELF, {})
        shelf[_KNOWN_AS] = old
        # A variable can name a service or a workload alike.
        shared = ("services", *WORKLOADS)
        lists = [(key,) for key in shared] if kind in shared else [item[:-1]]
        others = [(*path, index) for path in lists for index in range(self.count(path)) if (*path, index) != item]
        taken = {self.known_as(other).lower() for other in others}
        if kind == "profiles":
            taken.add(CONSUMPTION.lower())
        # A dot would be read as the start of a part, as in db.url.
        if new and new.lower() not in taken and "." not in new:
            shelf[_KNOWN_AS] = new
            if old and old.lower() not in taken:
                renaming.follow(self.data, kind, old, new, renaming.holders_of(self.data, item, old.lower()))

    def followed_items(self) -> list[AnswerPath]:
        """Those that other answers can name."""
        outer = [(key, index) for key in self.data for index in range(self.count((key,)))]
        lists = [(*path, key) for path in outer if isinstance(item := self.get(path), dict) for key in item]
        inner = [(*path, index) for path in lists for index in range(self.count(path))]
        return [path for path in (*outer, *inner) if renaming.is_followed(path) and isinstance(self.get(path), dict)]


def _meaning(section: type[Section], key: str, raw: Any) -> Any:
    if is_blank(raw):
        return questions(section)[key].default
    try:
        return adapter_of(section, key).validate_python(raw)
    except ValidationError:
        return None


def _applies(section: type[Section], asked: Asked, holder: Any) -> bool:
    given = holder if isinstance(holder, dict) else {}
    beside = {}
    for key in asked.question.when:
        meaning = _meaning(section, key, given.get(key))
        # The review stands the default in for a malformed answer.
        beside[key] = questions(section)[key].default if meaning is None else meaning
    return applies(asked.question, beside)


def _without_shelves(section: type[Section], given: Any) -> Any:
    if isinstance(given, list):
        return [_without_shelves(section, item) for item in given]
    if not isinstance(given, dict):
        return given
    asked = questions(section)
    return {
        key: _without_shelves(part, value) if key in asked and (part := asked[key].section) else value
        for key, value in given.items()
        if key != _SHELF
    }


def _only_asked(section: type[Section], given: Any) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    for key, value in given.items() if isinstance(given, dict) else ():
        asked = questions(section).get(key)
        if key == _SHELF:
            kept[key] = _only_asked(section, value)
        elif key == STAGES and isinstance(value, dict):
            kept[key] = {stage: _only_asked(section, override) for stage, override in value.items()}
        elif key == REMOVE or (asked and value is None):
            kept[key] = value
        elif asked and asked.section and asked.shape == "sections":
            kept[key] = [_only_asked(asked.section, item) for item in value] if isinstance(value, list) else []
        elif asked and asked.section:
            kept[key] = _only_asked(asked.section, value)
        elif asked and asked.shape == "pairs" and isinstance(value, dict):
            kept[key] = {name: _only_reference(item) for name, item in value.items()}
        elif asked:
            kept[key] = value
    return kept


def _only_reference(value: Any) -> Any:
    known = (*REFERENCES, "format")
    return {key: item for key, item in value.items() if clean_key(key) in known} if isinstance(value, dict) else value

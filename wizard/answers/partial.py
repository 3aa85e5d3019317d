"""Answers that need not be complete or valid, brought to one spelling so that they can be compared and merged."""

import operator
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from wizard.answers import several
from wizard.answers.addresses import as_reference, given_as_reference
from wizard.answers.base import Section, clean_key, is_blank
from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath, Asked, questions
from wizard.answers.scalars import Null
from wizard.answers.types import Listed
from wizard.answers.workloads import INHERITED

STAGES = "stages"


def spelled_out(
    given: Any, section: type[Section] = Answers, *, typed: bool = False, blanks: bool = False, as_fields: bool = False
) -> Any:
    """With clean keys and no short forms. What is malformed stays as it is, and draws its finding later.

    `typed` also gives each value its saved form, so that 512Mi equals 0.5Gi. `blanks` keeps empty answers, as None.
    `as_fields` gives each value the form that its field on the screens holds.
    """
    if isinstance(given, dict):
        given = section.with_whole_values(given)
        cleaned: dict[str, Any] = {}
        for spelling, value in given.items():
            key = clean_key(str(spelling))
            if key in cleaned and not as_fields:
                return given
            while key in cleaned:
                key += " (again)"
            cleaned[key] = None if is_blank(value) else value
        given = {key: value for key, value in cleaned.items() if blanks or value is not None}
    given = section.expand(given)
    if not isinstance(given, dict):
        return given
    # An image that is left to `like` stays unsaid.
    given = {key: value for key, value in given.items() if (key, value) != ("image", INHERITED)}
    spelled = dict(given)
    for key, value in given.items():
        if value is not None and (asked := questions(section).get(key)):
            spelled[key] = _answer(value, section, asked, typed=typed, blanks=blanks, as_fields=as_fields)
        elif key == STAGES and isinstance(value, list) and all(isinstance(name, str) for name in value):
            spelled[key] = {name: {} for name in value}
        elif key == STAGES and isinstance(value, dict):
            spelled[key] = {
                name: {} if is_blank(stage) else spelled_out(stage, typed=typed, blanks=True)
                for name, stage in value.items()
            }
    return spelled


def _answer(value: Any, section: type[Section], asked: Asked, *, typed: bool, blanks: bool, as_fields: bool) -> Any:
    with suppress(PydanticCustomError):
        if Listed in asked.info.metadata and (asked.section or as_fields):
            value = several.entries(value)
        elif as_fields and asked.shape == "pairs":
            value = several.pairs(value)
        elif as_fields and asked.shape == "text" and isinstance(value, dict) and (address := given_as_reference(value)):
            value = as_reference(address)
    if asked.section:
        part = partial(spelled_out, section=asked.section, typed=typed, blanks=blanks, as_fields=as_fields)
        if asked.shape == "section":
            return part(value)
        return list(map(part, value)) if isinstance(value, list) else value
    if blanks and asked.shape == "pairs" and isinstance(value, dict):
        # A quoted empty text is a value, and only YAML's null takes an entry away.
        taken_away = {name: None for name, item in value.items() if item is None or type(item) is Null}
        rest = {name: item for name, item in value.items() if name not in taken_away}
        return (saved_form(section, asked.key, rest) if typed else rest) | taken_away
    return saved_form(section, asked.key, value) if typed else value


def saved_form(section: type[Section], key: str, value: Any) -> Any:
    """One answer as the answers file would hold it, or as it was given if it is malformed."""
    adapter = adapter_of(section, key)
    try:
        saved = adapter.dump_python(adapter.validate_python(value), mode="json", exclude_defaults=True)
    except ValidationError:
        return value
    return number(saved) if key == "cpu" else saved


def number(text: str) -> float:
    return float(text) if "." in text else int(text)


@cache
def adapter_of(section: type[Section], key: str) -> TypeAdapter[Any]:
    info = questions(section)[key].info
    return TypeAdapter(Annotated[info.annotation, *info.metadata])  # type: ignore[arg-type]


def value_at(given: Any, path: AnswerPath) -> Any:
    for key in path:
        if isinstance(key, int):
            given = given[key] if isinstance(given, list) and key < len(given) else None
        else:
            given = given.get(key) if isinstance(given, dict) else None
    return given


def name_of(item: Any) -> str | None:
    name = item.get("name") if isinstance(item, dict) else None
    return name.strip().lower() if isinstance(name, str) else None


def by_name(items: Any) -> dict[str, Any] | None:
    """None unless it is a list of things that each have a name of their own."""
    if not isinstance(items, list):
        return None
    named = {name: item for item in items if (name := name_of(item))}
    return named if len(named) == len(items) else None


def counterparts(old: list[Any], new: list[Any]) -> dict[int, int]:
    """The new index of each item that stays in a list, though it be moved, changed or renamed."""
    pairs: dict[int, int] = {}
    for same in (_same_name, operator.eq, _renamed):
        free = [index for index in range(len(new)) if index not in set(pairs.values())]
        for index, item in enumerate(old):
            found = None if index in pairs else next((other for other in free if same(item, new[other])), None)
            if found is not None:
                pairs[index] = found
                free.remove(found)
    return pairs


def _same_name(old: Any, new: Any) -> bool:
    return name_of(old) is not None and name_of(old) == name_of(new)


def _renamed(old: Any, new: Any) -> bool:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return False
    keys = (old.keys() | new.keys()) - {"name", "renamed_from"}
    return 2 * sum(old.get(key) == new.get(key) for key in keys) > len(keys) - (name_of(old) is None)

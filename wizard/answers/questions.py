"""The questions as a tree, for whatever walks them: the screens, the docs and the messages."""

from collections.abc import Iterator, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from wizard.answers.base import Question, Section
from wizard.answers.project import Answers

AnswerPath = tuple[str | int, ...]
Shape = Literal["text", "choice", "flag", "lines", "pairs", "section", "sections"]


class Asked(NamedTuple):
    key: str
    question: Question
    info: FieldInfo
    shape: Shape
    section: type[Section] | None
    """The model of a section, or of each of a list's items."""
    choices: Mapping[Any, str]

    @property
    def default(self) -> Any:
        """None for lists and sections, and where an answer is required."""
        return None if self.info.is_required() or self.info.default_factory else self.info.default


def _bare(annotation: Any) -> Any:
    """Without None and without metadata."""
    while get_origin(annotation) in (Annotated, Union, UnionType):
        annotation = next(arg for arg in get_args(annotation) if arg is not NoneType)
    return annotation


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _asked(key: str, info: FieldInfo) -> Asked:
    question = next(item for item in info.metadata if isinstance(item, Question))
    kind = _bare(info.annotation)
    if _is_section(kind):
        return Asked(key, question, info, "section", kind, {})
    if get_origin(kind) is list and _is_section(item := _bare(get_args(kind)[0])):
        return Asked(key, question, info, "sections", item, {})
    if get_origin(kind) is Literal:
        choices = question.choices or {option: str(option) for option in get_args(kind)}
        return Asked(key, question, info, "choice", None, choices)
    shapes: dict[Any, Shape] = {list: "lines", dict: "pairs", bool: "flag"}
    return Asked(key, question, info, shapes.get(get_origin(kind) or kind, "text"), None, {})


@cache
def questions(section: type[Section]) -> dict[str, Asked]:
    return {key: _asked(key, info) for key, info in section.model_fields.items()}


def is_within(path: AnswerPath, around: AnswerPath) -> bool:
    return path[: len(around)] == around


def section_at(path: AnswerPath) -> type[Section] | None:
    section: type[Section] | None = Answers
    for key in path:
        if section and isinstance(key, str):
            asked = questions(section).get(key)
            section = asked and asked.section
    return section


def asked_at(path: AnswerPath) -> Asked | None:
    section = section_at(path[:-1]) if path else None
    return questions(section).get(str(path[-1])) if section else None


def _along(path: AnswerPath) -> Iterator[tuple[AnswerPath, Asked]]:
    """The questions that a path goes through, from the outermost."""
    for depth in range(1, len(path) + 1):
        if asked := asked_at(path[:depth]):
            yield path[:depth], asked


def files_showing(path: AnswerPath) -> tuple[str, ...]:
    """The files in which an answer may show, the likeliest first."""
    return tuple(name for _, asked in reversed(list(_along(path))) for name in asked.question.files)


def whole_answer(path: AnswerPath) -> AnswerPath:
    """The list or mapping of values that a path leads into, or else the path itself."""
    return next((around for around, asked in _along(path) if asked.shape in ("lines", "pairs")), path)


def decides(path: AnswerPath) -> bool:
    """Whether other answers are needed or ignored because of this one."""
    asked, section = asked_at(path), section_at(path[:-1])
    if not asked or not section:
        return False
    return asked.question.decides or any(asked.key in other.question.when for other in questions(section).values())


def every_question(section: type[Section] = Answers, path: AnswerPath = ()) -> Iterator[tuple[AnswerPath, Asked]]:
    """Depth first, with 0 standing for any item of a list."""
    for key, asked in questions(section).items():
        yield (*path, key), asked
        if asked.section:
            yield from every_question(asked.section, (*path, key, *((0,) if asked.shape == "sections" else ())))


def applies(question: Question, beside: Mapping[str, Any]) -> bool:
    return all(beside[key] in values for key, values in question.when.items())


def out_of_place(section: Section, path: AnswerPath = ()) -> Iterator[tuple[AnswerPath, Question]]:
    """Answers that differ from their default although their question does not apply."""
    asked_here = questions(type(section))
    for key, value in section.given():
        asked = asked_here[key]
        if asked.question.when and not applies(asked.question, section.__dict__):
            if value != asked.info.get_default(call_default_factory=True):
                yield (*path, key), asked.question
        elif asked.shape == "section":
            yield from out_of_place(value, (*path, key))
        elif asked.shape == "sections":
            for index, item in enumerate(value):
                yield from out_of_place(item, (*path, key, index))

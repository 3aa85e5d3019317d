"""A question is a pydantic field that knows its label, its help and when it applies."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from wizard.answers.scalars import Bare, Null, rejoined


class Question(NamedTuple):
    label: str
    help: str
    when: Mapping[str, tuple[Any, ...]]
    """It applies only while each of these answers beside it has one of these values."""
    essential: bool
    """Passing over it where it does not apply would leave the user less protected than they think."""
    fold: str | None
    """The heading that it is folded away under."""
    hint: str
    """Shown while it is empty."""
    choices: Mapping[Any, str]
    suggested: str | None
    """What the screens start with, for an answer that has no default."""
    step: str = ""
    """The step of the screens that asks it. Only the outermost questions name one."""
    files: tuple[str, ...] = ()
    """Where it shows in the Terraform: the first of these that exists. The questions inside it inherit them."""
    decides: bool = False
    """Other answers are needed or ignored because of it, although no `when` names it."""
    names: tuple[str, ...] = ()
    """The lists, such as `services`, whose items it names. The screens offer those items."""
    only_when_given: bool = False
    """The wizard writes this answer itself, so the screens show it only where there is one."""


def ask(
    label: str,
    help: str,
    default: Any = ...,
    *,
    factory: Callable[[], Any] | None = None,
    when: Mapping[str, tuple[Any, ...]] | None = None,
    essential: bool = False,
    fold: str | None = None,
    hint: str = "",
    choices: Mapping[Any, str] | None = None,
    suggested: str | None = None,
    step: str = "",
    files: tuple[str, ...] = (),
    decides: bool = False,
    names: tuple[str, ...] = (),
    only_when_given: bool = False,
    **limits: Any,
) -> Any:
    if isinstance(factory, type) and issubclass(factory, Section):
        factory = factory.unanswered
    # pydantic reads a factory's signature again and again, which is slow for a built-in such as `list`.
    value: dict[str, Any] = {"default_factory": lambda: factory()} if factory else {"default": default}
    info = Field(title=label, description=help, **value, **limits)
    info.metadata.append(
        Question(
            label,
            help,
            when or {},
            essential,
            fold,
            hint,
            choices or {},
            suggested,
            step,
            files,
            decides,
            names,
            only_when_given,
        )
    )
    return info


def problem(message: str, remedy: str, fixed: Any = None) -> PydanticCustomError:
    """`fixed` is the value that was probably meant, which the screens offer."""
    return PydanticCustomError("answer", "{message}", {"message": message, "remedy": remedy, "fixed": fixed})


def clean_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def with_clean_keys(given: dict[Any, Any]) -> dict[str, Any]:
    tidy = {clean_key(str(key)): value for key, value in given.items()}
    if len(tidy) < len(given):
        raise problem("A key is given twice, in different spellings.", "Keep one of them.")
    return tidy


def is_blank(value: Any) -> bool:
    if isinstance(value, Bare):
        return False
    return value is None or isinstance(value, Null) or (isinstance(value, str) and not value.strip())


class Section(BaseModel):
    # Built on first use, and then only as part of the whole, which halves the start-up cost.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return cls.expand(given)
        tidy = with_clean_keys(cls.with_whole_values(given))
        return cls.expand({key: value for key, value in tidy.items() if not is_blank(value)})

    @classmethod
    def with_whole_values(cls, given: dict[Any, Any]) -> dict[Any, Any]:
        """Reads `{port=80}` and `{cpu: 1,5}`, in which YAML sees keys without values."""
        return rejoined(given, lambda key: clean_key(key) in cls.model_fields)

    def given(self) -> list[tuple[str, Any]]:
        """The answers that were not left out, in the order of their questions."""
        keys = self.model_fields_set
        return [pair for pair in self.__dict__.items() if pair[0] in keys]

    @classmethod
    @cache
    def unanswered(cls) -> Self:
        """All defaults. Calling the class would build a second validator, just for this section."""
        return cls.model_construct()

    @classmethod
    def expand(cls, given: Any) -> Any:
        """Fill in what a short form leaves unsaid."""
        return given

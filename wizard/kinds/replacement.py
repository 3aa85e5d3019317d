"""Which changes replace a resource. One declaration gives the forecast and azapi's replace triggers."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from wizard import deployment as d
from wizard.deployment.compare import Difference

ALWAYS = ("name", "group", "location")


class Cause(NamedTuple):
    setting: str
    """One of the resource's, or else of one of its parts."""
    how: Literal["changing", "giving", "renaming", "lowering", "growing"]
    only: d.Provider | None = None

    def covers(self, resource: d.Resource, change: Difference) -> bool:
        if self.setting != change.path[0 if hasattr(resource, self.setting) else -1]:
            return False
        before, after = _amount(change.before), _amount(change.after)
        return self.how not in ("lowering", "growing") or (before is not None and after is not None and after < before)


def _amount(value: object) -> float | None:
    """A number, or the one that a size's name ends in."""
    if isinstance(value, str) and (digits := re.search(r"\d+$", value)):
        return int(digits[0])
    return value if isinstance(value, int | float) else None


class Replacement(NamedTuple):
    causes: tuple[Cause, ...] = ()
    remark: Callable[[Any], str] | None = None
    """What the user must do for Terraform to replace it, if anything."""
    on_import: Callable[[Any], str] | None = None
    """Why azurerm cannot take it over from azapi as it is, if so."""

    def __or__(self, other: "Replacement") -> "Replacement":
        return Replacement(self.causes + other.causes, self.remark or other.remark, self.on_import or other.on_import)

    def _with(self, provider: d.Provider | None) -> list[Cause]:
        return [
            cause for cause in self.causes if cause.how != "growing" and cause.only in (None, provider or "azurerm")
        ]

    def passes_over(self, resource: d.Resource, change: Difference) -> bool:
        return any(cause.how == "growing" and cause.covers(resource, change) for cause in self.causes)

    def settings(self, provider: d.Provider | None) -> tuple[str, ...]:
        return tuple(cause.setting for cause in self._with(provider))

    def triggers_of(self, resource: d.Resource) -> tuple[str, ...]:
        """The keys of azapi's replace triggers. They are in users' states: a new key replaces the resource."""
        return tuple(
            cause.setting
            for cause in self._with("azapi")
            if cause.how == "changing" or (cause.how == "giving" and getattr(resource, cause.setting) is not None)
        )

    def forcing(self, resource: d.Resource, changes: list[Difference], provider: d.Provider | None) -> list[Difference]:
        """Those of the changes that replace it."""
        causes = self._with(provider)
        found = [
            change
            for change in changes
            if change.path[0] in ALWAYS or any(cause.covers(resource, change) for cause in causes)
        ]
        if any(cause.how == "renaming" for cause in causes):
            return [change for change in found if change.path != ("name",)] or found
        return found


NOTHING_ELSE = Replacement()


def changing(*settings: str, only: d.Provider | None = None) -> Replacement:
    return Replacement(tuple(Cause(setting, "changing", only) for setting in settings))


def giving(*settings: str) -> Replacement:
    """Like `changing`, with a trigger only once it has a value, so that resources deployed without one stay."""
    return Replacement(tuple(Cause(setting, "giving") for setting in settings))


def renaming(*settings: str) -> Replacement:
    """Its name follows from these, so they need no trigger."""
    return Replacement(tuple(Cause(setting, "renaming") for setting in settings))


def lowering(*settings: str, only: d.Provider | None = None) -> Replacement:
    """Azure raises these in place. azapi has no trigger for one direction only."""
    return Replacement(tuple(Cause(setting, "lowering", only) for setting in settings))


def growing(*settings: str) -> Replacement:
    """Each is written as the greater of the answer and of what Azure has, so a lower answer changes nothing."""
    return Replacement(tuple(Cause(setting, "growing") for setting in settings))

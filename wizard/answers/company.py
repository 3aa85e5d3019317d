"""Questions about a company's rules: its names and its alerts."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from wizard.answers import types as t
from wizard.answers.base import Section, ask, problem
from wizard.wording import did_you_mean, shown

DEFAULT_PATTERN = "{type}-{name}"
_FIELDS = ("{type}", "{name}", "{region}")
_FIELD = re.compile(r"\{[^{}]*\}")
_LONGEST_PATTERN = 100


def _pattern(given: str) -> str:
    pattern = _FIELD.sub(lambda field: field[0].lower().replace(" ", ""), given)
    for field in _FIELD.findall(pattern):
        if field in ("{stage}", "{env}", "{environment}"):
            raise problem(f"{field} is not needed: in a stage, {{name}} ends in the stage's name.", "Remove it.")
        if field not in _FIELDS:
            remedy = f"{did_you_mean(field, _FIELDS)}Use {', '.join(_FIELDS)}, and write the rest out."
            raise problem(f"{shown(field)} is not filled in.", remedy)
    if sign := re.search(r"[^A-Za-z0-9_.-]", _FIELD.sub("", pattern)):
        raise problem(f"Azure's names cannot hold {shown(sign[0])}.", "Use letters, digits and hyphens.")
    if "{name}" not in pattern:
        raise problem("Without {name}, two resources of one type would get the same name.", "Add {name}.")
    if len(pattern) > _LONGEST_PATTERN:
        raise problem(f"This pattern is over the limit of {_LONGEST_PATTERN} characters.", "Shorten it.")
    return pattern


class Naming(Section):
    pattern: Annotated[t.Word, AfterValidator(_pattern)] | None = ask(
        "Naming pattern",
        "{type} is Microsoft's abbreviation, like rg or cae. {name} is the project's name, with a word added where "
        "there are several of a type. {region} is the region. Changing it later replaces everything.",
        None,
        hint=DEFAULT_PATTERN,
        decides=True,
    )
    workloads: t.Flag = ask(
        "Workloads too",
        "Apps, jobs and container groups keep the names that you gave them, which are also their host names. "
        "Turn this on to name them by the pattern, like ca-shop-api.",
        False,
    )
    names: Annotated[dict[t.Word, t.Word], BeforeValidator(t.by_key)] = ask(
        "Own names",
        "One resource=name a line, used exactly as given. A resource is written like resource_group, environment, "
        "infrastructure_group, registry, subnet_apps or app_api; a wrong one lists those of this design.",
        factory=dict,
        hint="e.g. registry=contosoimages",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"pattern": given} if isinstance(given, str) else given


_Email = Annotated[
    t.Word,
    t.matching(
        r"(?=.{,254}$)[^@\s<>,;:\"]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+",
        "an email address",
        "Write it like ops@example.com.",
    ),
]
MAX_ADDRESSES = 20


class Alerts(Section):
    email: Annotated[list[_Email], t.Listed] = ask(
        "Alerts to",
        "Email addresses, one a line, that hear of server errors, restarts and failed jobs.",
        factory=list,
        max_length=MAX_ADDRESSES,
        hint="no alerts",
        decides=True,
    )
    server_errors: t.Count = ask(
        "Server errors", "So many 5xx responses from one app in five minutes raise an alert. 0 turns it off.", 5
    )
    restarts: t.Count = ask("Restarts", "So many restarts of one replica raise an alert. 0 turns it off.", 3)
    failed_jobs: t.Flag = ask("Failed jobs", "A run of a job that fails raises an alert.", True)
    databases: t.Flag | None = ask(
        "Databases",
        "A database server raises an alert when its disk is 80% full, or its CPU 90% busy for 15 minutes.",
        None,
        hint="In production",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"email": given} if isinstance(given, str | list) else given

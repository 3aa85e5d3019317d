"""Cron expressions of five fields, as jobs and KEDA's scaler take them. cronsim reads them."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from cronsim import CronSim

FIELDS = (("minute", 0, 59), ("hour", 0, 23), ("day of the month", 1, 31), ("month", 1, 12), ("weekday", 0, 7))
Fault = Literal["fields", "invalid", "never", "unusual"]


def _read(fields: list[str]) -> "CronSim | None":
    from cronsim import CronSim, CronSimError

    try:
        # Kubernetes takes ? for *.
        return CronSim(" ".join(fields).replace("?", "*"), datetime(2000, 1, 1))
    except (CronSimError, ValueError):
        return None


def fault(expression: str) -> tuple[Fault, int] | None:
    """What is wrong with it, and in which field. L, W and # are unusual: only some schedulers know them."""
    fields = expression.split()
    if len(fields) != len(FIELDS):
        return "fields", 0
    is_valid = bool(_read(fields))
    for index, field in enumerate(fields):
        if re.search(r"(?i)[^\w*?,/-]|(?<![a-z])(l|w|lw|h)(?![a-z])", field):
            return "unusual", index
        if not is_valid and not _read([field if other == index else "*" for other in range(len(FIELDS))]):
            return "invalid", index
    # With a weekday too, a run needs only one of the two.
    return None if is_valid or fields[-1][0] not in "*?" else ("never", 0)


def runs_a_day(expression: str) -> int:
    """On a day when it runs at all. 1 if it cannot be read."""
    read = _read([*expression.split()[:2], "*", "*", "*"])
    return len(read.minutes) * len(read.hours) if read else 1

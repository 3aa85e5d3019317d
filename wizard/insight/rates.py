"""The rates that costs are worked out from, which a file can override."""

import math
from pathlib import Path

from wizard.azure.prices import DEFAULT_RATES, RATES, Rates
from wizard.wording import did_you_mean, shown

__all__ = ["Rates", "load_rates"]


def load_rates(path: Path | None) -> Rates:
    """The file holds `name: number` lines. Raises UnusableFile."""
    if path is None:
        return DEFAULT_RATES
    from wizard.answers.base import clean_key
    from wizard.answers.file import UnusableFile, read

    document, rates = read(path), dict(DEFAULT_RATES)
    for key, value in document.data.items():
        name, line = clean_key(key), document.line_of((key,))
        if name not in rates:
            remedy = f"{did_you_mean(name, rates)}`aca-wizard cost --list-rates` lists them."
            raise UnusableFile(document.file, line, f"{shown(key)} is not a known rate.", remedy)
        try:
            rates[name] = number = float(value)
        except (TypeError, ValueError):
            number = -1
        if not math.isfinite(number) or number < 0:
            remedy = f"Write USD per {RATES[name].per}, with a dot and no sign, like 0.05."
            raise UnusableFile(document.file, line, f"{shown(value)} is not a price.", remedy)
    return rates

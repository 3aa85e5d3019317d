"""What `purpose: production` changed, what that costs, and which stages are offered it."""

import re
from dataclasses import replace

from wizard.answers.mentions import Key, Sentence, key_to
from wizard.answers.project import Answers
from wizard.deployment.findings import Finding, SetAnswer, advice, warning
from wizard.deployment.values import answer
from wizard.insight.cost import estimate
from wizard.kinds.pricing import span
from wizard.plan import Pins, Planned, deployment_of
from wizard.plan.kept import NAMED_PRODUCTION
from wizard.wording import listing

NAMED_LIKE_IT = re.compile(r"(?<!pre-)(?<!non-)\b(prod|production|prd|live)\d*\b")
_AT = answer("purpose")


def pins_for(stage: str, pins: Pins, is_new: bool) -> Pins:
    """A stage that is named like production starts with that purpose, unless it was written before without."""
    kept = pins.kept | {NAMED_PRODUCTION} if is_new and NAMED_LIKE_IT.search(stage) else pins.kept
    return replace(pins, kept=kept)


def production_findings(stage: str, answers: Answers, planned: Planned) -> list[Finding]:
    if not planned.deployment.is_production:
        if answers.purpose or not NAMED_LIKE_IT.search(stage):
            return []
        message = f"{stage} is named like production, and has the defaults for development."
        remedy = Sentence("Set ", key_to(Key(_AT.path), "production"), ", which replaces nothing, or to development.")
        return [warning(_AT, message, remedy, SetAnswer(_AT, "production"))._replace(rule="production-offered")]
    if not planned.for_production:
        return []
    plain = deployment_of(answers.model_copy(update={"purpose": "development"}), Pins(planned.pins.ranges))
    more = estimate(planned.deployment).monthly_min - estimate(plain).monthly_min
    message = f"Production gives {listing(planned.for_production)}. At rest that adds {span(more, more)} a month."
    remedy = Sentence(
        "An answer of your own overrides each part. For none, set ", key_to(Key(_AT.path), "development"), "."
    )
    return [advice(_AT, message, remedy)._replace(rule="production")]

"""Findings across the stages of a design: each said once, with the stages that it holds for."""

import posixpath
from collections.abc import Mapping, Sequence

from wizard.answers.stages import place_in_file
from wizard.deployment.findings import Finding
from wizard.project import stage_rules
from wizard.project.review import Review
from wizard.wording import listing


def findings(reviews: Mapping[str, Review]) -> list[Finding]:
    """Those of each stage's answers, and those of the rules across stages."""
    if "" in reviews:
        return list(reviews[""].findings)
    found = combined({stage: review.findings for stage, review in reviews.items()}, reviews)
    return sorted(found + stage_rules.check(reviews), key=lambda finding: finding.severity.rank)


def combined(found: Mapping[str, list[Finding]], reviews: Mapping[str, Review]) -> list[Finding]:
    """From the findings in each folder of Terraform, whose files are then named from the project's folder."""
    merged: dict[object, Finding] = {}
    for place, items in found.items():
        review = reviews.get(place) if place else None
        for index, finding in enumerate(items):
            at = finding.at._replace(file=posixpath.join(place, finding.at.file)) if finding.at.file else finding.at
            first = merged.setdefault(key := _gist(finding, review) or (place, index), finding._replace(at=at))
            if review and place not in first.stages:
                merged[key] = first._replace(stages=(*first.stages, place))
    return list(merged.values())


def _gist(finding: Finding, review: Review | None) -> object:
    """Equal for two stages' findings that come from one shared answer and differ only in the project's name."""
    if review is None or finding.at.file:
        return None
    message = finding.message.replace(review.answers.name, "") if review.answers else finding.message
    return finding.rule, finding.severity, place_in_file(review.design, review.stage, finding.at.path), message


def label(finding: Finding, stages: Sequence[str]) -> str:
    """The stages that a finding holds for, in words. Empty if it holds for all."""
    return "" if set(finding.stages) >= set(stages) else listing(finding.stages)

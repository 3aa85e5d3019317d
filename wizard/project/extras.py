"""What a design writes beside its stages: further folders of Terraform, and files of the repository around it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.deployment.findings import Finding
from wizard.project.review import Review


class Extras(NamedTuple):
    files: Mapping[str, str] = {}
    """By their paths from the output folder."""
    findings: Sequence[Finding] = ()
    steps: Sequence[str] = ()
    """What to do next, in the output folder, if it is not to apply each stage."""


def extras(reviews: Mapping[str, Review], folder: Path, recorded: Mapping[str, str]) -> Extras:
    asked = any(review.deployment and review.deployment.pipeline for review in reviews.values())
    if not asked and not any(name.startswith("bootstrap/") for name in recorded):
        return Extras()
    from wizard.project import pipeline

    return pipeline.extras(reviews, folder, recorded)

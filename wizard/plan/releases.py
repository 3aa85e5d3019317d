"""How a workload gets a new image, and a new revision its traffic."""

from wizard.answers import workloads
from wizard.deployment import App
from wizard.deployment.findings import SetAnswer, Severity
from wizard.deployment.workloads import Canary
from wizard.plan.consistency import report
from wizard.plan.planner import Planner

_RULE = "answer-ignored"


def add_canary(planner: Planner, app: App, spec: workloads.App) -> None:
    at, asked = app.at.child("release", "canary"), spec.release
    if asked.canary is None:
        if asked.minutes != workloads.Release.unanswered().minutes:
            minutes, message = app.at.child("release", "minutes"), "Without a canary, there is nothing to watch."
            report(planner, _RULE, minutes, message, "Give a canary's share.", fix=SetAnswer(minutes, None))
        return
    remove = SetAnswer(at, None, "Remove the canary")
    if not app.ingress:
        message = f"{spec.name} has no ingress, so there is no traffic for a canary to share."
        report(planner, _RULE, at, message, "Give it ingress, or remove the canary.", Severity.ERROR, remove)
    elif spec.revisions.traffic or spec.revisions.suffix:
        message = "With a canary, each release makes a revision and shifts the traffic, so the answers can do neither."
        remedy = "Remove revisions.traffic and revisions.suffix, or the canary."
        report(planner, _RULE, at, message, remedy, Severity.ERROR, remove)
    else:
        app.canary, app.multiple_revisions = Canary(asked.canary, asked.minutes), True
        app.origins["multiple_revisions"] = at
        if planner.answers.pipeline.kind == "none":
            message = "A plain terraform apply runs no canary, and leaves the old revision running."
            report(planner, _RULE, at, message, "Release with aca-wizard deploy, or add a pipeline.", Severity.ADVICE)


def pipeline_owns_image(planner: Planner, spec: workloads.Hosted) -> bool:
    if spec.image_owner:
        return spec.image_owner == "pipeline"
    registry, answers = planner.registry, planner.answers
    if answers.pipeline.kind == "none" or not (spec.registry and registry and registry.azure) or "@" in spec.image:
        return False
    # What is in somebody else's registry may be somebody else's build.
    return not registry.existing or any(
        other.build.context or other.build.dockerfile
        for other in (*answers.apps, *answers.jobs)
        if other.image == spec.image
    )

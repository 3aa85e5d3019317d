"""Revisions, and the traffic between them."""

from wizard.azure import limits, sources
from wizard.deployment import App, Deployment, Ingress, Weight
from wizard.deployment.findings import SetAnswer, advice, error, warning
from wizard.deployment.rule_register import InPlan
from wizard.deployment.values import need, seen
from wizard.rules.common import app_of, by_azurerm, ignores, repeats, within
from wizard.rules.engine import Findings, Topic
from wizard.wording import shown

rule = Topic("Revisions").rule
# With one of these in ignore_changes, Terraform does not send the suffix again.
_FREEZING = ("body", "template", "template[0]", "revision_suffix", "revisionSuffix")


@rule("traffic-total", Ingress, sources.TRAFFIC)
def traffic_total(ingress: Ingress, _: Deployment) -> Findings:
    """Traffic weights are from 0 to 100, and add up to 100.

    Azure refuses any other total, which the provider never adds up.
    """
    weights = need(ingress.traffic)
    if weights and (total := sum(need(item.weight) for item in weights)) != 100:
        message = f"The traffic weights add up to {total}, but must add up to 100."
        yield error(
            weights[-1].origin("weight"), message, f"{'Add' if total < 100 else 'Take off'} {abs(100 - total)}."
        )
        return
    for item in weights:
        yield from within(item, "weight", "A traffic weight", 0, 100)


@rule("traffic-target", Ingress, sources.TRAFFIC)
def traffic_target(ingress: Ingress, deployment: Deployment) -> Findings:
    """Each traffic weight is for the latest revision or for a named one, and no target or label comes twice.

    The provider refuses a weight with no target while planning, and Azure refuses a repeated one.
    """
    weights = need(ingress.traffic)
    for item, _first in repeats(weights, lambda item: item.latest is True or None):
        yield error(
            item.at, "A second traffic weight is for the latest revision.", "Name a revision, or merge the two."
        )
    for item, _first in repeats(weights, _unlabelled_revision):
        yield warning(item.origin("revision"), f"Revision {item.revision} has two traffic weights.", "Merge the two.")
    for item, _first in repeats(weights, lambda item: item.label):
        yield error(item.origin("label"), f"The label {item.label} is used twice.", "Give each revision its own.")
    for item in weights:
        if not (need(item.latest) or need(item.revision)):
            if item.label:
                # In Azure's Labels mode, which is read as unknown, a label alone is a target.
                need(app_of(ingress, deployment).multiple_revisions)
            remedy = "Set latest_revision = true, or give a revision's suffix."
            yield error(item.at, "This traffic weight names no revision, and is not for the latest.", remedy)


def _unlabelled_revision(weight: Weight) -> object:
    return weight.revision if weight.latest is False and not weight.label else None


@rule("traffic-needs-revisions", Ingress, sources.TRAFFIC)
def traffic_needs_revisions(ingress: Ingress, deployment: Deployment) -> Findings:
    """Traffic is split only in multiple-revision mode.

    In single mode only one revision is active.
    """
    served = [item for item in need(ingress.traffic) if item.weight != 0]
    app = app_of(ingress, deployment)
    if len(served) > 1 and not need(app.multiple_revisions) and all(need(item.weight) for item in served):
        message = f"Traffic is split {len(served)} ways, but the {app.title} is in single-revision mode."
        at = app.origin("multiple_revisions")
        yield error(at, message, "Use multiple-revision mode, or keep one weight of 100.", SetAnswer(at, "multiple"))


@rule("revision-suffix-fixed", App, sources.REVISIONS, InPlan.WITH_ITS_FOLDER)
def revision_suffix_fixed(app: App, deployment: Deployment) -> Findings:
    """A revision suffix changes whenever the template does.

    A suffix can be used once in an app's life, so the next change with the same one is refused. azurerm sends it
    only when it changes, so there this is advice.
    """
    if isinstance(suffix := app.revision_suffix, str) and not ignores(app, *_FREEZING):
        at, remedy = app.origin("revision_suffix"), "Leave the suffix to Azure, or change it every time."
        if by_azurerm(app, deployment):
            yield advice(at, f"The revision suffix {shown(suffix)} names one revision, and no later one.", remedy)
            return
        weights = seen(app.ingress.traffic) if isinstance(app.ingress, Ingress) else []
        # Traffic that is steered by suffix needs one, and its owner has to change it anyway.
        verdict = advice if any(item.revision for item in weights) else warning
        message = f"The revision suffix {shown(suffix)} can be used once, so the next change to the app will fail."
        yield verdict(at, message, remedy)


@rule("revision-name-length", App, sources.REVISIONS)
def revision_name_length(app: App, _: Deployment) -> Findings:
    """An app's name, two hyphens and its revision suffix come to at most 54 characters.

    Azure refuses a longer one with ContainerAppInvalidRevisionName.
    """
    if (suffix := need(app.revision_suffix)) and len(name := f"{need(app.name)}--{suffix}") > limits.MAX_REVISION_NAME:
        most = limits.MAX_REVISION_NAME
        message = f"The revision name {shown(name)} has {len(name)} characters, but may have at most {most}."
        remedy = f"Shorten the suffix or the app's name by {len(name) - most}."
        yield error(app.origin("revision_suffix"), message, remedy)

"""The texts of the review."""

from collections import Counter
from pathlib import Path

from textual.content import Content

from wizard.deployment import Deployment
from wizard.deployment.findings import errors
from wizard.forecast.effects import Effect
from wizard.insight.cost import Estimate, estimate
from wizard.insight.exposure import open_to_internet
from wizard.insight.picture import as_text
from wizard.interview.interview import Interview
from wizard.project.checks import AZURE, Check
from wizard.project.proposal import Proposal
from wizard.project.review import Review
from wizard.tui import look
from wizard.tui.online import Preflight
from wizard.tui.outside_changes import CLASH
from wizard.wording import count, printable

_OUTCOMES = {"passed": ("✓", look.GOOD), "failed": ("✗", look.BAD), "not run": ("–", look.MUTED)}
_EFFECTS = {
    "add": ("+", look.GOOD),
    "change": ("~", look.CAUTION),
    "move": ("→", look.INFO),
    "forget": ("○", look.INFO),
    "replace": ("±", look.BAD),
    "destroy": ("−", look.BAD),
}


def verdict(folder: Path, proposal: Proposal | None, trouble: str, progress: str, asked: Preflight | None) -> Content:
    where = f"{printable(str(folder))}/"
    if trouble == CLASH:
        text, style = f"! {CLASH} ^n asks whose to keep.", look.CAUTION
    elif trouble:
        text, style = f"✗ {printable(trouble)} Your answers are kept; ^n tries again.", look.BAD
    elif progress:
        text, style = f"Validating. {printable(progress)}", look.INFO
    elif proposal is None:
        text, style = "Checking…", look.MUTED
    elif proposal.blocked:
        wrong = count(len(errors(proposal.findings)), "error")
        text, style = f"✗ {wrong} to mend before anything is written.", look.BAD
    elif proposal.conflicts:
        files = count(len(proposal.conflicts), "file")
        text, style = f"! {files} in conflict: keep or take, under Files.", look.CAUTION
    elif asked and asked.is_running:
        text, style = "Asking Azure…", look.INFO
    elif asked and (refused := errors(asked.findings)):
        text, style = f"! Azure would refuse this: {count(len(refused), 'error')}. ^n writes it anyway.", look.CAUTION
    elif proposal.up_to_date:
        text, style = f"✓ {where} is up to date. ^n leaves.", look.GOOD
    else:
        files = count(sum(change.writes for change in proposal.changes), "file")
        text, style = f"✓ Ready: ^n writes {files} to {where}", look.GOOD
        if proposal.question:
            text, style = f"! {printable(proposal.question)} ^n asks.", look.CAUTION
        elif proposal.needs_consent:
            text, style = f"! ^n writes {files}. Applying them destroys things, so it asks first.", look.CAUTION
    return Content.styled(text, f"bold {style}")


def _effect(effect: Effect, width: int) -> Content:
    sign, style = _EFFECTS[effect.action]
    text = Content.styled(printable(effect.text), style if effect.destructive else "")
    commands = (look.hanging("    ", printable(command), width) for command in effect.shell)
    return look.stacked(look.hanging(Content.styled(f"{sign} ", f"bold {style}"), text, width), *commands)


def losses(proposal: Proposal, width: int) -> Content:
    return look.stacked(*(_effect(effect, width) for effect in proposal.effects if effect.destructive))


def check_text(check: Check) -> Content:
    detail = printable(f" ({check.detail})" if check.detail else "")
    return Content.assemble(f"{check.name}: ", (check.outcome, _OUTCOMES[check.outcome][1]), (detail, look.MUTED))


def _check(check: Check, width: int) -> Content:
    sign, style = _OUTCOMES[check.outcome]
    return look.hanging(Content.styled(f"{sign} ", style), check_text(check), width)


def _picture(deployment: Deployment, width: int) -> Content:
    return Content(as_text(deployment, width)).highlight_regex("[╭╮╰╯─│├┬▶▼]+", style=look.INFO)


def _inventory(deployment: Deployment) -> str:
    nouns = Counter(resource.NOUN for resource in deployment.created)
    return ", ".join(f"{noun} ×{number}" if number > 1 else noun for noun, number in nouns.items())


def in_view(interview: Interview) -> Review:
    """Of the stage on the screens, or else of the first."""
    review = interview.whole_review()
    return review.of_stage(interview.design.stage or review.stage)


def details(interview: Interview, proposal: Proposal | None, asked: Preflight | None, width: int) -> Content:
    review = in_view(interview)
    within = f" in {review.stage}" if review.stage else ""
    blocks = {"Changed in the folder meanwhile, and merged": [Content(printable(key)) for key in interview.arrived]}
    if interview.project.pending_switch:
        text = "The folder still holds the blocks that move it from the other provider. Once they are applied: "
        blocks["A provider switch is under way"] = [text + look.key_hint("a", "Remove them")]
    if review.deployment:
        lines = open_to_internet(review.deployment) or ["Nothing that this design creates."]
        blocks[f"What the internet can reach{within}"] = [look.hanging("• ", printable(line), width) for line in lines]
    if proposal:
        blocks["What Terraform will do"] = [_effect(effect, width) for effect in proposal.effects]
        blocks["Checks"] = [
            _check(asked.check if asked and check.name == AZURE else check, width) for check in proposal.checks
        ]
    if review.deployment:
        blocks[f"Who reaches what{within}"] = [_picture(review.deployment, width)]
        if not review.history.last:
            blocks[f"What it creates{within}"] = [Content(_inventory(review.deployment))]
    unchecked = [*(asked.unchecked if asked else ()), *review.unchecked]
    reasons = dict.fromkeys(f"{item.subject}: {item.reason}" for item in unchecked)
    blocks["Could not be checked"] = [look.hanging("– ", printable(reason), width) for reason in reasons]
    return look.paragraphs(*(look.headed(heading, *lines) for heading, lines in blocks.items() if lines))


def costs(interview: Interview, width: int) -> Content:
    """Each stage's and their sum, above the items of the one in view."""
    review = in_view(interview)
    deployments = {stage: review.of_stage(stage).deployment for stage in review.stages or [""]}
    estimates = {stage: estimate(planned, interview.rates) for stage, planned in deployments.items() if planned}
    if review.stage not in estimates:
        return Content()
    if not review.stage:
        return bill(estimates[""], width)
    total = Estimate([item for each in estimates.values() for item in each.items])
    return look.paragraphs(
        look.stacked(
            look.spread(
                Content.styled("All stages", look.HEADING), Content.styled(total.headline, look.HEADING), width
            ),
            *(look.spread(Content(stage), Content(each.headline), width) for stage, each in estimates.items()),
        ),
        bill(estimates[review.stage], width, f"In {review.stage}"),
    )


def bill(estimate: Estimate, width: int, whose: str = "In all") -> Content:
    lines = []
    for item in estimate.items:
        amount = Content.styled(item.amount, look.CAUTION if item.high is None else "bold")
        lines.append(look.spread(Content(item.name), amount, width))
        if item.note:
            lines.append(look.hanging("  ", Content.styled(item.note, look.MUTED), width - 12))
    return look.stacked(
        look.spread(
            Content.styled(f"{whose}, from idle to full scale", look.HEADING),
            Content.styled(estimate.headline, look.HEADING),
            width,
        ),
        Content.styled("─" * width, look.MUTED),
        *lines,
        "",
        Content.styled(estimate.caveat, look.MUTED),
    )

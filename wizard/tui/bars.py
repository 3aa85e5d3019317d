"""The bars above and below every step."""

from collections.abc import Container

from textual.content import Content

from wizard.interview.interview import Interview
from wizard.tui import look
from wizard.tui.findings import tally
from wizard.tui.steps import STEPS, step_of
from wizard.tui.widgets.note import Drawing
from wizard.wording import printable


def title_bar(interview: Interview, place: str) -> Drawing:
    review = interview.review
    found = [*interview.findings_within([()]), *(finding for finding in review.findings if not finding.at.path)]
    problems = tally([finding for finding in found if finding.severity != "advice"])
    cost = interview.estimate.headline if interview.estimate else "cost unknown"
    left = look.title(printable(place))
    stage = f"{look.OVERRIDE} {interview.design.stage or 'shared'}  " if interview.design.stages else ""
    right = Content.assemble(
        look.clickable(Content.assemble(problems), "screen.next_finding"),
        "  ",
        look.clickable(Content.styled(stage, f"bold {look.STAGE}"), "screen.next_stage"),
        look.clickable(Content.assemble(("estimate ", look.MUTED), (cost, "bold")), "screen.page(2)"),
    )
    return lambda width: look.spread(left, right, width)


def step_bar(interview: Interview, current: int, visited: Container[int]) -> Drawing:
    gravest: dict[int, str] = {}
    for severity in ("warning", "error"):
        for field, findings in interview.by_field.items():
            if findings[0].severity == severity:
                gravest[step_of(field)] = severity

    def name(index: int, tight: bool) -> Content:
        sign = ("✓ ", look.GOOD) if index in visited and index != current else (f"{index + 1} ", look.MUTED)
        if index in gravest:
            sign = f"{look.SIGNS[gravest[index]]} ", f"bold {look.COLOURS[gravest[index]]}"
        elif tight:
            sign = "", ""
        text = Content.assemble(sign, (STEPS[index].NAME, "" if index in visited else look.MUTED))
        return look.clickable(text.stylize("bold") if index == current else text, f"screen.go({index})")

    def draw(width: int) -> Content:
        tight = sum(len(step.NAME) + 3 for step in STEPS) > width
        names = [name(index, tight) for index in range(len(STEPS))]
        spare = width - sum(name.cell_length for name in names)
        gap = min(max(spare // (len(names) - 1), 1), 4)
        start = sum(name.cell_length + gap for name in names[:current])
        length = names[current].cell_length
        rule = Content.assemble(("─" * start, "$primary"), ("━" * length, look.KEY), ("─" * width, "$foreground 20%"))
        return look.stacked(Content(" " * gap).join(names).truncate(width, ellipsis=True), rule.truncate(width))

    return draw


def help_panel(title: str, text: str, keys: str, warning: str, width: int) -> Content:
    """A warning takes the place of the help."""
    left, right = Content.styled(f"{title} ", look.HEADING), Content.styled(f" {keys}" if keys else "", look.MUTED)
    rule = Content.styled("─" * (width - left.cell_length - right.cell_length), "$foreground 20%")
    body = Content.styled(f"! {printable(warning)}", look.CAUTION) if warning else text
    return look.stacked(Content.assemble(left, rule, right).truncate(width), body)

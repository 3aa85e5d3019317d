"""What f1 shows: the focused question in this design's numbers, its words, its findings' rules, and the keys."""

from collections.abc import Container

from textual.content import Content

from wizard.interview.in_numbers import choices_compared, in_numbers
from wizard.learning.glossary import terms_in
from wizard.rule_book import rule_book
from wizard.rules import Rule
from wizard.tui import look
from wizard.tui.widgets.part import Part
from wizard.tui.words import WithWords
from wizard.wording import printable

KEYS = (
    ("^n", "Next step; on the last one, write"),
    ("^b", "Step back"),
    ("esc", "Out of the code or a list's item; otherwise, step back"),
    ("↑ ↓ tab", "Move between fields"),
    ("← →", "Choose an option, a file or a page"),
    ("enter", "Next field; open a list or a fold"),
    ("a c d", "In a list: add, copy, delete"),
    ("pgup pgdn", "Scroll"),
    ("f1", "This help"),
    ("f2", "Apply the fix that a finding offers"),
    ("f3", "The Terraform for this field, and back"),
    ("f4", "azurerm and azapi side by side, and back"),
    ("f5", "On review: validate with your terraform or tofu"),
    ("f6", "The next stage, or the shared answers"),
    ("^r", "In a stage: use the shared answer again"),
    ("f7", "In a variable or an ID: take a value from a secret, a service or your own Terraform"),
    ("f8", "Go to the next finding"),
    ("f9", "On review: contact Azure, and ask whether this can be deployed"),
    ("^l", "In an ID: contact Azure, and pick from what is there"),
    ("^d", "On review: write, and go on to deploy"),
    ("^p", "Search fields, words, rules and Azure's errors"),
    ("^t", "Light or dark"),
    ("^q", "Quit; unwritten answers can be kept as a draft"),
)


def rule_text(rule: Rule) -> Content:
    parts = Content.styled(rule.summary, "bold"), Content(rule.why), Content.styled(rule.source, look.MUTED)
    return look.stacked(*filter(None, parts))


def help_dialog(part: Part | None, rules: Container[str]) -> WithWords:
    found = [rule for rule in rule_book() if rule.id in rules]
    title, text, _ = part.help() if part else ("", "", "")
    numbers = " ".join(in_numbers(part.path, part.interview)) if part else ""
    choices = choices_compared(part.path, part.interview) if part else []
    # The key often names the subject that a label such as "Kind" leaves out.
    subject = ", ".join(key for key in reversed(part.path) if isinstance(key, str)) if part else ""
    words = terms_in(", ".join([title, text, subject, numbers, *(rule.summary for rule in found)]))

    def draw(width: int) -> Content:
        table = look.columns([("  If you choose", "Resources", "Estimate", ""), *choices], width) if choices else []
        figures = [*([Content(printable(numbers))] if numbers else []), *table]
        keys = (look.hanging(Content.styled(f"{key:<11}", look.KEY), action, width) for key, action in KEYS)
        return look.paragraphs(
            look.headed(title, text) if title else None,
            *(look.headed(f"Rule {rule.id}", rule_text(rule)) for rule in found),
            look.headed("In this design", *figures) if figures else None,
            *(Content.assemble((f"{term.name}: ", "bold"), term.what) for term in words[:1]),
            look.headed("Keys", *keys),
        )

    return WithWords("Help", draw, words)

"""What `generate` prints."""

from collections import Counter
from contextlib import suppress

import click

from wizard.answers.file import Document
from wizard.cli import printing
from wizard.cli.reading import in_order, located
from wizard.folder import Action
from wizard.insight.exposure import open_to_internet
from wizard.project.proposal import Proposal
from wizard.wording import count, printable

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


class Report:
    def __init__(self, proposal: Proposal, document: Document, *, as_json: bool) -> None:
        self.proposal = proposal
        self.as_json = as_json
        self.written = False
        folder = proposal.project.folder
        self.findings = in_order(proposal.findings, document, folder)
        stage = proposal.review.stage
        self.unchecked = [item._replace(at=located(item.at, document, folder, stage)) for item in proposal.unchecked]

    def begin(self, *, diffs: bool) -> None:
        """All that the user needs in order to agree."""
        if self.as_json:
            return
        sections = [
            [printing.finding_text(finding) for finding in self.findings],
            self._diffs(every=diffs),
            self._headed("Files:", self._files()),
            self._headed("Terraform will:", self._effects()),
            self._headed("The internet can reach:", [] if self.proposal.up_to_date else self._exposed()),
            self._headed("Cannot be seen from here:", self._unchecked()),
            self._headed("Checks:", self._checks()),
        ]
        # A reader that has gone, as in `generate | head`, must not stop the writing.
        with suppress(BrokenPipeError):
            for lines in filter(None, sections):
                click.echo("\n".join(lines) + "\n")

    def end(self, verdict: str, *, failed: bool) -> None:
        if not self.as_json:
            click.echo(verdict, err=failed)
            return
        proposal = self.proposal
        printing.echo_json(
            {
                "written": self.written,
                "message": verdict,
                "findings": [printing.finding_data(finding) for finding in self.findings],
                "unchecked": [printing.unchecked_data(item) for item in self.unchecked],
                "checks": [check._asdict() for check in proposal.checks],
                "files": [
                    {"name": item.name, "action": item.action, "reason": item.reason} for item in proposal.changes
                ],
                "exposed": self._exposed(),
                "effects": [effect.as_json() for effect in proposal.effects],
            }
        )

    @staticmethod
    def _headed(heading: str, lines: list[str]) -> list[str]:
        return [heading, *(f"  {line}" for line in lines)] if lines else []

    def _diffs(self, *, every: bool) -> list[str]:
        shown = [item for item in self.proposal.changes if item.action is Action.CONFLICT or (every and item.writes)]
        lines = [line for change in shown for line in change.diff.splitlines()]
        return [click.style(printable(line.expandtabs()), fg=_DIFF_COLOURS.get(line[:1])) for line in lines]

    def _files(self) -> list[str]:
        changes = [change for change in self.proposal.changes if change.action is not Action.UNCHANGED]
        return [printable(f"{item.action:<8} {item.name}{item.reason and ': '}{item.reason}") for item in changes]

    def _effects(self) -> list[str]:
        lines = []
        for effect in self.proposal.effects:
            lines.append(click.style(effect.text, fg="red" if effect.destructive else None))
            lines += [f"  {printable(command)}" for command in effect.shell]
        return lines

    def _exposed(self) -> list[str]:
        reviews = {} if self.proposal.blocked else self.proposal.reviews
        return [
            printable(f"{stage}: {line}" if stage else line)
            for stage, review in reviews.items()
            for line in (open_to_internet(review.deployment) if review.deployment else [])
        ]

    def _unchecked(self) -> list[str]:
        rules = Counter((item.subject, item.reason) for item in self.unchecked if not self.proposal.malformed)
        return [
            printable(f"{subject} ({count(number, 'rule')}): {reason}") for (subject, reason), number in rules.items()
        ]

    def _checks(self) -> list[str]:
        return [
            printable(f"{check.outcome:<8} {check.name}{f' ({check.detail})' if check.detail else ''}")
            for check in self.proposal.checks
        ]

"""Checks Terraform, whoever wrote it: a folder, or a plan."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wizard import hcl, rules
from wizard.deployment import Deployment, Environment, Workload
from wizard.deployment.findings import Finding, Severity, Unchecked, error, errors, warning
from wizard.deployment.values import Origin
from wizard.inspection import redaction
from wizard.reader import Reading, read
from wizard.reader.views import origin
from wizard.rules.reading import CYCLE, NOT_READ, SYNTAX, UNDECLARED
from wizard.wording import listing


class Inspection(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]
    deployment: Deployment
    configuration: hcl.Configuration
    concealed: set[hcl.Location]

    @property
    def has_containers(self) -> bool:
        """Whether anything was found that the rules are about."""
        return any(isinstance(item, Environment | Workload) for item in self.deployment.created)

    @property
    def has_workloads(self) -> bool:
        return any(isinstance(item, Workload) for item in self.deployment.created)

    def source_line(self, finding: Finding) -> str:
        """The line that a finding is at, or nothing if it could hold a secret."""
        at = finding.at
        if not at.file or not at.line or finding.rule in (SYNTAX.id, NOT_READ.id):
            return ""
        where = hcl.Location(at.file, at.line)
        line = "" if where in self.concealed else self.configuration.line(where)
        return line if redaction.may_show(at.file, line) else ""


class _Judged(NamedTuple):
    configuration: hcl.Configuration
    reading: Reading
    findings: list[Finding]
    unchecked: list[Unchecked]


def inspect(
    source: Path | Mapping[str, str],
    var_files: Sequence[Path] = (),
    variables: Mapping[str, str] = {},
    ignore: Collection[str] = (),
    *,
    overlay: Mapping[str, str | None] = {},
    workspace: str | None = None,
    blocks: bool = True,
) -> Inspection:
    """`source` is a folder, or file names with their text. Raises `hcl.LoadError` if the arguments are unusable.

    `overlay` gives files that are about to be written, and None for those that are about to be removed. For a folder,
    Terraform's environment variables count too. `blocks` adds the checks in `wizard.inspection.blocks`.
    """
    load = partial(
        hcl.load,
        source,
        var_files=var_files,
        variables=variables,
        overlay=overlay,
        workspace=workspace,
        environment=os.environ if isinstance(source, Path) else {},
    )
    return inspect_loaded(load, ignore, blocks)


def inspect_loaded(load: Callable[..., hcl.Configuration], ignore: Collection[str], blocks: bool = True) -> Inspection:
    configuration, reading, findings, unchecked = _judge_fully(load, ignore, blocks)
    if configuration.blanks and findings:
        filled = partial(_judge_fully, partial(load, fill=True), ignore, blocks)
        findings = _allowing_for_blanks(findings, configuration, filled)
    findings = [redaction.without_secrets(finding, reading.secrets) for finding in findings]
    findings += [finding for finding in map(_finding, configuration.problems) if finding.rule not in ignore]
    unchecked = [
        item._replace(
            reason=redaction.masked(item.reason, reading.secrets), at=_caller(configuration, item.at, item.subject)
        )
        for item in reading.gaps + unchecked
    ]
    findings = sorted((_at_caller(finding, configuration) for finding in findings), key=rules.order)
    return Inspection(findings, unchecked, reading.deployment, configuration, reading.concealed)


def _judge(configuration: hcl.Configuration, ignore: Collection[str], blocks: bool) -> _Judged:
    reading = read(configuration)
    findings, unchecked = rules.check(reading.deployment, ignore)
    if blocks:
        from wizard.inspection.blocks import check_blocks

        findings += check_blocks(configuration, ignore, findings, reading.concealed)
    return _Judged(configuration, reading, findings, unchecked)


def _identity(finding: Finding) -> tuple[str, str | None, Origin]:
    return finding.rule, finding.resource, finding.at


def _judge_fully(load: Callable[..., hcl.Configuration], ignore: Collection[str], blocks: bool) -> _Judged:
    """The rules hold for sensitive values too. Those are judged apart, since the messages would give them away."""
    plain = _judge(load(), ignore, blocks)
    if not plain.configuration.knows_secrets:
        return plain
    revealed = _judge(load(reveal=True), ignore, blocks)
    reported = set(map(_identity, plain.findings))
    # An address holds its for_each key, which may be one of those values.
    addresses = {None, *(item.address for item in (*plain.configuration.instances, *plain.configuration.providers))}
    more = [item for item in revealed.findings if _identity(item) not in reported and item.resource in addresses]
    plain.reading.concealed.update(hcl.Location(item.at.file or "", item.at.line or 0) for item in more)
    left = {(item.subject, item.rule) for item in revealed.unchecked}
    still_there = {item.address for item in revealed.configuration.instances}
    return plain._replace(
        findings=[*plain.findings, *dict.fromkeys(map(redaction.without_values, more))],
        unchecked=[
            item for item in plain.unchecked if (item.subject, item.rule) in left or item.subject not in still_there
        ],
    )


def _allowing_for_blanks(
    findings: list[Finding], configuration: hcl.Configuration, judge_filled: Callable[[], _Judged]
) -> list[Finding]:
    """An empty default usually stands for a value that the pipeline passes in, and which is not seen here."""
    certain = set(map(_identity, judge_filled().findings)) if errors(findings) else set(map(_identity, findings))
    allowed = []
    for finding in findings:
        blank = configuration.blanks.get(hcl.Location(finding.at.file or "", finding.at.line or 0))
        if finding.severity is Severity.ADVICE or (not blank and _identity(finding) in certain):
            allowed.append(finding)
            continue
        names = [blank] if blank else sorted(set(configuration.blanks.values()))
        subject = listing((f"var.{name}" for name in names), "or") if len(names) <= 3 else "A variable"
        remedy = f"{finding.remedy} {subject} was left at its empty default; --var-file or --var gives it a value."
        # With no default, Terraform would ask for a forgotten secret. With an empty one, Azure refuses it.
        stands = finding.rule == "secret-source" and blank in configuration.sensitive_variables
        allowed.append(finding._replace(severity=finding.severity if stands else Severity.WARNING, remedy=remedy))
    return allowed


def _caller(configuration: hcl.Configuration, at: Origin, address: str | None) -> Origin:
    call = configuration.caller(at.file or "", address or "")
    return origin(call) if call else at


def _at_caller(finding: Finding, configuration: hcl.Configuration) -> Finding:
    """A downloaded module is not the user's to edit, and is not in the repository for an annotation to point at."""
    inside = finding.at
    if (at := _caller(configuration, inside, finding.resource)) == inside:
        return finding
    return finding._replace(at=at, remedy=f"{finding.remedy} The module sets it at {inside.file}:{inside.line}.")


def _finding(problem: hcl.Problem) -> Finding:
    at, message = origin(problem.where), f"{problem.message}."
    if problem.kind == "syntax":
        remedy = "Mend it; `terraform validate` says more. What could be read was checked."
        return error(at, f"This is not valid Terraform: {message}", remedy)._replace(rule=SYNTAX.id)
    if problem.kind == "undeclared":
        remedy = "Declare it, or remove the reference."
        return error(at, message, remedy)._replace(rule=UNDECLARED.id, names=problem.addresses)
    if problem.kind == "cycle":
        remedy = "Remove one of these references. A value that both sides need can go in a local of its own."
        return error(at, message, remedy)._replace(rule=CYCLE.id, names=problem.addresses)
    remedy = "Check a smaller part. What could be read was checked."
    return warning(at, f"Not everything could be read: {message}", remedy)._replace(rule=NOT_READ.id)

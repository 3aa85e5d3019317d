"""The checks on generated text, and the account of which ran."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from wizard.deployment.findings import Finding, Severity, errors
from wizard.deployment.values import Origin
from wizard.hcl import limits, syntax_problems
from wizard.project.inspection import inspect

SHAPE = "The answers' shape"
RULES = "Azure's rules, offline"
PARSED = "Parsed with python-hcl2"
READ_BACK = "Read back as planned"
EDITS = "Rules on your edits"
TERRAFORM = "terraform validate"
AZURE = "Azure itself"

_HCL = (".tf", ".hcl", ".tfvars")


class Check(NamedTuple):
    name: str
    outcome: Literal["passed", "failed", "not run"]
    detail: str = ""


def outcome(name: str, findings: list[Finding], detail: str = "") -> Check:
    return Check(name, "failed" if errors(findings) else "passed", detail)


def is_sound(name: str, text: str) -> bool:
    return not name.endswith(_HCL) or not syntax_problems(name, text)


def parse_all(files: Mapping[str, str]) -> list[Finding]:
    remedy = "This is a fault in aca-wizard or its templates. Please report it, with your answers."
    return [
        Finding(Severity.ERROR, Origin(file=name, line=problem.where.line), problem.message, remedy, "syntax")
        for name, text in files.items()
        if name.endswith(_HCL)
        for problem in syntax_problems(name, text)
    ]


def users_files(folder: Path, ours: set[str]) -> dict[str, str]:
    """The Terraform that the user keeps beside ours. Files of values are left alone: they may hold secrets."""
    paths = [path for path in sorted(folder.glob("*.tf")) if path.name not in ours and path.is_file()]
    readable = [path for path in paths if path.stat().st_size <= limits.MAX_FILE_BYTES]
    return {path.name: path.read_text("utf-8-sig", errors="replace") for path in readable}


def inspect_edits(files: Mapping[str, str], already_said: list[Finding]) -> list[Finding]:
    said = {(finding.rule, finding.severity) for finding in already_said}
    return [finding for finding in inspect(files).findings if (finding.rule, finding.severity) not in said]

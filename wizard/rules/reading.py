"""Rules that are judged while Terraform is read, listed here so that they can be explained and ignored."""

from wizard.azure import sources
from wizard.deployment.rule_register import Rule, declare


def _rule(rule_id: str, summary: str, why: str) -> Rule:
    return declare(rule_id, "Reading Terraform", summary, why, sources.TERRAFORM_SYNTAX, in_check=True)


SYNTAX = _rule(
    "syntax",
    "Every file can be parsed, and declares each thing once.",
    "Terraform refuses the folder otherwise. The other files are still checked.",
)
UNDECLARED = _rule(
    "undeclared",
    "Every resource, variable, local value and module that is referred to is declared.",
    "Terraform refuses the folder otherwise. It usually follows from deleting or renaming a block or a file.",
)
CYCLE = _rule(
    "cycle",
    "No resource, local value or module depends on itself, directly or through others.",
    "Terraform cannot order them, and refuses the folder. It counts whole resources, and not single attributes.",
)
NOT_READ = _rule(
    "not-read",
    "The configuration stays within the limits on size and work.",
    "What lies beyond a limit is not checked, so the result would look better than it is.",
)
READ_BACK = _rule(
    "read-back",
    "Generated files, read like anybody else's, describe the deployment that was planned.",
    "A difference is a fault in aca-wizard's templates, so nothing is written.",
)

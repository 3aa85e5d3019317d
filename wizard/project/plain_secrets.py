"""Secrets that were typed into the answers, from where they would reach the Terraform, the record and git."""

from collections.abc import Iterator
from typing import Any

from wizard import secrets
from wizard.answers.base import Section
from wizard.answers.project import Answers
from wizard.deployment.findings import Finding, SetAnswer, Severity
from wizard.deployment.values import AnswerPath, Origin, dotted
from wizard.secrets import CERTAIN, LIKELY, Confidence

RULE = "secret-in-plain-text"
_COMMANDS = ("command", "args")
# The rule itself judges these by their names, as it does in any Terraform.
_IN_TERRAFORM = ("env", "metadata", *_COMMANDS)
_REMEDIES = {
    "env": "Declare a secret, and write {secret: its-name} here. Terraform then asks for the value.",
    "metadata": "Declare a secret, and name it under the rule's auth.",
    "build": "Remove it: an image shows its build arguments. Pass it to the build with docker build --secret.",
    "pipeline": "Remove it. For a private source, put the wheel in the repository, and give its path.",
    **dict.fromkeys(_COMMANDS, 'Put it in a variable that comes from a secret, and write "$NAME" in an sh -c command.'),
}


def plain_secrets(answers: Answers) -> Iterator[Finding]:
    """An error where its shape gives one away. A guess warns."""
    for path, confidence in _judged(answers, ()):
        if confidence < LIKELY:
            continue
        place = next((key for key in path if key in _REMEDIES), "")
        if confidence is CERTAIN or place not in _IN_TERRAFORM:
            what = secrets.masked(dotted(path[2:] if isinstance(path[1:2] and path[1], int) else path))
            verb, severity = ("holds", Severity.ERROR) if confidence is CERTAIN else ("looks like", Severity.WARNING)
            message = f"{what} {verb} a secret, which would be written to the Terraform as it is."
            remedy = _REMEDIES.get(str(place), "Remove it from the answers.")
            yield Finding(severity, Origin(path), message, remedy, RULE, fix=_fix(path, place))


def _judged(value: Any, path: AnswerPath) -> Iterator[tuple[AnswerPath, Confidence]]:
    if isinstance(value, str):
        yield path, secrets.judge(value)
    elif isinstance(value, Section):
        for key, item in value.given():
            yield from _judged(item, (*path, key))
    elif isinstance(value, dict):
        for name, item in value.items():
            named = isinstance(item, str) and path[-1] not in ("auth", "mounts")
            yield from [((*path, name), secrets.judge(item, name))] if named else _judged(item, (*path, name))
    elif isinstance(value, list) and path[-1] in _COMMANDS:
        yield from (((*path, index), judged) for index, judged in enumerate(secrets.judge_command(value)))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _judged(item, (*path, index))


def _fix(path: AnswerPath, place: object) -> tuple[SetAnswer, ...]:
    """A variable gets its fix from `Fixer.make_secret`."""
    removable = place in ("build", "pipeline") or path[0] == "tags"
    return (SetAnswer(Origin(path), None, "Remove it, and forget its value"),) if removable else ()

"""Where each field is, when it is asked and what it means if empty, in the words that the screens use."""

from collections.abc import Iterator

from wizard.answers.base import Section
from wizard.answers.gpus import gpu_defaults
from wizard.answers.partial import STAGES
from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath, asked_at
from wizard.answers.stages import place_in_file
from wizard.answers.workloads import Hosted
from wizard.azure.services import with_arm_type
from wizard.deployment import Deployment, Resource
from wizard.deployment.findings import Finding
from wizard.deployment.values import gib
from wizard.interview.draft import Draft
from wizard.interview.interview import Interview
from wizard.interview.notation import one_line
from wizard.interview.outline import choices_of, entries
from wizard.kinds import kind_of
from wizard.wording import listing


def place_of(path: AnswerPath, draft: Draft) -> list[str]:
    """Like api, Probes 1, Port."""
    words = []
    for depth, key in enumerate(path, 1):
        asked = asked_at(path[: depth - isinstance(key, int)])
        assert asked
        if isinstance(key, int):
            numbered = f"{asked.question.label} {key + 1}" if draft.count(path[: depth - 1]) else asked.question.label
            words.append(one_line(draft.get((*path[:depth], "name"))) or numbered)
        elif depth == len(path):
            words.append(asked.question.label)
    return words


def planned_service(deployment: Deployment, item: AnswerPath | None) -> Resource | None:
    """The service itself, among all that is planned for it."""
    own = (resource for resource in deployment.resources if item and resource.at.path[:2] == item)
    return next((resource for resource in own if with_arm_type(kind_of(resource).arm_type)), None)


def home_of(finding: Finding, interview: Interview) -> tuple[str, AnswerPath]:
    """The stage in which a finding is mended, and its path there. One that all stages share is mended once."""
    path = finding.at.path
    if not finding.stages:
        return interview.design.stage, path
    place = place_in_file(interview.whole_review().design, finding.stages[0], path)
    if place[:1] == (STAGES,) or len(finding.stages) < len(interview.design.stages):
        return finding.stages[0], path
    return "", (*place, *path[len(place) :])


def every_field(draft: Draft, section: type[Section] = Answers, around: AnswerPath = ()) -> Iterator[AnswerPath]:
    """For every item of every list. An empty list stands for its first item."""
    for entry in entries(section):
        path = (*around, *entry.path)
        if path != ("version",):
            yield path
        if entry.asked.section:
            for index in range(max(draft.count(path), 1)):
                yield from every_field(draft, entry.asked.section, (*path, index))


def condition(path: AnswerPath) -> str:
    """When a question is asked."""
    asked = asked_at(path)
    assert asked
    needs = []
    for key, values in asked.question.when.items():
        other = asked_at((*path[:-1], key))
        assert other
        labels = (f'"{choices_of(other)[value]}"' if value is not None else "empty" for value in values)
        needs.append(f"{other.question.label} is {listing(labels, 'or')}")
    return f"{asked.question.label} is asked only when {listing(needs)}."


def if_empty(interview: Interview, path: AnswerPath) -> str:
    """What an empty field stands for, which may follow from other answers."""
    asked, answers = asked_at(path), interview.review.answers
    assert asked
    workloads = getattr(answers, str(path[0])) if answers and len(path) == 3 and isinstance(path[1], int) else []
    workload = next((item for index, item in enumerate(workloads) if index == path[1]), None)
    if asked.key == "image" and (like := interview.draft.get((*path[:-1], "like"))):
        return f"that of {one_line(like)}"
    if answers and isinstance(workload, Hosted) and (value := gpu_defaults(workload, answers.profiles).get(asked.key)):
        return f"{gib(value) if asked.key == 'memory' else f'{value:g}'}, on this GPU"
    return asked.question.hint or ("" if asked.default is None else str(asked.default))

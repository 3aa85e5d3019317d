"""No answer can change without changing what is written.

A flag, a choice or a number is varied by itself, in the smallest designs that have its section. Any other question
needs a value in one design: a sample, a combination, or a document in any YAML file of this folder. Each document
is laid over a project with one app. Where no other value can be guessed, write the document twice, with two values.
"""

import json
import re
from copy import deepcopy
from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

from tests.support.combinations import AZAPI_COMBINATIONS, COMBINATIONS
from tests.support.samples import DIALECTS, SAMPLES, project
from tests.support.sweep import FULL
from wizard.answers import stages
from wizard.answers.file import parse
from wizard.answers.partial import spelled_out
from wizard.answers.questions import every_question, questions, section_at
from wizard.project.extras import extras
from wizard.project.review import Review

MOST_DESIGNS = 12
NOT_WRITTEN = {("version",), ("average_load",), ("services", 0, "shared")}
QUESTIONS = {path: asked for path, asked in every_question() if not asked.section and path not in NOT_WRITTEN}


def _designs():
    texts = (path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.yaml")))
    own = [project(**parse(part, "").data) for text in texts for part in text.split("\n---\n")]
    everything = [*own, *SAMPLES.values(), *COMBINATIONS.values(), *AZAPI_COMBINATIONS.values()]
    return sorted((spelled_out(stages.shared(data)) for data in everything), key=lambda data: len(json.dumps(data)))


DESIGNS = _designs()


def holders(data, path):
    """The places in a design where a question could be answered, with real indexes in place of each 0."""
    if len(path) == 1:
        return [((), data)] if isinstance(data, dict) else []
    if path[0] == 0:
        inner = enumerate(data) if isinstance(data, list) else ()
    else:
        inner = [(path[0], data.get(path[0], {}))] if isinstance(data, dict) else ()
    return [((key, *rest), holder) for key, part in inner for rest, holder in holders(part, path[1:])]


def other_values(asked, given):
    if asked.shape in ("choice", "flag"):
        return list(asked.choices) or [False, True]
    if isinstance(given, list):
        return [None, given, given[:-1] or [f"{given[0]}2"]]
    if isinstance(given, dict):
        key, value = next(iter(given.items()))
        return [None, given, given | {key: f"{value}2"}, {f"{key}2": value}]
    start = asked.default if given is None else given
    if start is None:
        return [None, "3"]
    if re.fullmatch(r"\d+(\.\d+)?", str(start)):
        return [given, f"{float(start) * 2 or 1:g}", f"{float(start) + 1:g}"]
    if asked.key == "memory":  # Left out, it follows from the CPU, and may well be the same.
        return [start, "4Gi", "3Gi"]
    return [None, start, f"{start}2"]


def answered(design, place, key, value):
    """Without the answers beside it that no longer apply."""
    holder = design = deepcopy(design)
    for step in place:
        holder = holder[step] if isinstance(step, int) else holder.setdefault(step, {})
    holder[key] = value
    for other, asked in questions(section_at(place)).items():
        now = questions(section_at(place))[key].default if value is None else value
        if now not in asked.question.when.get(key, [now]):
            holder.pop(other, None)
    return json.dumps(design)


def variations(path, dialect):
    """Groups of designs that differ only in this answer, each design under its value."""
    asked, key = QUESTIONS[path], path[-1]
    places = [(design | DIALECTS[dialect], *place) for design in DESIGNS for place in holders(design, path)]
    places.sort(key=lambda item: (key not in item[2], not item[2].keys() & asked.question.when.keys()))
    for design, place, holder in places[:MOST_DESIGNS]:
        yield {repr(value): answered(design, place, key, value) for value in other_values(asked, holder.get(key))}
    twins = {}
    for design in DESIGNS:
        blanked = deepcopy(design)
        values = [holder.pop(key, None) for _, holder in holders(blanked, path)]
        twins.setdefault(json.dumps(blanked), {})[repr(values)] = json.dumps(design | DIALECTS[dialect])
    yield from (group for group in twins.values() if len(group) > 1)


@cache
def written(design):
    """The answers as they were understood, and the files. None if they are refused, or said to be ignored."""
    review = Review(json.loads(design))
    if review.has_errors or any(finding.rule == "answer-ignored" for finding in review.findings):
        return None
    beside = extras({"": review}, Path("/infra"), {})
    return review.answers, review.renderer.texts() | dict(beside.files)


def verdicts(path, dialect):
    """For pairs of values that were both accepted, whether the files differed in any design."""
    found = {}
    for group in variations(path, dialect):
        results = {value: written(design) for value, design in group.items()}
        for one, other in combinations(filter(results.get, results), 2):
            if results[one][0] != results[other][0]:
                found[one, other] = found.get((one, other)) or results[one][1] != results[other][1]
        if found and all(found.values()):
            break
    return found


def _paths_by_question():
    """Apps, jobs and their containers share many questions."""
    paths = {}
    for path, asked in QUESTIONS.items():
        paths.setdefault((asked.key, asked.question.label, asked.question.help), []).append(path)
    return [pytest.param(index, same, id=".".join(map(str, same[0]))) for index, same in enumerate(paths.values())]


@pytest.mark.parametrize(("index", "paths"), _paths_by_question())
def test_a_changed_answer_changes_the_files(index, paths):
    dialects = ["azurerm4"] if paths == [("provider_version",)] else list(DIALECTS)
    tried = {}
    for dialect in dialects[index % 3 :] + dialects[: index % 3]:
        for path in paths:
            if FULL or not tried:
                tried |= {(path, dialect, *pair): differs for pair, differs in verdicts(path, dialect).items()}

    assert tried, "No two values were accepted. Give it a value in a YAML file in tests/questions."
    assert [case for case, differs in tried.items() if not differs] == []

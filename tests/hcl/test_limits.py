"""Bad and extreme input ends in a report, never in a traceback."""

import random
import re

import pytest

from tests.hcl.generated import expressions
from tests.hcl.helpers import force, probe
from tests.hcl.test_load import EXPANDED, MODULES
from tests.hcl.test_values import DECLARED
from wizard.hcl import limits, load


def chain(first, step, length):
    """Locals of which each is made from the one before, written as X, and a resource using the last."""
    lines = "".join(f"l{n + 1} = {step.replace('X', f'local.l{n}')}\n" for n in range(length))
    return f'locals {{\nl0 = {first}\n{lines}}}\nresource "t" "n" {{ a = local.l{length} }}'


def using(expression):
    return f'resource "t" "n" {{ a = {expression} }}'


EXTREMES = {
    "bytes in a file": "#" * (limits.MAX_FILE_BYTES + 1),
    "tokens in a file": using("[" + "1," * limits.MAX_FILE_TOKENS + "]"),
    "levels of nesting/brackets": using("[" * 5000 + "]" * 5000),
    "levels of nesting/operators": using("!" * 5000 + "true"),
    "levels of nesting/values": chain("1", "[X]", 500),
    "instances of one block": 'resource "t" "n" { count = 1e12 }',
    "instances was": "".join(f'resource "t" "n{n}" {{ count = 1000 }}\n' for n in range(21)),
    "numbers in a range": using("range(1e15)"),
    "characters in a string": chain('"ab"', '"${X}${X}"', 60),
    "elements in a value": chain("1", "[X, X]", 60),
    "steps for one value": using("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1 if false]]]"),
    "seconds for a regular": using(f'regex("^(a|a|aa)+$", "{"a" * 60}!")'),
    "repetitions in a regular": using('regex("((a{999}){999}){999}", "a")'),
    "calls itself": 'module "m" { source = "./" }',
}


@pytest.mark.parametrize("case", EXTREMES)
def test_a_limit_is_named(case):
    configuration = load({"main.tf": EXTREMES[case]})
    force(configuration)
    assert {problem.kind for problem in configuration.problems} == {"limit"}
    assert case.partition("/")[0] in configuration.problems[0].message


@pytest.mark.parametrize("arguments", ["a = range(500)", "\n".join(f"a{n} = 1" for n in range(500))], ids=len)
def test_the_budget_covers_all_values_together(arguments, monkeypatch):
    monkeypatch.setattr("wizard.hcl.evaluation.run.MAX_STEPS", 5_000)
    configuration = load({"main.tf": f'resource "t" "n" {{\n count = 50\n {arguments}\n}}'})
    force(configuration)
    assert [problem.message for problem in configuration.problems] == ["the limit of 5,000 evaluation steps was met"]
    assert not configuration.complete


@pytest.mark.parametrize(("calls", "message"), [(1, "levels of modules"), (4, "declarations")])
def test_modules_cannot_multiply_for_ever(calls, message, monkeypatch):
    monkeypatch.setattr("wizard.hcl.evaluation.calls.MAX_DECLARATIONS", 1_000)
    text = "".join(f'module "m{n}" {{ source = "./m" }}\n' for n in range(calls))
    problems = load({"m/" * depth + "main.tf": text for depth in range(30)}).problems
    assert any(message in problem.message for problem in problems)


def test_long_chains_are_legal():
    configuration = load({"main.tf": chain("0", "max(X + 1, 0)", 3000)})
    assert (configuration.instances[0].body["a"].value, configuration.problems) == (3000, [])
    assert probe(" + ".join(["1"] * 3000)).value == 3000


@pytest.mark.parametrize(("line", "tokens"), [("a{} = 1\n", 1), ("b{} {{\n}}\n", 3)])
def test_plain_lines_count_towards_the_limit_of_tokens(line, tokens, monkeypatch):
    monkeypatch.setattr("wizard.hcl.syntax.scanner.MAX_FILE_TOKENS", 900)

    def problems(lines):
        text = "".join(line.format(number) for number in range(lines))
        return [item.message for item in load({"main.tf": f'resource "t" "n" {{\n{text}}}\n'}).problems]

    assert problems(890 // tokens) == []
    assert problems(900 // tokens) == ["the limit of 900 tokens in a file was met"]


def test_a_long_chain_of_resources():
    text = "".join(f'resource "t" "n{n}" {{ a = t.n{n + 1}.a }}\n' for n in range(2000))
    first, *_, last = load({"main.tf": text + 'resource "t" "n2000" { a = 1 }'}).instances
    assert (first.body["a"].value, first.depends_on(last), last.depends_on(first)) == (1, True, False)


def test_a_huge_number_is_unknown():
    assert "digits" in load({"main.tf": chain("9", "X * X", 60)}).instances[0].body["a"].value.reason


def mutated(text, generator):
    words = re.findall(r"\w+|\s+|.", text)
    for _ in range(generator.randint(1, 3)):
        position = generator.randrange(len(words))
        # Swapping one word for another mostly still parses, and so reaches the evaluator.
        others = [word for word in words if word.isalnum() == words[position].isalnum()]
        words[position] = generator.choice([*generator.choices(others, k=8), "", "null", "[]", "${", "\0"])
    return "".join(words)


@pytest.mark.slow
def test_mutated_files_never_raise():
    generator = random.Random(1)
    sources = expressions(seed=2, rounds=3)
    evaluated = 0
    for _ in range(1000):
        uses = "".join(f"a{n} = {source}\n" for n, source in enumerate(generator.sample(sources, 3)))
        files = MODULES | {"b.tf": EXPANDED, "c.tf": DECLARED, "d.tf": f'resource "t" "d" {{\n{uses}}}'}
        name = generator.choice([*files, "d.tf", "d.tf"])
        configuration = load(files | {name: mutated(files[name], generator)})
        assert force(configuration)
        evaluated += configuration.complete
    assert evaluated > 150

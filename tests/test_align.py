import random
import subprocess

import pytest

from tests.support.tools import program
from wizard.align import align, unalign

KEYS = ["a", "name", "with-dash", "a_much_longer_name", "größe", "名前"]
QUOTED_KEYS = [
    '"a=b"',
    '"[{("',
    '"x # y"',
    r'"say \"=\""',
    '"e\u0301e\u0301"',
    '"\u0301x"',
    '"👩\u200d👩\u200d👧 🇳🇴"',
    '"k${lookup(m, "}=")}"',
    "(var.key)",
]
VALUES = [
    "1",
    '"plain"',
    '"a = {"',
    '"https://example.com/#top"',
    '"/* <<EOT"',
    r'"ends in \\"',
    '"$${open %%{ 5% $"',
    '"$$${ é"',
    '"x${f("{", "y${g("(")}")}z"',
    '"%{if a == "["}b%{endif}"',
    "a == b ? c >= 1 : d != 2",
    "{ x = 1, yy = [2] }",
    "{ for k, v in m : k => v }",
    "[]",
    "1 /* { */",
    "1 /* over\n   two = lines */",
]


def body(rng, depth, keys):
    """Yield lines with correct indentation and arbitrary padding."""
    indent = "  " * depth

    def gap():
        return " " * rng.randint(1, 6)

    def comment():
        return gap() + rng.choice(["# a = {", '// "', "# é"]) if rng.random() < 0.3 else ""

    for key in rng.sample(keys, rng.randint(1, len(keys))):
        lead = f"{indent}{key}{gap()}= "
        shape = rng.randrange(14)
        if shape == 0 and depth < 4:
            yield lead + "{" + comment()
            yield from body(rng, depth + 1, KEYS + QUOTED_KEYS)
            yield indent + "}" + comment()
        elif shape == 1:
            yield lead + "["
            yield from (f"{indent}  {{ {name} = 1 }},{comment()}" for name in rng.sample(KEYS, 2))
            yield indent + "]"
        elif shape == 2:
            yield lead + rng.choice(["<<EOT", "<<-EOT"])
            yield from ['x   = "{', "long = 2   # kept", "NOT EOT", indent + "EOT"]
        elif shape == 3:
            yield from [lead + '"a${f(', f'{indent}  "}}"', indent + ')}b"']
        else:
            yield lead + rng.choice(VALUES) + comment()
        if rng.random() < 0.2:
            yield rng.choice(["", indent + "# note = 1", indent + "/*\na    = 1\nbb = 2\n*/"])


@pytest.fixture(scope="module", params=range(3))
def sample(request):
    rng = random.Random(request.param)
    text = "".join("locals {\n" + "\n".join(body(rng, 1, KEYS)) + "\n}\n\n" for _ in range(150))
    fmt = subprocess.run([program("terraform"), "fmt", "-"], input=text.encode(), capture_output=True)
    assert fmt.returncode == 0, fmt.stderr.decode()
    return text, fmt.stdout.decode()


def test_agrees_with_terraform_fmt(sample):
    text, formatted = sample
    assert text != formatted
    assert align(text).split("\n") == formatted.split("\n")


def test_unalign_forgets_only_the_padding(sample):
    text, formatted = sample
    assert unalign(text) == unalign(formatted)
    assert align(unalign(formatted)) == formatted


def test_unalign_leaves_one_space():
    assert unalign("a   = 1    # x\nbbb= {\n") == "a = 1 # x\nbbb = {\n"


def test_keeps_windows_line_endings():
    text = "a = <<X\r\nb   = 1\r\nX\r\nccc = 2\r\n"
    assert align(text) == text.replace("a =", "a   =")


@pytest.mark.parametrize("text", ["", 'a = "open\n', "}}\n  = 1", "/* a   = 1", "a = <<X\nb   = 1", 'a = "${'])
def test_unfinished_text_is_left_alone(text):
    assert align(text) == unalign(text) == text

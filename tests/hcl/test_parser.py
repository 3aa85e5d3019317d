import os
import subprocess
import sys
from functools import cache

import lark
import pytest

from tests.support.tools import ROOT
from wizard.hcl import HclSyntaxError, syntax_problems
from wizard.hcl.syntax.grammar import grammar_text
from wizard.hcl.syntax.parser import parse, parse_document
from wizard.hcl.syntax.scanner import Scanner

_EVERY_FORM = """a = <<-E
  %{ for k, v in x ~}${-v.0.b[*].c.*.d[1]}%{ endfor }%{ if !!(1.5 <= 2 || a && b != c) }x%{ else }y%{ endif }
  E
b "c" d {
  e = { for k in f(g, h...) : k => k % 2 * 3 - 1... if k == null ? true : false }
  i = [{ j : 1, "k" = [], (l) = {} }, [for m in n : m],]
}
"""


@cache
def _lark():
    return lark.Lark(grammar_text(), parser="lalr", lexer="basic")


def _outline(branch):
    if hasattr(branch, "children"):
        return str(branch.data), [_outline(child) for child in branch.children]
    return getattr(branch, "text", branch)


def assert_parsed_as_lark_would(text):
    scanner, theirs = Scanner(text), _lark().parse_interactive("")
    scanner.scan()
    *_, tree = (theirs.feed_token(lark.Token(item.kind, item.text)) for item in scanner.lexemes)
    assert _outline(parse(scanner.lexemes)) == _outline(tree)


def test_real_files_give_the_tree_that_lark_gives():
    files = sorted((ROOT / "tests/cases").rglob("*.tf"))
    assert files
    for text in (_EVERY_FORM, *(path.read_text("utf-8") for path in files)):
        assert_parsed_as_lark_would(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeffa = 1\r\n",
        "a = 1 # last line",
        "a = /* c */ 1",
        "a = b -1",
        'a = "${\n1\n}${~ b ~}$${"',
        "a = (b\n.c\n- 1)",
        "a = 1 + 2\nb = (true ?\n 1 :\n 2)",
        "a = {\n b = 1 + 2\n c = [\n f(\n 1,\n )\n ]\n}",
        "a = {\n\n b = (1 +\n 2), # why\n\n c = f([\n 1]\n )\n}",
        "größe = 1",
        "for = 1\nin = { if = 2 }\nif {}",
        'a = provider::azurerm::normalise_resource_id("x")',
        "a = {\n for k, v in b :\n k\n => v\n if v\n}",
        "a = [for in in in : in if if]",
        "a = <<_E\n_E",
    ],
)
def test_valid_terraform_parses(text):
    assert_parsed_as_lark_would(text)
    assert syntax_problems("a.tf", text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b = ", "unexpected end of line"),
        ("b = 1 +\n 2", "unexpected end of line"),
        ("b = true ?\n 1 : 2", "unexpected end of line"),
        ("b = true ? 1\n : 2", "unexpected end of line"),
        ("b = { c = 1 +\n 2 }", "past its line"),
        ("b = { c = true ?\n 1 : 2 }", "past its line"),
        ("b = { c =\n 1 }", "past its line"),
        ("b = [{ c = true && # why\n false }]", "past its line"),
        ('b = "\\q"', "not an escape"),
        ('b = "x\ny"', 'closing "'),
        ("b {\n c = 1", "closing }"),
        ("/* " * 50_000, "closing */"),
        ("b = <<E\n" * 50_000, "closing E"),
        ("b { c = 1 d = 2 }", "line of its own"),
        ("b = { c = 1 d = 2 }", "line of its own"),
        ("b = @", "unexpected character"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_their_line(text, message):
    with pytest.raises(HclSyntaxError) as raised:
        parse_document(f"a = 1\n{text}")
    assert raised.value.line == 2
    assert message in raised.value.message


def test_repeated_attributes_and_keys_are_problems():
    problems = syntax_problems("a.tf", 'b {\n a = 1\n a = 2\n c = {\n k = 1\n "k" = 2\n }\n}')
    assert [(problem.where, problem.kind) for problem in problems] == [
        (("a.tf", 3), "syntax"),
        (("a.tf", 6), "syntax"),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_damaged_grammar_cache_is_rebuilt(tmp_path):
    def run():
        command = [sys.executable, "-c", "import wizard.hcl as h; assert h.evaluate('1 + 1') == 2"]
        subprocess.run(command, check=True, cwd=ROOT, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)})

    run()
    (cache,) = (tmp_path / "aca-wizard").iterdir()
    cache.write_bytes(b"damaged")
    run()
    rebuilt = cache.stat()
    run()
    assert rebuilt.st_size > 1000
    assert cache.stat().st_mtime_ns == rebuilt.st_mtime_ns


@pytest.mark.parametrize("rest", ["\n", "\n\n\nb = 1\n"])
def test_a_stray_word_is_reported_on_its_own_line(rest):
    [problem] = syntax_problems("a.tf", f"x = 1\na = my word{rest}")
    assert (problem.where.line, problem.message) == (2, "unexpected 'word'")


@pytest.mark.parametrize(
    "value", ['"a b=#c"', '""', "0", "007", "123456789", "true", "null", "for", "a", "a-1.b_c.true", "true.a", '"é"']
)
@pytest.mark.parametrize("around", ["{}\n", "b {{\n  c = [1]\n  {}\n  d = 2\n}}\n", "x = 1\n\n{}\nx = 2\n"])
def test_a_plain_argument_reads_as_it_does_through_the_whole_grammar(value, around):
    # A comment after the value keeps the line from being one token.
    plain, commented = (parse_document(around.format(f"in = {value}{end}")) for end in ("", " # why"))

    assert repr(plain.body) == repr(commented.body)
    assert plain.repeated_attributes == commented.repeated_attributes


def test_a_syntax_error_before_a_plain_argument_does_not_repeat_its_value():
    [problem] = syntax_problems("main.tf", 'resource "a" "b"\n  password = "hunter2"\n')

    assert problem.message == "unexpected 'password'"


@pytest.mark.parametrize("header", ["b", "for", "true", 'resource "a_b" "c-1"', 'dynamic "in"'])
@pytest.mark.parametrize("around", ["{}\n}}\n", "x = 1\n{}\n  # why\n\n  y {{\n  }}\n  z = {{\n  }}\n}}\n"])
def test_a_plain_block_reads_as_it_does_through_the_whole_grammar(header, around):
    plain, spaced = (parse_document(around.format(f"{header}{end}")) for end in (" {", "  {"))

    assert repr(plain) == repr(spaced)

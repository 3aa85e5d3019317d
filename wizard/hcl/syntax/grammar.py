"""The parsing table of python-hcl2's grammar. Lark works it out once, and it is kept in the user's cache."""

import functools
import importlib.util
import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wizard.cache import cache_folder

_LOCK = threading.Lock()
# Terraform allows `!!a`, and the library's grammar does not.
_UNARY, _REPEATED_UNARY = "(MINUS | NOT) expr_term", "(MINUS | NOT) unary_expr"
# The rules below this one are for expressions. The library lets them run on past a line's end, which Terraform allows
# only within brackets, where our scanner drops the break. Those optional breaks also make up most of the parser.
_LINE_BREAK_RULE, _LINE_BREAK = "\nnew_line_or_comment:", " new_line_or_comment?"
# Our scanner makes one token of a line that opens a block, and of a run of lines that set arguments to plain values.
_ARGUMENT, _BLOCK = "_attribute_name EQ expression", "new_line_or_comment? LBRACE body RBRACE"


class Table(NamedTuple):
    grammar: str
    states: list[dict[str, int]]
    """For a token or a rule's symbol: the state to go on to or, if negative, `~` the rule that is complete."""
    start: int
    end: int
    rules: list[tuple[str, int, str, list[int]]]
    """Its symbol, its length, its name in the tree if it has one, and the parts whose children become its own."""


def table() -> Table:
    with _LOCK:
        return _load_or_build()


def grammar_text() -> str:
    # Found without importing the package, most of which serves writing HCL.
    spec = importlib.util.find_spec("hcl2")
    assert spec and spec.origin, "python-hcl2 is not installed"
    return patched(Path(spec.origin).with_name("hcl2.lark").read_text(encoding="utf-8"))


def patched(text: str) -> str:
    for rule in (_UNARY, _LINE_BREAK_RULE, _ARGUMENT, _BLOCK):
        if text.count(rule) != 1:
            raise RuntimeError(
                f"The grammar of the installed python-hcl2 no longer has the rule {rule!r}, which aca-wizard patches. "
                "Install the version that aca-wizard requires."
            )
    text = "%declare PLAIN_ARGUMENTS PLAIN_BLOCK\n" + text.replace(_ARGUMENT, f"{_ARGUMENT} | PLAIN_ARGUMENTS")
    text = text.replace(_BLOCK, f"{_BLOCK} | PLAIN_BLOCK body RBRACE")
    structure, rule, expressions = text.replace(_UNARY, _REPEATED_UNARY).partition(_LINE_BREAK_RULE)
    return structure + rule + expressions.replace(_LINE_BREAK, "")


@functools.cache
def _load_or_build() -> Table:
    text, folder = grammar_text(), cache_folder()
    if not folder:
        return _build(text)
    file = folder / "hcl-table-1.json"
    # It may be missing, or be damaged by two runs that wrote it at once.
    with suppress(OSError, ValueError, TypeError):
        if (cached := Table(*json.loads(file.read_bytes()))).grammar == text:
            return cached
    built = _build(text)
    with suppress(OSError):
        file.write_text(json.dumps(built, separators=(",", ":")), "utf-8")
    return built


def _build(text: str) -> Table:
    import lark  # Loading it and its own cache would take a tenth of a short run.

    parser = lark.Lark(text, parser="lalr", lexer="basic")
    built = parser.parse_interactive("").parser_state.parse_conf
    numbers = {rule: number for number, rule in enumerate(parser.rules)}
    states = [
        {str(symbol): step if isinstance(step, int) else ~numbers[step] for symbol, (_, step) in steps.items()}
        for _, steps in sorted(built.states.items())
    ]
    rules = []
    for rule in parser.rules:
        symbol, parts = str(rule.origin.name), rule.expansion
        inlined = [index for index, part in enumerate(parts) if not part.is_term and part.name.startswith("_")]
        stands_for_its_part = rule.options.expand1 and not rule.alias and len(parts) == 1
        rules.append((symbol, len(parts), "" if stands_for_its_part else str(rule.alias or symbol), inlined))
    return Table(text, states, built.start_state, built.end_state, rules)

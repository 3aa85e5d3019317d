"""Text to python-hcl2's parse tree, and on to our syntax."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from wizard.hcl.diagnostics import HclSyntaxError, Location, Problem
from wizard.hcl.syntax.grammar import table
from wizard.hcl.syntax.lowering import Branch, Lowering, Tree
from wizard.hcl.syntax.scanner import Lexeme, Scanner
from wizard.hcl.syntax.tree import Body, Comment, Expression, Interpolation

_END = "END_OF_THE_TEMPLATE"
# Keeps the heredoc's last line break apart from the template's own text.
_LAST = "%{ if true }%{ endif }"


class Document(NamedTuple):
    body: Body
    comments: list[Comment]
    # Lines and messages. Terraform refuses repeated attributes, but takes the last of repeated keys.
    repeated_attributes: list[tuple[int, str]]
    repeated_keys: list[tuple[int, str]]


def warm_up() -> None:
    """Builds or loads the grammar now, so that the first parse need not. Safe on any thread."""
    table()


@lru_cache(maxsize=256)  # Enough for the largest generated folder, which is parsed and then read back.
def parse_document(text: str) -> Document:
    with collector_paused():
        scanner, lowering = Scanner(text), Lowering()
        scanner.scan()
        body = lowering.body(parse(scanner.lexemes).children[0])
    comments = [Comment(*comment) for comment in scanner.comments]
    return Document(body, comments, lowering.repeated_attributes, lowering.repeated_keys)


def parse_expression(text: str) -> Expression:
    body = parse_document(f"value = ({text}\n)").body
    if len(body.attributes) > 1 or body.blocks:
        raise HclSyntaxError(1, "expected a single expression")
    return body.attributes["value"].expression


def parse_template(text: str) -> Interpolation:
    """In a heredoc, as in a template file or a decoded JSON string, quotes and backslashes stand for themselves."""
    body = parse_document(f"value = <<{_END}\n{text}{_LAST}\n{_END}\n").body
    heredoc = body.attributes["value"].expression
    if not isinstance(heredoc, Interpolation) or len(body.attributes) > 1 or body.blocks:
        raise HclSyntaxError(1, "expected a single template")
    # Without the directive and the line break that were added.
    return heredoc._replace(parts=heredoc.parts[:-2])


def syntax_problems(name: str, text: str) -> list[Problem]:
    try:
        document = parse_document(text)
    except HclSyntaxError as error:
        return [error.problem(name)]
    repeats = sorted(document.repeated_attributes + document.repeated_keys)
    return [Problem(Location(name, line), message) for line, message in repeats]


@contextmanager
def collector_paused() -> Iterator[None]:
    """A parse makes many objects and no garbage, and the collector would take most of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def parse(lexemes: list[Lexeme]) -> Tree:
    """The tree that Lark would build, by the usual LR loop."""
    _, states, start, end, rules = table()
    state, path, values = states[start], [states[start]], list[Branch]()
    for lexeme in lexemes:
        kind = lexeme.kind
        while (step := state.get(kind)) is not None and step < 0:
            symbol, length, name, inlined = rules[~step]
            if name:
                first = len(values) - length
                children = values[first:]
                for index in inlined[::-1]:
                    if index:
                        children[index : index + 1] = children[index].children
                    else:  # A repetition grows in place, since copying it each time would be quadratic.
                        children[0].children += children[1:]
                        children = children[0].children
                values[first:] = (Tree(name, children),)
            if length:
                del path[-length:]
            if (step := path[-1][symbol]) == end:
                return values[0]  # type: ignore[no-any-return]
            path.append(state := states[step])
        if step is None:
            raise _unexpected(lexeme, lexemes, state)
        path.append(state := states[step])
        values.append(lexeme)
    raise AssertionError("the last lexeme ends the parse")


def _unexpected(lexeme: Lexeme, lexemes: list[Lexeme], expected: Collection[str]) -> HclSyntaxError:
    before = lexemes[: lexemes.index(lexeme)]
    last = next((item for item in reversed(before) if item.kind != "NL_OR_COMMENT"), lexeme)
    # The grammar waits past the line's end for a stray word to become a block.
    if last.kind == "NAME" and "LBRACE" in expected and last.line < lexeme.line:
        return HclSyntaxError(last.line, f"unexpected {last.text[:40]!r}")
    return HclSyntaxError(lexeme.line or 1, f"unexpected {_describe(lexeme)}")


def _describe(lexeme: Lexeme) -> str:
    if lexeme.kind == "STRING_CHARS":
        return "text"
    if lexeme.kind in ("PLAIN_ARGUMENTS", "PLAIN_BLOCK"):
        return repr(lexeme.text.replace("=", " ").split()[0][:40])
    return "end of line" if lexeme.text == "\n" else repr(lexeme.text[:40])

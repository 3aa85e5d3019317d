"""python-hcl2's parse tree to our syntax. Only this file knows the grammar's rule names."""

from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from wizard.hcl.diagnostics import HclSyntaxError, TooComplexError, Undecided
from wizard.hcl.limits import MAX_NESTING, LimitMet
from wizard.hcl.numbers import parse_number
from wizard.hcl.syntax import tree as syntax
from wizard.hcl.syntax.scanner import Lexeme
from wizard.hcl.syntax.tree import Constant, Expression, Interpolation, Splat, Traversal

# A Tree or a Lexeme. The grammar fixes which one each child is.
Branch = Any

_KEYWORDS = {"true": True, "false": False, "null": None}
_POSTFIX = frozenset({"index_expr_term", "get_attr_expr_term", "attr_splat_expr_term", "full_splat_expr_term"})
_DIRECTIVE_ENDS = ("template_else", "template_endif", "template_endfor")


class Tree:
    __slots__ = ("children", "data")

    def __init__(self, data: str, children: list[Branch]) -> None:
        self.data = data
        self.children = children


def _subtrees(tree: Branch) -> list[Branch]:
    return [child for child in tree.children if type(child) is Tree and child.data != "new_line_or_comment"]


def _line(branch: Branch) -> int:
    while type(branch) is Tree:
        branch = branch.children[0]
    line: int = branch.line
    return line


def _word(tree: Branch) -> str:
    word: str = tree.children[0].text
    return word


def _is_ellipsis(branch: Branch) -> bool:
    return isinstance(branch, Lexeme) and branch.kind == "ELLIPSIS"


def _plain(value: str, line: int) -> Expression:
    """The value of one of PLAIN_ARGUMENTS."""
    if value[0] == '"':
        return Constant(line, value[1:-1])
    if value.isdecimal():
        return Constant(line, int(value))
    if value in _KEYWORDS:
        return Constant(line, _KEYWORDS[value])
    root, *steps = value.split(".")
    return Traversal(line, root, [Constant(line, step) for step in steps])


class Lowering:
    def __init__(self) -> None:
        self.repeated_attributes: list[tuple[int, str]] = []
        self.repeated_keys: list[tuple[int, str]] = []
        self._depth = 0

    def body(self, tree: Branch) -> syntax.Body:
        body = syntax.Body({}, [])
        for item in _subtrees(tree):
            if item.data == "block":
                body.blocks.append(self._block(item))
            elif len(item.children) > 1:
                self._set(body, _word(item.children[0]), _line(item), self._expression(item.children[2]))
            else:
                for line, text in enumerate(_word(item).splitlines(), _line(item)):
                    name, _, value = text.partition("=")
                    self._set(body, name.strip(), line, _plain(value.strip(), line))
        return body

    def _set(self, body: syntax.Body, name: str, line: int, expression: Expression) -> None:
        if first := body.attributes.get(name):
            self.repeated_attributes.append((line, f'"{name}" is already set on line {first.line}'))
            line, expression = first.line, syntax.Unreadable(line, f'"{name}" is set twice')
        body.attributes[name] = syntax.Attribute(line, expression)

    def _block(self, tree: Branch) -> syntax.Block:
        *words, body = _subtrees(tree)
        kind, *labels = map(self._label, words) if words else _word(tree).split()
        return syntax.Block(_line(tree), tree.children[-1].line, kind, labels, self.body(body))

    def _label(self, tree: Branch) -> str:
        if tree.data != "string":
            return _word(tree)
        label = self._string(tree)
        if not isinstance(label, Constant):
            raise HclSyntaxError(label.line, "a block label cannot be a template")
        return str(label.value)

    def _descend(self, tree: Branch) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TooComplexError(_line(tree), str(LimitMet(MAX_NESTING, "levels of nesting")))

    def _expression(self, tree: Branch) -> Expression:
        while tree.data == "expr_term":
            tree = tree.children[len(tree.children) // 2]
        self._descend(tree)
        rule = "traversal" if tree.data in _POSTFIX else tree.data
        expression: Expression = getattr(self, f"_{rule}")(tree)
        self._depth -= 1
        return expression

    def _int_lit(self, tree: Branch) -> Expression:
        try:
            return Constant(_line(tree), parse_number(_word(tree)))
        except Undecided as error:
            return syntax.Unreadable(_line(tree), str(error))

    _float_lit = _int_lit

    def _identifier(self, tree: Branch) -> Expression:
        name = _word(tree)
        return Constant(_line(tree), _KEYWORDS[name]) if name in _KEYWORDS else Traversal(_line(tree), name, [])

    def _keyword(self, tree: Branch) -> Expression:
        raise HclSyntaxError(_line(tree), f"unexpected {_word(tree)!r}")

    def _tuple(self, tree: Branch) -> Expression:
        return syntax.TupleOf(_line(tree), [self._expression(child) for child in _subtrees(tree)])

    def _object(self, tree: Branch) -> Expression:
        entries = []
        seen: dict[str, int] = {}
        for element in _subtrees(tree):
            key = self._key(element.children[0].children[0])
            if isinstance(key, Constant) and isinstance(key.value, str):
                if key.value in seen:
                    message = f'the key "{key.value}" is already set on line {seen[key.value]}'
                    self.repeated_keys.append((key.line, message))
                seen.setdefault(key.value, key.line)
            entries.append((key, self._expression(element.children[2])))
        return syntax.ObjectOf(_line(tree), entries)

    def _key(self, tree: Branch) -> Expression:
        if tree.data == "expr_term" and getattr(tree.children[0], "data", "") == "identifier":
            return Constant(_line(tree), _word(tree.children[0]))
        return self._expression(tree)

    def _function_call(self, tree: Branch) -> Expression:
        name, *rest = _subtrees(tree)
        arguments = [self._expression(child) for child in _subtrees(rest[0])] if rest else []
        spread = bool(rest) and _is_ellipsis(rest[0].children[-1])
        return syntax.Call(_line(tree), _word(name).removeprefix("core::"), arguments, spread)

    def _unary_op(self, tree: Branch) -> Expression:
        return syntax.Unary(_line(tree), _word(tree), self._expression(tree.children[1]))

    def _binary_op(self, tree: Branch) -> Expression:
        rest = []
        while tree.data == "binary_op":
            tree, term = tree.children[:2]
            rest.append((_word(term.children[0]), self._expression(term.children[-1])))
        return syntax.Operations(_line(tree), self._expression(tree), rest[::-1])

    def _conditional(self, tree: Branch) -> Expression:
        condition, if_true, if_false = (self._expression(child) for child in _subtrees(tree))
        return syntax.Conditional(condition.line, condition, if_true, if_false)

    def _for_tuple_expr(self, tree: Branch) -> Expression:
        intro, *results = _subtrees(tree)
        *names, collection = _subtrees(intro)
        condition = self._expression(results.pop().children[-1]) if results[-1].data == "for_cond" else None
        return syntax.For(
            _line(tree),
            [_word(name) for name in names],
            self._expression(collection),
            self._expression(results[0]) if len(results) == 2 else None,
            self._expression(results[-1]),
            condition,
            any(map(_is_ellipsis, tree.children)),
        )

    _for_object_expr = _for_tuple_expr

    def _traversal(self, tree: Branch) -> Expression:
        suffixes = []
        while getattr(tree, "data", "") in _POSTFIX:
            term, suffix = tree.children
            suffixes.append(suffix)
            tree = term.children[0]
        root = self._expression(term)
        steps: list[Expression] = []
        innermost, depth = steps, self._depth
        for suffix in reversed(suffixes):
            innermost = self._add_steps(innermost, suffix)
        self._depth = depth
        if isinstance(root, Traversal) and not root.steps:
            return Traversal(root.line, root.root, steps)
        return Traversal(root.line, root, steps)

    def _add_steps(self, steps: list[Expression], suffix: Branch) -> list[Expression]:
        """Returns the list that later steps belong to, which a full splat changes."""
        if suffix.data not in ("attr_splat", "full_splat"):
            steps.append(self._step(suffix))
            return steps
        self._descend(suffix)
        splat = Splat(_line(suffix), [])
        steps.append(splat)
        target = splat.steps
        for child in suffix.children[1:]:
            if suffix.data == "attr_splat" and child.data == "braces_index":
                target = steps
            target.append(self._step(child))
        return splat.steps if suffix.data == "full_splat" else steps

    def _step(self, tree: Branch) -> Expression:
        if tree.data == "get_attr":
            return Constant(_line(tree), _word(tree.children[1]))
        if tree.data == "short_index":
            return Constant(_line(tree), int(tree.children[1].text[:18]))
        return self._expression(tree.children[1])

    def _string(self, tree: Branch) -> Expression:
        line = _line(tree)
        pieces = [part.children[0] for part in tree.children[1:-1]]
        if all(isinstance(piece, Lexeme) for piece in pieces):
            return Constant(line, normalize("NFC", "".join([piece.text for piece in pieces])))
        if len(pieces) == 1 and pieces[0].data == "interpolation":
            # "${x}" is x itself, whatever its type.
            return self._expression(pieces[0].children[1])
        return self._template(iter(pieces), line, ("",))[0]

    def _template(self, pieces: Iterator[Branch], line: int, ends: tuple[str, ...]) -> tuple[Expression, str]:
        """Reads up to one of the directives in `ends`, where "" is the end of the string."""
        parts: list[Expression] = []
        end = ""
        for piece in pieces:
            if isinstance(piece, Lexeme):
                parts.append(Constant(line, piece.text))
            elif piece.data == "interpolation":
                parts.append(self._expression(piece.children[1]))
            elif piece.data in _DIRECTIVE_ENDS:
                end = piece.data
                break
            else:
                self._descend(piece)
                parts.append(self._directive(piece, pieces))
                self._depth -= 1
        if end not in ends:
            raise HclSyntaxError(line, "the template's directives do not pair up")
        return Interpolation(line, parts), end

    def _directive(self, start: Branch, pieces: Iterator[Branch]) -> Expression:
        line = _line(start)
        *names, subject = _subtrees(start)
        if start.data == "template_for_start":
            repeated, _ = self._template(pieces, line, ("template_endfor",))
            words = [_word(name) for name in names]
            loop = syntax.For(line, words, self._expression(subject), None, repeated, None, False)
            return syntax.Call(line, "join", [Constant(line, ""), loop], False)
        if_true, end = self._template(pieces, line, ("template_else", "template_endif"))
        if_false: Expression = Constant(line, "")
        if end == "template_else":
            if_false, _ = self._template(pieces, line, ("template_endif",))
        return syntax.Conditional(line, self._expression(subject), if_true, if_false)

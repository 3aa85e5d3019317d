"""Terraform's lexical rules, as tokens of python-hcl2's grammar.

That library's own lexer refuses valid Terraform (`a -1`, `${~`, comments and line breaks inside
expressions), leaves heredocs unparsed and is quadratic on unclosed ones. Here comments and
insignificant line breaks never reach the grammar, and a heredoc arrives as a quoted string.
"""

import re

from wizard.hcl.diagnostics import HclSyntaxError, TooComplexError
from wizard.hcl.limits import MAX_FILE_TOKENS, MAX_NESTING, LimitMet

_NAME = r"[^\W\d][\w-]*"
_CODE = re.compile(
    rf"""[ \t\r]*(?:
      (?P<name>{_NAME}(?:::{_NAME})*)
    | (?P<newline>\n)
    | (?P<comment>(?:\#|//)[^\n]*)
    | (?P<long_comment>/\*)
    | (?P<heredoc><<-?{_NAME}\n)
    | (?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    | (?P<sign>\[\s*\*\s*\]|\.[ \t]*\*|\.\.\.|=>|[=!<>]=|&&|\|\||~\}}|.)
    )""",
    re.VERBOSE,
)
# Most lines open or close a block, or set an argument to plain text, a number or a name.
_PLAIN_LINES = re.compile(
    r"""(\n*)(?:
      ((?:[ \t]*[A-Za-z_][\w-]*[ \t]*=[ \t]*(?:
          "[ !\#&-\[\]-~]*"  # Printable, without a quote, an escape or a template.
        | \d{1,9}
        | (?!(?:true|false|null)\.)[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*)*
      )[ \t]*\n){1,100})
    | [ \t]*([A-Za-z_][\w-]*(?:\ "[\w-]+"){0,2})\ \{[ \t]*\n
    | [ \t]*(\})\n
    |
    )""",
    re.VERBOSE | re.ASCII,
)
_ENDS_LINE = ("NL_OR_COMMENT", "PLAIN_ARGUMENTS", "PLAIN_BLOCK")
# These two always match, so they never backtrack. Possessive groups would be misread by Python before 3.11.5.
_QUOTED_TEXT = re.compile(r'(?:[^"\\$%\n]+|\\.|\$\$\{|%%\{|[$%](?!\{))*')
_HEREDOC_TEXT = re.compile(r"(?:[^$%\n]+|\$\$\{|%%\{|[$%](?!\{))*\n?")
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|\$\$\{|%%\{")
# What decoding with surrogateescape makes of other bytes.
_NOT_UTF8 = re.compile("[\ud800-\udfff]")
_ESCAPES = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\\\": "\\", "$${": "${", "%%{": "%{"}
_SIGNS = {
    "==": "DOUBLE_EQ", "!=": "NEQ", "<": "LT", ">": "GT", "<=": "LEQ", ">=": "GEQ", "-": "MINUS",
    "*": "ASTERISK", "/": "SLASH", "%": "PERCENT", "&&": "DOUBLE_AMP", "||": "DOUBLE_PIPE", "+": "PLUS",
    "!": "NOT", "?": "QMARK", ",": "COMMA", ".": "DOT", ":": "COLON", "=>": "FOR_OBJECT_ARROW",
    "...": "ELLIPSIS",
}  # fmt: skip
_CLOSERS = {")": "RPAR", "]": "RSQB", "}": "RBRACE", "~}": "RBRACE"}
_ENDS_OPERAND = frozenset(
    {"NAME", "INT_LITERAL", "FLOAT_LITERAL", "DBLQUOTE", "ELLIPSIS", "ATTR_SPLAT", "FULL_SPLAT_START"}
    | set(_CLOSERS.values())
)
_DIRECTIVES = frozenset({"if", "else", "endif", "for", "endfor"})


class Lexeme:
    __slots__ = ("kind", "line", "text")

    def __init__(self, kind: str, text: str, line: int) -> None:
        self.kind = kind
        self.text = text
        self.line = line


class _Frame:
    """An open bracket, string or heredoc."""

    __slots__ = ("assigning", "closer", "flush", "kind", "line", "parts", "strip_next")

    def __init__(self, kind: str, closer: str, line: int) -> None:
        self.kind = kind
        self.closer = closer
        self.line = line
        self.assigning = self.flush = self.strip_next = False
        # A template's own literals and sequence openers, without what is nested in the sequences.
        self.parts: list[Lexeme] = []


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n"
        self.position = 0
        self.line = 1
        self._after_block = 0
        # Line breaks that get no lexeme of their own, and still count towards the limit.
        self._folded = 0
        self.lexemes = [Lexeme("NL_OR_COMMENT", "\n", 1)]
        # First line, last line, text, and whether the comment has its line to itself.
        self.comments: list[tuple[int, int, str, bool]] = []
        self.frames = [_Frame("block", "", 1)]

    def scan(self) -> None:
        while self.position < len(self.text):
            frame = self.frames[-1]
            if frame.kind == "string":
                self._quoted(frame)
            elif frame.kind == "heredoc":
                self._heredoc_line(frame)
            elif frame.kind != "block" or not self._plain_lines(frame):
                self._code(frame)
            if len(self.lexemes) + self._folded > MAX_FILE_TOKENS:
                raise TooComplexError(self.line, str(LimitMet(MAX_FILE_TOKENS, "tokens in a file")))
        if len(self.frames) > 1:
            frame = self.frames[-1]
            raise HclSyntaxError(frame.line, f"the closing {frame.closer} is missing")
        self.lexemes.append(Lexeme("$END", "\n", self.line - 1))

    def _emit(self, kind: str, text: str) -> Lexeme:
        lexeme = Lexeme(kind, text, self.line)
        self.lexemes.append(lexeme)
        return lexeme

    def _open(self, kind: str, closer: str) -> None:
        if len(self.frames) > MAX_NESTING:
            raise TooComplexError(self.line, str(LimitMet(MAX_NESTING, "levels of nesting")))
        self.frames.append(_Frame(kind, closer, self.line))

    def _plain_lines(self, frame: _Frame) -> bool:
        if self.lexemes[-1].kind not in _ENDS_LINE and self.position != self._after_block:
            return False
        found = _PLAIN_LINES.match(self.text, self.position)
        assert found
        blank, arguments, opened, closed = found.groups()
        self.position = found.end()
        self.line += len(blank)
        if arguments:
            self._emit("PLAIN_ARGUMENTS", arguments)
            lines = arguments.count("\n")
            self.line += lines
            self._folded += lines - 1
        elif opened:
            self._emit("PLAIN_BLOCK", opened.replace('"', ""))
            self._open("block", "}")
            self.line += 1
        elif closed:
            self._close(frame, closed)
            # The grammar needs no line break here, and would take three steps for one.
            self.line, self._after_block = self.line + 1, self.position
            self._folded += 1
        return bool(found[0])

    def _code(self, frame: _Frame) -> None:
        match = _CODE.match(self.text, self.position)
        assert match and match.lastgroup
        group = match.lastgroup
        text = match[group]
        self.position = match.end()
        if group == "name":
            self._name(frame, text)
        elif group == "sign":
            self._sign(frame, text)
        elif group == "newline":
            self._newline(frame)
        elif group == "number":
            self._emit("INT_LITERAL" if text.isdigit() else "FLOAT_LITERAL", text)
        elif group == "heredoc":
            self._emit("DBLQUOTE", '"')
            self._open("heredoc", text.lstrip("<-").rstrip())
            self.frames[-1].flush = text[2] == "-"
            self.line += 1
        elif group == "comment":
            self._comment(text.lstrip("#/"))
        else:
            end = self.text.find("*/", self.position)
            if end < 0:
                raise HclSyntaxError(self.line, "the closing */ is missing")
            self._comment(self.text[self.position : end])
            self.position = end + 2

    def _comment(self, text: str) -> None:
        first, previous = self.line, self.lexemes[-1]
        self.line += text.count("\n")
        alone = previous.kind == "NL_OR_COMMENT" or previous.line < first
        self.comments.append((first, self.line, text.strip(), alone))

    def _name(self, frame: _Frame, text: str) -> None:
        """HCL reserves no words: each is a keyword only in its own place."""
        previous = self.lexemes[-1].kind
        if previous == "DIRECTIVE_START":
            keyword = text in _DIRECTIVES
        elif text == "for":
            keyword = previous in ("LSQB", "LBRACE") and frame.kind != "block"
        else:
            keyword = frame.kind == "for" and text in ("in", "if") and previous in _ENDS_OPERAND
        if keyword and text == "for":
            frame.kind = "for"
        self._emit(text.upper() if keyword else "NAME", text)

    def _newline(self, frame: _Frame) -> None:
        previous = self.lexemes[-1].kind
        if frame.kind == "block" and previous not in _ENDS_LINE:
            frame.assigning = False
            self._emit("NL_OR_COMMENT", "\n")
        elif frame.kind == "object" and previous in _ENDS_OPERAND:
            frame.assigning = False
            self._emit("COMMA", "\n")
        elif frame.kind == "object" and previous not in ("LBRACE", "COMMA"):
            raise HclSyntaxError(self.line, "this expression goes on past its line, which needs parentheses around it")
        self.line += 1

    def _sign(self, frame: _Frame, text: str) -> None:
        if text == "=":
            if frame.kind in ("block", "object") and frame.assigning:
                raise HclSyntaxError(self.line, "each argument needs a line of its own")
            frame.assigning = True
            self._emit("EQ", text)
        elif text == '"':
            self._emit("DBLQUOTE", text)
            self._open("string", text)
        elif text in _SIGNS:
            if text == "," and frame.kind == "object":
                frame.assigning = False
            self._emit(_SIGNS[text], text)
        elif text in _CLOSERS:
            self._close(frame, text)
        elif text == "{":
            self._emit("LBRACE", text)
            self._open("block" if frame.kind == "block" and not frame.assigning else "object", "}")
        elif text in "([":
            self._emit("LPAR" if text == "(" else "LSQB", text)
            self._open("brackets", ")" if text == "(" else "]")
        elif len(text) > 1:
            self._emit("ATTR_SPLAT" if text[0] == "." else "FULL_SPLAT_START", text)
            self.line += text.count("\n")
        else:
            self._need_utf8(text)
            raise HclSyntaxError(self.line, f"unexpected character {text!r}")

    def _need_utf8(self, text: str) -> None:
        """Terraform takes other bytes in comments, and nowhere else."""
        if _NOT_UTF8.search(text):
            raise HclSyntaxError(self.line, "the file is not UTF-8 text")

    def _close(self, frame: _Frame, text: str) -> None:
        if frame.closer != text[-1] or (text == "~}" and not self.frames[-2].parts):
            raise HclSyntaxError(self.line, f"unexpected {text!r}")
        self.frames.pop()
        self.frames[-1].strip_next = text == "~}"
        self._emit(_CLOSERS[text], text)

    def _quoted(self, frame: _Frame) -> None:
        if text := self._take(_QUOTED_TEXT):
            self._literal(frame, _ESCAPE.sub(self._unescape, text))
        following = self.text[self.position]
        if following == '"':
            self.position += 1
            self.frames.pop()
            self._emit("DBLQUOTE", '"')
        elif following in "$%":
            self._sequence(frame)
        else:
            raise HclSyntaxError(self.line, 'the closing " is missing')

    def _unescape(self, match: re.Match[str]) -> str:
        escape = match[0]
        if escape in _ESCAPES:
            return _ESCAPES[escape]
        code = int(escape[2:], 16) if len(escape) > 2 else -1
        if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise HclSyntaxError(self.line, f"{escape!r} is not an escape sequence")
        return chr(code)

    def _heredoc_line(self, frame: _Frame) -> None:
        if self.text[self.position - 1] == "\n":
            end = self.text.index("\n", self.position)
            if self.text[self.position : end].strip() == frame.closer:
                if frame.flush:
                    _remove_indent(frame.parts)
                self.position = end
                self.frames.pop()
                self._emit("DBLQUOTE", '"')
                return
        if text := self._take(_HEREDOC_TEXT):
            self._literal(frame, text.replace("$${", "${").replace("%%{", "%{"))
        if text.endswith("\n"):
            self.line += 1
        else:
            self._sequence(frame)

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.position)
        assert match
        self.position = match.end()
        return match[0]

    def _literal(self, frame: _Frame, text: str) -> None:
        self._need_utf8(text)
        frame.parts.append(self._emit("STRING_CHARS", text.lstrip() if frame.strip_next else text))
        frame.strip_next = False

    def _sequence(self, frame: _Frame) -> None:
        opener = self.text[self.position : self.position + 2]
        self.position += 2
        if self.text[self.position] == "~":
            self.position += 1
            if frame.parts:
                frame.parts[-1].text = frame.parts[-1].text.rstrip()
        frame.parts.append(self._emit("INTERP_START" if opener == "${" else "DIRECTIVE_START", opener))
        self._open("brackets", "}")


def _remove_indent(parts: list[Lexeme]) -> None:
    """`<<-` removes the indent that all lines share, not counting blank ones."""
    starts = []
    at_line_start = True
    for part in parts:
        if at_line_start and not (part.text.isspace() and part.text.endswith("\n")):
            starts.append(part)
        at_line_start = part.text.endswith("\n")
    indent = min((len(part.text) - len(part.text.lstrip()) for part in starts), default=0)
    for part in starts:
        part.text = part.text[indent:]

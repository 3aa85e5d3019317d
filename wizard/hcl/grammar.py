"""python-hcl2's grammar as an LALR parser, built once and kept in the user's cache."""

import functools
import importlib.util
import os
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path

import lark

from wizard.cache import cache_folder

_LOCK = threading.Lock()


def grammar() -> lark.Lark:
    with _LOCK:
        return _load_or_build()


def _grammar_text() -> str:
    # Found without importing the package, most of which serves writing HCL.
    spec = importlib.util.find_spec("hcl2")
    assert spec and spec.origin, "python-hcl2 is not installed"
    text = Path(spec.origin).with_name("hcl2.lark").read_text(encoding="utf-8")
    # Terraform allows `!!a`.
    return text.replace("(MINUS | NOT) expr_term", "(MINUS | NOT) unary_expr")


@functools.cache
def _load_or_build() -> lark.Lark:
    text = _grammar_text()
    folder = cache_folder()
    key = f"{zlib.crc32(text.encode()):08x}-lark{lark.__version__}-{sys.implementation.cache_tag}"
    path = folder / f"hcl-grammar-{key}.pickle" if folder else None
    if path:
        # A damaged pickle can raise anything, and the answer is always to build again.
        with suppress(Exception), path.open("rb") as file:
            return lark.Lark.load(file)
    parser = lark.Lark(text, parser="lalr", lexer="basic")
    if path:
        _save(parser, path)
    return parser


def _save(parser: lark.Lark, path: Path) -> None:
    """Renames into place, so that a process starting at the same time never reads half a file."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    with suppress(OSError):
        try:
            with draft.open("wb") as file:
                parser.save(file)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

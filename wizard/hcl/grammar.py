"""python-hcl2's grammar as an LALR parse table, built once and kept in the user's cache."""

import functools
import importlib.util
import os
import pickle
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path

import lark
from lark.parsers.lalr_analysis import Reduce, Shift
from lark.parsers.lalr_parser_state import ParseConf

from wizard.cache import cache_folder

_LOCK = threading.Lock()
_ACTIONS = (Shift, Reduce)


# Only the parse table is kept, which loads in a fifth of the time of `Lark.load`. The parser tells its two
# actions apart by identity, so they are stored as references.
class _Pickler(pickle.Pickler):
    def persistent_id(self, obj: object) -> int | None:
        return _ACTIONS.index(obj) if isinstance(obj, type(Shift)) else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, pid: int) -> object:
        return _ACTIONS[pid]


def grammar() -> ParseConf[int]:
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
def _load_or_build() -> ParseConf[int]:
    text = _grammar_text()
    folder = cache_folder()
    key = f"{zlib.crc32(text.encode()):08x}-lark{lark.__version__}-{sys.implementation.cache_tag}"
    path = folder / f"hcl-table-{key}.pickle" if folder else None
    if path:
        # A damaged pickle can raise anything, and the answer is always to build again.
        with suppress(Exception), path.open("rb") as file:
            table: ParseConf[int] = _Unpickler(file).load()
            return table
    table = lark.Lark(text, parser="lalr", lexer="basic").parse_interactive("").parser_state.parse_conf
    if path:
        _save(table, path)
    return table


def _save(table: ParseConf[int], path: Path) -> None:
    """Renames into place, so that a process starting at the same time never reads half a file."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    with suppress(OSError):
        try:
            with draft.open("wb") as file:
                _Pickler(file).dump(table)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

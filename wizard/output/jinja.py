"""Jinja, as every template of ours needs it."""

from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import jinja2

from wizard.cache import cache_folder
from wizard.output import layout


class Templates(jinja2.Environment):
    def __init__(self, folder: str, brackets: tuple[str, str] = ("{{", "}}")) -> None:
        cache = cache_folder()
        super().__init__(
            loader=jinja2.PackageLoader("wizard.templates", folder),
            bytecode_cache=_Bytecode(str(cache), "template-%s.cache") if cache else None,
            undefined=jinja2.StrictUndefined,
            finalize=layout.inserted,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            variable_start_string=brackets[0],
            variable_end_string=brackets[1],
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every import of macros walks them, which in Jinja's ChainMap took a third of rendering."""
        return {**self.globals, **(d or {})}


class _Bytecode(jinja2.FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        """A cache that is read-only or full must not stop the work."""
        with suppress(OSError):
            super().dump_bytecode(bucket)

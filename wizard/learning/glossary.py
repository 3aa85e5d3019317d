"""The words of Container Apps, networks, identity and Terraform, which are kept in `words/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wizard.wording import closest, count, wrapped

_WORD = re.compile(r"[a-z0-9]+")
_RANGE = re.compile(r"(?:\d{1,3}(?:\.\d{1,3}){3})?/(\d{1,2})")
_LONGEST_NAME = 4
_LONGEST_QUESTION = 60


class Term(NamedTuple):
    name: str
    topic: str
    what: str
    why: str
    unlike: str
    source: str
    also: tuple[str, ...] = ()
    """Abbreviations, other names, and smaller words that it explains too."""
    picture: str = ""

    @property
    def paragraphs(self) -> list[tuple[str, str]]:
        """Each with its lead."""
        return [("", self.what), ("Why it matters: ", self.why), ("Not to be confused: ", self.unlike)]

    @property
    def related(self) -> list["Term"]:
        return [term for term in terms_in(f"{self.what} {self.why} {self.unlike}") if term.name != self.name]

    def as_text(self, width: int) -> str:
        blocks = [self.name, *("\n".join(wrapped(lead + text, width)) for lead, text in self.paragraphs)]
        if self.picture:
            blocks.insert(2, "\n".join(f"  {line}" for line in self.picture.split("\n")))
        see = wrapped(", ".join(term.name for term in self.related), width, "See also: ")
        return "\n\n".join([*blocks, "\n".join([*see, f"Source: {self.source}"])])


@cache
def terms() -> list[Term]:
    found = []
    for path in sorted(Path(__file__).with_name("words").glob("*.toml")):
        entries = tomllib.loads(path.read_text("utf-8"))
        topic = entries.pop("topic")
        found += [
            Term(name, topic, **entry | {"also": tuple(entry.get("also", ()))}) for name, entry in entries.items()
        ]
    return found


def key_of(text: str) -> tuple[str, ...]:
    """The same for every spelling of a name, whatever its letter case, hyphens or number."""
    return tuple(map(_singular, _WORD.findall(text.lower())))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("sses", "xes")):
        return word.removesuffix("es")
    return word if word.endswith("ss") else word.removesuffix("s")


@cache
def _by_key() -> dict[tuple[str, ...], Term]:
    return {key_of(name): term for term in terms() for name in (term.name, *term.also)}


def look_up(asked: str) -> Term | None:
    """A word, or a value such as /23 or D4, whose entry then starts with that value's own numbers."""
    asked = asked.strip().strip("\"'?")
    if len(asked) > _LONGEST_QUESTION:
        return None
    if (found := _RANGE.fullmatch(asked)) and int(found[1]) <= 32:
        return _starting_with("CIDR", asked, _about_prefix(int(found[1])))
    return _by_key().get(key_of(asked)) or _about_profile_type(asked)


def _starting_with(name: str, value: str, sentences: str) -> Term:
    term = _by_key()[key_of(name)]
    return term._replace(
        name=f"{value} ({term.name})", what=f"{sentences} {term.name[0].upper()}{term.name[1:]}: {term.what}"
    )


def _about_prefix(prefix: int) -> str:
    from wizard.azure.addresses import SMALLEST_PREFIX
    from wizard.deployment.sizing import capacity

    size, room = f"A /{prefix} has {count(2 ** (32 - prefix), 'address', 'addresses')}.", capacity(prefix)
    if prefix > SMALLEST_PREFIX:
        return f"{size} That is too small for an environment."
    return f"{size} An environment in it can grow to {room.nodes:,} nodes or {room.replicas:,} Consumption replicas."


def _about_profile_type(asked: str) -> Term | None:
    from wizard.azure.skus import SKUS

    if not (sku := next((sku for name, sku in SKUS.items() if name.lower() == asked.lower()), None)):
        return None
    size = f"{sku.cpu} vCPU and {sku.memory} GiB" + (f", with {sku.gpu} GPU" if sku.gpu else "")
    if sku.dedicated:
        return _starting_with("dedicated profile", sku.name, f"Each {sku.name} node has {size}.")
    return _starting_with("Consumption", sku.name, f"A {sku.name} replica has up to {size}.")


def terms_in(text: str) -> list[Term]:
    """In the order of their first use. The longest name wins, so "workload profile" is not also "workload"."""
    found: dict[str, Term] = {}
    for clause in re.split(r"[.,:;] ", text):
        words, start = key_of(clause), 0
        while start < len(words):
            size = next((size for size in range(_LONGEST_NAME, 0, -1) if words[start : start + size] in _by_key()), 0)
            if size:
                term = _by_key()[words[start : start + size]]
                found.setdefault(term.name, term)
            start += size or 1
    return list(found.values())


def nearest(asked: str, most: int = 3) -> list[str]:
    """The names that an unknown word may have been meant for."""
    names = {name: term.name for term in terms() for name in (term.name, *term.also)}
    found = [term.name for term in terms_in(asked[:_LONGEST_QUESTION])]
    while len(set(found)) < most and (guess := closest(asked, names, 0.7)):
        found.append(names.pop(guess))
    return list(dict.fromkeys(found))[:most]

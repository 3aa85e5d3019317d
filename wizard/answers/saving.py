"""Writes answers as YAML, changing as little of an existing file as it can."""

import re
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from wizard.answers.base import Section, clean_key
from wizard.answers.file import Document, UnusableFile, parse
from wizard.answers.project import Answers
from wizard.answers.questions import questions
from wizard.answers.shape import shape

_HEADER = "# The answers behind this folder. Change them here or with `aca-wizard`, then generate again.\n"
_ALWAYS = ("version", "provider", "provider_version")
# Text that every YAML reader, of 1.1 or 1.2, takes for the same text without quotes.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z/][\w./:@-]*(?<!:)|[\d.]+(Gi|/\w+)", re.A)


def as_data(answers: Answers) -> dict[str, Any]:
    """Only what differs from the defaults."""
    data = answers.model_dump(mode="json", exclude_defaults=True)
    data |= {key: getattr(answers, key) for key in _ALWAYS}
    _restore_overruled(answers, data)
    return {key: data[key] for key in questions(Answers) if key in data}


def _restore_overruled(section: Section, data: dict[str, Any]) -> None:
    """A default must stay in where leaving it out would imply something else, as `enabled: false` does."""
    for key in type(section).expand(dict(data)).keys() - data.keys():
        data[key] = getattr(section, key)
    for key, asked in questions(type(section)).items():
        if asked.section and key in data:
            value = getattr(section, key)
            pairs = zip(value, data[key], strict=True) if isinstance(value, list) else [(value, data[key])]
            for part, dumped in pairs:
                if isinstance(dumped, dict):
                    _restore_overruled(part, dumped)
    if "cpu" in data:
        data["cpu"] = float(data["cpu"]) if "." in data["cpu"] else int(data["cpu"])


def to_yaml(answers: Answers, like: Document | None = None) -> str:
    """With `like`, that file with its comments, layout and spellings, changed only where the answers differ."""
    data = as_data(answers)
    if like is None:
        return _HEADER + _dump(_styled(data))
    before = shape(like.data)
    if before.answers == answers and not before.problems:
        return like.text
    try:
        tree = _yaml().load(like.text.replace("\r\n", "\n"))
        sound = before.answers is not None and not before.problems
        text = _dump(_updated(tree, as_data(before.answers) if before.answers and sound else None, data))
        if shape(parse(text, like.file).data) == (answers, []):
            return _with_lost_comments(text, like.text)
    except (YAMLError, UnusableFile, ValueError):
        pass
    # Aliases tie values together, so that one cannot be changed alone.
    return _with_lost_comments(_dump(_styled(data)), like.text)


def _comments(text: str) -> list[str]:
    """Whatever follows a # outside the scalars."""
    pieces, position = [], 0
    for token in YAML(typ="safe", pure=True).scan(text):
        if token.id == "<scalar>":
            header = text[token.start_mark.index :].partition("\n")[0] if token.style in ("|", ">") else ""
            pieces += [text[position : token.start_mark.index], header + "\n"]
            position = token.end_mark.index
    return [found.rstrip() for found in re.findall("#.*", "".join([*pieces, text[position:]]))]


def _with_lost_comments(text: str, original: str) -> str:
    """A comment whose answer is gone moves to the end of the file."""
    kept = set(_comments(text))
    return text + "".join(f"{comment}\n" for comment in _comments(original) if comment not in kept)


def _updated(node: Any, before: Any, after: Any, *, free_keys: bool = False) -> Any:
    if before == after:
        return node
    if isinstance(node, CommentedMap) and isinstance(after, dict):
        spelled = {str(key) if free_keys else clean_key(str(key)): key for key in node}
        earlier = before if isinstance(before, dict) else dict.fromkeys(spelled)
        for key in earlier.keys() - after.keys():
            node.pop(spelled.get(key), None)
        for key, value in after.items():
            if key in spelled:
                free = key in ("env", "tags", "metadata", "auth", "mounts")
                node[spelled[key]] = _updated(node[spelled[key]], earlier.get(key), value, free_keys=free)
            elif earlier.get(key) != value:
                node[_styled(key)] = _styled(value)
        return node
    if isinstance(node, CommentedSeq) and isinstance(after, list):
        olds = before if isinstance(before, list) and len(before) == len(node) else [None] * len(node)
        if len(node) == len(after):
            for index, pair in enumerate(zip(olds, after, strict=True)):
                node[index] = _updated(node[index], *pair)
            return node
        named = {_name(old): (item, old) for item, old in zip(node, olds, strict=True) if _name(old)}
        return CommentedSeq(
            _updated(*named.pop(_name(new)), new) if _name(new) in named else _styled(new) for new in after
        )
    return _styled(after)


def _name(item: Any) -> str | None:
    return item.get("name") if isinstance(item, dict) else None


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        return CommentedMap((_styled(key), _styled(item)) for key, item in value.items())
    if isinstance(value, list):
        return CommentedSeq(map(_styled, value))
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not _PLAIN.fullmatch(value) else value


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(tree: Any) -> str:
    stream = StringIO()
    _yaml().dump(tree, stream)
    return stream.getvalue()

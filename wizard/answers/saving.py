"""Writes answers as YAML, changing as little of an existing file as it can."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from wizard.answers.base import Section, clean_key
from wizard.answers.comments import with_comments, without_comments
from wizard.answers.file import Document, UnusableFile, parse
from wizard.answers.gpus import gpu_defaults
from wizard.answers.partial import STAGES, counterparts, number, spelled_out
from wizard.answers.project import Answers
from wizard.answers.questions import every_question, questions
from wizard.answers.services import WITH_THE_DATA
from wizard.answers.shape import shape
from wizard.answers.workloads import INHERITED, WITH_THE_IMAGE, Hosted

_HEADER = "# The answers behind this folder. Change them here or with `aca-wizard`, then generate again.\n"
_UNSEEN = object()
_ALWAYS = ("version", "provider", "provider_version")
# Text that every YAML reader, of 1.1 or 1.2, takes for the same text without quotes.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z/][\w./:@-]*(?<!:)|[\d.]+(Gi|/\w+)", re.A)


def as_data(answers: Answers) -> dict[str, Any]:
    """Only what differs from the defaults."""
    data = answers.model_dump(mode="json", exclude_defaults=True)
    data |= {key: getattr(answers, key) for key in _ALWAYS}
    for (key, index), workload in answers.placed():
        # On a GPU, or with an inherited image, leaving these out means something else than the usual default.
        on_gpu = gpu_defaults(workload, answers.profiles) if isinstance(workload, Hosted) else ()
        for name in (*on_gpu, *(WITH_THE_IMAGE if workload.image == INHERITED else ())):
            if name in workload.model_fields_set:
                data[key][index] |= workload.model_dump(mode="json", include={name})
    for index, service in enumerate(answers.services):
        # So it does for a server that was restored from another.
        given = service.model_fields_set.intersection(WITH_THE_DATA)
        data["services"][index] |= service.model_dump(mode="json", include=given, exclude_none=True)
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
    if data.get("image") == INHERITED:
        del data["image"]
    if "cpu" in data:
        data["cpu"] = number(data["cpu"])


def to_yaml(answers: Answers, like: Document | None = None) -> str:
    """With `like`, that file with its comments, layout and spellings, changed only where the answers differ."""
    return _saved(as_data(answers), [like] if like else [], _complete)


def partial_to_yaml(data: dict[str, Any], *like: Document) -> str:
    """For answers that are not complete by themselves, as those that stages share. Later files add comments only."""
    return _saved(_partial(data), like, _partial)


def _complete(given: dict[str, Any]) -> dict[str, Any] | None:
    answers, problems = shape(given)
    return as_data(answers) if answers and not problems else None


def _partial(given: dict[str, Any]) -> Any:
    return spelled_out(given, typed=True)


def _saved(data: dict[str, Any], sources: Sequence[Document], meaning: Callable[[dict[str, Any]], Any]) -> str:
    if not sources:
        return _HEADER + _dump(_styled(data))
    like = sources[0]
    before = meaning(like.data)
    if _same(before, data) and len(sources) == 1:
        return like.text
    with suppress(YAMLError, UnusableFile, ValueError):
        tree = _yaml().load(without_comments(like.text.replace("\r\n", "\n")))
        text = with_comments(_dump(_updated(tree, before, data)), *sources)
        if _same(meaning(parse(text, like.file).data), data):
            return text
    # Aliases tie values together, so that one cannot be changed alone.
    return with_comments(_dump(_styled(data)), *sources)


@cache
def _free_keys() -> set[str]:
    """Under these the user chooses the keys, so that their spelling and order count."""
    return {STAGES, *(asked.key for _, asked in every_question() if asked.shape == "pairs")}


def _same(one: Any, other: Any, *, ordered: bool = False) -> bool:
    """The order of variables and of stages reaches the output, so it is a part of the answers."""
    if isinstance(one, dict) and isinstance(other, dict):
        keys = list(one) == list(other) if ordered else one.keys() == other.keys()
        return keys and all(_same(one[key], other[key], ordered=key in _free_keys()) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _updated(node: Any, before: Any, after: Any, *, free_keys: bool = False) -> Any:
    if _same(before, after, ordered=free_keys):
        return node
    if isinstance(node, CommentedMap) and isinstance(after, dict):
        spelled = {str(key) if free_keys else clean_key(str(key)): key for key in node}
        earlier = before if isinstance(before, dict) else dict.fromkeys(spelled, _UNSEEN)
        for key in earlier.keys() - after.keys():
            node.pop(spelled.get(key), None)
        for key, value in after.items():
            was = earlier.get(key, _UNSEEN)
            if key in spelled:
                node[spelled[key]] = _updated(node[spelled[key]], was, value, free_keys=key in _free_keys())
            elif was != value:
                node[_styled(key)] = _styled(value)
            if free_keys:
                node.move_to_end(spelled.get(key, key))
        if after and not spelled:
            node.fa.set_block_style()
        return node
    if isinstance(node, CommentedSeq) and isinstance(after, list):
        olds = before if isinstance(before, list) and len(before) == len(node) else None
        origins = {new: old for old, new in counterparts(olds or list(node), after).items()}
        items = CommentedSeq(
            _updated(node[origins[index]], olds[origins[index]] if olds else _UNSEEN, item)
            if index in origins
            else _styled(item)
            for index, item in enumerate(after)
        )
        if node and node.fa.flow_style():
            items.fa.set_flow_style()
        return items
    return _styled(after)


class _Null:
    """Written as the word, where the library would leave a blank that looks like an oversight."""


def _styled(value: Any) -> Any:
    if value is None:
        return _Null()
    if isinstance(value, dict):
        return CommentedMap((_styled(key), _styled(item)) for key, item in value.items())
    if isinstance(value, list):
        return CommentedSeq(map(_styled, value))
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not _PLAIN.fullmatch(value) else value


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.representer.add_representer(_Null, lambda to, _: to.represent_scalar("tag:yaml.org,2002:null", "null"))
    yaml.width = 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dump(tree: Any) -> str:
    stream = StringIO()
    _yaml().dump(tree, stream)
    return stream.getvalue()

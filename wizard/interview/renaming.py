"""Follows a rename through every answer that names the thing."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wizard.answers.base import clean_key
from wizard.answers.partial import name_of
from wizard.answers.questions import AnswerPath
from wizard.interview.outline import WORKLOADS

_RENAMED = ("profiles", "services", *WORKLOADS)
_RENAMED_IN_A_WORKLOAD = ("secrets", "volumes")
_Mapping = dict[str, Any]


def is_followed(item: AnswerPath) -> bool:
    """Whether other answers can name this item of a list."""
    if len(item) == 2:
        return item[0] in _RENAMED
    return len(item) == 4 and item[0] in WORKLOADS and item[2] in _RENAMED_IN_A_WORKLOAD


def follow(answers: _Mapping, kind: str, old: str, new: str, holders: set[str | None] | None = None) -> None:
    """Changes `answers` in place. `kind` is the list that the item is in.

    A secret or a volume is known only to the workloads that `holders` names.
    """
    rename = _Rename(old, new)
    for workload in _items(answers, *WORKLOADS):
        if holders is not None and name_of(workload) not in holders:
            continue
        containers = [workload, *_items(workload, "sidecars", "init_containers")]
        rules = list(_items(workload, "scale_rules"))
        if kind == "profiles":
            rename.answer([workload], "profile")
        elif kind == "services":
            rename.answer([workload], "uses")
            rename.references(containers, "from")
            rename.answer(_items(workload, "secrets"), "from")
            rename.answer(rules, "service")
        elif kind == "secrets":
            rename.references(containers, "secret")
            files = _items_of_each(containers, "files")
            rename.answer([*rules, *files, *_items(workload.get("ingress"), "sign_in")], "secret")
            _replace_values(rules, "auth", rename.value)
        elif kind == "volumes":
            for container in containers[1:]:
                if isinstance(mounts := container.get("mounts"), dict):
                    container["mounts"] = {rename.value(volume): path for volume, path in mounts.items()}
        else:
            rename.answer([workload], "like")
            rename.references(containers, "from")
            if kind == "apps":
                _replace_values(containers, "env", rename.host)
    if kind == "services":
        rename.answer(_items_of_each(_items(answers, "services"), "restore"), "from")
    elif kind == "jobs":
        rename.answer(_items(answers, "pipeline"), "migration")


def holders_of(answers: _Mapping, item: AnswerPath, name: str) -> set[str | None] | None:
    """For a secret or a volume, its workload, and for a secret those that inherit it. Otherwise None."""
    if len(item) == 2:
        return None
    found = {name_of(answers[str(item[0])][item[1]])}
    heirs = [one for one in _items(answers, *WORKLOADS) if name not in map(name_of, _items(one, "secrets"))]
    while item[2] == "secrets":
        more = {name_of(one) for one in heirs if _clean(one.get("like") or "") in found} - found
        if not more:
            break
        found |= more
    return found


def _clean(name: Any) -> str:
    return str(name).strip().lower()


def _items(holder: Any, *keys: str) -> Iterator[_Mapping]:
    """The mappings under these keys, be they sections or items of lists."""
    for key in keys if isinstance(holder, dict) else ():
        given = holder.get(key)
        yield from (item for item in (given if isinstance(given, list) else [given]) if isinstance(item, dict))


def _items_of_each(holders: Iterable[_Mapping], key: str) -> Iterator[_Mapping]:
    return (item for holder in holders for item in _items(holder, key))


def _replace_values(holders: Iterable[_Mapping], key: str, change: Callable[[Any], Any]) -> None:
    for holder in holders:
        if isinstance(pairs := holder.get(key), dict):
            holder[key] = {name: change(value) for name, value in pairs.items()}


class _Rename:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = _clean(old), new

    def value(self, given: Any) -> Any:
        """A name, a name and its part like db.url, or a list of names."""
        if isinstance(given, list):
            return [self.value(item) for item in given]
        if not isinstance(given, str):
            return given
        name, dot, part = given.partition(".")
        return f"{self._new}{dot}{part}" if _clean(name) == self._old else given

    def answer(self, holders: Iterable[_Mapping], key: str) -> None:
        for holder in holders:
            holder.update(self._renamed(holder, key))

    def references(self, containers: Iterable[_Mapping], key: str) -> None:
        """In variables, like {from: db.url}."""
        _replace_values(
            containers, "env", lambda value: value | self._renamed(value, key) if isinstance(value, dict) else value
        )

    def _renamed(self, holder: _Mapping, key: str) -> _Mapping:
        return {own: self.value(given) for own, given in holder.items() if clean_key(str(own)) == key}

    def host(self, given: Any) -> Any:
        """Apps in one environment call each other by name, as in http://api."""
        if not isinstance(given, str) or "://" not in given:
            return given
        return re.sub(rf"(?i)(?<=://){re.escape(self._old)}(?=[:/]|$)", lambda _: self._new, given)

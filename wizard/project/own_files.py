"""What the user wrote in a generated folder: what it needs of the provider, and what of ours gives way to it."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from wizard import hcl
from wizard.azure.namespaces import namespace_of
from wizard.folder import Record
from wizard.inspection.root_module import terraform_texts

_OUTPUTS = "outputs.tf"
# No answer decides these, so leaving one out hides nothing that the user asked for.
_DEFAULTS = ("max_inactive_revisions", "maxInactiveRevisions")


def own_namespaces(folder: Path, generated: Collection[str]) -> frozenset[str]:
    """The resource providers of what their files create, in local and downloaded modules too."""
    paths = [*folder.glob("*.tf"), *folder.glob("*.tf.json")]
    if all(path.name in generated for path in paths):
        return frozenset()
    try:
        return frozenset(namespaces_in(hcl.load(folder, overlay=dict.fromkeys(generated)).instances))
    except hcl.LoadError:
        # The inspection of the folder says why.
        return frozenset()


def namespaces_in(instances: Iterable[hcl.Instance]) -> Iterator[str]:
    for instance in instances:
        if instance.mode != "managed":
            continue
        if instance.type == "azapi_resource" and isinstance(given := instance.body["type"].data, str):
            yield from re.findall(r"(?a)^(\w+\.\w+)/", given)
        elif namespace := namespace_of(instance.type):
            yield namespace


def giving_way(generated: Mapping[str, str], folder: Path, origin: str, record: Record) -> dict[str, str]:
    """A stage's files, without the outputs and the defaults that the user wrote first.

    `origin` is the folder, under `folder`, that holds the stage's Terraform now.
    """
    files, present = dict(generated), terraform_texts(folder / origin)
    for name in files.keys() & present.keys():
        if recorded := record.files.get(posixpath.join(origin, name)):
            files[name] = _without_defaults(files[name], present[name], recorded)
    path = posixpath.join(origin, _OUTPUTS)
    ours = [branch[path] for branch in (record.files, record.theirs or {}) if path in branch]
    # Without a record, nothing tells which outputs in our own file are the user's.
    declared = _outputs(text for name, text in present.items() if ours or name != _OUTPUTS)
    return files | {_OUTPUTS: _without_outputs(files[_OUTPUTS], declared - _outputs(ours))}


def _without_defaults(generated: str, present: str, recorded: str) -> str:
    for name in _DEFAULTS:
        line = re.compile(rf'(?m)^[ \t]*"?{name}"?[ \t]*=.*\n')
        if len(line.findall(present)) > len(line.findall(recorded)):
            generated = line.sub("", generated)
    return generated


def _outputs(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in re.findall(r'(?m)^output\s+"?([\w-]+)', text)}


def _without_outputs(generated: str, names: set[str]) -> str:
    for name in names:
        generated = re.sub(rf'(?m)^(#.*\n)*output "{name}" {{\n((?!}}).*\n)*}}\n\n?', "", generated)
    return generated.rstrip("\n") + "\n"

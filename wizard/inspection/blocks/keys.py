"""What was probably meant by a key that a type does not have."""

from collections import deque
from typing import NamedTuple

from wizard.azure.arm_types import Api, Shape
from wizard.inspection.blocks.folder import AzapiBlock, Path, is_stable
from wizard.wording import closest

_DEEPEST = 6
# azurerm's and Kubernetes's words, where they are too far from Azure's to guess from.
_OTHER_WORDS = {
    "keyvaultsecretid": "keyVaultUrl",
    "secretname": "secretRef",
    "passwordsecretname": "passwordSecretRef",
    "externalenabled": "external",
    "containerappenvironmentid": "environmentId",
    "revisionmode": "activeRevisionsMode",
    "trafficweight": "traffic",
    "percentage": "weight",
    "path": "mountPath",
    "name": "volumeName",
    "accesskey": "accountKey",
    "internalloadbalancerenabled": "internal",
}


class Hint(NamedTuple):
    remedy: str
    sure: bool
    """Whether the key can hardly be one that the types have not caught up with."""


def hint(block: AzapiBlock, api: Api, path: Path, key: str, known: list[str]) -> Hint | None:
    """For a key beside the `known` ones, in the object at a path."""
    if having := [item.version for item in block.apis.values() if _has(item, (*path, key))]:
        later = [version for version in having if version > api.version]
        if stable := list(filter(is_stable, later)):
            return Hint(f"It came later: use the API version {stable[0]} or a newer one.", True)
        if later:
            return Hint(f"Only previews have it, such as the API version {later[-1]}.", True)
        return Hint(f"The last API version that has it is {having[-1]}.", block.api is not None)
    plain = key.lower().replace("_", "").replace("-", "")
    spelled = {name.lower(): name for name in known}
    if meant := spelled.get(plain) or spelled.get(_OTHER_WORDS.get(plain, "").lower()) or closest(plain, known, 0.85):
        return Hint(f"Did you mean {meant}?", True)
    if places := _places(api, key):
        nearest = min(places, key=lambda place: len(set(place) ^ set(path)))
        return Hint(f"It belongs in {'.'.join(nearest) or 'the body itself'}.", len(set(nearest) ^ set(path)) <= 2)
    return Hint(f"Did you mean {meant}?", False) if (meant := closest(plain, known)) else None


def _has(api: Api, path: Path) -> bool:
    keys = api.along(path)
    return len(keys) == len(path) and path[-1] in (api.inside(keys[-2].shape if path[:-1] else api.body) or ())


def _places(api: Api, key: str) -> list[Path]:
    """The objects that have a key, each by the shortest path to it."""
    pending: deque[tuple[Path, Shape]] = deque([((), api.body)])
    found, seen = [], set()
    while pending:
        path, shape = pending.popleft()
        if str(shape) in seen or len(path) > _DEEPEST:
            continue
        seen.add(str(shape))
        keys = api.inside(shape) or {}
        if key in keys:
            found.append(path)
        pending += (((*path, name), item.shape) for name, item in keys.items())
    return found


def path_fault(block: AzapiBlock, path: Path) -> tuple[str, Hint] | None:
    """The first step of a path that the type lacks, if it can be told what was meant."""
    if not (api := block.api) or len(keys := api.along(path)) == len(path):
        return None
    step, known = path[len(keys)], api.inside(keys[-1].shape if keys else api.body) or {}
    found = hint(block, api, path[: len(keys)], step, list(known))
    return (step, found) if found else None

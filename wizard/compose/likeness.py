"""Says once what several workloads repeat."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from wizard.compose.secrets import Secret

Workload = dict[str, Any]


def finish(workloads: list[Workload]) -> None:
    """Gives `like` to those that have all that an earlier one has, and then declares the secrets."""
    bases: list[Workload] = []
    for workload in sorted(workloads, key=lambda item: (len(item["env"]), "ingress" not in item)):
        fitting = [base for base in bases if _includes(workload, base)]
        if fitting:
            _make_like(workload, max(fitting, key=lambda base: len(base["env"])))
        else:
            bases.append(workload)
    declared = [list(dict.fromkeys(_secrets(item))) for item in workloads]
    declarations = Counter(secret for secrets in declared for secret in secrets)
    for workload, secrets in zip(workloads, declared, strict=True):
        workload["secrets"] = [
            {"name": secret.name, "generate": secret.generate, "shared": declarations[secret] > 1} for secret in secrets
        ]
        for container in (workload, *workload["init_containers"]):
            container["env"] = {
                name: {"secret": value.name} if isinstance(value, Secret) else value
                for name, value in container["env"].items()
            }
            container["files"] = [
                file | {"secret": file["secret"].name} if "secret" in file else file for file in container["files"]
            ]


def _secrets(workload: Workload) -> Iterator[Secret]:
    for container in (workload, *workload["init_containers"]):
        values = (*container["env"].values(), *(file.get("secret") for file in container["files"]))
        yield from (value for value in values if isinstance(value, Secret))


def _includes(workload: Workload, base: Workload) -> bool:
    """Text may differ, as `like` lets it be given again. A secret or a service must not come along unasked."""
    env = workload["env"]
    same = [name for name, value in base["env"].items() if name in env and env[name] == value]
    differing = [name for name in base["env"] if name not in same]
    return (
        workload["image"] == base["image"]
        and bool(same or base.get("registry"))
        and len(differing) <= len(same)
        and all(name in env and isinstance(base["env"][name], str) for name in differing)
        and set(base["uses"]) <= set(workload["uses"])
    )


def _make_like(workload: Workload, base: Workload) -> None:
    for key in ("image", "registry", "build"):
        workload.pop(key, None)
    workload["like"] = base["name"]
    workload["uses"] = [name for name in workload["uses"] if name not in base["uses"]]
    workload["env"] = {name: value for name, value in workload["env"].items() if base["env"].get(name) != value}

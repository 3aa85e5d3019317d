"""Questions about the services that workloads use: databases, caches, queues, storage and telemetry."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from wizard.answers import types as t
from wizard.answers.base import Section, ask, problem
from wizard.answers.second_day import Day, Restore
from wizard.azure import limits, names
from wizard.azure.services import asking, offered

_KINDS = {kind: service.menu.label for kind, service in offered().items()}
_VERSIONS = [version for service in offered().values() for version in service.versions]
# The choices are the packages in wizard/services, which a type checker cannot list.
if TYPE_CHECKING:
    _Kind = str
    _Version = int | str
else:
    _Kind = Literal[*_KINDS]
    _Version = Literal[*_VERSIONS]
_NAME = t.matching(
    r"(?!this$|.*--)[a-z]([a-z0-9-]{0,18}[a-z0-9])?",
    "usable as a service's name",
    "Use up to 20 lowercase letters, digits and single hyphens, letter first, like db.",
)
_SKU = t.matching(r"(?a)[A-Za-z]+(_\w+)+", "a size's name", "Write it like GP_Standard_D8ds_v5 or Balanced_B5.")
_NEW: dict[str, tuple[Any, ...]] = {"existing": (None,)}
_MORE = "Existing, exact size and network"
_LATER = "Rename, restore and rotate"
WITH_THE_DATA = (
    "size",
    "sku",
    "private",
    "version",
    "disk",
    "database",
    "user",
    "extensions",
    "backup_days",
    "require_tls",
)
"""What a restored server takes from its source, unless it says otherwise."""


def _for(question: str) -> dict[str, tuple[Any, ...]]:
    return {"kind": asking(question)}


class Service(Section):
    name: Annotated[t.Name, _NAME] = ask(
        "Name",
        "Workloads name it under Uses. When you rename it here, it keeps its data and its name in Azure.",
        suggested="db",
        decides=True,
    )
    kind: Annotated[_Kind, t.choice()] = ask(
        "Kind",
        "Azure runs it, patches it and, for a database, backs it up. For any other kind, write a file of your own "
        "beside ours, and take its values with {ref: ADDRESS}.",
        suggested=next(iter(_KINDS)),
        choices=_KINDS,
    )
    existing: t.IdOrReference | None = ask(
        "Existing ID",
        "The ID of one that exists already. Terraform reads it and grants roles on it, and changes nothing in it.",
        None,
        hint="a new one",
        fold=_MORE,
    )
    shared: t.Flag = ask(
        "Shared by stages",
        "Says that several stages are meant to use this same one, so that each can read, change and migrate the "
        "others' data.",
        False,
        fold=_MORE,
    )
    size: Annotated[Literal["small", "medium", "large"], t.choice()] | None = ask(
        "Size",
        "".join(f"{offered()[kind].title}: {offered()[kind].sizes}. " for kind in asking("size"))
        + "Automatic is the smallest that does what you chose.",
        None,
        when=_for("size") | _NEW,
        hint="Automatic",
        choices={"small": "Small", "medium": "Medium", "large": "Large"},
    )
    sku: Annotated[t.Word, _SKU] | None = ask(
        "Exact size",
        "Any size that azurerm takes, like GP_Standard_D8ds_v5 or Balanced_B5.",
        None,
        when=_for("sku") | {"size": (None,)} | _NEW,
        essential=True,
        fold=_MORE,
    )
    high_availability: t.Flag | None = ask(
        "High availability",
        "Keeps a second copy in another zone, which doubles the price of a database or a cache. For Redis and "
        "storage, a later change replaces the service and loses its data.",
        None,
        hint="In production",
        when=_for("high_availability") | _NEW,
        essential=True,
    )
    private: t.Flag | None = ask(
        "Private",
        "Reached through a private endpoint in your VNet. Automatic makes a new service private wherever there is "
        "a VNet and its size allows, and leaves an existing one as it is.",
        None,
        when=_for("private"),
        essential=True,
        hint="Automatic",
        fold=_MORE,
    )
    version: Annotated[_Version, t.choice()] | None = ask(
        "Version",
        "".join(
            f"{item.title} is {item.usual_version} unless you say. " for item in offered().values() if item.versions
        )
        + "It can be raised later, and a deployed server never goes back.",
        None,
        when=_for("version") | _NEW,
        hint="Automatic",
    )
    disk: Annotated[Literal[32, 64, 128, 256, 512, 1024, 2048], t.choice()] = ask(
        "Disk, GiB",
        "It can be raised later. A deployed server never goes back: it keeps what it has.",
        32,
        when=_for("disk") | _NEW,
        fold=_MORE,
    )
    database: Annotated[t.Word, t.named(names.DATABASE, "a database's name")] | None = ask(
        "Database",
        "Renaming it later destroys its tables.",
        None,
        when=_for("database"),
        hint="the project's name",
    )
    user: Annotated[t.Word, t.matching(r"(?a)[A-Za-z_][\w.-]{0,62}", "a user's name", "Write it like shop.")] | None = (
        ask(
            "User",
            "On a new server it is the administrator, and a later change replaces the server. On an existing one, its "
            "password comes from a sensitive variable.",
            None,
            when=_for("user"),
            hint="app",
            fold=_MORE,
        )
    )
    extensions: Annotated[
        list[Annotated[t.Name, t.matching(r"[a-z][a-z0-9_-]*", "an extension's name", "Write it like vector.")]],
        t.Listed,
    ] = ask(
        "Extensions",
        "Azure refuses CREATE EXTENSION for any that is not listed here.",
        factory=list,
        when=_for("extensions") | _NEW,
        hint="e.g. vector",
        fold=_MORE,
    )
    backup_days: Annotated[t.Positive, Field(ge=limits.BACKUP_DAYS[0], le=limits.BACKUP_DAYS[1])] | None = ask(
        "Backups, days",
        "How far back the server can be restored, from 7 to 35 days. Backups are free up to the size of the disk.",
        None,
        when=_for("backup_days") | _NEW,
        essential=True,
        hint="7, or 35 in production",
        fold=_MORE,
    )
    require_tls: t.Flag = ask(
        "Require TLS",
        "The server refuses a client that does not encrypt. Turn it off only for one that cannot be told to.",
        True,
        when=_for("require_tls") | _NEW,
        fold=_MORE,
    )
    containers: Annotated[list[t.BlobContainerName], t.Listed] = ask(
        "Blob containers",
        "Removing one later destroys its blobs.",
        factory=list,
        when=_for("containers"),
        hint="e.g. uploads",
    )
    queues: Annotated[list[t.Name], t.Listed] = ask(
        "Queues",
        "Removing one later destroys its messages.",
        factory=list,
        when=_for("queues"),
        hint="e.g. orders",
    )
    renamed_from: Annotated[t.Name, _NAME] | None = ask(
        "Renamed from",
        "Its name when it was deployed. It keeps its data, its name in Azure and its password.",
        None,
        hint="never renamed",
        fold=_LATER,
    )
    restore: Restore = ask(
        "Restore",
        "A copy of another server.",
        factory=Restore,
        when=_for("database") | _NEW,
        essential=True,
        fold=_LATER,
    )
    rotated: Day | None = ask(
        "Password rotated",
        "A new date gives the server a new password, and restarts the apps that use it.",
        None,
        when=_for("database"),
        essential=True,
        hint="never",
        fold=_LATER,
    )

    @field_validator("existing", mode="before")
    @classmethod
    def _of_its_kind(cls, value: Any, given: ValidationInfo) -> str | None:
        return t.checked_id(value, offered()[given.data["kind"]].arm_type) if "kind" in given.data else None

    @field_validator("version")
    @classmethod
    def _of_its_engine(cls, value: int | str | None, given: ValidationInfo) -> int | str | None:
        service = offered().get(given.data.get("kind", ""))
        if value and service and service.versions and value not in service.versions:
            listed = ", ".join(map(str, service.versions))
            raise problem(
                f"{service.title} has no version {value}.", f"Choose from {listed}.", str(service.usual_version)
            )
        return value

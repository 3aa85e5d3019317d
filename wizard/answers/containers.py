"""Questions about containers and what is handed to them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, model_serializer

from wizard.answers import several
from wizard.answers import types as t
from wizard.answers.base import Section, ask
from wizard.answers.mounted_files import MountedFile, files_question
from wizard.answers.references import Env, Source, with_source
from wizard.answers.second_day import Day
from wizard.azure import images

COMMAND = "Command"
SECRETS = "Secrets"


class _Named(Section):
    name: t.Name = ask(
        "Name",
        "Use it in an environment variable as NAME={secret: this-name}. The value is never asked for here.",
        suggested="password",
        decides=True,
    )
    generate: t.Flag = ask(
        "Make it up",
        "For a secret that only has to be random, such as a signing key. Terraform makes 64 letters and digits, "
        "and keeps them in its state.",
        False,
    )
    ref: t.TerraformAddress | None = ask(
        "From my Terraform",
        "The address of the value in your own files in this folder.",
        None,
        when={"generate": (False,)},
        essential=True,
        hint="e.g. module.db.password",
    )


if TYPE_CHECKING:
    _Sourced = _Named
else:
    _Sourced = with_source(
        _Named,
        ask(
            "From a service",
            "A part of one of the services, for a scale rule that needs it as a secret.",
            None,
            when={"generate": (False,), "ref": (None,)},
            essential=True,
            hint="e.g. db.url",
        ),
        Source | None,
    )


class Secret(_Sourced):
    shared: t.Flag = ask(
        "Shared",
        "Every workload that has a shared secret of this name gets the same value.",
        False,
        when={"ref": (None,), "from": (None,)},
    )
    vault_secret: t.Word | None = ask(
        "Name in key vault",
        "Reads the value from an existing key vault, by identity. Left empty, the value comes from a "
        "sensitive Terraform variable. A new vault is filled for you, and this only names the entry.",
        None,
        hint="none: use a variable",
    )
    rotated: Day | None = ask(
        "Rotated",
        "A new date restarts the apps that read it, and gives a made-up secret a new value first.",
        None,
        hint="never",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @model_serializer(mode="plain")
    def _shorten(self) -> str | dict[str, Any]:
        given = {key: value for key, value in self if value}
        return given if len(given) > 1 else self.name


class Runnable(Section):
    """What every container is asked."""

    name: t.Name = ask(
        "Name",
        "Lowercase letters, digits and hyphens. Renaming it later replaces it.",
        suggested="app",
        decides=True,
    )
    image: t.Image = ask(
        "Image",
        "A linux/amd64 image. Give a tag that never moves: with latest, replicas can run different code.",
        suggested=images.WEB_PLACEHOLDER,
    )
    registry: t.Flag = ask(
        "From my registry",
        "The image is in the project's registry, and is named without its host, like shop/api:1.0.",
        False,
    )
    cpu: t.Cpu = ask(
        "vCPU",
        "On Consumption, CPU and memory come in fixed pairs, counted over all of a replica's containers. On a "
        "dedicated profile any size that fits a node will do.",
        0.5,
    )
    memory: t.Memory | None = ask(
        "Memory", "Like 512Mi or 4Gi. A container that uses more is killed.", None, hint="2 GiB per vCPU"
    )
    env: Env = ask(
        "Environment",
        "One NAME=value a line. For a password or key, declare a secret and write NAME={secret: its-name}. "
        "{from: db.host} takes a part of a service or an app, and {ref: var.x} a value of your own Terraform.",
        factory=dict,
        hint="e.g. LOG_LEVEL=info",
    )
    command: t.Command = ask(
        "Command",
        "Replaces the image's entry point. Quote a word that has spaces, as in a shell. No shell runs it.",
        factory=list,
        fold=COMMAND,
        hint="the image's own",
    )

    @property
    def memory_gib(self) -> float:
        return self.memory or self.cpu * 2


def arguments() -> Any:
    return ask(
        "Arguments",
        "Passed to the command. Type them as in a shell.",
        factory=list,
        fold=COMMAND,
        hint="the image's own",
    )


class Companion(Runnable):
    """A sidecar or an init container."""

    args: t.Command = arguments()
    cpu: t.Cpu = ask(
        "vCPU",
        "Sidecars count towards the replica's total. An init container may have no more than that total.",
        0.25,
    )
    mounts: Annotated[dict[t.Name, t.Path], BeforeValidator(t.distinct_keys)] = ask(
        "Mounts",
        "The workload's volumes to mount here, one volume=/path a line.",
        factory=dict,
        hint="e.g. data=/data",
    )
    files: list[MountedFile] = files_question()


class Probe(Section):
    kind: Annotated[Literal["startup", "readiness", "liveness"], t.choice()] = ask(
        "Kind",
        "Startup holds the others back until it passes. Readiness decides whether a replica gets traffic. "
        "Liveness restarts it.",
        "readiness",
    )
    path: t.Path | None = ask("HTTP path", "Any status from 200 to 399 passes.", None, hint="none: just connect by TCP")
    port: t.Port | None = ask("Port", "The container port to probe.", None, hint="the ingress port")
    initial_delay: t.Count | None = ask("Initial delay, s", "Before the first try: up to 60.", None)
    period: t.Positive | None = ask("Period, s", "Between tries: up to 240.", None, hint="10")
    timeout: t.Positive | None = ask("Timeout, s", "For each try: up to 240.", None, hint="1")
    failures: t.Positive | None = ask(
        "Failures allowed",
        "In a row. Raise it on the startup probe of an app that starts slowly.",
        None,
        hint="3",
    )


def _options(given: Any) -> Any:
    """Azure's own spelling has them all in one text, with commas."""
    listed = several.entries(given)
    if not isinstance(listed, list):
        return listed
    return [word for item in listed for word in (item.split() if isinstance(item, str) else [item])]


_MountOption = Annotated[
    t.Name, t.matching(r"(?a)\w+(=[\w.:/-]+)?", "a mount option", "Write it like uid=1000 or nobrl.")
]
_SubPath = Annotated[
    t.Word, t.matching(r"(?!/|(.*/)?\.\.(/|$))[\w@+=,. /-]+", "a path within a volume", "Write it like uploads/small.")
]


class Volume(Section):
    name: t.Name = ask(
        "Name", "Workloads that name the same file share see the same files.", suggested="data", decides=True
    )
    path: t.Path = ask("Mounted at", "The path in the main container.", suggested="/data")
    kind: Annotated[Literal["empty", "files"], t.choice()] = ask(
        "Kind",
        "An empty directory lasts as long as its replica. An Azure Files share lasts, and is created with its "
        "storage account.",
        "empty",
        choices={"empty": "Empty directory", "files": "Azure Files share"},
    )
    read_only: t.Flag = ask(
        "Read only",
        "This workload cannot write to the share.",
        False,
        when={"kind": ("files",)},
        essential=True,
    )
    quota: t.Positive = ask(
        "Quota, GiB",
        "The most that the share may hold. Only what is used is billed.",
        100,
        when={"kind": ("files",)},
    )
    sub_path: _SubPath | None = ask("Part", "Mounts only this folder of the volume.", None, hint="all of it")
    mount_options: Annotated[list[_MountOption], BeforeValidator(_options)] = ask(
        "Mount options",
        "One a line. A share belongs to root unless uid= and gid= name the image's user. SQLite needs nobrl, and "
        "then only one replica may use it.",
        factory=list,
        when={"kind": ("files",)},
        essential=True,
        hint="e.g. uid=1000",
    )


_RULES = {
    "http": "HTTP requests",
    "tcp": "TCP connections",
    "cpu": "CPU use",
    "memory": "Memory use",
    "queue": "A queue's length",
    "custom": "Any KEDA scaler",
}
_QueueName = Annotated[
    t.Name,
    t.matching(r"[a-z0-9]([\w./-]*[a-z0-9])?", "a queue's name", "Give only its name, like orders."),
]
_CUSTOM = {"kind": ("custom",)}


class ScaleRule(Section):
    name: t.Name = ask("Name", "Lowercase letters, digits and hyphens.", suggested="load")
    kind: Annotated[Literal["http", "tcp", "cpu", "memory", "queue", "custom"], t.choice()] = ask(
        "Scale on",
        "Any one rule can add replicas. CPU and memory cannot wake an app from zero. Jobs take only queue and "
        "KEDA rules.",
        "http",
        choices=_RULES,
    )
    target: t.Positive | None = ask(
        "Target per replica",
        "Concurrent requests or connections, percent of CPU or memory, or queued messages.",
        None,
        when={"kind": ("http", "tcp", "cpu", "memory", "queue")},
        hint="10, or 70%",
    )
    service: t.Name | None = ask(
        "Service",
        "The Service Bus or storage service that has the queue. The rule then signs in by identity, with no secret.",
        None,
        when={"kind": ("queue",)},
        essential=True,
        names=("services",),
    )
    queue: _QueueName | None = ask("Queue", "The queue's name.", None, when={"kind": ("queue",)}, essential=True)
    secret: t.Name | None = ask(
        "Connection secret",
        "The workload's secret that holds the storage account's connection string.",
        None,
        when={"kind": ("queue",), "service": (None,)},
    )
    type: t.Name | None = ask(
        "Scaler", "The KEDA scaler's name.", None, when=_CUSTOM, essential=True, hint="e.g. azure-servicebus"
    )
    metadata: t.Texts = ask(
        "Metadata",
        "The scaler's settings, one name=value a line.",
        factory=dict,
        when=_CUSTOM,
        hint="e.g. queueName=in",
    )
    auth: Annotated[dict[t.Word, t.Name], BeforeValidator(t.distinct_keys)] = ask(
        "Secrets",
        "Which of the workload's secrets fills each of the scaler's parameters.",
        factory=dict,
        when=_CUSTOM,
        hint="e.g. connection=bus",
    )
    identity: t.Flag = ask(
        "Use the identity",
        "The scaler signs in as the workload's identity. Grant it a role on the event source yourself.",
        False,
        when=_CUSTOM,
    )

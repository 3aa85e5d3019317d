"""Questions about apps, jobs and container groups."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from wizard.answers import types as t
from wizard.answers.base import Section, ask
from wizard.answers.containers import (
    COMMAND,
    SECRETS,
    Companion,
    Probe,
    Runnable,
    ScaleRule,
    Secret,
    Volume,
    arguments,
)
from wizard.answers.ingress import Ingress, Revisions
from wizard.answers.mounted_files import MountedFile, files_question
from wizard.answers.obstacles import Obstacle
from wizard.answers.roles import Role
from wizard.azure import limits
from wizard.azure.skus import CONSUMPTION

_COMPANIONS = "Sidecars, init containers, volumes, files"
_RELEASES = "Releases"
_A_NAME = t.matching(r"[a-z0-9][a-z0-9-]*", "a workload's name", "Use lowercase letters, digits and hyphens, like web.")


INHERITED = ""
"""The image of a workload that takes it from the one that it is like."""
WITH_THE_IMAGE = ("registry", "image_owner")
"""What it then takes too, unless it says otherwise."""


def _or_inherited(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    return value if value == INHERITED else check(value)


class Build(Section):
    # These serve the README's build command and the pipeline.
    context: t.Word | None = ask(
        "Build from",
        "The folder to build the image from, relative to your project's folder. For a pipeline, that is the "
        "repository's root.",
        None,
        hint="e.g. . or backend",
    )
    dockerfile: t.Word | None = ask(
        "Dockerfile", "Its path, relative to your project's folder.", None, hint="the one in that folder"
    )
    target: t.Word | None = ask("Build stage", "The stage of the Dockerfile to build.", None, hint="the last")
    args: t.Texts = ask(
        "Build arguments", "One NAME=value a line. Never a password.", factory=dict, hint="e.g. VERSION=1"
    )


class Workload(Runnable):
    image: Annotated[t.Image, WrapValidator(_or_inherited)] = Runnable.model_fields["image"]  # type: ignore[assignment]
    build: Build = ask(
        "Build", "How the image is built.", factory=Build, when={"registry": (True,)}, fold="Building the image"
    )
    like: t.Name | None = ask(
        "Like",
        "Starts from another workload's image, variables, secrets, services and roles, and never from its ingress, "
        "size or scaling. Those that you give here are added.",
        None,
        hint="none",
        fold=COMMAND,
        decides=True,
        names=("apps", "jobs", "container_groups"),
    )
    uses: Annotated[list[t.Name], t.Listed] = ask(
        "Uses",
        "The services that it needs. It gets a way there, the least rights, and the customary variables, such as "
        "DATABASE_URL.",
        factory=list,
        hint="e.g. db",
        fold=SECRETS,
        names=("services",),
    )
    secrets: Annotated[list[Secret], t.Listed] = ask(
        "Secrets",
        "Only their names. Values come from sensitive variables or a key vault, and are never written down.",
        factory=list,
        fold=SECRETS,
    )
    roles: list[Role] = ask(
        "Roles",
        "For anything that its services do not cover, your own resources included. It gets an identity of its own "
        "to hold them, and AZURE_CLIENT_ID names that.",
        factory=list,
        fold="Roles",
        files=("identity.tf",),
    )
    renamed_from: Annotated[t.Name, _A_NAME] | None = ask(
        "Renamed from",
        "Its name when it was deployed. A new name replaces a workload, and with this its secrets keep their values.",
        None,
        hint="never renamed",
        fold=SECRETS,
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"image": INHERITED, **given} if isinstance(given, dict) and given.get("like") else given


class Hosted(Workload):
    profile: t.Word = ask(
        "Profile",
        "Consumption bills by the second and scales to zero. A dedicated profile allows any size, and bills by "
        "the node.",
        CONSUMPTION,
    )
    args: t.Command = arguments()
    sidecars: list[Companion] = ask(
        "Sidecars",
        "They run beside the main container, and share its network.",
        factory=list,
        fold=_COMPANIONS,
    )
    init_containers: list[Companion] = ask(
        "Init containers", "They run in order, and must all succeed first.", factory=list, fold=_COMPANIONS
    )
    volumes: list[Volume] = ask(
        "Volumes", "Scratch space, or files that outlive a replica.", factory=list, fold=_COMPANIONS
    )
    files: list[MountedFile] = files_question(_COMPANIONS)
    obstacles: list[Obstacle] = ask(
        "Obstacles",
        "What an import found that stops this from running. Each is repeated until it is mended, or deleted here.",
        factory=list,
        fold="Obstacles from the import",
        only_when_given=True,
    )
    image_owner: Annotated[Literal["terraform", "pipeline"], t.choice()] | None = ask(
        "Image is set by",
        "If a pipeline deploys new images, Terraform must ignore the image, or each apply rolls it back. Left empty, "
        "the design's pipeline builds an image that is in a new registry, or that says how it is built.",
        None,
        choices={"terraform": "Terraform", "pipeline": "A pipeline, after the first apply"},
        hint="the pipeline, if it can build it",
        fold=_RELEASES,
    )


class Dapr(Section):
    enabled: t.Flag = ask("Dapr", "Adds the Dapr sidecar, for service calls, state and messaging.", False)
    app_id: t.Name | None = ask(
        "Dapr app ID", "What other apps call it by.", None, when={"enabled": (True,)}, hint="the app's name"
    )
    port: t.Port | None = ask(
        "Dapr app port",
        "Where Dapr calls your app.",
        None,
        when={"enabled": (True,)},
        hint="the ingress port",
    )
    protocol: Annotated[Literal["http", "grpc"], t.choice()] = ask(
        "Dapr protocol", "How Dapr calls your app.", "http", when={"enabled": (True,)}
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str | bool):
            return {"enabled": given}
        return {"enabled": True, **given} if isinstance(given, dict) and given else given


class Release(Section):
    canary: Annotated[int, Field(ge=1, le=99), t.Stripped] | None = ask(
        "Canary, %",
        "A healthy new revision gets this share of the traffic first, and all of it only if it stays healthy. It "
        "takes ingress, and turns on multiple revisions.",
        None,
        hint="none",
    )
    minutes: Annotated[int, Field(ge=1, le=120), t.Stripped] = ask(
        "Canary, minutes", "How long a canary keeps its share, and is watched.", 5
    )


class App(Hosted):
    min_replicas: t.Count | None = ask(
        "Minimum replicas",
        "0 costs nothing while idle, at the price of a cold start, and needs ingress or a scale rule to wake "
        "it. Left empty, it is 0 if something can wake the app.",
        None,
        hint="0 if it can wake, else 1",
    )
    max_replicas: t.Positive = ask(
        "Maximum replicas", "Caps the bill, and sizes the subnet and the nodes.", limits.DEFAULT_MAX_REPLICAS
    )
    scale_rules: list[ScaleRule] = ask(
        "Scale rules", "With none, the app scales on HTTP requests.", factory=list, fold="Scaling and probes"
    )
    probes: list[Probe] = ask(
        "Probes",
        "One of each kind at most. Do not count on Azure to add any: only the portal is sure to.",
        factory=list,
        fold="Scaling and probes",
    )
    ingress: Ingress = ask("Ingress", "Who reaches the app, and how.", factory=Ingress)
    revisions: Revisions = ask("Revisions", "How a change is rolled out.", factory=Revisions, fold=_RELEASES)
    release: Release = ask("Release", "How a new revision gets its traffic.", factory=Release, fold=_RELEASES)
    dapr: Dapr = ask("Dapr", "The Dapr sidecar.", factory=Dapr, fold="Dapr")


class Job(Hosted):
    trigger: Annotated[Literal["manual", "schedule", "event"], t.choice()] = ask(
        "Started by",
        "A job runs to its end, and costs nothing between runs. Changing this later replaces the job.",
        "manual",
        choices={"manual": "Hand or API", "schedule": "A schedule", "event": "Events, such as a queue"},
    )
    schedule: t.Word | None = ask(
        "Schedule",
        "Cron in UTC, with five fields: minute, hour, day, month and weekday.",
        None,
        when={"trigger": ("schedule",)},
        essential=True,
        hint="e.g. 0 2 * * *",
    )
    scale_rules: list[ScaleRule] = ask(
        "Event rules", "What starts a run.", factory=list, when={"trigger": ("event",)}, essential=True
    )
    max_executions: t.Positive = ask(
        "Most runs at once", "Counts towards the subnet and the nodes.", 10, when={"trigger": ("event",)}
    )
    timeout: t.Positive = ask("Timeout, s", "A replica that runs longer is stopped.", 1800, fold="Runs")
    retries: t.Count = ask("Retries", "How often a failed replica is tried again.", 0, fold="Runs")
    parallelism: t.Positive = ask("Replicas per run", "All of them must succeed.", 1, fold="Runs")

    @classmethod
    def expand(cls, given: Any) -> Any:
        given = super().expand(given)
        if isinstance(given, dict) and (given.get("schedule") or given.get("scale_rules")):
            return {"trigger": "schedule" if given.get("schedule") else "event", **given}
        return given


class ContainerGroup(Workload):
    cpu: t.Cpu = ask("vCPU", "A group needs at least 1. Above 4, a region may have no capacity.", 1)
    address: Annotated[Literal["none", "private", "public"], t.choice()] | None = ask(
        "Address",
        "A private group gets a subnet of its own and a NAT gateway, its only supported way out. Almost any "
        "later change replaces a group. Automatic gives it none, unless it uses a private service.",
        None,
        hint="Automatic",
        choices={"none": "None: outbound only", "private": "Private, in the VNet", "public": "Public"},
    )
    ports: Annotated[list[t.GroupPort], t.Listed] = ask(
        "Ports",
        "Up to five, one a line, like 8080 or 53/udp. Azure refuses an address with no port, so a private "
        "group that listens on nothing is given one.",
        factory=list,
        when={"address": ("private", "public")},
        essential=True,
        hint="e.g. 8080",
    )
    dns_label: t.Name | None = ask(
        "DNS label",
        "The address can change; this name follows it. Characters are added to make it unique.",
        None,
        when={"address": ("public",)},
    )
    dns_servers: Annotated[list[t.Address], t.Listed] = ask(
        "DNS servers",
        "A group does not inherit the VNet's DNS servers.",
        factory=list,
        when={"address": ("private",)},
        hint="Azure's own",
    )
    restart_policy: Annotated[Literal["always", "on_failure", "never"], t.choice()] = ask(
        "Restart",
        "A group is billed until it stops. For work that starts on a schedule or an event, or needs retries "
        "and a history, pick a job instead.",
        "always",
        choices={"always": "Always", "on_failure": "On failure", "never": "Never"},
    )

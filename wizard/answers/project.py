"""All the answers."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wizard.answers import platform
from wizard.answers import types as t
from wizard.answers.base import Section, ask, problem
from wizard.answers.company import Alerts, Naming
from wizard.answers.domains import DnsZone, FrontEnd
from wizard.answers.network import Network
from wizard.answers.pipeline import Pipeline
from wizard.answers.services import Service
from wizard.answers.workloads import App, ContainerGroup, Hosted, Job, Workload
from wizard.azure import ids, regions

FORMAT_VERSION = 1
MAX_WORKLOADS = 200
MAX_PROFILES = 50
MAX_SERVICES = 50

_PROJECT_NAME = t.matching(
    r"(?!.*--)[a-z][a-z0-9-]{0,38}[a-z0-9]",
    "usable in Azure's names",
    "Use 2 to 40 lowercase letters, digits and single hyphens; start with a letter and end with no hyphen.",
)
_SUBSCRIPTION = t.matching(ids.GUID, "a subscription's ID", "`az account list --output table` shows them.")
_GROUP = "Resource group, logs and state"
_PURPOSE = "Development or production"
_COMPANY = "Names, alerts and outputs"
_PUBLISHING = "For all apps: front end and DNS zone"
_ACCESS = "Identity and key vault"
_VERSIONS = ("versions.tf",)
_ENVIRONMENT = ("environment.tf", "existing.tf")
_IDENTITY = ("identity.tf", "existing.tf")


class Answers(Section):
    version: Annotated[Literal[1], t.choice()] = ask(
        "Format version", "The version of this file's format.", FORMAT_VERSION
    )
    name: Annotated[t.Name, _PROJECT_NAME] = ask(
        "Project name",
        "Resources are named after it, like rg-shop and cae-shop. Changing it later replaces them all.",
        suggested="hello",
        decides=True,
    )
    location: t.Region = ask(
        "Region",
        "It decides the latency, the prices and which profiles there are. Nothing can move region later.",
        suggested=regions.DEFAULT,
    )
    provider: Annotated[Literal["azurerm", "azapi"], t.choice()] = ask(
        "Provider",
        "azurerm is the usual choice. azapi speaks Azure's API directly, so it also has serverless GPUs, Flex "
        "and sticky sessions. You can switch later without recreating anything.",
        "azurerm",
        files=_VERSIONS,
    )
    provider_version: Annotated[Literal[4, 5], t.choice()] = ask(
        "azurerm version",
        "They differ in how private DNS is written. Pick 4 only to match other code of yours.",
        5,
        when={"provider": ("azurerm",)},
        choices={5: "5 (~> 5.2)", 4: "4 (~> 4.74)"},
        files=_VERSIONS,
    )
    tags: t.Texts = ask(
        "Tags",
        "Put on every resource, to find owners and split bills. One name=value a line.",
        factory=dict,
        hint="e.g. team=payments",
    )
    purpose: Annotated[Literal["development", "production"], t.choice()] | None = ask(
        "Purpose",
        "Production gives two replicas, zones, a database fit for it, longer backups, protection against deletion, "
        "alerts and the firewall's logs. Automatic is development, except in a new stage that is named like prod.",
        None,
        hint="Automatic",
        choices={"development": "Development", "production": "Production"},
        fold=_PURPOSE,
    )
    protect_data: t.Flag | None = ask(
        "Protect data",
        "Terraform refuses to destroy or replace a database or a storage account, and a new vault can never be purged.",
        None,
        hint="In production",
        fold=_PURPOSE,
    )
    subscription: Annotated[t.Name, _SUBSCRIPTION] | None = ask(
        "Subscription ID",
        "Ties the folder to one subscription, so that a stage cannot be applied to another's. If empty, it goes "
        "to the one that you are signed in to.",
        None,
        fold=_GROUP,
        hint="the one you are signed in to",
        files=("variables.tf",),
    )
    resource_group: platform.ResourceGroup = ask(
        "Resource group", "Where everything is created.", factory=platform.ResourceGroup, fold=_GROUP
    )
    logs: platform.Logs = ask(
        "Logs", "Where the environment's logs go.", factory=platform.Logs, fold=_GROUP, files=_ENVIRONMENT
    )
    state: platform.State = ask(
        "State", "Where Terraform keeps its state.", factory=platform.State, fold=_GROUP, files=_VERSIONS
    )
    permissions: platform.Permissions = ask(
        "Permissions",
        "What you may do in the subscription.",
        factory=platform.Permissions,
        fold="My rights",
        files=_VERSIONS,
    )
    naming: Naming = ask("Naming", "What the resources are called.", factory=Naming, fold=_COMPANY)
    alerts: Alerts = ask("Alerts", "Who is told of faults.", factory=Alerts, fold=_COMPANY, files=("alerts.tf",))
    team_outputs: Annotated[Literal["auto", "all", "none"], t.choice()] = ask(
        "Outputs for others",
        "The environment's ID, address and domain, the outbound addresses and the identities, for other teams.",
        "auto",
        choices={"auto": "With a VNet, pattern or pipeline", "all": "Always", "none": "Never"},
        fold=_COMPANY,
        files=("outputs.tf",),
    )
    pipeline: Pipeline = ask("Pipeline", "What deploys it.", factory=Pipeline, fold="Pipeline", files=_VERSIONS)
    network: Network = ask(
        "Network",
        "The VNet and the way out.",
        factory=Network,
        step="Network",
        files=("network.tf", "existing.tf", "environment.tf"),
    )
    environment: platform.Environment = ask(
        "Environment",
        "The Container Apps environment.",
        factory=platform.Environment,
        fold="Environment: existing, zones, telemetry",
        step="Profiles",
        files=_ENVIRONMENT,
    )
    profiles: list[platform.Profile] = ask(
        "Workload profiles",
        "Consumption is always there. Add a profile for replicas over 4 vCPU or 8 GiB, for a GPU, or for load "
        "steady enough that nodes are cheaper.",
        factory=list,
        max_length=MAX_PROFILES,
        step="Profiles",
        files=_ENVIRONMENT,
    )
    average_load: Annotated[int, Field(ge=0, le=100), t.Stripped] = ask(
        "Average load, %",
        "How much of full scale is busy, averaged over a month. It decides which profiles are the cheapest, and "
        "changes nothing in Azure.",
        50,
        step="Profiles",
    )
    registry: platform.Registry = ask(
        "Registry",
        "Where private images live.",
        factory=platform.Registry,
        step="Registry",
        files=("registry.tf", "existing.tf"),
    )
    identity: platform.Identity = ask(
        "Identity",
        "Who pulls images and reads secrets.",
        factory=platform.Identity,
        fold=_ACCESS,
        step="Registry",
        files=_IDENTITY,
    )
    key_vault: platform.KeyVault = ask(
        "Key vault",
        "Where secrets are read from.",
        factory=platform.KeyVault,
        fold=_ACCESS,
        step="Registry",
        files=("vault.tf", *_IDENTITY),
    )
    services: list[Service] = ask(
        "Services",
        "Databases, caches, queues, storage and telemetry for the workloads to use.",
        factory=list,
        max_length=MAX_SERVICES,
        step="Services",
    )
    front_end: FrontEnd = ask(
        "Front end",
        "A web application firewall before the apps.",
        factory=FrontEnd,
        fold=_PUBLISHING,
        step="Ingress",
        files=("front-door.tf", "gateway.tf"),
    )
    dns_zone: DnsZone = ask(
        "DNS zone",
        "Where your domains' records are kept.",
        factory=DnsZone,
        fold=_PUBLISHING,
        step="Ingress",
        files=("domains.tf",),
    )
    apps: list[App] = ask(
        "Apps",
        "Services and workers that keep running, and scale with their load.",
        factory=list,
        max_length=MAX_WORKLOADS,
        step="Workloads",
    )
    jobs: list[Job] = ask(
        "Jobs",
        "Work that runs to its end: by hand, on a schedule or on events.",
        factory=list,
        max_length=MAX_WORKLOADS,
        step="Workloads",
    )
    container_groups: list[ContainerGroup] = ask(
        "Container groups",
        "Container Instances: one fixed copy with no environment, no scaling and no HTTPS. For scheduled or "
        "event-driven work, a job is the better fit.",
        factory=list,
        max_length=MAX_WORKLOADS,
        step="Workloads",
    )

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if len(self.workloads) > MAX_WORKLOADS:
            raise problem(
                f"There are {len(self.workloads)} workloads, and the limit is {MAX_WORKLOADS}.",
                "Split them into several projects.",
            )
        return self

    @property
    def hosted(self) -> list[Hosted]:
        return [*self.apps, *self.jobs]

    @property
    def workloads(self) -> list[Workload]:
        return [*self.hosted, *self.container_groups]

    @property
    def has_environment(self) -> bool:
        return bool(self.hosted or self.profiles or not self.container_groups)

    def placed(self) -> list[tuple[tuple[str, int], Workload]]:
        """Each workload with its path."""
        keys = ("apps", "jobs", "container_groups")
        return [((key, index), item) for key in keys for index, item in enumerate(getattr(self, key))]

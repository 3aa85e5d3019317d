"""Dapr components, diagnostic settings, and services that the wizard does not offer. See also `gates`."""

from wizard import deployment as d
from wizard import hcl
from wizard.deployment import neighbours as n
from wizard.deployment.values import Unknown
from wizard.reader.contents import content
from wizard.reader.register import reads
from wizard.reader.views import Settings, View, joined


@reads(n.SqlServer, n.Cosmos, n.EventHubs, n.ConfigurationStore, n.AiAccount, n.SearchService)
def only_gated(view: View) -> Settings:
    return {}


@reads(n.DaprComponent)
def dapr_component(view: View) -> Settings:
    body = view.within("properties")
    return {
        "environment": view.links.required(view["container_app_environment_id | parent_id"], d.Environment),
        "type": body["component_type | componentType"].required(),
        "version": body["version"].required(),
        "scopes": body["scopes"].texts(),
        "metadata": body["metadata"].each(_setting),
        "secrets": body["secret | secrets"].each(_secret),
        "secret_store": body["| secretStoreComponent"].word(),
    }


def _setting(view: View) -> n.DaprSetting:
    view.links.conceal(view["value"].node)
    return view.make(
        n.DaprSetting,
        name=view["name"].required(),
        value=view["value"].word(),
        secret=view["secret_name | secretRef"].word(),
        content=content(view["value"]),
    )


def _secret(view: View) -> n.DaprSecret:
    address = view["key_vault_secret_id | keyVaultUrl"]
    return view.make(
        n.DaprSecret,
        name=view["name"].required(),
        value=view["value"].secret(),
        in_vault=address.holding(address.node.data not in (None, "")),
        content=content(view["value"]),
    )


@reads(n.DiagnosticSetting)
def diagnostic_setting(view: View) -> Settings:
    listed = joined(view["enabled_log |"].each(_log), view["log | properties.logs"].each(_log))
    target = view["target_resource_id | parent_id"]
    # An ID that is built on a storage account's is that of one of its services.
    beneath = isinstance(target.node.data, hcl.Template)
    return {
        "target": target.holding(view.links.foreign("a part of a resource"))
        if beneath
        else view.links.required(target),
        "workspace": view.links.by_id(view["log_analytics_workspace_id | properties.workspaceId"], d.Workspace),
        "logs": listed.map(lambda logs: next((log for log in logs if isinstance(log, Unknown)), [*filter(None, logs)])),
    }


def _log(view: View) -> str | Unknown | None:
    enabled = view["enabled"].flag(True).value
    name: str | Unknown | None = view["category, category_group | category, categoryGroup"].word().value
    return name if enabled is True else enabled or None

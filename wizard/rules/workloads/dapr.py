"""Dapr sidecars and their components."""

import re

from wizard import deployment as d
from wizard.azure import backing, dapr, sources
from wizard.deployment.findings import error, warning
from wizard.deployment.neighbours import DaprComponent, DaprSetting
from wizard.deployment.values import NotKnown, known, need, seen
from wizard.rules import uses
from wizard.rules.common import app_of, by_azurerm, certain, need_all_workloads, repeats
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.workloads.container_settings import plain
from wizard.rules.workloads.secrets import is_secret
from wizard.wording import closest, count, did_you_mean, shown

rule = Topic("Dapr").rule


def _settings(component: DaprComponent) -> dict[str, DaprSetting]:
    """Those that hold something, by their names in lowercase, since Dapr takes them in any case."""
    return {need(item.name).lower(): item for item in need(component.metadata) if item.value or item.secret}


def _has(settings: dict[str, DaprSetting], names: tuple[str, ...]) -> bool:
    return any(name.lower() in settings for name in names)


@rule("dapr-app", d.Dapr, sources.apps_issue(189))
def dapr_port(sidecar: d.Dapr, deployment: d.Deployment) -> Findings:
    """Each Dapr app has an app ID of its own, the app port of its container, and a replica for timers.

    The sidecar waits for that port before it starts, and calls go to whichever app has the ID.
    """
    app, port, at = app_of(sidecar, deployment), sidecar.port, sidecar.origin("port")
    ingress = app.ingress if isinstance(app.ingress, d.Ingress) else None
    if port in dapr.SIDECAR_PORTS:
        yield warning(at, f"Port {port} is the Dapr sidecar's own.", "Give the port that the container listens on.")
    elif ingress and isinstance(port, int) and known(ingress.port) and port not in (0, ingress.port):
        both_http = sidecar.protocol == "http" and ingress.transport in ("auto", "http")
        if both_http and len(need(app.containers)) == 1:
            message = f"Dapr calls the container on port {port}, and ingress on {ingress.port}."
            yield warning(at, message, "Give both the port that the container listens on.")


@also("dapr-app", d.Environment)
def dapr_id_repeated(environment: d.Environment, deployment: d.Deployment) -> Findings:
    apps = certain(deployment.linked(d.App, "environment", environment))
    for sidecar, first in repeats((app.dapr for app in apps if isinstance(app.dapr, d.Dapr)), lambda item: item.app_id):
        message = f"The {app_of(first, deployment).title} has the Dapr app ID {shown(sidecar.app_id)} too."
        finding = warning(sidecar.origin("app_id"), message, "Give each app an ID of its own.")
        yield about(app_of(sidecar, deployment), finding)


@also("dapr-app", DaprComponent)
def dapr_never_called(component: DaprComponent, deployment: d.Deployment) -> Findings:
    timed = component.type == "bindings.cron"
    actors = any(item.name == "actorStateStore" and item.value == "true" for item in seen(component.metadata))
    # Without scopes, it cannot be told which apps are meant to be called.
    for app in uses.loaders(component, deployment) if component.scopes and (timed or actors) else ():
        assert isinstance(app.dapr, d.Dapr)
        if timed and not app.dapr.port:
            message = f"The {app.title} gives Dapr no app port, so the {component.title} never calls it."
            yield about(app, warning(app.dapr.at, message, "Give the port that the container listens on."))
        elif app.dapr.port and app.min_replicas == 0:
            message = f"The {app.title} scales to zero, where no {'schedule' if timed else 'actor reminder'} fires."
            yield about(app, warning(app.origin("min_replicas"), message, "Keep at least one replica."))


@rule("dapr-scope", DaprComponent, dapr.SOURCE)
def dapr_scope(component: DaprComponent, deployment: d.Deployment) -> Findings:
    """A component's scopes are the Dapr app IDs of apps that have Dapr on, and not the apps' names.

    No other app loads it, and calls to it fail as not found.
    """
    environment, at = need(component.environment), component.origin("scopes")
    apps = deployment.linked(d.App, "environment", environment)
    ids = [need(sidecar.app_id) for app in apps if (sidecar := need(app.dapr))]
    for scope in need(component.scopes):
        if scope in ids:
            continue
        app = next((app for app in apps if app.name == scope), None)
        if "*" in scope:
            yield warning(at, "Scopes take no wildcard.", "List Dapr app IDs, or leave scopes out for all apps.")
        elif app and isinstance(app.dapr, d.Dapr):
            message = f"The scope {shown(scope)} is an app's name, and that app's Dapr app ID is another."
            yield warning(at, message, f"Write {app.dapr.app_id}.")
        elif app:
            yield warning(at, f"The {app.title} is in the scopes, but does not have Dapr on.", "Turn Dapr on for it.")
        elif (
            apps and not environment.existing and (closest(scope, ids, 0.8) or not uses.loaders(component, deployment))
        ):
            need_all_workloads(environment, deployment)
            message = f"No app here has the Dapr app ID {shown(scope)}."
            yield warning(at, message, f"{did_you_mean(scope, ids)}List the IDs of the apps that use the component.")


@rule("dapr-component", DaprComponent, dapr.SETTINGS_SOURCE)
def dapr_type(component: DaprComponent, _: d.Deployment) -> Findings:
    """A component has a type and a version that Dapr knows, and the settings that its type needs.

    Azure accepts it without them. The sidecar of each app that loads it then stops, and the app with it.
    """
    kind, at, listed = need(component.type), component.origin("type"), [*dapr.COMPONENTS, *dapr.OTHER_AZURE]
    family, _dot, name = kind.lower().partition(".")
    if family not in dapr.FAMILIES or (name.startswith("azure") and kind.lower() not in listed):
        remedy = f"{did_you_mean(kind, listed)}The types are listed at docs.dapr.io."
        yield warning(at, f"Dapr has no component of type {shown(kind)}.", remedy)
    if not re.fullmatch(r"v\d+((alpha|beta)\d*)?", version := need(component.version), re.I):
        message = f"{shown(version)} is not the version of a Dapr component."
        yield warning(component.origin("version"), message, "Write v1.")


@also("dapr-component", DaprComponent)
def dapr_settings(component: DaprComponent, deployment: d.Deployment) -> Findings:
    if not (facts := dapr.COMPONENTS.get(need(component.type))):
        return
    settings, at = _settings(component), component.origin("metadata")
    for names in facts.needs:
        if not _has(settings, names):
            typed = closest(names[0], [plain(item.name) for item in settings.values()], 0.8)
            remedy = f"{f'It does not read {typed}. ' if typed else ''}Add that to its metadata."
            other = " or connectionString" if "connectionString" in names[1:] else ""
            yield warning(at, f"The {component.title} needs {names[0]}{other}.", remedy)
    if facts.service == backing.BUS and (namespace := settings.get("namespacename")):
        whole = namespace.content.whole
        if "connectionstring" in settings:
            yield warning(namespace.at, "Dapr refuses both namespaceName and connectionString.", "Keep one.")
        elif re.fullmatch(r"[\w-]+|\w+://.*", plain(namespace.value)) or (
            whole and whole.attribute in ("name", "endpoint")
        ):
            remedy = "Write NAME.servicebus.windows.net."
            yield warning(namespace.at, "namespaceName is the namespace's whole host name, and nothing else.", remedy)
    if host := settings.get("redishost"):
        yield from _redis_host(host, settings)


def _redis_host(host: DaprSetting, settings: dict[str, DaprSetting]) -> Findings:
    text, tls = plain(host.value), settings.get("enabletls")
    managed = [item for item in host.content.addresses if not isinstance(item.host.target, d.App)]
    if text.startswith(("localhost", "127.0.0.1")):
        yield warning(host.at, "No Redis listens on localhost here.", "Give the cache's host name and port.")
    elif "://" in text or (managed and managed[0].port is None) or re.fullmatch(r"[\w.-]+", text):
        yield warning(host.at, "redisHost is a host name and a port, with no scheme.", "Write host:port.")
    elif managed and (not tls or plain(tls.value).lower() == "false"):
        cache = managed[0].host.target
        if getattr(cache, "plain_port", False) is False:
            message = f"The {cache.title} speaks only TLS, and the component does not."
            yield warning(host.at, message, 'Set enableTLS to "true", and use the TLS port.')


@rule("dapr-secret", DaprComponent, sources.azurerm_issue(20414))
def dapr_secret(component: DaprComponent, deployment: d.Deployment) -> Findings:
    """Each secret that a component names is declared on it with a value, or comes from a secret store component.

    azurerm sends a component's secret as a name and a value only, so a Key Vault reference arrives empty.
    """
    for secret in need(component.secrets):
        if secret.in_vault and by_azurerm(component, deployment) and not secret.value:
            message = "azurerm drops the Key Vault reference of a Dapr component's secret, which then has no value."
            yield warning(secret.at, message, "Give the value, or use azapi and a secretStoreComponent.")
        elif not secret.in_vault and secret.value in (None, ""):
            yield warning(secret.at, "This secret of the component is empty.", "Give it a value, or leave it out.")
    if store := need(component.secret_store):
        yield from _store_missing(store, component, deployment)
        return
    for setting in need(component.metadata):
        if setting.secret:
            declared = [need(secret.name) for secret in need(component.secrets)]
            if (name := need(setting.secret)) not in declared:
                remedy = f"{did_you_mean(name, declared)}Declare it on the component, which sees no app's secrets."
                yield error(setting.origin("secret"), f"The {component.title} has no secret {shown(name)}.", remedy)


def _store_missing(name: str, component: DaprComponent, deployment: d.Deployment) -> Findings:
    environment, at = need(component.environment), component.origin("secret_store")
    stores = {need(item.name): item for item in deployment.linked(DaprComponent, "environment", environment)}
    if store := stores.get(name):
        need(store.scopes)
        for app in uses.loaders(component, deployment):
            if app not in uses.loaders(store, deployment):
                message = f"The {app.title} loads this component, but not the secret store that it reads from."
                yield warning(at, message, f"Add the app's Dapr app ID to the scopes of {name}.")
    elif environment.existing:
        raise NotKnown(f"the components of the {environment.title} are defined elsewhere")
    else:
        deployment.need_links(DaprComponent, "environment")
        remedy = f"{did_you_mean(name, stores)}Name a component of a secretstores type."
        yield warning(at, f"The {environment.title} has no Dapr component named {shown(name)}.", remedy)


@also("secret-in-plain-text", DaprSetting)
def setting_in_plain_text(setting: DaprSetting, _: d.Deployment) -> Findings:
    if not setting.secret and is_secret(setting.name, setting.value):
        name = setting.name if known(setting.name) else "This setting"
        message = f"{name} looks like a secret, and anybody who may read the component can see it."
        yield warning(setting.at, message, "Declare it as a secret of the component, and refer to that.")


@rule("dapr-identity", DaprComponent, "https://github.com/MicrosoftDocs/azure-docs/issues/102424")
def dapr_identity(component: DaprComponent, deployment: d.Deployment) -> Findings:
    """Each app that loads a component with no key has an identity with a role, named by azureClientId if user-assigned.

    The sidecar signs in as the app. It stops if it cannot, even in an app that never uses the component.
    """
    facts = dapr.COMPONENTS.get(need(component.type))
    if not facts or not facts.service or _has(settings := _settings(component), dapr.CREDENTIALS):
        return
    client_id = next((settings[name.lower()] for name in dapr.CLIENT_ID if name.lower() in settings), None)
    source = client_id and client_id.content.whole
    if client_id and source and isinstance(source.resource, d.Identity) and "client" not in source.attribute:
        message = f"azureClientId holds the identity's {source.attribute}, with which no token is issued."
        yield warning(client_id.at, message, "Give the identity's client ID.")
        return
    unscoped = "" if component.scopes else " Or give the component scopes that leave this app out."
    apps = uses.loaders(component, deployment)
    if not client_id and (lacking := [app for app in apps if d.SYSTEM not in map(need, need(app.identities))]):
        others = f", like {count(len(lacking) - 1, 'other app')}" if len(lacking) > 1 else ""
        lack = "only a user-assigned identity" if lacking[0].identities else "no identity"
        message = (
            f"The {component.title} has no key and no azureClientId, and the {lacking[0].title} has {lack}{others}."
        )
        remedy = f"Add the metadata azureClientId, with the client ID of an identity of the app.{unscoped}"
        yield warning(component.at, message, remedy)
        return
    for app in apps:
        attached = [need(item) for item in need(app.identities)]
        if client_id and not (source and isinstance(source.resource, d.Identity)):
            raise NotKnown("it cannot be told which identity azureClientId names")
        holder = source.resource if source and source.resource else app
        if isinstance(holder, d.Identity) and holder not in attached and not holder.existing:
            message = f"azureClientId names the {holder.title}, which is not attached to the {app.title}."
            yield warning((client_id or component).at, message, f"Attach it.{unscoped}")
        else:
            yield from _role_missing(component, holder, app, deployment)


def _role_missing(component: DaprComponent, holder: d.Resource, app: d.App, deployment: d.Deployment) -> Findings:
    for use in uses.component_uses(component, deployment):
        if (role := uses.data_role(use)) and uses.lacks_role(holder, use.service, role[1], deployment):
            who = holder.title if holder is not app else f"system-assigned identity of the {app.title}"
            message = f"The component signs in as the {who}, which has no role for the data in the {use.service.title}."
            others = holder is app and len(seen(app.identities)) > 1
            otherwise = ", or name another identity with azureClientId" if others else ""
            remedy = f"Assign it a role such as {role[0]}{otherwise}."
            yield warning(component.at, message, remedy)


@also("dapr-identity", DaprComponent)
def dapr_key_too_weak(component: DaprComponent, _: d.Deployment) -> Findings:
    facts = dapr.COMPONENTS.get(need(component.type))
    if not facts or facts.service != backing.BUS or "disableentitymanagement" in _settings(component):
        return
    if any(key.manages is False for key in uses.keys_in(uses.component_contents(component))):
        message = "Dapr creates the queues, topics and subscriptions that it uses, and this key lacks the Manage right."
        yield warning(component.at, message, 'Give the key Manage, or set disableEntityManagement to "true".')

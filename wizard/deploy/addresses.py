"""Asks each app's address from this computer. It may be kept out of a healthy app, so silence only warns."""

from wizard import deployment as d
from wizard.deploy.console import Console
from wizard.deploy.rules import ADDRESS_SILENT
from wizard.deployment.findings import Finding, warning
from wizard.deployment.front_door import OriginLink
from wizard.insight.reach import is_internal
from wizard.output import views
from wizard.subscription.client import Client
from wizard.subscription.errors import AzureError

_MOST_SECONDS = 60


def ask_address(
    app: d.App, url: str, deployment: d.Deployment, client: Client, console: Console, timeout: int | None
) -> Finding | None:
    environment = app.environment
    if isinstance(environment, d.Environment) and is_internal(environment):
        console.say(f"{app.name} is in an internal environment, so it was not asked from here")
        return None
    reply = ""
    for _ in console.polls(min(timeout or _MOST_SECONDS, _MOST_SECONDS), lambda: f"asking {url}"):
        try:
            status = client.http.status_of(url)
        except AzureError as failure:
            reply = str(failure)
            continue
        if status < 500:
            console.say(f"{app.name} answers with {status}")
            return None
        reply = f"It answers with {status}."
    message = f"{app.name} is healthy, but {url} does not work from here. {reply}"
    remedy = f"See its log: az containerapp logs show {views.az_selector(app)}"
    if deployment.first(OriginLink):
        remedy = f"Approve Front Door's connection, as the README says, unless you have. {remedy}"
    return warning(app.at, message, remedy)._replace(rule=ADDRESS_SILENT.id)

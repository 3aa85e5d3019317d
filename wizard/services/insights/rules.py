"""What the provider asks for only late."""

from wizard import deployment as d
from wizard.azure import sources
from wizard.deployment.findings import warning
from wizard.rules.common import by_azurerm, ignores
from wizard.rules.databases import rule
from wizard.rules.engine import Findings
from wizard.services.insights.model import Insights


@rule("insights-workspace", Insights, f"{sources.AZURERM_SERVICES}/applicationinsights")
def insights_workspace(insights: Insights, deployment: d.Deployment) -> Findings:
    """Application Insights is given a Log Analytics workspace.

    Otherwise Azure makes one in a resource group of its own, and azurerm then tries in vain to take it away.
    """
    if insights.workspace is None and by_azurerm(insights, deployment) and not ignores(insights, "workspace_id"):
        message = f"{insights.title} has no workspace_id, so Azure gives it a workspace that Terraform does not manage."
        yield warning(insights.at, message, "Give it the environment's workspace.")

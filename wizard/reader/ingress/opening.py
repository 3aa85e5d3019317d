"""The steps that open an app which was created closed, and close it again, as those around a sign-in do."""

from wizard import deployment as d
from wizard.azure.sign_in import EVERYBODY
from wizard.deployment.values import seen
from wizard.reader.blocks import Block
from wizard.reader.ingress.settings import ip_rules
from wizard.reader.links import Links
from wizard.reader.views import settle


def sets_ip_rules(block: Block) -> bool:
    instance = block.instance
    if instance.type != "azapi_resource_action" or instance.mode != "managed":
        return False
    ingress = instance.body["body"]["properties"]["configuration"]["ingress"].data
    return isinstance(ingress, dict) and list(ingress) == ["ipSecurityRestrictions"]


def hand_over_ip_rules(block: Block, links: Links) -> None:
    """From then on, the app has the rules of the step that opens it."""
    view = block.view(links)
    app = links.by_id(view["resource_id"], d.App).value
    ingress = app.ingress if isinstance(app, d.App) and block.instance.body["when"].data != "destroy" else None
    if not isinstance(ingress, d.Ingress):
        return
    if [(rule.allow, rule.cidr) for rule in seen(ingress.ip_rules)] == [(False, EVERYBODY)]:
        settle(ingress, {"ip_rules": ip_rules(view["properties.configuration.ingress"])})

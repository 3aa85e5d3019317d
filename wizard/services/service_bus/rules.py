"""What each tier has."""

from wizard import deployment as d
from wizard.azure import dapr
from wizard.deployment.findings import error, warning
from wizard.deployment.neighbours import DaprComponent
from wizard.deployment.values import need
from wizard.rules.common import by_azurerm
from wizard.rules.databases import rule
from wizard.rules.engine import Findings, about, also
from wizard.rules.uses import component_uses
from wizard.services.service_bus.model import BusTopic, ServiceBus

_TIERS_SOURCE = "https://learn.microsoft.com/azure/service-bus-messaging/service-bus-premium-messaging"


@rule("bus-tier", ServiceBus, _TIERS_SOURCE)
def bus_tier(bus: ServiceBus, deployment: d.Deployment) -> Findings:
    """A Service Bus namespace is Standard for topics and sessions, and Premium, with its units, for private access.

    The provider or Azure refuses it during the apply, and moving to Premium later replaces the namespace.
    """
    sku, at = need(bus.sku), bus.origin("sku")
    if sku != "Premium" and deployment.linked(d.PrivateEndpoint, "target", bus):
        message = f"A private endpoint needs the Premium tier, and the {bus.title} is {sku}."
        yield error(at, message, "Choose Premium, or keep it public and sign in by identity.")
    for topic in deployment.linked(BusTopic, "namespace", bus) if sku == "Basic" else ():
        yield about(topic, error(topic.at, f"The {bus.title} is Basic, which has no topics.", "Choose Standard."))
    if by_azurerm(bus, deployment):
        for setting, name in (("capacity", "capacity"), ("partitions", "premium_messaging_partitions")):
            if (need(getattr(bus, setting)) > 0) != (sku == "Premium"):
                message = f"A namespace has a {name} of at least 1 if it is Premium, and only then."
                yield error(bus.origin(setting), message, "Set it to 1." if sku == "Premium" else "Leave it out.")


@also("bus-tier", DaprComponent)
def topics_on_basic(component: DaprComponent, deployment: d.Deployment) -> Findings:
    for use in component_uses(component, deployment) if component.type in dapr.TOPICS else ():
        if isinstance(bus := use.service, ServiceBus) and bus.sku == "Basic":
            message = f"This component uses topics, and the {bus.title} is Basic, which has none."
            yield warning(component.origin("type"), message, "Choose Standard, or pubsub.azure.servicebus.queues.")

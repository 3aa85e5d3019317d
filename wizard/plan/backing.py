"""The services that the answers list. Each kind is planned by its own package."""

from wizard.answers.references import source_of
from wizard.azure import services
from wizard.deployment.values import answer
from wizard.kinds import parent_of
from wizard.plan.consistency import report
from wizard.plan.databases import restore
from wizard.plan.lineage import is_restore
from wizard.plan.network import vnet as network
from wizard.plan.planner import Planner


def add_services(planner: Planner) -> None:
    """Each gets its way in at once, so that adding a workload changes only that workload."""
    for index, spec in enumerate(planner.answers.services):
        at = answer("services", index)
        if spec.name in planner.offers or any(spec.name == app.name for app in planner.answers.apps):
            report(planner, "name-clash", at.child("name"), "Another service or an app has this name.", "Rename one.")
            if spec.name in planner.offers:
                continue
        listed = [other for other in planner.answers.services[:index] if other.existing and spec.existing]
        if twin := next((other for other in listed if str(other.existing).lower() == str(spec.existing).lower()), None):
            report(planner, "name-clash", at.child("existing"), f"This is the ID of {twin.name} too.", "List it once.")
        # A renamed service is planned under its first name, so that nothing changes in Azure or in the state.
        first_name = planner.lineage("services", spec.name).first_name
        earlier = len(planner.resources)
        package = services.load(spec.kind, "plan")
        assert package, "every service has a plan"
        offer = planner.offers[spec.name] = package.add(planner, spec.model_copy(update={"name": first_name}), at)
        service = offer.resource
        inside = [item for item in planner.resources[earlier:] if parent_of(item) is service]
        network.open_path(planner, service, inside)
    for spec in filter(is_restore, planner.answers.services):
        copy, source = (planner.offers.get(name or "") for name in (spec.name, source_of(spec.restore)))
        if copy and source and planner.lineage("services", spec.name).restored:
            restore(copy.resource, source.resource, str(spec.restore.at))

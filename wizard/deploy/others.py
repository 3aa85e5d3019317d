"""What other people have put in a resource group. A run stops for it before anything is deleted."""

from wizard.azure import ids
from wizard.deploy.errors import Declined
from wizard.release.gate import SavedPlan
from wizard.subscription.client import Client
from wizard.subscription.preflight.facts import RESOURCES_VERSION
from wizard.wording import listing

_MOST_NAMED = 5
_ENDPOINT, _INTERFACE = "/privateendpoints/", "/networkinterfaces/"


def spare_others(plan: SavedPlan, client: Client) -> None:
    """Raises if the plan would take along anything that is not in the state."""
    before = {address: item["change"].get("before") or {} for address, item in plan.changes.items()}
    ours = {str(values.get("id")).lower() for values in before.values()}
    # Azure gives each private endpoint a network interface that is named after it.
    made_for_ours = tuple(f"{path.replace(_ENDPOINT, _INTERFACE)}.nic." for path in ours if _ENDPOINT in path)
    for address, values in before.items():
        is_group = str(values.get("type")).lower().startswith(f"{ids.RESOURCE_GROUP.lower()}@")
        if not is_group or "delete" not in plan.actions(address):
            continue
        held = client.list(f"{values['id']}/resources", RESOURCES_VERSION)
        names = [
            item["name"]
            for item in held
            if (path := item["id"].lower()) not in ours and not path.startswith(made_for_ours)
        ]
        if names:
            shown = names[:_MOST_NAMED] if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "more"]
            raise Declined(
                f"Nothing was changed: {values['name']} would go with {listing(shown)}, which this folder did not "
                f"create. Move or delete that, or keep the group by running `terraform state rm {address}` first."
            )

"""What other people have put in a resource group. A run stops for it before the group is deleted."""

from wizard.azure import ids
from wizard.release.gate import SavedPlan
from wizard.subscription.client import Client
from wizard.subscription.preflight.facts import RESOURCES_VERSION
from wizard.wording import listing

_MOST_NAMED = 5
_ENDPOINT, _INTERFACE = "/privateendpoints/", "/networkinterfaces/"


def in_the_way(plan: SavedPlan, whole: SavedPlan, client: Client) -> str | None:
    """What the plan would take along that is not in the state. A targeted plan lists less of that than the `whole`."""
    before = {address: item["change"].get("before") or {} for address, item in plan.changes.items()}
    earlier = (item["change"].get("before") or {} for item in whole.changes.values())
    ours = {str(values.get("id")).lower() for values in (*before.values(), *earlier)}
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
            shown = names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "more"]
            return (
                f"{values['name']} would go with {listing(shown)}, which this folder did not create. "
                f"Move or delete that, or keep the group by running `terraform state rm {address}` first."
            )
    return None

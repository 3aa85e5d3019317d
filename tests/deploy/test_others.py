"""Other people's resources in the group outlive a destroy."""

from types import SimpleNamespace

import pytest

from tests.deploy.project import PUBLIC
from tests.support.sweep import only_in_full
from wizard.deploy.others import in_the_way
from wizard.release import SavedPlan


@only_in_full
def test_with_azapi_a_destroy_stops_at_what_it_did_not_create(project):
    project.generate(PUBLIC % "", "azapi")
    project.run("deploy", "--yes")
    [group] = project.azure.holds("Microsoft.Resources/resourceGroups").values()
    theirs = f"{group['id']}/providers/Microsoft.Compute/disks/theirs"
    project.arm.put(theirs, {"location": group["location"]})
    held = set(project.arm.store)

    assert "would go with theirs, which" in project.run("destroy", typed="shop\n", status=1)
    assert set(project.arm.store) == held

    project.arm.delete(theirs)
    project.run("destroy", typed="shop\n")
    assert not project.arm.store


@only_in_full
def test_with_azapi_a_destroy_stops_at_what_came_while_it_waited_for_an_answer(project):
    project.generate(PUBLIC % "", "azapi")
    project.run("deploy", "--yes")
    [group] = project.azure.holds("Microsoft.Resources/resourceGroups").values()

    with project.start("destroy") as process:
        asked = ""
        while not asked.endswith("type shop"):
            asked += process.stdout.read(1) or pytest.fail(asked)
        project.arm.put(f"{group['id']}/providers/Microsoft.Compute/disks/theirs", {"location": group["location"]})
        held = set(project.arm.store)
        output, _ = process.communicate("shop\n")

    assert process.returncode == 1 and "would go with theirs, which" in output
    assert set(project.arm.store) == held


def test_a_targeted_plan_takes_what_only_the_whole_plan_lists_for_ours():
    group = "/subscriptions/1/resourceGroups/shop"
    app, disk = (
        f"{group}/providers/{path}" for path in ("Microsoft.App/containerApps/web", "Microsoft.Compute/disks/d")
    )

    def plan(**deleted):
        changes = [{"address": key, "change": {"actions": ["delete"], "before": item}} for key, item in deleted.items()]
        return SavedPlan({"resource_changes": changes})

    def holding(*paths):
        return SimpleNamespace(list=lambda *_: [{"id": path, "name": path.rpartition("/")[2]} for path in paths])

    of_group = {"id": group, "name": "shop", "type": "Microsoft.Resources/resourceGroups@2024-03-01"}
    part, whole = plan(group=of_group), plan(group=of_group, app={"id": app})
    assert in_the_way(part, whole, holding(app)) is None
    assert in_the_way(part, whole, holding(app, disk)).startswith("shop would go with d, which")

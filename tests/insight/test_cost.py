import pytest

from tests.support.cli import cli, cli_json
from tests.support.samples import ANSWERS, SAMPLES, project
from wizard.azure.prices import DEFAULT_RATES
from wizard.deployment import Hosted
from wizard.insight.break_even import options
from wizard.insight.cost import estimate
from wizard.project.review import Review

ALWAYS_ON = {"cpu": 1, "min_replicas": 1, "max_replicas": 1}
VNET = {"kind": "new"}
T4 = {"name": "gpu", "sku": "Consumption-GPU-NC8as-T4"}


def nodes(sku, number):
    return project(profiles=[{"name": "own", "sku": sku, "min_nodes": number, "max_nodes": number}])


def bill(data, **options):
    return estimate(Review(data).deployment, **options)


@pytest.mark.parametrize(
    ("data", "hours", "names", "low", "high"),
    [
        (project(app=ALWAYS_ON), 730, ["App api", "Free grant"], 22.03, 73.44),
        (project(app=ALWAYS_ON), 730, ["App api"], 23.65, 78.84),
        (nodes("D4", 1), 730, ["Profile own"], 224.81, 224.81),
        (nodes("D4", 2), 730, ["Profile own"], 449.62, 449.62),
        (nodes("D4", 2), 730, ["Management fee"], 73, 73),
        (nodes("E4", 1), 100, ["Profile own"], 38.76, 38.76),
        (SAMPLES["dedicated"], 730, ["Load balancer"], 21.90, 21.90),
        (project(network=VNET), 730, ["Load balancer"], 25.55, 25.55),
        (project(network=VNET | {"egress": "nat"}), 730, ["NAT gateway"], 32.85, 32.85),
        (SAMPLES["locked-down"], 730, ["Private endpoint"], 7.30, 7.30),
        (SAMPLES["locked-down"], 730, ["Azure Firewall"], 912.50, 912.50),
        (
            project(profiles=[T4], app=ALWAYS_ON | {"profile": "gpu", "cpu": 8, "memory": 56}),
            720,
            ["App api"],
            1179.36,
            1179.36,
        ),
        (project(container_groups=[{"name": "one", "image": "a:1"}]), 730, ["Container group one"], 36.06, 36.06),
    ],
)
def test_published_bills_recompute_within_five_cents(data, hours, names, low, high):
    items = [item for item in bill(data, hours=hours).items if item.name in names]

    assert len(items) == len(names)
    assert sum(item.low for item in items) == pytest.approx(low, abs=0.05)
    assert sum(item.high for item in items) == pytest.approx(high, abs=0.05)


def test_a_worker_that_nothing_scales_is_billed_at_its_minimum():
    [worker, *_] = bill(project(app={"cpu": 1, "ingress": {}, "min_replicas": 2, "max_replicas": 10})).items

    assert worker.high == pytest.approx(2 * 78.84)


def test_an_unknown_price_is_shown_as_unknown():
    result = bill(nodes("NC24-A100", 1))

    assert next(item for item in result.items if item.name == "Profile own").amount == "unknown"
    assert result.headline.endswith("+ unknown")


@pytest.mark.parametrize(("cron", "runs"), [("0 2 * * *", 1), ("*/15 9-17 * * 1-5", 36), ("0,30 */6 * * *", 8)])
def test_a_scheduled_job_is_billed_by_its_runs(cron, runs):
    job = {"name": "tidy", "image": "a:1", "cpu": 1, "schedule": cron, "timeout": 60}

    item = next(item for item in bill(project(jobs=[job])).items if item.name == "Job tidy")

    assert (item.low, item.high) == (0, pytest.approx(runs * 730 / 24 * 60 * 0.00003))


def test_dedicated_wins_from_the_load_at_which_consumption_costs_more():
    deployment = Review(project(app={"cpu": 1, "max_replicas": 15})).deployment

    by_sku = {option.sku: option for option in options(deployment.all(Hosted))}

    # One D16 and the fee cost 972.25; fifteen busy replicas cost 1,182.60, less the grant of 5.40.
    assert (by_sku["D16"].nodes, by_sku["D16"].cheaper_from) == ("1 to 2", 83)
    assert by_sku["E32"].verdict == "never cheaper"


def test_a_win_that_the_next_node_undoes_does_not_count():
    deployment = Review(SAMPLES["preset-dedicated"]).deployment

    [d4] = [option for option in options(deployment.all(Hosted)) if option.sku == "D4"]

    # One node wins from 43% of 709.56, but the second comes at 51%, and two cost 522.62.
    assert d4.cheaper_from == 75


def test_consumption_is_not_offered_for_a_replica_that_it_cannot_hold():
    workloads = Review(SAMPLES["locked-down"]).deployment.all(Hosted)

    assert {option.sku for option in options(workloads)}.isdisjoint({"Consumption", "D4"})


def test_the_command_adds_up_its_items():
    result = cli_json("cost", ANSWERS / "dedicated.yaml")

    assert result["monthly_min"] == pytest.approx(449.62 + 73 + 21.90 + 0.50 + 5.07, abs=0.02)
    assert result["monthly_max"] == pytest.approx(sum(item["monthly_max"] for item in result["items"]), abs=0.02)


def test_a_file_overrides_the_rates(tmp_path):
    rates = tmp_path / "rates.yaml"
    rates.write_text(cli("cost", "--list-rates").stdout.replace("management: 0.1 ", "management: 0.2 "))
    ours = cli_json("cost", ANSWERS / "dedicated.yaml")["monthly_min"]

    assert cli_json("cost", ANSWERS / "dedicated.yaml", "--rates", rates)["monthly_min"] == pytest.approx(ours + 73)


@pytest.mark.parametrize(("text", "says"), [("managment: 1", "Did you mean management"), ("logs: 1,5", "not a price")])
def test_a_bad_rate_is_refused_with_its_line(text, says, tmp_path):
    (tmp_path / "rates.yaml").write_text(f"# Ours\n{text}\n")

    output = cli("cost", ANSWERS / "dedicated.yaml", "--rates", tmp_path / "rates.yaml", status=2).stderr

    assert "rates.yaml:2:" in output and says in output


def test_the_grant_covers_only_what_a_short_job_uses():
    job = {"name": "tidy", "image": "a:1", "cpu": 1, "schedule": "0 2 * * *", "timeout": 60}

    [used, grant, *_] = bill(project() | {"apps": [], "jobs": [job]}).items

    assert (grant.low, grant.high) == (0, pytest.approx(-used.high))
    assert grant.amount == "$0.00 to -$0.05"


@pytest.mark.parametrize(("sku", "hourly"), [("NC48-A100", 2 * 3), ("DC8", 8 * 0.5)])
def test_nodes_of_a_special_type_follow_the_users_rate(sku, hourly):
    rates = DEFAULT_RATES | {"dedicated_a100": 3, "confidential_cpu": 0.5}

    item = next(item for item in bill(nodes(sku, 1), rates=rates).items if item.name == "Profile own")

    assert item.high == pytest.approx(hourly * 730)


@pytest.mark.parametrize(("sku", "pays"), [(None, False), ("Consumption-GPU-NC8as-T4", False), ("Flex", True)])
def test_the_management_fee_is_for_nodes_and_flex_alone(sku, pays):
    data = project(profiles=[{"name": "own", "sku": sku}] if sku else [])

    assert ("Management fee" in [item.name for item in bill(data).items]) == pays


@pytest.mark.parametrize(("profile", "running"), [("own", 2), ("Consumption", 0)])
def test_only_a_profiles_own_replicas_keep_its_nodes_running(profile, running):
    app = {"profile": profile, "cpu": 2, "min_replicas": 2}
    data = project(profiles=[{"name": "own", "sku": "D4", "min_nodes": 0, "max_nodes": 3}], app=app)

    [item] = [item for item in bill(data).items if item.name == "Profile own"]

    assert item.low == pytest.approx(running * 224.81, abs=0.05)

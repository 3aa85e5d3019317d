"""What every kind of resource must have. A new kind joins these tests by itself, and needs a sample that holds it."""

import dataclasses
import re
from functools import cache

import pytest

from tests.support.combinations import COMBINATIONS
from tests.support.samples import AZAPI_ONLY, DIALECTS, SAMPLES
from wizard import deployment as d
from wizard import hcl
from wizard.deployment.values import known
from wizard.insight.cost import estimate
from wizard.insight.picture import as_mermaid
from wizard.kinds import KINDS, Kind, every_kind
from wizard.kinds.pricing import Meter
from wizard.kinds.record import IN_GROUP, Lacking
from wizard.output.dialect import dialect_of
from wizard.output.renderer import file_of
from wizard.project.review import Review
from wizard.reader import read, read_back
from wizard.reader.kinds import readable

WRITTEN = [kind for kind in every_kind() if kind.file]
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=lambda kind: kind.model.__name__)
every_written_kind = pytest.mark.parametrize("kind", WRITTEN, ids=lambda kind: kind.model.__name__)
# What tells of a node, or of how it was written, and is no value that Azure holds.
BOOKKEEPING = {
    *("at", "origins", "until_pushed", "id", "label", "address", "after", "silenced", "certain", "ignored"),
    *("own_tags", "malformed", "connections", "expected_internal", "scripted", "port_is_a_formality", "requested"),
    "serves",
    "obstacles",
    *("needs_azapi", "beyond_express", "linked_only", "central_dns", "caches"),
    "canary",
}
BOOKKEEPING |= {"needs_azapi", "own_subnets", "widest"}


@cache
def reviews(dialect):
    named = {name: data for name, data in (SAMPLES | COMBINATIONS).items() if name not in AZAPI_ONLY}
    return [Review(data | DIALECTS[dialect]) for data in named.values()]


def examples(kind, dialect="azurerm4"):
    found = [(review, item) for review in reviews(dialect) for item in review.deployment.created]
    found = [(review, item) for review, item in found if type(item) is kind.model]
    assert found, f"no sample or combination creates a {kind.model.NOUN}"
    return found


def subclasses(model):
    return {found for child in model.__subclasses__() for found in (child, *subclasses(child))}


def test_every_resource_of_the_model_has_a_record():
    concrete = {model for model in subclasses(d.Resource) if "NOUN" in vars(model)}

    assert concrete - {d.Foreign} == set(KINDS)


def test_a_record_has_no_defaults():
    assert all(item.default is item.default_factory is dataclasses.MISSING for item in dataclasses.fields(Kind))


@each_kind
def test_it_has_a_reader(kind):
    assert readable(kind.azurerm_type or kind.arm_type.lower()).model is kind.model


@each_kind
def test_no_value_of_azures_is_exempt_from_reading_back(kind):
    exempt = {item.name for item in dataclasses.fields(kind.model) if not item.metadata.get("setting", True)}

    assert exempt <= BOOKKEEPING


@each_kind
def test_it_lies_under_one_of_its_settings_and_says_why_azurerm_lacks_it(kind):
    assert kind.parent in (None, IN_GROUP, *(item.name for item in dataclasses.fields(kind.model)))
    assert kind.azurerm.reason if isinstance(kind.azurerm, Lacking) else kind.azurerm_type


@every_written_kind
@pytest.mark.parametrize("dialect", ["azurerm4", "azapi"])
def test_it_is_written_in_its_file_and_read_back(kind, dialect):
    review, resource = examples(kind, dialect)[0]
    tf = dialect_of(review.deployment)

    assert f'resource "{tf.type_of(resource)}" "{tf.label(resource)}"' in review.file(file_of(resource))
    assert read_back(review.deployment, review.renderer.texts()) == []


@every_written_kind
def test_what_replaces_it_is_a_setting_and_triggers_with_azapi(kind):
    review, resource = examples(kind, "azapi")[0]
    tf = dialect_of(review.deployment)
    for cause in kind.replaced_by.causes:
        assert any(cause.setting in dict(part.settings()) for part in resource.walk())

    if tf.by_azapi(resource):
        [block] = [item for item in hcl.load(review.renderer.texts()).instances if item.address == tf.address(resource)]
        written = block.body["replace_triggers_external_values"].data or {}
        assert set(written) == set(kind.replaced_by.triggers_of(resource)) - {kind.parent}


@pytest.mark.parametrize("kind", [kind for kind in WRITTEN if kind.price], ids=lambda kind: kind.model.__name__)
def test_its_price_is_in_the_estimate(kind):
    priced = 0
    for review, _ in examples(kind):
        sharing = [item for item in review.deployment.created if KINDS[type(item)].price is kind.price]
        items = list(kind.price.items(sharing, Meter()))
        priced += len(items)
        assert set(items) <= set(estimate(review.deployment).items)
    assert priced


@every_written_kind
def test_it_is_in_the_picture_or_says_why_not(kind):
    def drawn(review, resource):
        picture = as_mermaid(review.deployment)
        words = (resource.name, getattr(resource, "cidr", None))
        return resource.NOUN in picture or any(word and known(word) and str(word) in picture for word in words)

    assert kind.left_out_of_picture or any(drawn(*example) for example in examples(kind))


def test_no_two_security_rules_share_a_priority():
    for review in reviews("azurerm4"):
        for group in review.deployment.all(d.SecurityGroup):
            places = [(rule.inbound, rule.priority) for rule in group.rules]
            assert len(places) == len(set(places))


@pytest.mark.parametrize("dialect", ["azurerm4", "azapi"])
@pytest.mark.parametrize(
    ("model", "written", "wrong"),
    [
        (d.PrivateEndpoint, r'\["registry"\]', '["vault"]'),
        (d.StorageAccount, "LRS", "GRS"),
        (d.StorageAccount, "TLS1_2", "TLS1_0"),
        (d.Workspace, "PerGB2018", "Free"),
    ],
)
def test_a_template_that_decides_for_itself_fails_reading_back(dialect, model, written, wrong):
    review = next(
        review for review, item in examples(KINDS[model], dialect) if re.search(written, review.file(file_of(item)))
    )
    files = {name: re.sub(written, wrong, text) for name, text in review.renderer.texts().items()}

    [fault] = read_back(review.deployment, files)

    assert model.NOUN in fault.message


def test_a_value_that_is_planned_and_never_written_fails_reading_back():
    review = Review(SAMPLES["locked-down"])
    files = review.renderer.texts()
    review.deployment.first(d.Registry).anonymous_pull = True

    assert "anonymous_pull" in read_back(review.deployment, files)[0].message
    assert read(hcl.load(files)).deployment.first(d.Registry).anonymous_pull is False

"""References, unknowns, provenance and sensitivity."""

import pytest

from tests.hcl.helpers import probe
from wizard.hcl import Reference, Template, Unknown

DECLARED = """
variable "unset" {}
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
resource "net" "main" {
  name = "vnet"
  zone = null
  tags = { team = "a" }
  identity {
    type = "System"
  }
}
resource "net" "maybe" {
  count = var.unset
  name  = "maybe"
}
"""


@pytest.mark.parametrize(
    ("expression", "path"),
    [
        ("net.main.id", ("id",)),
        ("net.main.zone", ("zone",)),
        ("net.main.identity[0].principal_id", ("identity", 0, "principal_id")),
        ("one(net.main.identity).principal_id", ("identity", 0, "principal_id")),
        ("jsondecode(net.main.output).a.b", ("output", "a", "b")),
        ("try(net.main.id, null)", ("id",)),
        ('"${net.main.id}"', ("id",)),
        ("net.maybe[0].id", ("id",)),
    ],
)
def test_what_is_not_configured_is_a_reference(expression, path):
    node = probe(expression, DECLARED)
    assert isinstance(node.value, Reference)
    assert node.value.path == path
    assert node.refers_to is node.value.instance


@pytest.mark.parametrize(
    "wrapper",
    [
        "X",
        "[for v in [X] : v][0]",
        "try(X, 1)",
        'coalesce(null, X, "b")',
        'lookup({ a = X }, "a", 1)',
        "one([X])",
        "merge({}, { a = X }).a",
        "true ? X : 1",
        "tolist([X])[0]",
    ],
)
def test_a_configured_attribute_is_known_and_still_refers(wrapper):
    node = probe(wrapper.replace("X", "net.main.name"), DECLARED)
    assert (node.value, node.refers_to.address, node.where) == ("vnet", "net.main", ("main.tf", 8))


def test_a_computed_value_refers_to_nothing():
    node = probe("upper(net.main.identity[0].type)", DECLARED)
    assert (node.value, node.refers_to, node.where) == ("SYSTEM", None, ("probe.tf", 1))


@pytest.mark.parametrize(
    "expression",
    [
        '"${net.main.url}/api:${1}"',
        'format("%s/api:%d", net.main.url, 1)',
        'join("/", [net.main.url, "api:1"])',
    ],
)
def test_strings_keep_their_known_parts(expression):
    value = probe(expression, DECLARED).value
    assert isinstance(value, Template)
    assert (value.parts[0].path, value.parts[1:]) == (("url",), ("/api:1",))


@pytest.mark.parametrize(
    "expression",
    [
        "var.unset ? 1 : 2",
        "try(var.unset.a, 1)",
        "try({ a = 1, b = var.unset.b }, {})",
        'try(net.maybe[0].name, "other")',
        "try(local.undeclared, 1)",
        "try(net.main.tags.added, 1)",
        'try(file("x"), 1)',
        "can(var.unset.a)",
        "length(net.maybe)",
        "length(net.main.identity)",
        "length(toset([net.main.a, net.main.b]))",
        "length(flatten([var.unset]))",
        'coalesce(var.unset, "a")',
        "merge({ a = 1 }, var.unset).a",
        "net.main.zone == null",
        "0.1 + 0.2 == 0.3",
        "terraform.workspace",
        "[][0]",
    ],
)
def test_nothing_is_guessed(expression):
    value = probe(expression, DECLARED).value
    assert isinstance(value, Unknown)
    assert value.reason


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("var.unset && false", False),
        ("true || [][0]", True),
        ("net.main.id != null", True),
        ("length([var.unset])", 1),
    ],
)
def test_some_results_do_not_need_the_unknown(expression, value):
    assert probe(expression, DECLARED).value == value


def test_children_never_raise():
    node = probe("{ a = [1], u = var.unset }", DECLARED)
    assert node["a"][5]["b"].value is None
    assert node["b"].where == node.where
    assert (node["b"].elements(), node["b"].entries()) == ([], {})
    assert isinstance(node["u"]["b"][0].value, Unknown)
    assert (node["u"].elements(), node["u"].entries()) == (None, None)


def test_encoded_json_keeps_references_and_lines():
    body = probe("jsonencode({\n a = 1\n b = net.main.id\n})", DECLARED).decoded()
    assert (body["a"].value, body["a"].where.line, body["b"].refers_to.name) == (1, 2, "main")
    assert probe(r'"{\"a\": 0.5}"').decoded().value == {"a": 0.5}
    assert probe('"plain"').decoded().value == "plain"


@pytest.mark.parametrize(
    "expression",
    [
        '"x${var.secret}"',
        "upper(var.secret)",
        "[var.secret]",
        'split("t", var.secret)[0]',
        "{ (var.secret) = 1 }",
        "keys({ (var.secret) = 1 })[0]",
        '[for c in split("", var.secret) : c][0]',
        'var.secret == "a" ? 1 : 2',
        "jsondecode(jsonencode({ a = var.secret })).a",
        "concat(tolist([var.secret]), tolist([1]))[0]",
    ],
)
def test_sensitivity_spreads(expression):
    node = probe(expression, DECLARED)
    assert node.sensitive
    assert "hun" not in repr(node).lower()


@pytest.mark.parametrize("expression", ["merge({ a = var.secret }, { b = 1 }).b", "nonsensitive(var.secret)"])
def test_sensitivity_stops(expression):
    assert not probe(expression, DECLARED).sensitive

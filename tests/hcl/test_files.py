"""Terraform's JSON syntax, and override files."""

import json

import pytest

from tests.hcl.helpers import by_address, probe
from wizard.hcl import load


def as_json(**content):
    return json.dumps(content, indent=1)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('a "b" \\n', 'a "b" \\n'),
        ("${[1, 2]}", [1, 2]),
        ("${1}${2}", "12"),
        (" ${1}", " 1"),
        ('${upper("a\\"")} \\ "\n', 'A" \\ "\n'),
        ("$${a}", "${a}"),
        ("%{ for n in [1, 2] }${n},%{ endfor ~}", "1,2,"),
        ({"${1 + 1}": [None, True, 0.5]}, {"2": [None, True, 0.5]}),
    ],
)
def test_json_strings_are_templates(written, value):
    assert probe("local.a", files={"a.tf.json": as_json(locals={"a": written})}).value == value


def test_a_json_variable_has_an_expression_for_a_type_and_a_literal_for_a_default():
    variable = {"type": "object({ a = string, b = optional(number, 2) })", "default": {"a": "${a}"}}
    assert probe("var.v", files={"a.tf.json": as_json(variable={"v": variable})}).value == {"a": "${a}", "b": 2}


def test_json_has_blocks_repetition_and_order():
    app = {
        "//": "a comment",
        "for_each": {"x": 1},
        "depends_on": ["t.first"],
        "lifecycle": {"ignore_changes": ["template[0].container"]},
        "tags": {"key": "${each.key}"},
        "template": {"dynamic": {"container": {"for_each": [1, 2], "iterator": "n", "content": {"cpu": "${n.value}"}}}},
    }
    text = as_json(resource=[{"t": {"first": {}}}, {"azurerm_container_app": {"a": app}}])
    first, second = load({"main.tf.json": text}).instances
    assert second.body.value == {"tags": {"key": "x"}, "template": [{"container": [{"cpu": 1}, {"cpu": 2}]}]}
    assert second.depends_on(first) and second.ignore_changes == ["template[0].container"]
    assert "each.key" in text.splitlines()[second.argument_places["tags"].line]


def test_json_gives_the_provider_s_constraint():
    text = as_json(terraform={"required_providers": {"azurerm": {"version": "~> 4.0"}}})
    assert load({"main.tf.json": text}).requirements["azurerm"].constraint == "~> 4.0"


def test_an_override_replaces_arguments_and_kinds_of_block_and_merges_lifecycle():
    files = {
        "main.tf": 'resource "t" "a" {\nx = 1\ny = 1\nb { n = 1 }\nb { n = 2 }\nc {}\n'
        "lifecycle { ignore_changes = [y] }\n}",
        "a_override.tf": 'resource "t" "a" {\nx = 2\nb { n = 3 }\nlifecycle { prevent_destroy = true }\n}',
        "override.tf.json": as_json(resource={"t": {"a": {"x": 3}}}),
    }
    instance = by_address(load(files))["t.a"]
    body = instance.body
    assert (body.value, instance.ignore_changes) == ({"x": 3, "y": 1, "b": [{"n": 3}], "c": [{}]}, ["y"])
    assert [body[name].where.file for name in "xyb"] == ["override.tf.json", "main.tf", "a_override.tf"]


@pytest.mark.parametrize(
    ("expression", "declared", "override"),
    [
        ("var.a", 'variable "a" {\ntype = number\ndefault = 1\n}', 'variable "a" { default = "2" }'),
        ("local.a", "locals { a = 1 }", "locals { a = 2 }"),
        ("module.m.a", 'module "m" {\nsource = "./m"\na = 1\n}', 'module "m" { a = 2 }'),
    ],
)
def test_an_overridden_value_is_placed_in_its_own_file(expression, declared, override):
    files = {"override.tf": override, "m/main.tf": 'variable "a" {}\noutput "a" { value = var.a }'}
    node = probe(expression, declared, files)
    assert (node.value, node.where) == (2, ("override.tf", 1))


def test_a_provider_is_overridden_by_name_and_alias():
    files = {"main.tf": 'provider "p" { x = 1 }\nprovider "p" { alias = "b" }', "override.tf": 'provider "p" { y = 2 }'}
    assert [item.body.value for item in load(files).providers] == [{"x": 1, "y": 2}, {"alias": "b"}]


def test_an_override_of_nothing_is_a_problem():
    [problem] = load({"main.tf": "", "override.tf": '\nresource "t" "a" {}'}).problems
    assert problem.where == ("override.tf", 2)


def test_a_module_that_calls_itself_through_a_link_is_read_once(tmp_path):
    (tmp_path / "main.tf").write_text('resource "t" "a" {}\nmodule "m" { source = "./again" }')
    (tmp_path / "again").symlink_to(".", target_is_directory=True)
    configuration = load(tmp_path)
    [problem] = configuration.problems
    assert len(configuration.instances) == 1 and "calls itself" in problem.message

"""What is declared, and what is referred to without being so."""

import pytest

from tests.hcl.helpers import probe
from wizard.hcl import Location, declarations, load
from wizard.hcl.syntax.grammar import patched


def undeclared(files):
    return [(problem.where.line, problem.message.split()[0]) for problem in load(files).problems]


@pytest.mark.parametrize("name", ["var.x", "local.x", "module.x", "data.t.x", "t.x"])
@pytest.mark.parametrize(
    "use",
    [
        'resource "t" "a" {{\n a = "${{{}.id}}" \n}}',
        'resource "t" "a" {{\n depends_on = [{}] \n}}',
        'resource "t" "a" {{\n inner {{ a = [for y in [] : {}.id] }} \n}}',
        'output "a" {{\n value = try({}[0], 1) \n}}',
        'provider "t" {{\n a = {} \n}}',
    ],
)
def test_a_reference_to_nothing_is_a_problem(use, name):
    assert undeclared({"main.tf": use.format(name)}) == [(2, name)]


def test_names_that_need_no_declaration():
    text = """
    variable "v" { type = list(object({ a = optional(string) })) }
    resource "t" "a" {
      provider = t.other
      for_each = { for key, item in var.v : key => item.a if item.a != path.module }
      text     = "%{ for part in each.value }${part.name}%{ endfor }${terraform.workspace}"
      dynamic "outer" {
        for_each = var.v
        content {
          dynamic "inner" {
            for_each = outer.value
            iterator = it
            content { a = [it.value, outer.key, ephemeral.t.e.value] }
          }
        }
      }
      provisioner "local-exec" {
        when    = destroy
        command = self.id
      }
      lifecycle { ignore_changes = [template.container] }
    }
    module "m" {
      source    = "./m"
      providers = { t = t.other }
    }
    """
    assert undeclared({"main.tf": text, "m/main.tf": ""}) == []


def test_opentofu_has_its_own_name_for_the_workspace():
    assert undeclared({"main.tf": "locals { a = [tofu.workspace, tofu.applying] }"}) == []
    assert probe("tofu.workspace", workspace="prod").value == "prod"


@pytest.mark.parametrize(("enabled", "certainties"), [("true", [True]), ("1 > 2", []), ("var.v", [False])])
def test_opentofu_makes_no_instance_of_a_block_that_is_not_enabled(enabled, certainties):
    text = f'variable "v" {{}}\nresource "t" "a" {{\n lifecycle {{ enabled = {enabled} }}\n}}'

    assert [item.certain for item in load({"main.tf": text}).instances] == certainties
    is_there = probe("t.a != null", text)
    assert is_there.value is bool(certainties) if all(certainties) else not is_there.known


def test_a_file_that_cannot_be_read_may_declare_anything():
    assert [problem.kind for problem in load({"a.tf": "locals { a = var.x }", "b.tf": "{"}).problems] == ["syntax"]


def test_declarations_list_what_each_refers_to(tmp_path):
    (tmp_path / "own.tf").write_text('locals {\n  a = [data.t.x.id, t.gone.id]\n}\ndata "t" "x" {}')
    (tmp_path / "ours.tf").write_text('resource "t" "gone" {}')
    assert declarations(tmp_path, {"ours.tf": None}) == {
        "local.a": (Location("own.tf", 2), {"data.t.x", "t.gone"}),
        "data.t.x": (Location("own.tf", 4), set()),
    }


def test_a_grammar_that_the_patch_does_not_fit_is_refused():
    with pytest.raises(RuntimeError, match="python-hcl2"):
        patched("unary_op : NOT something_else")

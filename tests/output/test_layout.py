"""Which lines of a template are dropped."""

import re

import pytest

from tests.support.samples import DIALECTS, project
from wizard.output.jinja import Templates
from wizard.output.layout import OMIT, as_text
from wizard.project.review import Review


@pytest.mark.parametrize(
    ("line", "value", "left"),
    [("  {{ v }}", "", ""), ("  {{ v }}", "\n\n", ""), ("a = {{ v }}", OMIT, ""), ("run it{{ v }}", "", "run it\n")],
)
def test_only_a_line_that_is_empty_or_omitted_goes(line, value, left):
    rendered = Templates("").from_string(f"first\n{line}\nlast").render(v=value)

    assert as_text(rendered) == f"first\n{left}last\n"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_readme_creates_the_identity_before_an_administrator_is_asked(dialect):
    data = project(registry={"kind": "new"}, permissions={"assign_roles": False}, app={"registry": True})

    readme = Review(data | DIALECTS[dialect]).file("README.md")

    assert re.search(r"terraform init\nterraform apply -target=\S*identity.* -target=\S*registry\S*\n```", readme)

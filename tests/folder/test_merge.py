"""Whole blocks of your own survive a change right beside them."""

import pytest

from wizard.folder.merge import merge

FIRST, LAST = 'variable "a" {\n  type = string\n}\n', '\nvariable "b" {\n  default = false\n}\n'
MINE = '\n# Mine.\nvariable "mine" {\n  default = []\n}\n'
TIMEOUTS = '\n  timeouts {\n    delete = "1h"\n  }\n'


def account(*blocks):
    return f'resource "t" "a" {{\n  name = "a"\n{"".join(blocks)}}}\n'


def retention(days):
    return f"\n  blob_properties {{\n    days = {days}\n  }}\n"


@pytest.mark.parametrize(
    ("base", "yours", "generated", "merged"),
    [
        (FIRST + LAST, FIRST + LAST + MINE, FIRST, FIRST + MINE),
        (FIRST, FIRST + MINE, FIRST + LAST, FIRST + LAST + MINE),
        (account(), account(TIMEOUTS), account(retention(14)), account(retention(14), TIMEOUTS)),
        (FIRST, MINE[1:] + "\n" + FIRST, LAST[1:] + "\n" + FIRST, MINE[1:] + "\n" + LAST[1:] + "\n" + FIRST),
        (FIRST + LAST, FIRST + MINE + LAST, FIRST, FIRST + MINE),
    ],
    ids=["after one that goes", "where one comes", "inside a resource", "at the top", "before one that goes"],
)
def test_your_block_stays(base, yours, generated, merged):
    result = merge(base, yours, generated)
    assert (result.text, result.clashes) == (merged, "")


@pytest.mark.parametrize(
    ("base", "yours", "generated"),
    [
        (account(), account(retention(30)), account(retention(14))),
        (FIRST + "\n" + account(), FIRST + "\n" + account(TIMEOUTS), FIRST),
        ("\n".join([account(), FIRST]), "\n".join([account(TIMEOUTS), FIRST]), FIRST),
        (account(), account("  days = 3\n"), account("  days = 4\n")),
    ],
    ids=["the same block", "in a last resource that goes", "in a first resource that goes", "the same argument"],
)
def test_a_real_clash_is_still_one(base, yours, generated):
    assert merge(base, yours, generated).clashes


def test_an_edit_beside_new_lines_is_kept():
    result = merge("a = 1\nb = 1\n", "a = 1\nb = 2\n", "a = 2\nnew = 1\nb = 1\n")

    assert (result.text, result.clashes) == ("a = 2\nnew = 1\nb = 2\n", "")


def test_a_line_that_looks_like_a_marker_stays_text():
    lookalike = "<" * 8 + " yours\n" + "|" * 8 + " base\n" + "=" * 8 + "\n" + ">" * 8 + " generated\n\n"

    result = merge(FIRST + LAST, lookalike + FIRST + LAST, FIRST)

    assert (result.text, result.clashes) == (lookalike + FIRST, "")


def test_a_block_of_yours_does_not_land_in_one_that_the_new_text_leaves_open():
    base = 'resource "t" "a" {\n  name = "a"\n  more = 1\n}\n'
    opened = base.replace('  name = "a"\n', '  name = "a"\n  inner {\n').replace("1\n}", "1\n}\n}")

    assert merge(base, base.replace('"a"\n  more', f'"a"\n{TIMEOUTS}  more'), opened).clashes


def test_a_block_of_yours_does_not_move_to_another_resource_where_the_new_text_splits_one():
    base = account("  more = 1\n")
    split = base.replace("  more", '}\n\nresource "t" "b" {\n  more')

    assert merge(base, account(TIMEOUTS, "  more = 1\n"), split).clashes

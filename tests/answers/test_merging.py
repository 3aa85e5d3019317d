"""Two people's changes to the same answers."""

import pytest

from wizard.answers.merging import merge_answers
from wizard.answers.stages import MAX_STAGES


def env(*names):
    return {"apps": [{"name": "web", "env": dict.fromkeys(names, "1")}]}


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged", "arrived"),
    [
        ({"name": "a"}, {"name": "b"}, {"name": "a"}, {"name": "b"}, []),
        ({"name": "a"}, {"name": "b"}, {"name": "b"}, {"name": "b"}, []),
        ({"name": "a"}, {"name": "a"}, {"name": "b"}, {"name": "b"}, ["name"]),
        ({"name": "a"}, {"name": "a"}, {}, {}, ["name"]),
        ({}, {}, {"tags": {"a": "1"}}, {"tags": {"a": "1"}}, ["tags.a"]),
        ({}, {"tags": {"a": "1"}}, {"tags": {"b": "2"}}, {"tags": {"a": "1", "b": "2"}}, ["tags.b"]),
        ({"apps": []}, {"apps": []}, env("A"), env("A"), ["apps.web"]),
        (env("A"), env("A", "B"), env("A", "C"), env("A", "B", "C"), ["apps.web.env.C"]),
    ],
)
def test_what_one_side_changed_stands(base, mine, theirs, merged, arrived):
    assert merge_answers(base, mine, theirs) == (merged, arrived, [])


@pytest.mark.parametrize(("theirs_win", "name"), [(False, "mine"), (True, "theirs")])
def test_what_both_changed_is_a_clash(theirs_win, name):
    sides = ({"name": name} for name in ("base", "mine", "theirs"))

    assert merge_answers(*sides, theirs_win=theirs_win) == ({"name": name}, [], ["name"])


def test_a_change_to_what_the_other_side_removed_is_a_clash():
    assert merge_answers(env("A"), {"name": "a"}, env("A", "B")).clashes == ["apps"]
    assert merge_answers(env("A"), env("A", "B"), {}).clashes == ["apps"]


def test_variables_keep_the_order_of_the_side_that_changed_it():
    merged = merge_answers(env("A", "B"), env("A", "B", "C"), env("B", "A", "D")).data

    assert list(merged["apps"][0]["env"]) == ["B", "A", "D", "C"]


def stages(*sides):
    return [{"stages": {name: {} for name in side.split()}} for side in ("a b c", *sides)]


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("a b c", "b a c", "b a c"),
        ("b a c", "a b c", "b a c"),
        ("a b c d", "b a c", "b a c d"),
        ("x a b c", "a b y c", "x a b y c"),
        ("a c", "a b y c", "a y c"),
        ("a b c x", "a b c y", "a b c x y"),
        ("b a c x", "b a c y", "b a c x y"),
        ("b a c", "a c b", None),
        ("a x b c", "a b x c", None),
        ("a x b c", "b a c", None),
    ],
)
def test_the_order_of_stages_is_kept_or_asked_about(mine, theirs, merged):
    result = merge_answers(*stages(mine, theirs))

    assert result.clashes == ([] if merged else ["the order of the stages"])
    assert list(result.data["stages"]) == (merged or mine).split()


def test_their_order_of_stages_arrives_or_wins():
    assert merge_answers(*stages("a b c", "b a c")).arrived == ["the order of the stages"]
    assert list(merge_answers(*stages("b a c", "a c b"), theirs_win=True).data["stages"]) == ["a", "c", "b"]


def test_stages_that_are_malformed_or_absent_are_merged_as_they_are():
    assert merge_answers({}, {"stages": "3"}, {}).data == {"stages": "3"}
    assert merge_answers({"stages": "3"}, *stages("a b c")[:2]).data == stages()[0]
    assert merge_answers({}, {}, {"name": "a"}).data == {"name": "a"}


def test_a_section_that_one_side_spoiled_is_a_clash():
    assert merge_answers({"tags": {"a": "1"}}, {"tags": {"a": "2"}}, {"tags": ["x", 3]}).clashes == ["tags"]


def test_a_second_stage_is_no_clash():
    merged = merge_answers({"stages": {"a": {}}}, {"stages": {"a": {}, "b": {}}}, {"stages": {"a": {}}})

    assert (list(merged.data["stages"]), merged.clashes) == (["a", "b"], [])


def test_their_order_arrives_with_as_many_stages_as_two_sides_can_have():
    base = {f"s{index}": {} for index in range(2 * MAX_STAGES)}

    merged = merge_answers({"stages": base}, {"stages": base}, {"stages": dict(reversed(base.items()))})

    assert list(merged.data["stages"]) == list(reversed(base))

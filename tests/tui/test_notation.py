import pytest
from hypothesis import given
from hypothesis import strategies as st

from wizard.tui import notation
from wizard.tui.highlight import changed_lines, pieces

awkward = st.lists(
    st.sampled_from([*' \n\t"\\={}', "{secret: x}", "[b]", "\u2028", "\x1b", "é", "\U000e0001", "a"])
).map("".join)
texts = st.text() | awkward


@given(st.lists(texts))
def test_any_list_comes_back_from_its_lines(items):
    text = notation.lines_to_text(items)

    assert notation.text_to_lines(text) == items
    assert text.replace("\n", "").isprintable()


@given(st.dictionaries(texts.map(str.strip), texts | st.just({"secret": "db"})))
def test_any_mapping_comes_back_from_its_lines(pairs):
    text = notation.pairs_to_text(pairs)

    assert notation.text_to_pairs(text, references=True) == pairs
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("typed", "pairs"),
    [
        ("A = b=c ", {"A": "b=c"}),
        ("A", {"A": ""}),
        ('A=" b\\n"', {"A": " b\n"}),
        ('A="b" and "c"', {"A": '"b" and "c"'}),
        ('A="C:\\dir"', {"A": '"C:\\dir"'}),
        ("A={ secret:db }", {"A": {"secret": "db"}}),
        ('A="{secret: db}"', {"A": "{secret: db}"}),
    ],
)
def test_what_people_type_as_pairs(typed, pairs):
    assert notation.text_to_pairs(typed, references=True) == pairs


def test_only_an_environment_refers_to_secrets():
    assert notation.text_to_pairs("team={secret: x}", references=False) == {"team": "{secret: x}"}


@given(texts, st.sampled_from(["a.tf", "a.yaml", "a.md", "a.diff", ".gitignore"]))
def test_highlighting_loses_no_text(line, name):
    assert "".join(text for text, _ in pieces(line, name)) == line


def test_a_hash_in_a_string_is_no_comment():
    found = [(text, kind) for text, kind in pieces('  name = "a # ${f("b")}" # why', "main.tf") if kind]

    assert found == [("name", "name"), ('"a # ${f("b")}"', "string"), ("# why", "comment")]


def test_realigned_lines_are_not_marked():
    assert changed_lines("a = 1\nb = 2\n", "a    = 1\nlong = 3\nb    = 2\n") == {1}

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from undercroft.core.problems import QueryError
from undercroft.survey.query import Query, written

FIGURES = {"encounter.armory": 1, "kind.hostile": 6, "thing.gem-key": 2, "thing.old map": 3, "kind.item": 0}


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("encounter.armory >= 1 and kind.hostile < 10", True),
        ("kind.item or kind.hostile = 6 and thing.gem-key != 2", False),
        ("not kind.item and NOT (kind.hostile > 6)", True),
        ("1 + 2 * 3 == 7 and 8 - 2 - 1 == 5 and 8 / 2 / 2 == 2 and -kind.hostile < -5.5", True),
        ("1 < kind.hostile < 6", False),
        ('thing."old map" - thing.gem-key == 1', True),
        ("1 / kind.item > 0 or 1 / kind.item != 0 or 1 / kind.item", False),
    ],
)
def test_meanings(text, holds):
    assert Query.parse(text, FIGURES).holds(FIGURES) is holds


@pytest.mark.parametrize(
    ("text", "fault", "words"),
    [
        ("encounter.armoury >= 1", "encounter.armoury", "Did you mean encounter.armory?"),
        ("1 < hostile", "hostile", "Did you mean kind.hostile?"),
        ("kind.item && 1", "&&", "`and`"),
        ("kind.item => 1", "=>", "`>=`"),
        ("(kind.item > 1", "(", "never closed"),
        ("kind.item >", "", "the query ends"),
        ("kind.item-1", "kind.item-1", "spaces around the minus"),
        ("__import__('os')", "__import__", "no figure"),
        ("(" * 500, "(", "nests"),
    ],
)
def test_a_mistake_is_pointed_at(text, fault, words):
    with pytest.raises(QueryError) as caught:
        Query.parse(text, FIGURES)
    assert text[caught.value.start : caught.value.end] == fault
    assert words in str(caught.value)


@given(st.lists(st.sampled_from([*map(written, FIGURES), *"()+-*/<=>!.\"' 09é", "and", "or", "not"]), max_size=12))
def test_any_text_is_a_query_or_a_mistake(tokens):
    with suppress(QueryError):
        assert Query.parse(" ".join(tokens), FIGURES).holds(FIGURES) in (True, False)

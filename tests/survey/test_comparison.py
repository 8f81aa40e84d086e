"""What a comparison calls a move."""

import pytest

from tests.support.libraries import encounter, make_library
from tests.support.studies import VARIED, finish, surveyed
from undercroft.survey.comparison import SavedSurvey, compare
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey


def compared(before, after):
    return compare(SavedSurvey.of(before, "before"), SavedSurvey.of(after, "after"))


def notable(comparison):
    return {change["figure"] for change in comparison["changes"] if change["notable"]}


def test_a_small_real_edit_stands_out_when_the_seeds_are_the_same():
    rare = {"encounters/rare": encounter("...", weight=1)}
    edited = {"encounters/rare": encounter("g..", weight=1)}
    before, after = (surveyed(make_library(VARIED | files), 100, 2) for files in (rare, edited))
    comparison = compared(before, after)
    assert (comparison["paired"], notable(comparison)) == (True, {"thing.guard", "kind.hostile"})
    assert "luck" not in comparison["verdict"]
    # A survey that was saved with no groups of seeds is still read, and this edit is then too small to tell.
    del before["seed_groups"]
    assert (compared(before, after)["paired"], notable(compared(before, after))) == (False, set())


@pytest.mark.slow
def test_an_unchanged_library_has_not_moved_however_few_the_seeds(starter):
    def survey(seeds):
        return finish(Survey(starter._snapshot, Scope.of(starter._snapshot, "garrison", seeds, 3)))

    large = survey(range(1, 201))
    for first in range(1, 300, 12):
        small = survey(range(first, first + 12))
        assert notable(compared(large, small)) == notable(compared(small, large)) == set()


def test_a_large_edit_stands_out_with_other_seeds_too():
    before = surveyed(make_library(VARIED), 200)
    after = surveyed(
        make_library(VARIED | {"encounters/post": encounter("ggg\nggg", category="danger", max_per_map=0)}), 12
    )
    assert notable(compared(before, after)) == {"thing.guard", "kind.hostile"}

"""Requirements that are met once in a run, and in an order."""

import pytest

from tests.support.runs import run_library, runs

STORY = {f"encounters/{name}": {"category": "fluff", "grid": "..\n.."} for name in ("meeting", "betrayal")}
MEETING = {"encounter": "meeting", "depth": [1, 3], "once": True}
BETRAYAL = {"encounter": "betrayal", "depth": [2, 5], "once": True, "after": "meeting"}


def story(require, **keys):
    keep = {"generator": "garrison", "depths": 5, "size": 20, "require": require, **keys}
    return run_library(STORY | {"recipes/keep": keep})


def depths_of(levels, name):
    rooms = [(level["depth"], room["encounter"]) for level in levels for room in level["rooms"]]
    return [depth for depth, encounter in rooms if encounter and encounter["id"] == name]


@pytest.mark.parametrize("keys", [{}, {"handoff": [{"depth": [2, 3], "recipe": "crypt"}]}])
def test_each_comes_once_in_its_depths_and_in_order(keys):
    met_on = set()
    for levels in runs(story([MEETING, BETRAYAL], **keys), "keep", 15):
        (meeting,), (betrayal,) = depths_of(levels, "meeting"), depths_of(levels, "betrayal")
        assert meeting < betrayal
        met_on.add(meeting)
    assert met_on == {1, 2, 3}


@pytest.mark.parametrize("meeting", [MEETING | {"depth": [5, 5]}, MEETING | {"after": "betrayal"}])
def test_an_order_that_cannot_be_kept_is_an_error(meeting):
    errors = [problem for problem in story([meeting, BETRAYAL]).check(sample=False) if problem.severity == "error"]
    assert any("betrayal" in problem.message for problem in errors)

from pathlib import Path

import undercroft
from undercroft.plugin import assert_sound

RECIPE = (Path(__file__).parents[1] / "recipes/tombs.toml").read_text(encoding="utf-8")


def test_its_levels_are_sound():
    assert_sound(undercroft.load().with_drafts({"recipes/tombs": RECIPE}), "tombs")

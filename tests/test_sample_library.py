"""The library that the contract was written with, if it lies beside the checkout."""

from pathlib import Path

import pytest

import undercroft
from tests.support.rules import broken_rules

SAMPLE = Path(__file__).parents[2] / "shared/sample-library"


@pytest.mark.skipif(not SAMPLE.is_dir(), reason="the sample library is not beside the checkout")
def test_it_passes_check_and_keeps_the_rules():
    library = undercroft.load(SAMPLE)
    assert library.check() == []
    for seed in range(300):
        level = library.generate("garrison", seed, seed % 10 + 1, strict=True).to_dict()
        assert broken_rules(level, ["installer"]) == []

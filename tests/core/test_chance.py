from collections import Counter

import pytest
from scipy.stats import chisquare

from undercroft.core.chance import Chance, key_of

ENTRANTS = [(key_of(name), weight, name) for name, weight in {"a": 1, "b": 3, "c": 6, "never": 0}.items()]


def test_a_race_is_won_in_proportion_to_weight():
    wins = Counter(Chance.of(str(seed)).about("x").winner(ENTRANTS) for seed in range(20_000))
    assert wins["never"] == 0
    assert chisquare([wins[name] for name in "abc"], [2000, 6000, 12000]).pvalue > 0.001


def test_removing_an_entrant_keeps_the_order_of_the_rest():
    for seed in range(200):
        chance = Chance.of(str(seed))
        order = chance.race(ENTRANTS)
        assert order[0] == chance.winner(reversed(ENTRANTS))
        assert chance.race(ENTRANTS[1:]) == [name for name in order if name != "a"]


def test_neighbouring_topics_are_independent():
    chance = Chance.of("7")
    pairs = Counter((chance.about(n).below(4, "a"), chance.about(n + 1).below(4, "a")) for n in range(0, 32_000, 2))
    assert len(pairs) == 16
    assert chisquare(list(pairs.values())).pvalue > 0.001


def test_draws_of_one_chance_are_independent():
    chances = [Chance.of(str(seed)) for seed in range(32_000)]
    draws = Counter(
        (int(c.unit() * 2), c.below(2, "x"), c.below(4, "y"), c.winner(ENTRANTS[:2]) == "a") for c in chances
    )
    expected = [1000 * (0.5 if key[3] else 1.5) for key in draws]
    assert len(draws) == 32
    assert chisquare(list(draws.values()), expected).pvalue > 0.001


def test_a_shuffle_is_even():
    orders = Counter(tuple(Chance.of(str(s)).shuffled((key_of(n), n) for n in range(4))) for s in range(24_000))
    assert len(orders) == 24
    assert chisquare(list(orders.values())).pvalue > 0.001


def test_a_race_without_weight_has_no_winner():
    with pytest.raises(ValueError, match="positive weight"):
        Chance.of("1").winner(ENTRANTS[3:])

"""What a thing counts for when a prop is summed over a level. Budgets and the survey's metrics share it."""

from collections.abc import Iterable, Mapping
from typing import Any

from undercroft.core.arithmetic import add_up
from undercroft.core.level import Species, Thing

_LARGEST_PROP = 10**9
_KINDS_WORTH_ONE = {"reward": ("item",), "threat": ("hostile", "trap")}


def number_in(props: Mapping[str, Any], name: str, otherwise: float = 0) -> float:
    """A prop that should be a number, small enough for sums of it to be finite."""
    value = props.get(name)
    if value is None or isinstance(value, bool) or not isinstance(value, int | float):
        return otherwise
    return max(-_LARGEST_PROP, min(value, _LARGEST_PROP))


def worth(species: Species, prop: str) -> float:
    return number_in(species.props, prop, int(species.kind in _KINDS_WORTH_ONE.get(prop, ())))


def total_worth(things: Iterable[Thing], prop: str) -> float:
    return round(add_up(worth(thing.species, prop) for thing in things), 2)

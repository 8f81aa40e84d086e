"""The key `combat`, with which a recipe has its playtests settle blows by a plug-in's rules. No level depends on it."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field

from undercroft.core.chance import Chance, Topic
from undercroft.core.extensions.blame import why_missing
from undercroft.core.extensions.registry import Extension, Offer, installed
from undercroft.core.problems import Problem
from undercroft.engine.finish.keys import SharedKey
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.models.fields import Name
from undercroft.library.source import Source


class Fighter(NamedTuple):
    """The hero or an inhabitant, as a plug-in's combat sees it."""

    id: str
    side: str
    health: int
    most_health: int
    damage: int
    armor: int
    props: Mapping[str, Any]
    gear: Sequence[Mapping[str, Any]]


class Dice:
    """The keyed chance of one blow. The same topics give the same answer within that blow."""

    def __init__(self, chance: Chance) -> None:
        self._chance = chance

    def roll(self, least: int, most: int, *topics: Topic) -> int:
        """Return a whole number from `least` to `most`, both included."""
        least, most = operator.index(least), operator.index(most)
        if least > most:
            raise ValueError(f"there is no number from {least} to {most}")
        return self._chance.about(*topics).between((least, most), "roll")

    def happens(self, percent: float, *topics: Topic) -> bool:
        """Return true with that chance in a hundred."""
        return bool(self._chance.about(*topics).comes_up(percent, "happens"))


Blow = Callable[[Fighter, Fighter, Dice], int]
Expectation = Callable[[Fighter, Sequence[Fighter]], float]


@dataclass(frozen=True, kw_only=True, eq=False)
class Combat(Extension):
    SORT = "combat"

    blow: Blow
    """Gives the health that an attacker's blow takes from its target. A miss is 0."""
    expect: Expectation | None = None
    """Gives the health that a fighter expects to lose in defeating those foes."""


def combat_of(plan: Plan[Params]) -> Combat | None:
    """The combat that a recipe names, or None for the built-in one."""
    name = COMBAT.of(plan)
    return installed(Combat)[name] if name else None


def _unknown_combat(source: Source, name: str | None, *_: object) -> Iterator[Problem]:
    if name and name not in installed(Combat):
        message = f"There is no combat '{name}'."
        yield source.error("unknown-combat", message, why_missing(Combat, name), key=("combat",))


COMBAT: SharedKey[str | None] = SharedKey(
    name="combat",
    help="manual/plugins#combat",
    rank=55,
    model=(Name | None, Field(default=None, description="A plug-in's rules for the fights of playtests.")),
    errors=_unknown_combat,
)
OFFER = Offer(COMBAT)

"""What the deal asks of a generator. It never has a level made."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, cast

from undercroft.core.space.geometry import Point
from undercroft.engine.recipe.params import P
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.run_map import RunLevel, RunMap
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.source import Source
from undercroft.library.traits import Traits


class NamedRooms(NamedTuple):
    """The drawn rooms of a level that takes them by name, and not from the whole folder."""

    sure: Mapping[Source, int]
    """How many copies it has at least of each room that it cannot do without."""
    likely: Collection[Source]
    """Those that it may draw, given no flags."""


@dataclass(frozen=True, kw_only=True, eq=False)
class DealingTraits(Traits, Generic[P]):
    size: Callable[[Plan[P]], tuple[int, int]] | None
    """Gives the width and height of a recipe's levels. It is None if the generator's first step opens the canvas."""
    makes_room: Callable[[Plan[P], Encounter], bool] = lambda plan, encounter: True
    """Gives false if an encounter's size or needs alone show that no level could hold it, even when it is required."""
    deal: Callable[[RunMap], RunMap] = lambda run: run
    """Deals `drawings` to the levels of a run that one of this generator's recipes leads."""
    rooms_dealt: Callable[[RunMap, RunLevel, Plan[P]], tuple[list[Placeholder], Point] | None] = (
        lambda run, level, plan: None
    )
    """Gives the placeholder rooms and the start that a level will have, if they can be told without making it."""
    floor_dealt: Callable[[RunMap, RunLevel, Plan[P]], Floor | None] = lambda run, level, plan: None
    """Gives the floor that a level will be, if it will be one."""
    rooms_named: Callable[[RunMap, RunLevel, Plan[P]], NamedRooms | None] = lambda run, level, plan: None
    """Gives the drawn rooms that a level takes by name. It is None if the level draws rooms by their weights alone."""
    is_always_as_drawn: Callable[[Plan[P], int], bool] = lambda plan, difficulty: False
    """Gives true if each floor that a level of that difficulty could be has `as_drawn`."""
    may_hold: Callable[[Plan[P], Source], bool] = lambda plan, source: True
    """Gives false if the files alone show that no level could hold a required file of the folders that it `meets`."""


def dealing_traits(plan: Plan[P]) -> DealingTraits[P]:
    return cast("DealingTraits[P]", plan.generator)

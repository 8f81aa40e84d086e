"""A run as a value: its levels, the links between them, and what one seed has dealt to each.

A map follows from the library and the request alone, so no level needs another to have been made.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from undercroft.core.chance import Chance
from undercroft.core.memo import Keeper
from undercroft.core.space.geometry import Point
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.network import Agent, Network
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.events import EventFile
from undercroft.library.source import Source

LevelId: TypeAlias = int
"""Says which level of a run is meant, and keys that level's draws. On the main line it equals the depth."""


class Event(NamedTuple):
    source: Source
    spec: EventFile
    why: str


class RunLevel(NamedTuple):
    """One level's place in a run. The fields that have defaults are filled in by the deal."""

    id: LevelId
    depth: int
    """The number by which a player and a request know the level."""
    difficulty: int
    """The number that the `depth` of files and table entries is compared with, and that figures slide by."""
    up: LevelId | None
    down: LevelId | None
    """The levels that its start and its exits lead to. None leads out of the run."""
    recipe: str
    """The id of the recipe that makes it."""
    plan: Plan[Params] | None
    """The plan of that recipe, or None if the recipe has errors."""
    events: Sequence[Event] = ()
    agents: Sequence[Agent] = ()
    drawings: Sequence[Prefab] = ()
    """The drawings that its generator has dealt to it, such as fresh quadrants."""
    start: Point | None = None
    exit: Point | None = None
    """The cells on which its stairs must lie, if they line up with those of the levels above and below."""


class DealtOnce(NamedTuple):
    """What became of a requirement that comes once in a run."""

    position: int
    """The requirement's index in the `require` of the recipe that was asked for."""
    requirement: Requirement
    holds: bool
    """Whether its chance came up, and that of each requirement that it is after."""
    level: RunLevel | None
    """The level that it was dealt to, or None if it does not hold or no level can take it."""


class Outline(Keeper):
    """The levels and the links of a recipe's runs, which are the same for every seed."""

    def __init__(self, lead: Plan[Params], levels: Sequence[RunLevel]) -> None:
        """Hold the `levels`, each listed after all that come before it. `lead` is the plan that was asked for."""
        super().__init__()
        self.lead = lead
        self.levels = {level.id: level for level in levels}
        self.makeable = [(level, level.plan) for level in levels if level.plan]
        """Each level whose recipe has no errors, with that recipe's plan."""

    def before(self, level: RunLevel) -> list[RunLevel]:
        """The levels that a player passes on the way to this one, from the first."""
        return list(self._follow(level, "up"))[::-1]

    def after(self, level: RunLevel) -> list[RunLevel]:
        """The levels that a player passes by going on down from this one."""
        return list(self._follow(level, "down"))

    def _follow(self, level: RunLevel, link: str) -> Iterator[RunLevel]:
        while (linked := getattr(level, link)) is not None:
            level = self.levels[linked]
            yield level


class RunMap(NamedTuple):
    """One seed's run. Dealers return a new map, and never change the one that they are given."""

    outline: Outline
    seed: str
    chance: Chance
    flags: frozenset[str]
    visit: int
    forced_plot: Source | None
    """The plot that the run has instead of those that it would draw."""
    levels: Mapping[LevelId, RunLevel]
    plots: Sequence[Network] | None = None
    """The network of each plot, or None if the recipe asks for no plots."""
    once: Sequence[DealtOnce] = ()

    @property
    def lead(self) -> Plan[Params]:
        """The plan of the recipe that was asked for."""
        return self.outline.lead

    def level_chance(self, level: RunLevel) -> Chance:
        return self.chance.about("level", level.id, self.visit)

    def giving(self, field: str, values: Mapping[LevelId, Any]) -> "RunMap":
        """The same map, with one field set on some of its levels."""
        given = {each: self.levels[each]._replace(**{field: value}) for each, value in values.items()}
        return self._replace(levels={**self.levels, **given})

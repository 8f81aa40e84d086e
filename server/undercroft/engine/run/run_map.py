"""A run as a value: its levels, the links between them, and what one seed has dealt to each.

A map follows from the library and the request alone, so no level needs another to have been made.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from undercroft.core.chance import Chance, key_of
from undercroft.core.memo import Keeper
from undercroft.core.space.geometry import Point
from undercroft.core.stairs import Destination, level_name
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.network import Agent, Network
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.events import EventFile
from undercroft.library.models.fields import Progress
from undercroft.library.models.places import KeyPath
from undercroft.library.source import Source

LevelId: TypeAlias = int
"""Says which level of a run is meant, and keys that level's draws. On the main line it equals the depth."""


def level_id(branch: str | None, depth: int) -> LevelId:
    """In a branch the id is a hash, so that no other branch has a say in it."""
    return depth if branch is None else key_of(f"{branch}/{depth}")


class Event(NamedTuple):
    source: Source
    spec: EventFile
    why: str


class RunLevel(NamedTuple):
    """One level's place in a run. The fields from `keys` on are filled in by the deal."""

    id: LevelId
    depth: int
    """The number by which a player and a request know the level. It counts from 1 within a branch."""
    difficulty: int
    """The number that the `depth` of files and table entries is compared with, and that figures slide by."""
    up: LevelId | None
    down: LevelId | None
    """The levels that its start and its exits lead to. None leads out of the run, or ends a branch."""
    recipe: str
    """The id of the recipe that makes it, or that hands it to a `floor`."""
    plan: Plan[Params] | None
    """The plan that makes it, or None if the recipe has errors."""
    floor: str | None = None
    """The id of the floor that it is handed to, if it is."""
    branch: PlannedBranch | None = None
    """The branch that it is in, or None on the main line."""
    keys: Sequence[PlannedBranch] = ()
    """The branches whose keys lie on it."""
    events: Sequence[Event] = ()
    agents: Sequence[Agent] = ()
    drawings: Sequence[Prefab] = ()
    """The drawings that its generator has dealt to it, such as fresh quadrants."""
    start: Point | None = None
    exit: Point | None = None
    """The cells on which its stairs must lie, if they line up with those of the levels above and below."""

    @property
    def branch_id(self) -> str | None:
        return self.branch.id if self.branch else None

    @property
    def name(self) -> str:
        return level_name(self.depth, self.branch_id)

    @property
    def maker(self) -> str:
        """A name for its plan that is the same in every process, and tells that plan from the others of its run."""
        return f"{self.branch_id or ''}/{self.recipe}/{self.floor or ''}"

    def is_made_by(self, plan: Plan[Params]) -> bool:
        """Whether it is made from a plan's recipe, perhaps with other options or for a longer run."""
        return self.recipe == plan.source.id and self.floor is None

    @property
    def branches_around(self) -> list[PlannedBranch]:
        """The branch that it is in, and then each that this lies within."""
        return self.branch.lineage if self.branch else []

    @property
    def depends_on_flags(self) -> bool:
        """Whether flags can call off a branch that it lies within."""
        return any(each.spec.when or each.spec.unless for each in self.branches_around)


def level_names(levels: Sequence[RunLevel]) -> str:
    """What a message calls several levels, such as "depth 2, 5, 1 of the branch 'crypt'"."""
    return f"depth {', '.join(each.name.removeprefix('depth ') for each in levels) or 'none'}"


class RunBranch(NamedTuple):
    """A branch as one run has it."""

    planned: PlannedBranch
    stairs_on: LevelId
    levels: Sequence[LevelId]


class DealtOnce(NamedTuple):
    """What became of a requirement that comes once in a run. The entrance of a branch is one too."""

    asker: Plan[Params]
    key: KeyPath
    """The plan of the recipe that asks for it, and its place in that recipe."""
    requirement: Requirement
    holds: bool
    """Whether its chance came up, and that of each requirement that it is after."""
    level: RunLevel | None
    """The level that it was dealt to, or None if it does not hold or no level can take it."""
    inside: PlannedBranch | None = None
    """The branch to which it is confined, since that branch's recipe asks for it."""
    opens: PlannedBranch | None = None
    """The branch whose entrance it is."""
    is_held: bool = False
    """Whether the floor of its level holds it already, so that nothing is placed for it."""

    def could_be_on(self, level: RunLevel) -> bool:
        is_inside = self.inside in (None, *level.branches_around)
        return is_inside and self.requirement.covers(level.difficulty, level.branch_id)


class Copy(NamedTuple):
    """One of the copies that a run may have of a unique thing."""

    level: LevelId
    holder: str | None
    """What it is kept for: a file's ref, a change's tag, or `AGENTS`. With None, whatever comes first may place it."""
    boost: float = 1
    """The factor on its weight in tables there, which makes up for the levels that were dealt no copy."""


AGENTS = "agents"
"""The holder of a copy for a plot's agent. Anything on that level may place it, and the agent then takes it over."""


class Outline(Keeper):
    """The levels of a run and their links. All the seeds that draw the same handoffs and branches share one."""

    def __init__(
        self,
        lead: Plan[Params],
        levels: Sequence[RunLevel],
        branches: Sequence[RunBranch] = (),
        planned: Sequence[PlannedBranch] = (),
    ) -> None:
        """Hold the `levels`, each listed after all that come before it. `lead` is the plan that was asked for."""
        super().__init__()
        self.lead = lead
        self.planned = planned
        """Every branch that the lead's runs may have, whether or not this one has it."""
        self.levels = {level.id: level for level in levels}
        self.branches = {each.planned.id: each for each in branches}
        self.makeable = [(level, level.plan) for level in levels if level.plan]
        """Each level whose recipe has no errors, with that recipe's plan."""

    def length_of(self, branch: str | None) -> int:
        """How many levels a branch has, or else the main line."""
        return self.lead.params.depths if branch is None else len(self.branches[branch].levels)

    def line(self, branch: str | None) -> list[RunLevel]:
        """The levels of a branch, or of the main line, from the first."""
        return [self.levels[level_id(branch, depth)] for depth in range(1, self.length_of(branch) + 1)]

    def before(self, level: RunLevel) -> list[RunLevel]:
        """The levels that a player passes on every way down to this one, from the first."""
        return [self.levels[each] for each in _chain(self.last_before, level.id)][::-1]

    def after(self, level: RunLevel) -> list[RunLevel]:
        """The levels that no way down reaches without passing this one."""
        found = {level.id: level}
        for each in self.levels.values():
            if self.last_before[each.id] in found:
                found[each.id] = each
        return list(found.values())[1:]

    def leads_of(self, level: RunLevel) -> list[Plan[Params]]:
        """The plans of the branches that a level lies within, from the innermost, and then the one asked for."""
        return [*(each.plan for each in level.branches_around if each.plan), self.lead]

    def shapers_of(self, level: RunLevel, plan: Plan[Params]) -> list[tuple[Plan[Params], Progress]]:
        """The `plan` that makes a level, those of the branches that it lies within, and the one that was asked for.

        Each recipe comes once, with its progress. A floor's plan has the source of the recipe that hands it the depth.
        """
        leads = [(lead, lead.run_progress(level.difficulty)) for lead in self.leads_of(level)]
        others = [each for each in leads if each[0].source is not plan.source or level.floor]
        own = plan.progress(level.difficulty) if len(others) == len(leads) else plan.run_progress(level.difficulty)
        return [(plan, own), *others]

    @cached_property
    def last_before(self) -> dict[LevelId, LevelId | None]:
        """For each level, the last one that every way to it passes. A branch that rejoins is a way round some."""
        rejoining: dict[LevelId | None, list[LevelId]] = {}
        for branch in self.branches.values():
            if branch.planned.spec.rejoins:
                rejoining.setdefault(self.levels[branch.levels[-1]].down, []).append(branch.stairs_on)
        last: dict[LevelId, LevelId | None] = {}
        for level in self.levels.values():
            last[level.id] = level.up
            for stairs_on in rejoining.get(level.id, ()):
                passed = {stairs_on, *_chain(last, stairs_on)}
                last[level.id] = next(each for each in _chain(last, level.id) if each in passed)
        return last


def _chain(links: Mapping[LevelId, LevelId | None], start: LevelId) -> Iterator[LevelId]:
    """The levels that the links lead through from `start`, which is left out."""
    while (linked := links[start]) is not None:
        yield linked
        start = linked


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
    uniques: Mapping[str, Sequence[Copy]] = {}
    """The copies of each unique thing that some level could give."""

    @property
    def lead(self) -> Plan[Params]:
        """The plan of the recipe that was asked for."""
        return self.outline.lead

    @property
    def open_branches(self) -> list[RunBranch]:
        """The run's branches, but for those that the flags call off, and those within them."""
        branches = self.outline.branches.values()
        return [branch for branch in branches if all(each.spec.suits(self.flags) for each in branch.planned.lineage)]

    def branches_from(self, level: RunLevel) -> list[RunBranch]:
        """The open branches whose stairs are on a level."""
        return [branch for branch in self.open_branches if branch.stairs_on == level.id]

    def destination(self, level: RunLevel, target: LevelId | None, *, is_down: bool) -> Destination | None:
        """What a game must ask for when it takes the stairs from one level to another.

        That is a first visit, except round a branch with `rejoins = 0`. Such a branch is made anew for each visit of
        its stairs' depth, and its last way down leads to the next.
        """
        if target is None:
            return None
        other = self.levels[target]
        is_looping = any(each.spec.rejoins == 0 for each in (*level.branches_around, *other.branches_around))
        comes_round = (
            is_down and level.branch and level.branch.spec.rejoins == 0 and other.branch is level.branch.parent
        )
        return Destination(other.depth, other.branch_id, self.visit + bool(comes_round) if is_looping else 0)

    def level_chance(self, level: RunLevel) -> Chance:
        return self.chance.about("level", level.id, self.visit)

    def giving(self, field: str, values: Mapping[LevelId, Any]) -> "RunMap":
        """The same map, with one field set on some of its levels."""
        given = {each: self.levels[each]._replace(**{field: value}) for each, value in values.items()}
        return self._replace(levels={**self.levels, **given})

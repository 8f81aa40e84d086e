"""What asks for a copy of a unique thing in one seed's run, and how firmly."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from undercroft.core.memo import kept
from undercroft.engine.finish.budgets import BUDGETS
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.finish.changes.once import level_of_change, level_of_scene, scenes_of
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import has_encounters
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.copies import copies_of
from undercroft.engine.run.dealing_traits import NamedRooms, dealing_traits
from undercroft.engine.run.run_map import AGENTS, LevelId, Outline, RunLevel, RunMap
from undercroft.engine.uniques.givers import (
    given_by,
    given_by_file,
    givers_at,
    leading_files,
    leading_stories,
    own_contents,
    sure_of,
)
from undercroft.library.changes import Change
from undercroft.library.kinds.encounters import EncounterFile
from undercroft.library.models.amounts import range_at
from undercroft.library.models.fields import MAX_COUNT, Progress
from undercroft.library.models.schema import Contents, PrefabFile
from undercroft.library.source import Source


class Rank(IntEnum):
    """The order in which bids get copies. Those up to `NEEDED` are what the files force."""

    KEY = auto()
    AS_DRAWN = auto()
    VILLAIN = auto()
    AGENT = auto()
    DRAWN = auto()
    """The level's floor, a required file or a fixture always has it."""
    NEEDED = auto()
    """An `at_least` or a `once` change asks for it."""
    ADDED = auto()
    """Any other change adds it by name."""
    ROLLED = auto()
    """A table or a file that is drawn by weight may give it."""
    UNLIKELY = auto()
    """It takes a flag, a plug-in, or a file that has no weight there."""


class Bid(NamedTuple):
    thing: str
    level: RunLevel
    rank: Rank
    holder: str | None = None
    copies: int = MAX_COUNT
    who: str = ""
    """What a message calls the holder."""
    fills_up: bool = False
    """Whether it is content with the copies that other bids bring to its level."""


def bids_in(run: RunMap, with_flags: Callable[[frozenset[str]], RunMap]) -> Iterator[Bid]:
    """Every bid of a run that has no flags. `with_flags` deals it again, for the events and plots that need some."""

    @cache
    def level_of(plan: Plan[Params], index: int) -> LevelId | None:
        dealt = level_of_change(run, plan, CHANGES.of(plan), index)
        return dealt.id if dealt else None

    for level, plan in _bidding_levels(run.outline):
        yield from _LevelBids(run, run.levels[level.id], plan, level_of).bids()
    for flags in dict.fromkeys(tuple(each.when) for each in leading_stories(run.lead)):
        yield from _story_bids(with_flags(frozenset(flags)) if flags else run, list(flags))


@kept()
def _bidding_levels(outline: Outline) -> list[tuple[RunLevel, Plan[Params]]]:
    """The levels that may bid, apart from their events and plots. Most runs of most libraries have none."""
    uniques = outline.lead.palette.manifest.uniques
    has_unique_key = any(each.spec.key in uniques for each in outline.planned)
    return [
        (level, plan)
        for level, plan in outline.makeable
        if not plan.generator.works_in_parts
        if has_unique_key or leading_files(plan) or _rule_bids(outline, level, plan)
    ]


class _RuleBid(NamedTuple):
    bid: Bid
    once: tuple[Plan[Params], int] | None = None
    """The recipe and the index of its change, if the bid holds only on the one level that this is dealt to."""


@kept(4096, key=lambda level, plan: level.id)
def _rule_bids(outline: Outline, level: RunLevel, maker: Plan[Params]) -> list[_RuleBid]:
    """The bids that a level's recipes make with their own keys, changes, budgets and plug-ins."""
    bids = list(_rolled(level, maker.palette.manifest.uniques if maker.plugins else (), is_likely=False))
    for contents in own_contents(maker):
        things, ref = given_by(maker, contents, level.difficulty), maker.source.ref
        bids += (
            _rolled(level, things) if contents.table else (Bid(each, level, Rank.DRAWN, ref, 1, ref) for each in things)
        )
    of_changes: list[_RuleBid] = []
    for plan, progress in outline.shapers_of(level, maker):
        for index, change in enumerate(CHANGES.of(plan)):
            own = _change_bids(level, change, f"change/{plan.source.id}/{index + 1}", plan.source.ref, progress)
            of_changes += (_RuleBid(each, (plan, index) if change.once else None) for each in own)
        for budget in BUDGETS.of(plan):
            if budget.table and budget.covers(level.difficulty, level.branch_id) and budget.band(progress).least:
                bids += _rolled(level, given_by(maker, budget.top_up, level.difficulty), is_likely=not budget.when)
    return [*map(_RuleBid, bids), *of_changes]


def _story_bids(run: RunMap, when: list[str]) -> Iterator[Bid]:
    """The bids of those events and plots that need just these flags."""
    for level in run.levels.values():
        progress = (level.plan or run.lead).progress(level.difficulty)
        for event in (each for each in level.events if each.spec.when == when):
            for number, change in enumerate(event.spec.changes, 1):
                tag = f"event/{event.source.id}/{number}"
                yield from _change_bids(level, change, tag, event.source.ref, progress)
    uniques = run.lead.palette.manifest.uniques
    for network in (each for each in run.plots or () if each.spec.when == when):
        ref = network.source.ref
        cast = {Rank.VILLAIN: network.agents[:1], Rank.AGENT: network.agents[1:], Rank.ADDED: network.reserves}
        for rank, agents in cast.items():
            for agent in (each for each in agents if each.role.thing in uniques):
                yield Bid(agent.role.thing, run.levels[agent.depth], rank, AGENTS, 1, f"the {agent.role.id} of {ref}")
        for scheme in network.schemes:
            for number, change in enumerate(scheme.spec.changes, 1):
                levels = [level_of_scene(run, scheme, number)] if change.once else scenes_of(run, scheme)
                for level in filter(None, levels):
                    progress = run.lead.run_progress(level.difficulty)
                    yield from _change_bids(level, change, f"plot/{scheme.id}/{number}", ref, progress)


def _change_bids(level: RunLevel, change: Change, tag: str, who: str, progress: Progress) -> Iterator[Bid]:
    plan = level.plan
    if not (plan and isinstance(change, Contents) and change.covers(level.difficulty, level.branch_id)):
        return
    if plan.generator.works_in_parts or not (things := given_by(plan, change, level.difficulty)):
        return
    amount = (change.count or change.at_least) if change.op == "add" else None
    most = range_at(amount, progress)[1] if amount else MAX_COUNT
    if change.op == "swap" or change.table:
        yield from _rolled(level, things if most else (), is_likely=not change.when)
        return
    rank = Rank.NEEDED if change.once or change.at_least else Rank.ADDED
    for thing in things:
        count = most * change.thing.count(thing) * (1 if change.at_least else change.pack[1])
        yield Bid(thing, level, rank, tag, count, f"a change of {who}", fills_up=bool(change.at_least))


def _rolled(level: RunLevel, things: Iterable[str], *, is_likely: bool = True) -> Iterator[Bid]:
    rank = Rank.ROLLED if is_likely and not level.depends_on_flags else Rank.UNLIKELY
    return (Bid(thing, level, rank) for thing in things)


_LevelOfChange = Callable[[Plan[Params], int], LevelId | None]


class _LevelBids:
    def __init__(self, run: RunMap, level: RunLevel, plan: Plan[Params], level_of: _LevelOfChange) -> None:
        self._run, self._level, self._plan, self._level_of = run, level, plan, level_of

    def bids(self) -> Iterator[Bid]:
        run, level, plan = self._run, self._level, self._plan
        uniques = plan.palette.manifest.uniques
        for branch in (each for each in level.keys if each.spec.key in uniques):
            holder = f"branch/{branch.id}"
            yield Bid(str(branch.spec.key), level, Rank.KEY, holder, 1, f"the key of the branch '{branch.id}'")
        if floor := dealing_traits(plan).floor_dealt(run, level, plan):
            yield from self._of_file(floor.source, Rank.AS_DRAWN if floor.spec.as_drawn else Rank.DRAWN)
            if floor.spec.as_drawn:
                return
        if leading_files(plan):
            requirements, named = list(self._requirements()), dealing_traits(plan).rooms_named(run, level, plan)
            for requirement in requirements:
                yield from self._of_requirement(requirement)
            for room, count in named.sure.items() if named else ():
                if self._may_draw(room) and all(each.ref != room.ref for each in requirements):
                    yield from self._of_file(room, Rank.DRAWN, count)
            yield from self._of_weighted_files(named)
        for bid, once in _rule_bids(run.outline, level, plan):
            if once is None or self._level_of(*once) == level.id:
                yield bid

    def _of_file(self, source: Source, rank: Rank, count: int = 1) -> Iterator[Bid]:
        """The bids of a file that the level is sure to have."""
        for thing, copies in Counter(sure_of(self._plan, source)).items():
            yield Bid(thing, self._level, rank, source.ref, copies * count, source.ref)
        yield from _rolled(self._level, given_by_file(self._plan, source, self._level.difficulty))

    def _requirements(self) -> Iterator[Requirement]:
        run, level, plan = self._run, self._level, self._plan
        if has_encounters(plan):
            rolled = plan.params.rolled_requirements(plan.library, run.level_chance(level), level.difficulty)
            yield from (each.requirement for each in rolled if each.holds)
        yield from (
            each.requirement for each in run.once if each.level and each.level.id == level.id and not each.is_held
        )

    def _of_requirement(self, requirement: Requirement) -> Iterator[Bid]:
        plan, depth = self._plan, self._level.difficulty
        if requirement.ref:
            yield from self._of_file(plan.library.sources[requirement.ref], Rank.DRAWN, requirement.count)
        elif has_encounters(plan):
            candidates = candidates_for(plan, requirement, depth, frozenset(requirement.when))[0]
            for each in candidates:
                if len(candidates) == 1:
                    yield from self._of_file(each.source, Rank.DRAWN, requirement.count)
                else:
                    yield from _rolled(self._level, given_by_file(plan, each.source, depth))

    def _of_weighted_files(self, named: NamedRooms | None) -> Iterator[Bid]:
        """One bid for each thing, from the files that `once` requirements and their own caps leave to this level."""
        likely: set[str] = set()
        possible: set[str] = set()
        for source, things, is_likely in givers_at(self._plan, self._level.difficulty):
            found = likely if is_likely and not (named and source.folder == "rooms") else possible
            if not things <= found and self._may_draw(source):
                found |= things
        for room in named.likely if named else ():
            if (things := given_by_file(self._plan, room, self._level.difficulty)) and self._may_draw(room):
                likely |= things
        yield from _rolled(self._level, likely)
        yield from _rolled(self._level, possible, is_likely=False)

    def _may_draw(self, source: Source) -> bool:
        spec = source.parsed.model
        tags = spec.tags if isinstance(spec, EncounterFile) else []
        if any(each.requirement.ref == source.ref or each.requirement.tag in tags for each in self._run.once):
            return False
        is_capped = isinstance(spec, PrefabFile) and spec.max_per_run
        return not is_capped or self._level.id in copies_of(self._run, self._plan.compiled(source))

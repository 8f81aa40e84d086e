"""Draws the outline of one seed's run: who makes each depth, which branches it has, and where their stairs are.

Each branch and each depth has draws of its own, so adding a branch moves no other but a rival in its group.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.memo import kept
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.run.entrances import Entrances
from undercroft.engine.run.run_map import LevelId, Outline, RunBranch, RunLevel, level_id
from undercroft.engine.shape.prospect import Maker, Prospect, held_floors, most_per_run


class _Line(NamedTuple):
    """All that a seed decides about the main line or a branch."""

    branch: PlannedBranch | None
    stairs_on: LevelId | None
    makers: tuple[Maker, ...]


@kept()
def usual_outline(prospect: Prospect) -> Outline:
    """The main line alone, with each depth's likeliest maker. Every seed has it, unless the prospect `varies`."""
    depths = range(1, prospect.lead.params.depths + 1)
    likeliest = (max(prospect.makers(None, depth, depth), key=lambda entrant: entrant[1]) for depth in depths)
    return _linked(prospect, (_Line(None, None, tuple(maker for _, _, maker in likeliest)),))


def draw_outline(prospect: Prospect, seed: str) -> Outline:
    return _Outliner(prospect, seed).outline() if prospect.varies else usual_outline(prospect)


class _Outliner:
    def __init__(self, prospect: Prospect, seed: str) -> None:
        self._prospect, self._seed, self._chance = prospect, seed, Chance.of(seed)
        self._groups: set[str | None] = set()
        self._floors = Counter[str | None]()
        """How often each floor has been handed a depth."""

    def outline(self) -> Outline:
        prospect = self._prospect
        lines = [_Line(None, None, self._makers(None, 0, prospect.lead.params.depths))]
        for tier in prospect.tiers:
            for branch, stairs_level in self._placed(tier, _linked(prospect, tuple(lines))):
                length = self._chance.about("branch", branch.id).between(branch.depths, "depths")
                lines.append(_Line(branch, stairs_level.id, self._makers(branch, stairs_level.difficulty, length)))
        return _linked(prospect, tuple(lines))

    def _placed(self, tier: Sequence[PlannedBranch], outline: Outline) -> list[tuple[PlannedBranch, RunLevel]]:
        """The branches of one tier that the run has, each with the level of its stairs.

        Rivals in a group have equal odds, and one of an earlier tier has taken the group already.
        """
        entrances, placed = Entrances(outline, self._seed), {}
        for branch in self._chance.about("branch groups").shuffled((key_of(each.id), each) for each in tier):
            spec, chance, parent = branch.spec, self._chance.about("branch", branch.id), branch.parent
            is_orphan = parent is not None and parent.id not in outline.branches
            if is_orphan or spec.group in self._groups or not chance.comes_up(spec.chance, "chance"):
                continue
            parent_id = parent.id if parent else None
            depths = spec.stairs_depths(outline.length_of(parent_id))
            order = chance.about("from").shuffled((key_of(depth), depth) for depth in depths)
            if level := entrances.level_for(branch, (outline.levels[level_id(parent_id, each)] for each in order)):
                placed[branch] = level
                self._groups |= {spec.group} - {None}
        return [(branch, placed[branch]) for branch in tier if branch in placed]

    def _makers(self, branch: PlannedBranch | None, start: int, length: int) -> tuple[Maker, ...]:
        """The maker of each depth of a line. `start` is the difficulty of the level that has its stairs."""
        branch_id, prospect = branch.id if branch else None, self._prospect
        choices = {depth: prospect.makers(branch, depth, start + depth) for depth in range(1, length + 1)}
        makers = {depth: each[0][2] for depth, each in choices.items() if len(each) == 1}
        self._floors.update(maker.floor for maker in makers.values())
        self._floors.update(name for maker in makers.values() for name in held_floors(prospect.lead, maker.floor))
        # A floor with a `max_per_run` may run out, and the depths are shuffled so that none is favoured with it.
        shared = ((key_of(level_id(branch_id, depth)), depth) for depth in choices if depth not in makers)
        for depth in self._chance.about("handoffs").shuffled(shared):
            order = self._chance.about("handoff", level_id(branch_id, depth)).race(choices[depth])
            makers[depth] = next(filter(self._has_a_copy_left, order), prospect.own_maker(branch))
            self._floors[makers[depth].floor] += 1
        return tuple(makers[depth] for depth in choices)

    def _has_a_copy_left(self, maker: Maker) -> bool:
        most = most_per_run(self._prospect.lead, maker.floor)
        return not most or self._floors[maker.floor] < most


@kept(256)
def _linked(prospect: Prospect, lines: tuple[_Line, ...]) -> Outline:
    levels: dict[LevelId, RunLevel] = {}
    branches = []
    for line in lines:
        own = list(_levels_of(line, None if line.stairs_on is None else levels[line.stairs_on]))
        levels |= {level.id: level for level in own}
        if line.branch and line.stairs_on is not None:
            branches.append(RunBranch(line.branch, line.stairs_on, [level.id for level in own]))
    return Outline(prospect.lead, list(levels.values()), branches, list(prospect.branches.values()))


def _levels_of(line: _Line, stairs_level: RunLevel | None) -> Iterator[RunLevel]:
    branch, start = line.branch, stairs_level.difficulty if stairs_level else 0
    ids = [level_id(branch.id if branch else None, depth) for depth in range(1, len(line.makers) + 1)]
    end = None
    if branch and stairs_level and branch.spec.rejoins is not None:
        end = level_id(stairs_level.branch_id, stairs_level.depth + branch.spec.rejoins)
    links = zip(ids, [line.stairs_on, *ids[:-1]], [*ids[1:], end], line.makers, strict=True)
    for depth, (own_id, up, down, maker) in enumerate(links, 1):
        yield RunLevel(own_id, depth, start + depth, up, down, *maker, branch)

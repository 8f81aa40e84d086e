"""All that a recipe's runs may hold, whatever the seed: their branches, and who may make each depth."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from undercroft.core.chance import Entrant, key_of
from undercroft.core.memo import Keeper, kept
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.run_map import RunLevel, level_id
from undercroft.engine.shape.branches import BRANCHES, depths_of
from undercroft.engine.shape.floor_plans import floor_file, floor_plan
from undercroft.engine.shape.handoffs import HANDOFF, Handoff, handoffs_at
from undercroft.library.models.fields import slide, within


class Maker(NamedTuple):
    """What makes a level. The fields are those of `RunLevel`."""

    recipe: str
    plan: Plan[Params] | None
    floor: str | None = None


class Prospect(Keeper):
    def __init__(self, lead: Plan[Params], plan_named: Callable[[str], Plan[Params] | None]) -> None:
        """`plan_named` gives the plan of a recipe's id, or None if that recipe has errors."""
        super().__init__()
        self.lead, self._plan_named = lead, plan_named
        self.tiers: list[list[PlannedBranch]] = []
        """The branches that leave the main line, then those that leave one of them, and so on."""
        tier = list(self._branches_of(lead, None))
        while tier:
            self.tiers.append(tier)
            tier = [inner for each in tier if each.plan for inner in self._branches_of(each.plan, each)]
        self.branches = {each.id: each for tier in self.tiers for each in tier}
        self.varies = bool(self.tiers) or any(each.weight is not None for each in HANDOFF.of(lead))
        """Whether two seeds can have different outlines."""

    def _branches_of(self, asker: Plan[Params], parent: PlannedBranch | None) -> Iterator[PlannedBranch]:
        for position, spec in enumerate(BRANCHES.of(asker)):
            plan = self._plan_in_branch(spec.recipe)
            yield PlannedBranch(spec, asker, position, parent, plan, depths_of(spec, asker.library))

    def _plan_in_branch(self, recipe_id: str) -> Plan[Params] | None:
        """A branch is drawn by its difficulty, so the figures of a short recipe slide over the whole run there."""
        plan = self._plan_named(recipe_id)
        return plan and plan.over_at_least(self.lead.params.depths)

    @kept(4096)
    def makers(self, branch: PlannedBranch | None, depth: int, difficulty: int) -> list[Entrant[Maker]]:
        """Who may make one depth of a branch or of the main line, each with its weight. The list is never empty."""
        own = self.own_maker(branch)
        if (line := own.plan) is None:
            return [(0, 0, own)]
        keyed = ((_race_key(each, line), each) for each in handoffs_at(line, depth))
        handoffs = [(key, weight, each) for key, each in keyed if (weight := _weight(each, line, difficulty))]
        entrants = [(key, weight, self._maker(each, line, branch)) for key, weight, each in handoffs]
        if all(each.weight is not None and most_per_run(line, each.floor) for _, _, each in handoffs):
            # The line's own recipe takes a depth that has no handoff, or whose floors have all run out.
            entrants.append((0, 0, own))
        return entrants

    def own_maker(self, branch: PlannedBranch | None) -> Maker:
        """What makes the depths of a branch, or of the main line, that no handoff takes."""
        return Maker(branch.spec.recipe, branch.plan) if branch else Maker(self.lead.source.id, self.lead)

    def _maker(self, handoff: Handoff, line: Plan[Params], branch: PlannedBranch | None) -> Maker:
        if handoff.recipe is None:
            return Maker(line.source.id, floor_plan(line, str(handoff.floor)), handoff.floor)
        if handoff.recipe == line.source.id:
            return self.own_maker(branch)
        return Maker(handoff.recipe, (self._plan_in_branch if branch else self._plan_named)(handoff.recipe))

    @cached_property
    def possible_levels(self) -> list[RunLevel]:
        """A level for each maker at each difficulty that a run may ask of it, for checks that must miss none.

        Their links are not those of any run. `down` only tells whether the level needs a way down.
        """
        found = self._possible_in(None, {0})
        for branch in self.branches.values():
            found += self._possible_in(branch, self.stairs_difficulties(branch))
        return found

    @cached_property
    def possible_plans(self) -> list[Plan[Params]]:
        """Each plan that may make a level."""
        return list(dict.fromkeys(level.plan for level in self.possible_levels if level.plan))

    @kept(64)
    def stairs_difficulties(self, branch: PlannedBranch) -> set[int]:
        """The difficulties that the level with a branch's stairs may have."""
        parent = branch.parent
        depths = branch.spec.stairs_depths(parent.depths[1] if parent else self.lead.params.depths)
        return {start + depth for start in (self.stairs_difficulties(parent) if parent else {0}) for depth in depths}

    def _possible_in(self, branch: PlannedBranch | None, starts: set[int]) -> list[RunLevel]:
        last = branch.depths[1] if branch else self.lead.params.depths
        rejoins = branch is not None and branch.spec.rejoins is not None
        found: dict[tuple[Maker, int], RunLevel] = {}
        line = self.own_maker(branch).plan
        asked: dict[tuple[int, ...], set[int]] = {}
        for depth in range(1, last + 1):
            own_id = level_id(branch.id if branch else None, depth)
            down = own_id if depth < last or rejoins else None
            # Depths with the same handoffs have the same makers at a difficulty, so only the first is asked.
            known = asked.setdefault(tuple(map(id, handoffs_at(line, depth))) if line else (), set())
            new = {start + depth for start in starts} - known
            known |= new
            for difficulty in sorted(new):
                for _, _, maker in self.makers(branch, depth, difficulty):
                    if (maker, difficulty) not in found:
                        found[maker, difficulty] = RunLevel(own_id, depth, difficulty, None, down, *maker, branch)
        return list(found.values())


def most_per_run(plan: Plan[Params], floor: str | None) -> int:
    """The `max_per_run` of a floor, or 0 if there is no floor or it has no cap."""
    spec = floor_file(plan.library, floor)
    return spec.max_per_run if spec else 0


def held_floors(plan: Plan[Params], floor: str | None) -> list[str]:
    """The ids of the floors that a floor was frozen from, of which it counts as a copy."""
    spec = floor_file(plan.library, floor)
    return spec.holds.floors if spec and spec.holds else []


def _weight(handoff: Handoff, line: Plan[Params], difficulty: int) -> float:
    """A handoff's weight at a difficulty. One that shares its depths gives way where its floor may not appear."""
    if handoff.weight is None:
        return 1
    if (spec := floor_file(line.library, handoff.floor)) and not (spec.enabled and within(spec.depth, difficulty)):
        return 0
    return slide(handoff.weight, line.progress(difficulty))


def _race_key(handoff: Handoff, line: Plan[Params]) -> int:
    """Keys a handoff by the `key` of the file that it names, so that neither its place nor a rename moves it."""
    return key_of(f"{handoff.ref.partition('/')[0]}/{line.library.key_of(handoff.ref)}")

"""Branches that a run cannot reach or leave, and keys that cannot be dealt."""

from collections.abc import Iterator
from itertools import islice

from undercroft.core.problems import Problem
from undercroft.engine.finish.stairs import STAIRS
from undercroft.engine.finish.ways_down import leads_down
from undercroft.engine.planning import all_errors, prospect_of
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.encounter_params import requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.entrances import draws_key, draws_stairs, entrance_of, named_floors, takes_additions
from undercroft.engine.run.holding import candidates_at
from undercroft.engine.run.run_map import RunLevel
from undercroft.engine.shape.floor_plans import floor_file
from undercroft.engine.shape.handoffs import HANDOFF
from undercroft.engine.shape.prospect import Prospect
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.models.fields import span_text, within


def branch_warnings(plan: Plan[Params]) -> Iterator[Problem]:
    """Warns of the branches that a recipe lists, and of those within them that its `depths` leave no place for."""
    prospect = prospect_of(plan)
    for branch in prospect.branches.values():
        if branch.parent is None:
            yield from _Review(prospect, branch).warnings()
        elif not branch.spec.stairs_depths(most := branch.parent.depths[1]):
            message = f"The branch '{branch.id}' never comes, since '{branch.parent.id}' has at most {most} levels."
            fix = f"Give '{branch.parent.id}' more `depths`, or lower `from` in '{branch.asker.source.id}'."
            yield plan.source.warning("unreachable-branch", message, fix, key=branch.lineage[-1].key_path("depths"))
    for level in prospect.possible_levels:
        if level.floor and level.down is not None and not level.branch and (floor := _closed_floor(level)):
            message = f"The floor '{floor.id}' has no exit, so a run that gets it at depth {level.depth} ends there."
            yield plan.source.warning("no-way-down", message, "Give it an exit.", key=("handoff",))
    yield from islice(_endless_depths(prospect), 1)
    yield from islice(_floors_out_of_depth(prospect), 1)
    yield from _floors_under_flags(plan)


def _endless_depths(prospect: Prospect) -> Iterator[Problem]:
    lead = prospect.lead
    for level in prospect.possible_levels:
        if level.plan is not lead and level.down is not None and not level.branch and _is_endless(level):
            message = f"Depth {level.depth} is handed to '{level.recipe}', which is endless, and need have no way down."
            fix = "Require an encounter there that has a thing with `leads`."
            yield lead.source.warning("no-way-down", message, fix, key=("handoff",))


def _floors_under_flags(plan: Plan[Params]) -> Iterator[Problem]:
    """Flags never change who makes a depth, so a handed floor that they keep out has no stand-in."""
    for index, handoff in enumerate(HANDOFF.of(plan)):
        if (spec := floor_file(plan.library, handoff.floor)) and (spec.when or spec.unless):
            case = f"without the flag {spec.when[0]}" if spec.when else f"with the flag {spec.unless[0]}"
            message = f"The floor '{handoff.floor}' is kept out {case}, and then the depth that is handed to it fails."
            fix = "Drop its `when` and `unless`, or hand the depth to a `drawn` recipe that has another floor too."
            yield plan.source.warning("no-floor", message, fix, key=("handoff", index, "floor"))


def _floors_out_of_depth(prospect: Prospect) -> Iterator[Problem]:
    """A handoff counts depths within its branch, but its floor's own `depth` is compared with the difficulty."""
    for level in prospect.possible_levels:
        spec = floor_file(prospect.lead.library, level.floor)
        if level.branch and spec and not within(spec.depth, level.difficulty):
            message = (
                f"The floor '{level.floor}' is for depth {span_text(spec.depth)}, and {level.name} is handed to it "
                f"at difficulty {level.difficulty}, so that level fails."
            )
            fix = "Widen or drop the floor's `depth`, or change the branch's `from`."
            yield prospect.lead.source.warning("no-floor", message, fix, key=level.branch.lineage[-1].key_path("from"))


class _Review:
    def __init__(self, prospect: Prospect, branch: PlannedBranch) -> None:
        self._prospect, self._branch, self._spec = prospect, branch, branch.spec
        self._main_line = [each for each in prospect.possible_levels if not each.branch]
        depths = branch.spec.stairs_depths(prospect.lead.params.depths)
        self._levels = [each for each in self._main_line if each.depth in depths]
        """The levels that `from` offers for its stairs."""

    def warnings(self) -> Iterator[Problem]:
        spec = self._spec
        if f"recipes/{spec.recipe}" in all_errors(self._prospect.lead.library):
            message = f"The recipe '{spec.recipe}' has errors, so the branch '{spec.id}' cannot be made."
            yield self._warning("broken-recipe", "recipe", message, "Correct it.")
        if both := sorted({*spec.when} & {*spec.unless}):
            message = f"The branch '{spec.id}' needs the flag {both[0]} and is called off by it, so it never comes."
            yield self._warning("unreachable-branch", "unless", message, "Drop it from `when` or `unless`.")
        yield from self._key_warnings()
        yield from self._stairs_warnings()
        yield from self._entrance_warnings()
        yield from self._way_out_warnings()

    def _warning(self, code: str, key: str, message: str, fix: str) -> Problem:
        return self._branch.asker.source.warning(code, message, fix, key=self._branch.key_path(key))

    def _key_warnings(self) -> Iterator[Problem]:
        if not self._spec.key:
            return
        key, subject = self._prospect.lead.palette.species(self._spec.key), f"The key of the branch '{self._spec.id}'"
        if key.kind in ("hostile", "trap"):
            message = f"{subject} is a {key.kind}, which nobody can take in a walk or a playtest."
            yield self._warning("untakeable-key", "key", message, "Name a thing of another kind.")
        elif leads_down(key):
            message = f"{subject} has `leads`, so it is a way down, and nothing to carry."
            yield self._warning("untakeable-key", "key", message, "Name another thing.")

    def _stairs_warnings(self) -> Iterator[Problem]:
        spec = self._spec
        able = [each for each in self._levels if takes_additions(each) or draws_stairs(each, self._branch)]
        if not able:
            message = (
                f"No run can reach the branch '{spec.id}': its depths are endless or `as_drawn`, and take no stairs."
            )
            fix = f"Widen `from`, or mark a cell of the floor '{spec.id}' for its stairs."
            yield self._warning("unreachable-branch", "from", message, fix)
        elif spec.key and not self._can_have_key_by(able[-1].depth):
            message = f"The key of the branch '{spec.id}' cannot be dealt: each depth before is endless or `as_drawn`."
            yield self._warning("undealt-key", "key", message, "Raise `from`, or drop `key`.")
        guarded = (each for each in able if each.plan and STAIRS.of(each.plan).locked_by)
        if spec.rejoins and not spec.key and (level := next(guarded, None)):
            message = f"The branch '{spec.id}' may be a way round the locked stairs of depth {level.depth}."
            yield self._warning("bypassed-lock", "rejoins", message, "Change `from`, or give the branch a `key`.")

    def _can_have_key_by(self, depth: int) -> bool:
        levels = (each for each in self._main_line if each.depth <= depth)
        return any(takes_additions(level) or draws_key(level, self._branch) for level in levels)

    def _entrance_warnings(self) -> Iterator[Problem]:
        spec, entrance = self._spec, entrance_of(self._branch)
        levels = [each for each in self._levels if takes_additions(each) and not draws_stairs(each, self._branch)]
        if entrance is None or not levels:
            return
        fitting = next(filter(None, (candidates_at(level, entrance) for level in levels)), None)
        if fitting is None:
            message = f"No depth in `from` can hold the entrance '{spec.entrance}', so the branch cannot be reached."
            fix = "Check its `use`, `depth` and size against the recipes that make those depths."
            yield self._warning("unreachable-branch", "entrance", message, fix)
        elif not _has_leading_thing(fitting[0]):
            message = f"The entrance '{spec.entrance}' has no thing with `leads`, so the branch cannot be reached."
            yield self._warning("unreachable-branch", "entrance", message, 'Draw one with `leads = "down"`.')

    def _way_out_warnings(self) -> Iterator[Problem]:
        for level in self._prospect.possible_levels:
            if level.branch is not self._branch or level.down is None:
                continue
            subject = f"The branch '{self._spec.id}' cannot be left: its depth {level.depth}"
            if floor := _closed_floor(level):
                message = f"{subject} may be '{floor.id}', which has no exit."
                yield self._warning("no-way-out", "recipe", message, "Give it an exit, or end the branch there.")
                return
            if _is_endless(level):
                message = f"{subject} is endless, and need have no way down."
                fix = "Require an encounter there that has a thing with `leads`, or end the branch there."
                yield self._warning("no-way-out", "recipe", message, fix)
                return


def _has_leading_thing(prefab: Prefab) -> bool:
    """Whether a drawing may give a thing that leads down. A table or a piece might, and only a sample can tell."""
    meanings = prefab.drawing.meanings.values()
    return any(each.entry.table or each.entry.piece or any(map(leads_down, each.things)) for each in meanings)


def _is_endless(level: RunLevel) -> bool:
    """Whether a level is an endless world that requires nothing, so that nothing is sure to lead down from it."""
    return bool(level.plan and level.plan.generator.works_in_parts and not requirements_of(level.plan.params))


def _closed_floor(level: RunLevel) -> Floor | None:
    """A floor without a way down, if the level's recipe names one that it may be."""
    return next((floor for floor in named_floors(level) if not floor.has_way_down), None)

"""What only making levels shows: seeds that fail, and files that never find a place. The seeds are always the same."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from undercroft.analysis.checks.reach import Stage, open_stages, stages_of
from undercroft.core.level import Level, Reckoning, Scattering, contents_of
from undercroft.core.problems import ContentError, Problem
from undercroft.core.stairs import level_name
from undercroft.engine import runner
from undercroft.engine.checks.uses import handed_uses, is_only_a_branch, is_only_handed_depths
from undercroft.engine.finish.budgets import BUDGETS, SHORTFALL_REMEDY, Budget, remedy_for
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.planning import level_at, outline_for, outline_of, plan_for, prospect_of, sound_plans
from undercroft.engine.recipe.branch import PlannedBranch
from undercroft.engine.recipe.encounter_params import requirements_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Options
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.run.run_map import RunLevel
from undercroft.engine.shape.handoffs import HANDOFF, makes_depth_itself
from undercroft.library.kind import kinds
from undercroft.library.models.fields import within
from undercroft.library.models.schema import CandidateFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

LEVELS_PER_RECIPE = 40
LEVELS_PER_REQUIREMENT = 20
"""The number of extra levels made for each requirement that has depths or flags of its own."""
WHOLE_MAPS = 3
"""The number of whole maps made for a recipe that is otherwise sampled one chunk at a time."""
FORCED_TRIES = 24
LEVELS_PER_BRANCH = 20
"""The number of levels made for each branch, counting those that have its stairs."""
FEWEST_SCATTERINGS = 10
"""A change that found no cell is reported only if it looked on so many levels, since some places are rare."""
MOST_OVERFULL = 3
"""A recipe's sample ends once so many levels have passed a limit, since each such level takes seconds to fail."""
_OVERFULL = ("too-many-pieces", "too-much")
OUTLINES_SEARCHED = 200
"""The number of seeds among which such levels are looked for."""


class _Case(NamedTuple):
    depth: int
    options: dict[str, Any]
    recipe: str
    """The recipe to ask for: the one under test, or the one that hands this depth to it."""
    branch: str | None = None
    seed: int = 0


def sample_warnings(library: Snapshot, known: Sequence[Problem], pause: Callable[[], None]) -> list[Problem]:
    """Makes sample levels and reports what `known` does not already explain. `pause` runs before each level."""
    sampler, plans = _Sampler(library, pause), sound_plans(library)
    explained = {(problem.file, problem.key[:1]) for problem in known if problem.code != "idle-requirement"}
    found = [each for plan in plans for each in sampler.failures(plan) if (each.file, each.key[:1]) not in explained]
    found += sampler.changes_without_a_cell()
    final = ("never-drawn", "fits-no-room", "no-holder")
    ruled_out = {each.file for each in known if each.severity == "error" or each.code in final}
    local = [folder for folder, kind in kinds().items() if kind.is_local]
    for source in library.sources.values():
        spec = source.parsed.model
        is_open = source.folder in local and source.path not in ruled_out and source.ref not in sampler.seen
        if is_open and isinstance(spec, CandidateFile) and spec.enabled:
            found += sampler.never_placed(source, spec, [each for each in plans if each not in sampler.overfull])
    return found


class _Sampler:
    def __init__(self, library: Snapshot, pause: Callable[[], None]) -> None:
        self._library, self._pause = library, pause
        self._missed: list[tuple[Level, Reckoning]] = []
        self._short: list[tuple[Level, Reckoning]] = []
        self._scatterings = Counter[Scattering]()
        self.overfull: list[Plan[Params]] = []
        """The recipes whose samples were cut short."""
        self.seen: set[str] = set()
        """The refs of the files that some sample level has used."""

    def failures(self, plan: Plan[Params]) -> Iterator[Problem]:
        cases = [each._replace(seed=seed) for seed, each in enumerate(_cases(plan), 1)] + list(_branch_cases(plan))
        errors: dict[tuple[str | int, ...], list[tuple[_Case, ContentError]]] = {}
        overfull = 0
        for number, case in enumerate(cases, 1):
            error = self._make(case)
            if error and not _is_found_with_its_maker(error, plan, case):
                errors.setdefault(error.problems[0].key if error.problems else (), []).append((case, error))
            overfull += bool(error and error.code in _OVERFULL)
            if overfull == MOST_OVERFULL:
                cases = cases[:number]
                self.overfull.append(plan)
                break
        yield from self._missed_budgets(plan, len(cases))
        yield from self._shortfalls(plan, len(cases))
        for key, failed in errors.items():
            case, error = failed[0]
            cause = error.problems[0] if error.problems else None
            options = "".join(f", {name}={value}" for name, value in case.options.items())
            options += "" if case.recipe == plan.source.id else f" of '{case.recipe}'"
            first = f"{str(error).partition(': ')[0]}{options}: {cause.message}" if cause else str(error)
            message = f"{len(failed)} of {len(cases)} sample levels fail. {first}"
            yield plan.source.warning("seeds-fail", message, cause.fix if cause else "Change the recipe.", key=key)

    def _missed_budgets(self, plan: Plan[Params], levels: int) -> Iterator[Problem]:
        missed, self._missed = self._missed, []
        for index, budget in enumerate(BUDGETS.of(plan)):
            own = [(level, each) for level, each in missed if each.prop == budget.prop]
            if own := [(level, each) for level, each in own if _applies(budget, level)]:
                message = _missed_text(own, levels, f"the budget for {budget.label}")
                yield plan.source.warning("missed-budget", message, remedy_for(own[0][1]), key=("budgets", index))

    def _shortfalls(self, plan: Plan[Params], levels: int) -> Iterator[Problem]:
        short, self._short = self._short, []
        for subject in dict.fromkeys(each.prop for _, each in short):
            own = [(level, each) for level, each in short if each.prop == subject]
            message = _missed_text(own, levels, f"an `at_least` of {subject}")
            yield plan.source.warning("missed-budget", message, SHORTFALL_REMEDY, key=("changes",))

    def changes_without_a_cell(self) -> Iterator[Problem]:
        for each, levels in self._scatterings.items():
            if levels >= FEWEST_SCATTERINGS and each._replace(found_a_cell=True) not in self._scatterings:
                message = f"This change adds nothing: no cell suited it on any of {levels} sample levels."
                fix = "Loosen its `place`, `on`, `near` or `min_from_start`. A `room` needs an open square of 3×3."
                yield self._library.sources[each.ref].warning("never-placed", message, fix, key=each.key)

    def never_placed(self, source: Source, spec: CandidateFile, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
        stages = [
            stage
            for stage in open_stages(source, spec, plans)
            if within(spec.depth, stage.depth) and _takes(stage.plan, source) and _makes_it_itself(stage)
        ]
        causes = []
        for seed, (plan, depth) in enumerate(_spread(stages, FORCED_TRIES), 1):
            depth, options = plan.params.stage(depth)
            # Its own depths are asked of the recipe, whatever a handoff might draw instead.
            case = _Case(
                depth, plan.params.alone() | options | {"handoff": []} | {"flags": spec.when}, plan.source.id, seed=seed
            )
            error = self._make(case, source.ref)
            if error and error.code == "no-slot":
                continue
            if error is None or error.code != "does-not-fit":
                return
            causes.append(error.problems[0])
        if causes:
            message = f"It found no place in any of {len(causes)} sample levels. {causes[0].message}"
            yield source.warning("never-placed", message, causes[0].fix)

    def _make(self, case: _Case, forced: str | None = None) -> ContentError | None:
        self._pause()
        try:
            force = {"prefab": forced} if forced else None
            level = runner.generate(
                self._library, case.recipe, case.seed, case.depth, case.options, branch=case.branch, force=force
            )
        except ContentError as error:
            return error
        self._missed += [(level, each) for each in contents_of(level).budgets if not each.is_met]
        self._short += [(level, each) for each in contents_of(level).shortfalls]
        self._scatterings.update(set(contents_of(level).scatterings))
        self.seen.update(placement.prefab for placement in contents_of(level).placements)
        return None


def _applies(budget: Budget, level: Level) -> bool:
    return not budget.obstacle(level.difficulty, level.branch, Options.of(level.to_dict()["options"]).flags)


def _missed_text(misses: Sequence[tuple[Level, Reckoning]], levels: int, target: str) -> str:
    level, first = misses[0]
    count = f"{len({level for level, _ in misses})} of {levels} sample levels miss {target}."
    return f"{count} Seed {level.seed}, {level_name(level.depth, level.branch)} has {first.total:g}, for {first.band}."


def _cases(plan: Plan[Params]) -> Iterator[_Case]:
    params = plan.params
    stages = [stage for stage in stages_of(plan, [plan]) if _makes_it_itself(stage)]
    if _is_sampled_as_handed(plan):
        stages = [Stage(use.lead, use.depth) for use in handed_uses(plan) if not use.level.branch]
    elif _reaches_handoffs(plan):
        stages = [Stage(plan, level.depth) for level, _ in outline_of(plan).makeable]
    groups: list[tuple[tuple[int, int] | None, tuple[str, ...], int]] = [(None, (), LEVELS_PER_RECIPE)]
    rules: list[Requirement | Budget] = [
        *(each for each in requirements_of(params) if not each.once),
        *BUDGETS.of(plan),
    ]
    special = ((each.depth, tuple(each.when)) for each in rules if each.depth or each.when)
    groups += [(span, flags, LEVELS_PER_REQUIREMENT) for span, flags in dict.fromkeys(special)]
    for span, flags, count in groups:
        for stage in _spread([stage for stage in stages if within(span, stage.depth)], count):
            depth, options = params.stage(stage.depth)
            yield _Case(depth, options | ({"flags": list(flags)} if flags else {}), stage.plan.source.id)
    if stages and params.stage(1)[1]:
        yield from [_Case(1, {}, plan.source.id)] * WHOLE_MAPS


def _branch_cases(plan: Plan[Params]) -> Iterator[_Case]:
    """Some levels of each branch that a recipe lists or makes, and some of those that have the branch's stairs."""
    leads = dict.fromkeys(use.lead for use in handed_uses(plan) if use.level.branch)
    for lead in leads if is_only_a_branch(plan) else (plan, *leads):
        for branch in prospect_of(lead).branches.values():
            flags = [flag for each in branch.lineage for flag in each.spec.when]
            if not all(each.spec.suits(frozenset(flags)) for each in branch.lineage):
                continue
            options = {"flags": flags} if flags else {}
            for seed, level in islice(_levels_to_sample(lead, branch, plan), LEVELS_PER_BRANCH):
                yield _Case(level.depth, options, lead.source.id, level.branch_id, seed)


def _levels_to_sample(lead: Plan[Params], branch: PlannedBranch, plan: Plan[Params]) -> Iterator[tuple[int, RunLevel]]:
    """The levels of a branch in which `plan` has a say, with their seeds."""
    for seed in range(1, OUTLINES_SEARCHED + 1):
        outline = outline_for(lead, str(seed))
        if branch.id not in outline.branches:
            continue
        if branch.asker.source is plan.source:
            yield seed, outline.levels[outline.branches[branch.id].stairs_on]
        for level in outline.line(branch.id):
            if level.plan and plan.source in (level.plan.source, *(each.source for each in outline.leads_of(level))):
                yield seed, level


def _is_sampled_as_handed(plan: Plan[Params]) -> bool:
    """Whether a recipe is sampled through those that hand it depths. An endless one is not: chunks need options."""
    return is_only_handed_depths(plan) and not plan.params.HAS_OWN_STAGES


def _is_found_with_its_maker(error: ContentError, plan: Plan[Params], case: _Case) -> bool:
    """Whether an error at a handed-off depth belongs to the other recipe involved, whose own sample will find it."""
    lead = plan_for(plan.library, case.recipe, {})
    level = level_at(lead, str(case.seed), case.depth, case.branch, frozenset(case.options.get("flags", ())))
    blamed = error.problems[0].file if error.problems else None
    if level.branch or level.plan is None:
        return blamed not in (None, plan.source.path)
    maker = level.plan
    if maker.source is lead.source or not _is_sampled_as_handed(maker):
        return False
    culprit = lead if blamed == lead.source.path else maker
    return culprit is not plan and (culprit is maker or _reaches_handoffs(lead))


def _reaches_handoffs(plan: Plan[Params]) -> bool:
    """Whether a recipe's own keys act on the depths that it hands off, so that its sample must include them."""
    params = plan.params
    has_such_keys = CHANGES.of(plan) or BUDGETS.of(plan) or any(each.once for each in requirements_of(params))
    has_floors = any(each.floor for each in HANDOFF.of(plan))
    return bool((has_such_keys or has_floors) and HANDOFF.of(plan)) and not params.HAS_OWN_STAGES


def _takes(plan: Plan[Params], source: Source) -> bool:
    """Whether a recipe may use a file, because it admits its tags or requires it by name."""
    return not plan.unusable(source) or plan.may_place(source)


def _makes_it_itself(stage: Stage) -> bool:
    """Whether a stage is made by its own recipe, and not handed off to another."""
    plan = stage.plan
    depth = plan.params.stage(stage.depth)[0]
    return depth <= plan.params.depths and makes_depth_itself(plan, depth)


def _spread(stages: Sequence[Stage], count: int) -> list[Stage]:
    """Picks `count` stages, evenly spaced from the first to the last. They repeat if there are too few."""
    if len(stages) <= count:
        return list(islice(cycle(stages), count))
    return [stages[number * (len(stages) - 1) // (count - 1)] for number in range(count)]

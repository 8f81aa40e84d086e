"""Runs a generator's steps, records the trace, and hands back the level."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any

from undercroft.core.level import Level, LevelContents, Provenance
from undercroft.core.load import Batch, OverfullError
from undercroft.core.memo import kept
from undercroft.core.problems import ContentError, counted
from undercroft.core.run import Branch, Run
from undercroft.core.stairs import Stairs
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build, forced_source
from undercroft.engine.build.why_not import WhyNotLog
from undercroft.engine.finish.budgets import require_budgets
from undercroft.engine.finish.keys import LevelStep, Stage, shared_keys
from undercroft.engine.finish.rules import require_rules
from undercroft.engine.finish.ways_down import ways_down
from undercroft.engine.forcing import forced_plot, through_pieces
from undercroft.engine.generator import generator_of
from undercroft.engine.placing.pieces import conclude_pieces
from undercroft.engine.planning import all_errors, level_at, maker_of, outline_for, plan_for, run_map
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Force, Options, checked_seed
from undercroft.engine.run.run_map import LevelId, RunBranch, RunLevel, RunMap, level_id
from undercroft.engine.shape.dealt import dealt_to
from undercroft.library.snapshot import Snapshot


def generate(
    library: Snapshot,
    recipe: str,
    seed: str | int | None = None,
    depth: int = 1,
    options: Mapping[str, Any] | None = None,
    *,
    branch: str | None = None,
    trace: bool = False,
    strict: bool = False,
    force: Mapping[str, Any] | None = None,
    why_not_log: WhyNotLog | None = None,
    batch: Batch | None = None,
) -> Level:
    """Make one level. Levels that go into one answer share a `batch`, which limits what they hold together."""
    seed, chosen = checked_seed(seed), Options.of(options)
    forced = Force.of(force) if force is not None else None
    level, build = make(
        library,
        recipe,
        seed,
        depth,
        chosen,
        forced,
        branch=branch,
        trace=trace,
        strict=strict,
        why_not_log=why_not_log,
        batch=batch,
    )
    if batch:
        batch.add_level(level, build.canvas.load, chosen.given)
    return level


def make(
    library: Snapshot,
    recipe: str,
    seed: str,
    depth: int,
    chosen: Options,
    forced: Force | None = None,
    *,
    branch: str | None = None,
    trace: bool = False,
    strict: bool = False,
    why_not_log: WhyNotLog | None = None,
    batch: Batch | None = None,
) -> tuple[Level, Build[Params]]:
    """Make a level, and return it with its build. A `why_not_log` is filled in, and needs `trace`."""
    lead = plan_for(library, recipe, chosen.overrides)
    place = level_at(lead, seed, depth, branch, chosen.flags)
    plan = maker_of(lead, place)
    outermost, pieces = through_pieces(plan, forced, seed)
    if outermost and (fitting := plan.params.overrides_for(outermost, library)):
        plan = plan_for(library, plan.source.id, fitting | (chosen.overrides if plan is lead else {}))
    skipped = skipped_files(plan, strict=strict)

    generator = generator_of(plan)
    size = generator.size(plan) if generator.size else None
    dealt = _dealt(lead, seed, chosen, forced)
    build = Build(dealt, dealt.levels[place.id], plan, size, outermost, tracing=trace, why_not_log=why_not_log)
    if outermost:
        forced_source(plan, outermost.prefab)
        build.forced_pieces += pieces
    steps, batch = [], batch or Batch()
    try:
        for tell in chain.from_iterable(step(build) for step in _steps_in_order(plan)):
            if trace:
                steps.append(build.canvas.trace(tell()))
                batch.add_step(steps[-1].step)
            if why_not_log:
                why_not_log.step += 1
    except OverfullError as error:
        raise build.failure(error.code, error.excess, error.fix) from None
    except ContentError as error:
        raise _with_skipped(error, plan, skipped) from None
    if strict:
        require_budgets(build)
    canvas = build.canvas
    level = Level(
        recipe=recipe,
        seed=seed,
        depth=place.depth,
        branch=place.branch_id,
        difficulty=place.difficulty,
        rows=canvas.rows(),
        start=canvas.start,
        exits=tuple(canvas.exits),
        skipped=skipped,
        _provenance=Provenance(
            made_by=plan.source.id,
            options=chosen.given,
            force=forced.to_dict() if forced else None,
            library=library.hash,
            engine=generator.engine,
            plugins=plan.plugins,
        ),
        _contents=_contents(build),
        _trace=steps if trace else None,
    )
    return level, build


def _dealt(lead: Plan[Params], seed: str, chosen: Options, forced: Force | None) -> RunMap:
    return run_map(lead, seed, chosen.flags, chosen.visit, forced_plot(outline_for(lead, seed), forced))


def _generate(build: Build[Params]) -> Iterator[LazyStep]:
    generator = generator_of(build.plan)
    yield from generator.steps(build)
    if generator.plugin:
        require_rules(build, [generator], ("generator",))


@kept()
def _steps_in_order(_: Plan[Params]) -> list[LevelStep]:
    own: dict[Stage, LevelStep] = {Stage.GENERATOR: _generate, Stage.PIECES: conclude_pieces}
    staged = (item for steps in (own, *(key.steps for key in shared_keys())) for item in steps.items())
    return [step for _, step in sorted(staged, key=lambda item: item[0])]


def _contents(build: Build[Params]) -> LevelContents:
    canvas, roles, run, level = build.canvas, build.palette.role_glyphs, build.run, build.level
    if start := build.params.roles.get("start"):
        roles = roles | {"start": build.palette.tiles[start].glyph}
    return LevelContents(
        moves=build.palette.moves,
        tiles=list(build.palette.tiles.values()),
        roles=roles,
        things=canvas.things,
        placements=canvas.placements,
        sealed=canvas.sealed,
        locks=canvas.locks,
        events=[event.source.id for event in build.events],
        clock=build.clock,
        sections=canvas.sections if "rooms" in canvas.sections else {**canvas.sections, "rooms": []},
        records=canvas.records,
        layers=canvas.layers,
        is_dug=build.plan.generator.is_dug,
        overlays=canvas.overlays,
        budgets=build.budgets,
        shortfalls=build.shortfalls,
        scatterings=build.scatterings,
        files=build.files,
        above=run.destination(level, level.up, is_down=False),
        below=run.destination(level, _level_below(build), is_down=True),
        branch_stairs=[
            Stairs(cell, "down", run.destination(level, level_id(branch.id, 1), is_down=True), branch.spec.key)
            for cell, branch in build.branch_stairs.items()
        ],
    )


def _level_below(build: Build[Params]) -> LevelId | None:
    """A floor with `as_drawn` keeps its exits at the end of a branch too. They lead back to the branch's stairs."""
    level = build.level
    if level.down is None and level.branch and ways_down(build):
        return build.run.outline.branches[level.branch.id].stairs_on
    return level.down


def run(
    library: Snapshot,
    recipe: str,
    seed: str | int | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    trace: bool = False,
    strict: bool = False,
    force: Mapping[str, Any] | None = None,
    guard: Callable[[Level, int], None] | None = None,
) -> Run:
    """Make every level of a run. `force` goes into each depth whose generator places such files.

    `guard` is called with each level and the number of levels, and may raise.
    """
    seed, chosen = checked_seed(seed), Options.of(options)
    forced = Force.of(force) if force is not None else None
    lead = plan_for(library, recipe, chosen.overrides)
    dealt, folder = _dealt(lead, seed, chosen, forced), forced.prefab.partition("/")[0] if forced else None
    outline, batch = dealt.outline, Batch()
    able = {level.id for level, plan in outline.makeable if folder in plan.folders} or outline.levels.keys()
    lines = {name: outline.line(name) for name in (None, *(each.planned.id for each in dealt.open_branches))}
    count = sum(map(len, lines.values()))
    generate_one = partial(generate, library, recipe, seed, options=options, trace=trace, strict=strict, batch=batch)

    def made(level: RunLevel) -> Level:
        result = generate_one(level.depth, branch=level.branch_id, force=force if level.id in able else None)
        if guard:
            guard(result, count)
        return result

    levels = {name: tuple(map(made, line)) for name, line in lines.items()}
    branches = tuple(_branch(dealt, each, levels[each.planned.id]) for each in dealt.open_branches)
    placed = (pair for name, line in lines.items() for pair in zip(line, levels[name], strict=True))
    listed = [each for place, level in placed for each in dealt_to(dealt, place, level)]
    return Run(seed, levels[None], branches, dealt.plots, listed)


def _branch(dealt: RunMap, branch: RunBranch, levels: tuple[Level, ...]) -> Branch:
    spec, stairs_level = branch.planned.spec, dealt.levels[branch.stairs_on]
    holder = next((level for level in dealt.levels.values() if branch.planned in level.keys), None)
    key = {"thing": spec.key, "branch": holder.branch_id, "depth": holder.depth} if holder else None
    return Branch(spec.id, stairs_level.branch_id, stairs_level.depth, spec.rejoins, levels, key)


def skipped_files(plan: Plan[Params], *, strict: bool) -> tuple[str, ...]:
    """The paths of the files that are left out for their errors. With `strict`, any such file raises."""
    errors = {**all_errors(plan.library), **plan.errors}
    if strict and errors:
        problems = [problem for found in errors.values() for problem in found]
        message = f"Strict generation needs a library without errors, and {counted(len(errors), 'file')} would"
        raise ContentError("skipped-files", f"{message} be skipped. The first: {problems[0]}", problems)
    return tuple(sorted(found[0].file for found in errors.values()))


def _with_skipped(error: ContentError, plan: Plan[Params], skipped: tuple[str, ...]) -> ContentError:
    """The error with the skipped files named in it, since a level often fails only for lack of one."""
    if not plan.errors or error.code == "broken-prefab":
        return error
    names = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
    causes = [found[0] for found in plan.errors.values()]
    return ContentError(error.code, f"{error} Left out for errors: {names}.", [*error.problems, *causes])

"""Runs a generator's steps, records the trace, and hands back the level."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from undercroft.core.clock import Clock
from undercroft.core.level import Level, LevelContents, Provenance, Run
from undercroft.core.load import Batch, OverfullError
from undercroft.core.problems import ContentError, counted
from undercroft.core.trace import Telling
from undercroft.engine.build.dossier import Dossier
from undercroft.engine.build.level_build import Build, forced_prefab, forced_source
from undercroft.engine.finish.budgets import keep_budgets, require_budgets
from undercroft.engine.finish.changes import populate
from undercroft.engine.finish.events import announce_events, apply_events
from undercroft.engine.finish.plots.staging import stage_plots
from undercroft.engine.finish.rules import require_rules
from undercroft.engine.finish.stairs import lock_ways_down, set_ways_down
from undercroft.engine.finish.steps import known_steps, named_steps
from undercroft.engine.forcing import way_to_force
from undercroft.engine.generator import generator_of
from undercroft.engine.placing.pieces import conclude_pieces
from undercroft.engine.planning import all_errors, plan_at, plan_for, schedule_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.request import Force, Options, checked_depth, checked_seed
from undercroft.engine.run.plots.dealing import has_plots, plots_of
from undercroft.engine.run.plots.fit import fit_of
from undercroft.engine.run.run_map import RunSchedule
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.snapshot import Snapshot


def generate(
    library: Snapshot,
    recipe: str,
    seed: str | int | None = None,
    depth: int = 1,
    options: Mapping[str, Any] | None = None,
    *,
    trace: bool = False,
    strict: bool = False,
    force: Mapping[str, Any] | None = None,
    dossier: Dossier | None = None,
    batch: Batch | None = None,
) -> Level:
    """Levels that go into one answer share a `batch`, which limits what they hold together."""
    seed, chosen = checked_seed(seed), Options.of(options)
    forced = Force.of(force) if force is not None else None
    level, build = make(
        library, recipe, seed, depth, chosen, forced, trace=trace, strict=strict, dossier=dossier, batch=batch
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
    trace: bool = False,
    strict: bool = False,
    dossier: Dossier | None = None,
    batch: Batch | None = None,
) -> tuple[Level, Build[Params]]:
    """The level, and the build that knows what was tried for it. A `dossier` is filled in, and needs `trace`."""
    lead = plan_for(library, recipe, chosen.overrides)
    depth = checked_depth(depth, lead.params.depths, recipe)
    plan = plan_at(lead, depth)
    outermost, pieces = _through_pieces(plan, forced, seed)
    if outermost and (fitting := plan.params.overrides_for(outermost, library)):
        plan = plan_for(library, plan.source.id, fitting | (chosen.overrides if plan is lead else {}))
    skipped = skipped_files(plan, strict=strict)

    generator = generator_of(plan)
    size = generator.size(plan) if generator.size else None
    build = Build(_schedule(lead, seed, forced), plan, size, depth, chosen, outermost, tracing=trace, dossier=dossier)
    if outermost:
        forced_source(plan, outermost.prefab)
        build.forced_pieces += pieces
    steps, batch = [], batch or Batch()
    try:
        for tell in chain.from_iterable(stage(build) for stage in _STAGES):
            if trace:
                steps.append(build.canvas.trace(tell()))
                batch.add_step(steps[-1].step)
            if dossier:
                dossier.step += 1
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
        depth=depth,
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
        _contents=_contents(build, _clock(lead, plan)),
        _trace=steps if trace else None,
    )
    return level, build


def _schedule(lead: Plan[Params], seed: str, forced: Force | None) -> RunSchedule:
    schedule = schedule_of(lead, seed)
    if forced and forced.prefab.startswith("plots/"):
        maker = next((plan for plan in schedule.plans.values() if "plots" in plan.folders), lead)
        schedule.forced_plot = forced_source(maker, forced.prefab)
        if misfit := fit_of(schedule.run, schedule.forced_plot).misfit:
            raise ContentError("does-not-fit", f"The forced plot does not fit '{lead.source.id}': {misfit}.")
    return schedule


def _through_pieces(plan: Plan[Params], forced: Force | None, seed: str) -> tuple[Force | None, list[Piece]]:
    """A piece is forced by forcing something that holds it, and each piece between."""
    if forced is None or not forced.prefab.startswith("pieces/"):
        return forced, []
    piece = forced_prefab(plan, forced.prefab)
    assert isinstance(piece, Piece)
    holder, pieces = way_to_force(plan, piece, seed)
    return forced._replace(prefab=holder.ref), pieces


def _generate_and_extend(build: Build[Params]) -> Iterator[Telling]:
    """The generator's own steps, and then those that the recipe names."""
    generator = generator_of(build.plan)
    yield from generator.steps(build)
    if generator.plugin:
        require_rules(build, [generator], ("generator",))
    if not generator.works_in_parts:
        yield from named_steps(build)
    elif names := dict.fromkeys(build.params.steps):
        require_rules(build, [known_steps()[name] for name in names], ("steps",))


_STAGES = (
    announce_events,
    _generate_and_extend,
    conclude_pieces,
    set_ways_down,
    populate,
    keep_budgets,
    stage_plots,
    apply_events,
    lock_ways_down,
)


def _clock(lead: Plan[Params], plan: Plan[Params]) -> Clock | None:
    clock = plan.params.clock or lead.params.clock
    if clock is None:
        return None
    # Alert that a player carries in is theirs, whichever recipe makes this depth.
    carried = lead.params.clock.carried if lead.params.clock else 0
    return Clock(clock.grace, clock.ramp, clock.gentle, clock.steady, carried or clock.carried)


def _contents(build: Build[Params], clock: Clock | None) -> LevelContents:
    canvas, roles = build.canvas, build.palette.role_glyphs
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
        clock=clock,
        sections=canvas.sections if "rooms" in canvas.sections else {**canvas.sections, "rooms": []},
        records=canvas.records,
        layers=canvas.layers,
        is_dug=build.plan.generator.is_dug,
        overlays=canvas.overlays,
        budgets=build.budgets,
        shortfalls=build.shortfalls,
        files=build.files,
        last_depth=build.schedule.lead.params.depths,
    )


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
    """`force` goes into each depth whose generator places such files.

    `guard` sees each level and the number of depths, and may raise.
    """
    seed = checked_seed(seed)
    lead = plan_for(library, recipe, Options.of(options).overrides)
    depths = range(1, lead.params.depths + 1)
    folder = Force.of(force).prefab.partition("/")[0] if force is not None else None
    able = [depth for depth in depths if folder and folder in plan_at(lead, depth).folders] or depths
    levels, batch = [], Batch()
    for depth in depths:
        forced = force if depth in able else None
        levels.append(
            generate(library, recipe, seed, depth, options, trace=trace, strict=strict, force=forced, batch=batch)
        )
        if guard:
            guard(levels[-1], len(depths))
    schedule = _schedule(lead, seed, Force.of(force) if force is not None else None)
    plots = plots_of(schedule, Options.of(options).flags) if has_plots(schedule) else None
    return Run(seed, tuple(levels), plots)


def skipped_files(plan: Plan[Params], *, strict: bool) -> tuple[str, ...]:
    """The files that errors leave out. Being `strict`, any is an error."""
    errors = {**all_errors(plan.library), **plan.errors}
    if strict and errors:
        problems = [problem for found in errors.values() for problem in found]
        message = f"Strict generation needs a library without errors, and {counted(len(errors), 'file')} would"
        raise ContentError("skipped-files", f"{message} be skipped. The first: {problems[0]}", problems)
    return tuple(sorted(found[0].file for found in errors.values()))


def _with_skipped(error: ContentError, plan: Plan[Params], skipped: tuple[str, ...]) -> ContentError:
    """A level often fails only because the file it needed was left out."""
    if not plan.errors or error.code == "broken-prefab":
        return error
    names = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
    causes = [found[0] for found in plan.errors.values()]
    return ContentError(error.code, f"{error} Left out for errors: {names}.", [*error.problems, *causes])

"""Runs a generator's steps, records the trace, and hands back the level."""

from collections.abc import Mapping
from typing import Any

from undercroft.core.level import Level
from undercroft.core.problems import ContentError, counted
from undercroft.generators.build import Build
from undercroft.generators.plan import Plan
from undercroft.generators.recipes import all_errors, plan_for
from undercroft.generators.request import Force, Options, checked_depth, checked_seed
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
) -> Level:
    seed = checked_seed(seed)
    chosen = Options.of(options)
    forced = Force.of(force) if force is not None else None
    plan = plan_for(library, recipe, chosen.overrides)
    if forced:
        plan = plan_for(library, recipe, {**plan.params.overrides_for(forced, library), **chosen.overrides})
    depth = checked_depth(depth, plan.params.depths, recipe)
    skipped = skipped_files(plan, strict=strict)

    build = Build(plan, seed, depth, chosen, forced, tracing=trace)
    canvas = build.canvas
    steps = []
    try:
        for tell in plan.generator.steps(build):
            if trace:
                steps.append(canvas.trace(tell()))
    except ContentError as error:
        raise _with_skipped(error, plan, skipped) from None
    return Level(
        recipe=recipe,
        seed=seed,
        depth=depth,
        rows=canvas.rows(),
        start=canvas.start,
        exits=tuple(canvas.exits),
        skipped=skipped,
        _options=chosen.given,
        _library=library.hash,
        _engine=plan.generator.engine,
        _earth=chr(plan.palette.earth),
        _tiles=list(plan.palette.tiles.values()),
        _things=canvas.things,
        _placements=canvas.placements,
        _sealed=canvas.sealed,
        _locks=canvas.locks,
        _sections=canvas.sections,
        _trace=steps if trace else None,
    )


def skipped_files(plan: Plan[Any], *, strict: bool) -> tuple[str, ...]:
    """The files that errors leave out. Being `strict`, any is an error."""
    errors = {**all_errors(plan.library), **plan.errors}
    if strict and errors:
        problems = [problem for found in errors.values() for problem in found]
        message = f"Strict generation needs a library without errors, and {counted(len(errors), 'file')} would"
        raise ContentError("skipped-files", f"{message} be skipped. The first: {problems[0]}", problems)
    return tuple(sorted(found[0].file for found in errors.values()))


def _with_skipped(error: ContentError, plan: Plan[Any], skipped: tuple[str, ...]) -> ContentError:
    """A level often fails only because the file it needed was left out."""
    if not plan.errors or error.code == "broken-prefab":
        return error
    names = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
    causes = [found[0] for found in plan.errors.values()]
    return ContentError(error.code, f"{error} Left out for errors: {names}.", [*error.problems, *causes])

"""Runs a plug-in's function as the engine runs any step, and checks a recipe against what the plug-in declares."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, cast

from undercroft.core.extensions.blame import MEND_THE_PLUGIN, PLUGIN_FAILED, blaming, culprit, why_missing
from undercroft.core.problems import ContentError, Problem, quoted
from undercroft.core.trace import LazyStep, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.checks.encounters import requirement_warnings
from undercroft.engine.finish.events import asks_for_events
from undercroft.engine.finish.rules import require_rules, rule_failure
from undercroft.engine.finish.steps import SETTINGS, STEPS, known_steps
from undercroft.engine.generator import Generator, generators
from undercroft.engine.placing.doors import lock_fault
from undercroft.engine.placing.drawn_rooms import map_misfit
from undercroft.engine.placing.encounters.earth_rooms import LARGEST_SIDE, earth_misfit
from undercroft.engine.placing.encounters.placing import place_encounters
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.engine.recipe.encounter_params import EncounterParams, has_encounters
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.places import KeyPath
from undercroft.library.traits import Maker
from undercroft.plugin.builder import Builder
from undercroft.plugin.keys import Keys
from undercroft.plugin.layout import Layout, Placeholders
from undercroft.plugin.own_keys import key_errors, sliders_of

Work = Callable[[Builder[Any]], Iterable[str] | None]
Size = Callable[[Any], tuple[int, int]]
LEAST_SIDE, MOST_SIDE = 3, 1024


def generator_steps(
    work: Work, folders: Mapping[type[Keys], str], placeholders: Placeholders, build: Build[Params]
) -> Iterator[LazyStep]:
    generator, key, layout = build.plan.generator, ("generator",), Layout(build, placeholders)
    builder = Builder(build, cast("Keys", build.params), generator.name, folders, layout)
    yield from _lazy_steps(work, builder, generator, key)
    if fault := lock_fault(build.canvas) if builder._has_start else "it set no start":
        raise rule_failure(build, [generator], key, 1, fault)
    layout.finish()
    if has_encounters(build.plan):
        # The rules are checked first, so that a broken level is not taken for a crowded one.
        require_rules(build, [generator], key)
        hosting = cast("Build[EncounterParams]", build)
        yield from place_encounters(hosting, layout.placeholders(), *needs_of(hosting))


class StepWork(NamedTuple):
    """This holds a plug-in's step together with what it declares."""

    name: str
    work: Work
    keys: type[Keys]
    folders: Mapping[type[Keys], str]

    def run(self, build: Build[Params]) -> Iterator[LazyStep]:
        builder = Builder(build, cast("Keys", self._settings(build.plan)), self.name, self.folders)
        yield from _lazy_steps(
            self.work, builder, known_steps()[self.name], ("steps", STEPS.of(build.plan).index(self.name))
        )

    def errors(self, plan: Plan[Params]) -> list[Problem]:
        settings = self._settings(plan)
        if isinstance(settings, list):
            return settings
        return key_errors(plan.source, settings, plan.library, known_steps()[self.name], ("settings", self.name))

    def sliders(self, plan: Plan[Params]) -> Iterator[Slider]:
        return sliders_of(self._settings(plan), ("settings", self.name))

    def _settings(self, plan: Plan[Params]) -> Keys | list[Problem]:
        given = SETTINGS.of(plan).get(self.name, {})
        return plan.source.validated(self.keys, given, known_steps()[self.name], ("settings", self.name))


def _lazy_steps(work: Work, builder: Builder[Keys], maker: Maker, key: KeyPath) -> Iterator[LazyStep]:
    """Runs the plug-in's function. Each label that it yields ends a step, and any later work is one more step."""
    build = builder._build
    try:
        with blaming(maker):
            labels = work(builder)
            for label in [labels] if isinstance(labels, str) else labels or ():
                if not isinstance(label, str):
                    raise TypeError(f"it must yield the label of a step, as text, not {quoted(label)}")
                yield _lazy_step(builder._finish_step(label))
    except ContentError as error:
        raise build.failure(error.code, error.message, MEND_THE_PLUGIN, key) from error.__cause__
    for folder in builder._folders.values():
        build.inquiry(folder).note_if_unasked(f"The {maker.SORT} '{maker.name}' drew nothing from {folder}/ here.")
    if builder._has_news:
        yield _lazy_step(builder._finish_step(f"The {maker.SORT} '{maker.name}' is done"))


def _lazy_step(step: Step) -> LazyStep:
    return lambda: step


def checked_size(size: Size, plan: Plan[Params]) -> tuple[int, int]:
    with blaming(plan.generator):
        width, height = map(operator.index, size(plan.params))
        if not (LEAST_SIDE <= width <= MOST_SIDE and LEAST_SIDE <= height <= MOST_SIDE):
            raise ValueError(f"its `size` is {width}×{height}, and each side must be {LEAST_SIDE} to {MOST_SIDE}")
    return width, height


def recipe_errors(size: Size, plan: Plan[Params]) -> list[Problem]:
    if unknown := next((name for name in plan.generator.also_takes if name not in generators()), None):
        message = f"The {culprit(plan.generator)} takes the encounters of '{unknown}', and there is no such generator."
        return [plan.source.error(PLUGIN_FAILED, message, why_missing(Generator, unknown), key=("generator",))]
    if problems := key_errors(plan.source, plan.params, plan.library, plan.generator):
        return problems
    try:
        checked_size(size, plan)
    except ContentError as error:
        return [plan.source.error(error.code, error.message, MEND_THE_PLUGIN, key=("generator",))]
    return []


def recipe_warnings(size: Size, placeholders: Placeholders, plan: Plan[Params]) -> Iterator[Problem]:
    if has_encounters(plan):
        space = (LARGEST_SIDE, LARGEST_SIDE) if placeholders == "found" else checked_size(size, plan)
        yield from requirement_warnings(plan, space)
    if "events" not in plan.folders and asks_for_events(plan):
        message = f"The generator '{plan.generator.name}' has no events."
        yield plan.source.warning("never-drawn", message, "Drop `events_per_run`.", key=("events_per_run",))


def misfit(size: Size, placeholders: Placeholders, plan: Plan[Params], prefab: Prefab) -> str | None:
    """Says why no level could hold a prefab. An offered room may have any size and tags, but its link is 1 wide."""
    if isinstance(prefab, Encounter) and (placeholders == "found" or 1 not in prefab.link_columns):
        return earth_misfit(prefab, plan.generator.name)
    return map_misfit(prefab, plan.source.id, checked_size(size, plan))

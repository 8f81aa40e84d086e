"""Lists what a run has dealt to each of its levels, where the level's own JSON does not say so."""

from collections.abc import Iterator
from itertools import chain

from undercroft.core.level import Level, contents_of
from undercroft.core.run import Dealt
from undercroft.engine.finish.changes import CHANGES
from undercroft.engine.finish.changes.once import level_holding, level_of_change
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.run_map import RunLevel, RunMap
from undercroft.library.changes import Change
from undercroft.library.snapshot import Snapshot


def dealt_to(run: RunMap, place: RunLevel, level: Level) -> list[Dealt]:
    """The floor that a level was handed to, what comes once and came there, and what it holds of the uniques."""
    found = [("floor", place.floor)] if place.floor else []
    if not run.visit:
        found += [("requirement", name) for name in _requirements(run, place)]
        found += [("change", _subject(change)) for change in once_changes_on(run, place)]
    named = {name for _, name in found}
    found += [("unique", name) for name in dict.fromkeys(_uniques(run.lead.library, level)) if name not in named]
    return [Dealt(kind, name, place.branch_id, place.depth) for kind, name in found]


def has_something_once(run: RunMap, place: RunLevel) -> bool:
    """Whether a requirement or a change that comes once a run is due on a level."""
    return not run.visit and any(chain(_requirements(run, place), once_changes_on(run, place)))


def _requirements(run: RunMap, place: RunLevel) -> Iterator[str]:
    for each in run.once:
        if each.level and each.level.id == place.id and not each.opens and each.requirement.suits(run.flags):
            yield each.requirement.name


def once_changes_on(run: RunMap, place: RunLevel) -> Iterator[Change]:
    """The recipes' `once` changes that are made on a level's first visit, or that its floor holds."""
    plans: list[Plan[Params]] = [*filter(None, [place.plan]), *run.outline.leads_of(place)]
    for plan in dict.fromkeys(plans):
        for index, change in enumerate(changes := CHANGES.of(plan)):
            if not change.once:
                continue
            held = level_holding(run, plan, changes, index)
            is_on = held or not change.obstacle(place.difficulty, place.branch_id, run.flags)
            if is_on and (dealt := held or level_of_change(run, plan, changes, index)) and dealt.id == place.id:
                yield change


def _subject(change: Change) -> str:
    if change.op == "retile":
        return f"retile {change.into}"
    if change.op == "remove":
        return f"remove {', '.join(change.which)}"
    return f"{change.op} {change.table or ' + '.join(change.thing)}"


def _uniques(library: Snapshot, level: Level) -> Iterator[str]:
    """The ids of the level's things and drawings whose `max_per_run` is 1."""
    contents, uniques = contents_of(level), library.require_manifest().uniques
    yield from (each.species.id for each in contents.things if uniques.get(each.species.id) == 1)
    for source in filter(None, (library.sources.get(each.prefab) for each in contents.placements)):
        if getattr(source.parsed.model, "max_per_run", 0) == 1:
            yield source.id

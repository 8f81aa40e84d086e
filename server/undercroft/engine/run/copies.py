"""Deals the copies of a prefab that has a `max_per_run` to the levels of a run.

This depends on nothing else that is dealt, so it is worked out for a prefab only when someone asks.
"""

from functools import partial

from undercroft.core.chance import key_of
from undercroft.core.memo import kept
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.held import held_copies
from undercroft.engine.run.run_map import LevelId, Outline, RunLevel, RunMap
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.models.fields import slide, within

_MOST_PER_LEVEL = 64
_SLIVER = 1e-9
"""The weight that stands in for 0, so that such a prefab still gets copies for a requirement by tag."""


def copies_of(run: RunMap, prefab: Prefab) -> list[LevelId]:
    """The level of each copy that the prefab may have in this run.

    Floors that hold it come first, and then the levels that require it by name.
    """
    return _copies(run.outline, run, prefab)


@kept(256, key=lambda run, prefab: (run.seed, prefab.ref))
def _copies(outline: Outline, run: RunMap, prefab: Prefab) -> list[LevelId]:
    spec = prefab.spec
    per_level = 1 if spec.group else min(spec.max_per_map or _MOST_PER_LEVEL, spec.max_per_run)
    first_visit = run._replace(visit=0)
    held = held_copies(outline, prefab.ref)
    required, tickets = [], []
    for level, plan, weight in _open_levels(outline, prefab):
        level_chance = partial(first_visit.level_chance, level)
        count = plan.params.required_count(plan.library, prefab.ref, level_chance, level.difficulty)
        count = max(count, prefab.ref == f"floors/{level.floor}")
        required += [level.id] * (count - held.count(level.id))
        copies = range(max(count, held.count(level.id)), per_level)
        tickets += [(key_of((level.id, copy)), weight or _SLIVER, level.id) for copy in copies]
    drawn = run.chance.about("max-per-run", prefab.source.folder, prefab.key).race(tickets)
    return (held + required + drawn)[: spec.max_per_run]


@kept(4096, key=lambda prefab: prefab.ref)
def _open_levels(outline: Outline, prefab: Prefab) -> list[tuple[RunLevel, Plan[Params], float]]:
    """Each level on which a prefab may appear, with the plan that makes it and the prefab's weight there."""
    return [
        (level, plan, slide(prefab.spec.weight, plan.progress(level.difficulty)))
        for level, plan in outline.makeable
        if within(prefab.spec.depth, level.difficulty) and plan.may_place(prefab.source)
    ]

"""Whether a prefab fits anywhere in the maps of the recipes that may use it."""

from collections.abc import Iterator, Sequence

from undercroft.analysis.checks.reach import is_switched_off
from undercroft.core.problems import Problem
from undercroft.engine.generator import generator_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.placeholders import Placeholder, fit, needs_text, offer_text, rooms_holding
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.source import Source

_Use = tuple[Plan[Params], Prefab]


def fit_warnings(plans: Sequence[Plan[Params]], source: Source) -> Iterator[Problem]:
    """Warns if a prefab without errors fits under none of the recipes that may use it."""
    uses = [(plan, prefab) for plan in plans if (prefab := _as_used(plan, source))]
    for generator in dict.fromkeys(generator_of(plan) for plan, _ in uses):
        yield from generator.prefab_warnings([use for use in uses if use[0].generator.name == generator.name])
    if uses:
        # A place is of no use in a recipe that never draws the prefab, unless none does, which has its own warning.
        drawing = [(plan, prefab) for plan, prefab in uses if not is_switched_off(source, prefab.spec, plan)]
        yield from _place_warnings(drawing or uses)


def _as_used(plan: Plan[Params], source: Source) -> Prefab | None:
    if source.folder not in plan.folders:
        return None
    prefab = plan.compiled(source)
    if isinstance(prefab, Encounter):
        is_used = plan.generator.takes_use(prefab.spec.use) and plan.params.takes(source)
    else:
        is_used = plan.params.admits(prefab.spec) or generator_of(plan).asks_for(plan, source)
    return prefab if is_used and not prefab.problems else None


def _place_warnings(uses: Sequence[_Use]) -> Iterator[Problem]:
    """Warns if the prefab fits nowhere: in no room that is known beforehand, and within no generator's limits."""
    first = uses[0][1]
    misfits = []
    for plan, prefab in (use for use in uses if generator_of(use[0]).known_rooms(*use) is None):
        misfit = generator_of(plan).misfit(plan, prefab)
        if misfit is None:
            return
        misfits.append(misfit)
    offered: list[Placeholder] = []
    has_rooms = False
    for encounter, rooms in _known_rooms(uses):
        if rooms_holding(encounter, rooms):
            return
        has_rooms = True
        offered += rooms
    why = ""
    if has_rooms and isinstance(first, Encounter):
        misfits.insert(0, f"it needs {needs_text(first)}, and {offer_text(offered)}")
        if any(fit(first, room).reason == "no-way-in" for room in offered):
            why = " Where it is small enough, no offset lets every lane of a link meet its way in."
    if misfits:
        message = f"It fits no{' room' if has_rooms else 'where'}: {'; '.join(dict.fromkeys(misfits))}.{why}"
        fix = "Shrink it, widen its way in, or draw a room that holds it." if has_rooms else "Shrink or change it."
        bits = first.drawing.bits
        yield first.source.warning("fits-no-room", message, fix, cells=bits.cells(bits.rect(first.box)))


def _known_rooms(uses: Sequence[_Use]) -> Iterator[tuple[Encounter, list[Placeholder]]]:
    for plan, prefab in uses:
        if isinstance(prefab, Encounter):
            yield from ((prefab, rooms) for rooms in generator_of(plan).known_rooms(plan, prefab) or ())

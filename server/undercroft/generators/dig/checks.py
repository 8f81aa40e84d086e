"""What keeps a recipe of dig sites from working, and its poor fits with the rest of the library."""

from collections.abc import Iterator

from undercroft.core.problems import Problem
from undercroft.engine.build.loot import ids_given
from undercroft.engine.checks.encounters import requirement_warnings
from undercroft.engine.finish.events import asks_for_events
from undercroft.engine.recipe.encounter_params import is_named_by_a_requirement
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.dig.finds import MARGIN
from undercroft.generators.dig.params import MAX_ELEMENTS, ROWS, DigParams
from undercroft.generators.dig.planet import elements_of
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.fields import MAX_SIDE
from undercroft.library.models.schema import Contents
from undercroft.library.names import undeclared_thing


def dig_errors(plan: Plan[DigParams]) -> Iterator[Problem]:
    count = len(elements_of(plan))
    if not count:
        fix = "Give some tiles `diggable = true` in library.toml."
        yield plan.source.error(
            "no-elements", "No tile can be dug, so a planet has no elements.", fix, key=("elements",)
        )
    elif count > MAX_ELEMENTS:
        message = f"{count} tiles can be dug, and a planet has at most {MAX_ELEMENTS} elements."
        yield plan.source.error("too-many-elements", message, "Name some in `elements`.", key=("elements",))


def dig_warnings(plan: Plan[DigParams]) -> Iterator[Problem]:
    params, warning = plan.params, plan.source.warning
    yield from undeclared_thing(plan.source, plan.palette.manifest, params.pips.special, ("pips", "special"))
    if (table := params.pips.metals) and not ids_given(plan.library, Contents(table=table)):
        message = f"The table '{table}' is empty or has errors, so there are no metal pips."
        yield warning("broken-table", message, f"Correct tables/{table}.toml.", key=("pips", "metals"))
    if asks_for_events(plan):
        message = "A dig site has no events, since one would not meet the depths above and below."
        yield warning("never-drawn", message, "Drop `events_per_run`.", key=("events_per_run",))
    for index, requirement in enumerate(params.require):
        named = [each for each in plan.usable("encounters", Encounter, any_tags=True) if requirement.names(each)]
        if named and not any(has_room(plan, each) for each in named):
            message = f"The required encounter, {requirement.label}, is larger than {_space_text(plan)}."
            yield warning("unmet-requirement", message, "Shrink it, or widen the site.", key=("require", index))
    yield from requirement_warnings(plan, (MAX_SIDE, MAX_SIDE))


def has_room(plan: Plan[DigParams], find: Prefab) -> bool:
    return find.box.width <= plan.params.width - 2 * MARGIN and find.box.height <= ROWS - 2 * MARGIN - 2


def misfit(plan: Plan[DigParams], find: Prefab) -> str | None:
    """Why no depth has room for a find, or None. A required find is left to `dig_warnings`."""
    if has_room(plan, find) or is_named_by_a_requirement(plan.params, find):
        return None
    return f"it is {find.box.width}×{find.box.height}, and a depth has {_space_text(plan)} for finds"


def _space_text(plan: Plan[DigParams]) -> str:
    return f"{plan.params.width - 2 * MARGIN}×{ROWS - 2 * MARGIN - 2}"

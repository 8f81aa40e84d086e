"""Poor fits between a dungeon recipe and the rest of its library."""

from collections.abc import Iterator

from undercroft.core.problems import Problem
from undercroft.engine.encounters.checks import mix_warnings, requirement_warnings, role_warnings
from undercroft.engine.plan import Plan
from undercroft.generators.dungeon.params import LAKES, DungeonParams
from undercroft.generators.dungeon.vacancies import LARGEST_SIDE, TAGS
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.encounter import Encounter
from undercroft.library.fields import slide


def dungeon_warnings(plan: Plan[DungeonParams]) -> Iterator[Problem]:
    params = plan.params
    yield from role_warnings(plan, _roles_in_use(plan))
    yield from requirement_warnings(plan, (params.width - 6, params.height - 6))
    yield from mix_warnings(plan)
    yield from _shape_warnings(plan)


def _roles_in_use(plan: Plan[DungeonParams]) -> Iterator[str]:
    params = plan.params
    if params.accretion.doors > 0:
        yield "door"
    if any(params.loops.hidden):
        yield "hidden_door"
    lakes = [kind for kind in LAKES if params.lakes.count and any(getattr(params.lakes, kind))]
    yield from lakes
    yield from (LAKES[kind] for kind in lakes if plan.tile_for(kind))
    if any(kind != "lava" for kind in lakes):
        yield "bridge"


def _shape_warnings(plan: Plan[DungeonParams]) -> Iterator[Problem]:
    for depth in range(1, plan.params.depths + 1):
        shapes = [name for name, weight in plan.params.accretion.shapes if slide(weight, plan.progress(depth))]
        has_rooms = any(weight for _, weight, _ in plan.rooms(depth, frozenset()).entrants)
        if not shapes or (shapes == ["drawn"] and not has_rooms):
            lack = "only drawn rooms have a weight, and none can be used" if shapes else "no shape has a weight"
            message = f"At depth {depth} {lack}, so its rooms are rectangles."
            yield plan.source.warning("no-shape", message, "Give a shape a weight.", key=("accretion", "shapes"))
            return


def dungeon_misfit(plan: Plan[DungeonParams], prefab: Prefab) -> str | None:
    size = f"it is {prefab.box.width}×{prefab.box.height}"
    if not isinstance(prefab, Encounter):
        inside = plan.params.width - 2, plan.params.height - 2
        is_too_large = min(prefab.box[2:]) > min(inside) or max(prefab.box[2:]) > max(inside)
        return f"{size}, and '{plan.source.id}' has {inside[0]}×{inside[1]} within its border" if is_too_large else None
    if max(prefab.box[2:]) > LARGEST_SIDE:
        return f"{size}, and the rooms that a dungeon finds are at most {LARGEST_SIDE} a side"
    if 1 not in prefab.berths:
        return "it takes no link 1 wide, and a dungeon's links all are"
    if prefab.spec.room_tags and {*prefab.spec.room_tags}.isdisjoint(TAGS):
        return f"a dungeon's rooms are tagged only {' or '.join(TAGS)}"
    return None

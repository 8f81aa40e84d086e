"""Which encounters fit the rooms of which quadrants, across a library."""

from collections.abc import Iterator, Sequence

from undercroft.core.memo import kept
from undercroft.core.problems import Problem
from undercroft.engine.recipe.placeholders import Placeholder, rooms_holding
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.garrison.layout import either_way
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.quadrants import Quadrant

GarrisonPlan = Plan[GarrisonParams]


def rooms_for(plan: GarrisonPlan, encounter: Prefab) -> Iterator[list[Placeholder]]:
    """The rooms of each quadrant, as drawn and mirrored. One that shares no depth with the encounter has none."""
    for quadrant in _quadrants_of(plan) if isinstance(encounter, Encounter) else ():
        layouts = either_way(quadrant) if _share_a_depth(encounter, quadrant, plan.params.depths) else []
        yield [room for layout in layouts for room in layout.rooms]


def quadrant_warnings(prefabs: Sequence[tuple[GarrisonPlan, Prefab]]) -> Iterator[Problem]:
    uses = [(plan, prefab) for plan, prefab in prefabs if isinstance(prefab, Quadrant)]
    if not uses:
        return
    first = uses[0][1]
    if all(plan.params.size != first.size for plan, _ in uses):
        sizes = ", ".join(sorted({str(plan.params.size) for plan, _ in uses}))
        message = f"No recipe takes quadrants of size {first.size}, only of {sizes}."
        yield first.source.warning("never-drawn", message, "Resize it, or add a recipe.", key=("size",))
        return
    bits = first.drawing.bits
    for index, room in enumerate(first.rooms):
        if any(
            rooms_holding(encounter, [layout.rooms[index]])
            for plan, quadrant in uses
            if plan.params.size == quadrant.size
            for encounter in _encounters_of(plan)
            if _share_a_depth(encounter, quadrant, plan.params.depths)
            for layout in either_way(quadrant)
        ):
            continue
        size = f"{room.rect.width}×{room.rect.height}"
        widths = ", ".join(sorted({str(link.width) for link in first.spec.rooms[index].links}))
        message = f"No encounter fits the room '{room.id}': it is {size}, with "
        message += f"links {widths} wide." if widths else "no link."
        fix = "Enlarge it, change its links, or draw an encounter for it." if widths else "Give it a link."
        yield first.source.warning(
            "unused-room", message, fix, key=("rooms", index), cells=bits.cells(bits.rect(room.rect))
        )


@kept()
def _quadrants_of(plan: GarrisonPlan) -> list[Quadrant]:
    return [q for q in plan.usable("quadrants", Quadrant) if q.size == plan.params.size and any(q.spec.weight)]


@kept()
def _encounters_of(plan: GarrisonPlan) -> list[Encounter]:
    return [each for each in plan.usable("encounters", Encounter, any_tags=True) if plan.params.takes(each.source)]


def _share_a_depth(one: Prefab, other: Prefab, depths: int) -> bool:
    spans = [one.spec.depth or (1, depths), other.spec.depth or (1, depths), (1, depths)]
    return max(first for first, _ in spans) <= min(last for _, last in spans)

"""Which encounters fit which rooms, across a library."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.core.problems import Problem, did_you_mean
from undercroft.generators.encounters.sites import Site, fit, needs_text, offer_text, sites_holding
from undercroft.generators.garrison.layout import either_way
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.generators.plan import Plan
from undercroft.library.encounter import Encounter
from undercroft.library.prefab import Prefab
from undercroft.library.quadrant import Quadrant
from undercroft.library.source import Source

GarrisonPlan = Plan[GarrisonParams]


def fit_warnings(plans: Sequence[Plan[Any]], source: Source) -> Iterator[Problem]:
    """For a prefab without errors. It is enough that it fits under one recipe."""
    uses = [(plan, prefab) for plan in plans if (prefab := _as_used(plan, source))]
    encounters = [(plan, prefab) for plan, prefab in uses if isinstance(prefab, Encounter)]
    quadrants = [(plan, prefab) for plan, prefab in uses if isinstance(prefab, Quadrant)]
    if encounters:
        yield from _encounter_warnings(encounters)
    if quadrants:
        yield from _quadrant_warnings(quadrants)


def quadrants_of(plan: GarrisonPlan) -> list[Quadrant]:
    def gather() -> list[Quadrant]:
        return [q for q in plan.usable("quadrants", Quadrant) if q.size == plan.params.size and any(q.spec.weight)]

    quadrants: list[Quadrant] = plan.derived.get("all quadrants", gather)
    return quadrants


def encounters_of(plan: GarrisonPlan) -> list[Encounter]:
    def gather() -> list[Encounter]:
        return [e for e in plan.usable("encounters", Encounter, any_tags=True) if _takes(plan, e)]

    encounters: list[Encounter] = plan.derived.get("all encounters", gather)
    return encounters


def _takes(plan: GarrisonPlan, encounter: Encounter) -> bool:
    return plan.generator.name in encounter.spec.use and plan.params.takes(encounter.source)


def _as_used(plan: Plan[Any], source: Source) -> Prefab | None:
    if source.folder not in plan.generator.folders:
        return None
    prefab = plan.compiled(source)
    if isinstance(prefab, Encounter):
        used = _takes(plan, prefab)
    else:
        used = isinstance(prefab, Quadrant) and plan.params.admits(prefab.spec)
    return prefab if used and not prefab.problems else None


def _share_a_depth(one: Prefab, other: Prefab, depths: int) -> bool:
    spans = [one.spec.depth or (1, depths), other.spec.depth or (1, depths), (1, depths)]
    return max(first for first, _ in spans) <= min(last for _, last in spans)


def _encounter_warnings(uses: Sequence[tuple[Plan[Any], Encounter]]) -> Iterator[Problem]:
    first = uses[0][1]
    source, spec = first.source, first.spec
    if spec.depth and all(spec.depth[0] > plan.params.content_depths for plan, _ in uses):
        message = f"It starts at depth {spec.depth[0]}, past the last of every recipe that could use it."
        yield source.warning("never-drawn", message, "Lower its `depth`.", key=("depth",))
        return
    required = any(
        each.encounter == first.id or each.tag in spec.tags for plan, _ in uses for each in plan.params.require
    )
    mixes = [plan.params.mix for plan, _ in uses]
    if not required and all(mix is not None and spec.category not in mix for mix in mixes):
        fix = did_you_mean(spec.category, {n for mix in mixes for n in mix or ()}, "Add it to a recipe's `mix`.")
        message = f"No recipe's mix has the category '{spec.category}', so it is never drawn."
        yield source.warning("never-drawn", message, fix, key=("category",))

    # Only a garrison's rooms are known beforehand.
    uses = [(plan, encounter) for plan, encounter in uses if isinstance(plan.params, GarrisonParams)]
    offered: list[Site] = []
    for plan, encounter in uses:
        for quadrant in quadrants_of(plan):
            if _share_a_depth(encounter, quadrant, plan.params.depths):
                sites = [site for layout in either_way(quadrant) for site in layout.sites]
                if sites_holding(encounter, sites):
                    return
                offered += sites
    if any(quadrants_of(plan) for plan, _ in uses):
        blocked = any(fit(first, site).reason == "no-way-in" for site in offered)
        why = " Where it is small enough, no offset lets every lane of a link meet its way in." if blocked else ""
        message = f"It fits no room: it needs {needs_text(first)}, and {offer_text(offered)}.{why}"
        fix = "Shrink it, widen its way in, or draw a room that holds it."
        yield source.warning(
            "fits-no-room", message, fix, cells=first.drawing.bits.cells(first.drawing.bits.rect(first.box))
        )


def _quadrant_warnings(uses: Sequence[tuple[GarrisonPlan, Quadrant]]) -> Iterator[Problem]:
    first = uses[0][1]
    if all(plan.params.size != first.size for plan, _ in uses):
        sizes = ", ".join(sorted({str(plan.params.size) for plan, _ in uses}))
        message = f"No recipe takes quadrants of size {first.size}, only of {sizes}."
        yield first.source.warning("never-drawn", message, "Resize it, or add a recipe.", key=("size",))
        return
    bits = first.drawing.bits
    for index, room in enumerate(first.rooms):
        if any(
            sites_holding(encounter, [layout.sites[index]])
            for plan, quadrant in uses
            if plan.params.size == quadrant.size
            for encounter in encounters_of(plan)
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

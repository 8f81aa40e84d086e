"""Which encounters fit which rooms, and which drawn rooms which maps, across a library."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.core.memo import kept
from undercroft.core.problems import Problem
from undercroft.engine.plan import Plan
from undercroft.engine.registry import generator_of
from undercroft.engine.sites import Site, fit, needs_text, offer_text, sites_holding
from undercroft.generators.garrison.layout import either_way
from undercroft.generators.garrison.params import GarrisonParams
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.encounter import Encounter
from undercroft.library.quadrant import Quadrant
from undercroft.library.source import Source

GarrisonPlan = Plan[GarrisonParams]


def fit_warnings(plans: Sequence[Plan[Any]], source: Source) -> Iterator[Problem]:
    """For a prefab without errors. It is enough that it fits under one recipe."""
    uses = [(plan, prefab) for plan in plans if (prefab := _as_used(plan, source))]
    quadrants = [(plan, prefab) for plan, prefab in uses if isinstance(prefab, Quadrant)]
    if quadrants:
        yield from _quadrant_warnings(quadrants)
    elif uses:
        yield from _place_warnings(uses)


@kept()
def quadrants_of(plan: GarrisonPlan) -> list[Quadrant]:
    return [q for q in plan.usable("quadrants", Quadrant) if q.size == plan.params.size and any(q.spec.weight)]


@kept()
def encounters_of(plan: GarrisonPlan) -> list[Encounter]:
    return [e for e in plan.usable("encounters", Encounter, any_tags=True) if _takes(plan, e)]


def _takes(plan: GarrisonPlan, encounter: Encounter) -> bool:
    return plan.generator.name in encounter.spec.use and plan.params.takes(encounter.source)


def _as_used(plan: Plan[Any], source: Source) -> Prefab | None:
    if source.folder not in plan.generator.folders:
        return None
    prefab = plan.compiled(source)
    used = _takes(plan, prefab) if isinstance(prefab, Encounter) else plan.params.admits(prefab.spec)
    return prefab if used and not prefab.problems else None


def _share_a_depth(one: Prefab, other: Prefab, depths: int) -> bool:
    spans = [one.spec.depth or (1, depths), other.spec.depth or (1, depths), (1, depths)]
    return max(first for first, _ in spans) <= min(last for _, last in spans)


def _place_warnings(uses: Sequence[tuple[Plan[Any], Prefab]]) -> Iterator[Problem]:
    """For an encounter or a drawn room. A garrison's rooms are known beforehand, and other generators have limits."""
    first = uses[0][1]
    misfits = []
    for plan, prefab in (use for use in uses if not isinstance(use[0].params, GarrisonParams)):
        # They make room for what they require.
        is_required = isinstance(prefab, Encounter) and any(each.names(prefab) for each in plan.params.require)
        misfit = None if is_required else generator_of(plan).misfit(plan, prefab)
        if misfit is None:
            return
        misfits.append(misfit)
    offered: list[Site] = []
    has_quadrants = False
    for plan, prefab in uses:
        if isinstance(plan.params, GarrisonParams) and isinstance(prefab, Encounter):
            for quadrant in quadrants_of(plan):
                has_quadrants = True
                if _share_a_depth(prefab, quadrant, plan.params.depths):
                    sites = [site for layout in either_way(quadrant) for site in layout.sites]
                    if sites_holding(prefab, sites):
                        return
                    offered += sites
    why = ""
    if has_quadrants and isinstance(first, Encounter):
        misfits.insert(0, f"it needs {needs_text(first)}, and {offer_text(offered)}")
        if any(fit(first, site).reason == "no-way-in" for site in offered):
            why = " Where it is small enough, no offset lets every lane of a link meet its way in."
    if misfits:
        message = f"It fits no{' room' if has_quadrants else 'where'}: {'; '.join(dict.fromkeys(misfits))}.{why}"
        fix = "Shrink it, widen its way in, or draw a room that holds it." if has_quadrants else "Shrink or change it."
        bits = first.drawing.bits
        yield first.source.warning("fits-no-room", message, fix, cells=bits.cells(bits.rect(first.box)))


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

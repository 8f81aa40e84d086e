"""Changes to things. Things never block, so these cannot cut a level."""

from collections.abc import Collection, Sequence
from functools import partial
from math import dist

from undercroft.core.chance import Chance
from undercroft.core.geometry import Point
from undercroft.core.grid import Mask
from undercroft.core.level import Species, Thing, numbered, size_of
from undercroft.core.problems import counted
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build import Build
from undercroft.engine.cells import marked, near
from undercroft.engine.changes.spots import Spots
from undercroft.engine.loot import ids_given
from undercroft.engine.params import Params
from undercroft.engine.ways_down import reach_of_keyholder
from undercroft.library.amounts import range_at
from undercroft.library.changes import Add, Remove, Swap, Whereabouts
from undercroft.library.fields import MAX_COUNT, slide

_DRAWS_FOR_EACH = 20
"""A table may often give nothing."""


def _matches(thing: Thing, names: Sequence[str]) -> bool:
    return thing.species.id in names or thing.species.kind in names


def put(build: Build[Params], species: Sequence[Species], uid: str, at: Point, placement: str, cell: Point) -> str:
    """Put the things on one cell, and return their ids as the trace words them."""
    for number, each in enumerate(species, 1):
        build.canvas.place(numbered(uid, number), each, at, placement, cell)
    return " + ".join(each.id for each in species)


def add_things(
    build: Build[Params], change: Add, chance: Chance, progress: float, tag: str
) -> tuple[str, list[Decision]]:
    canvas, among = build.canvas, None
    if change.near:
        anchors = [thing.at for thing in canvas.things if _matches(thing, change.near)]
        among = marked(canvas.passable(), anchors, change.within)
    before = len(canvas.things)
    if change.at_least:
        wanted = chance.between(range_at(change.at_least, progress), "count")
        decisions = _make_up(build, change, chance, tag, among, wanted)
    else:
        spots = Spots(build, change, chance, among)
        wanted, decisions = _count(build, change, chance, progress)
        for number in range(wanted):
            pack = chance.about("pack").between(change.pack, number)
            added = _scatter(build, change, chance, tag, spots, pack, f"added on one of {spots.count} free cells")
            if not added:
                detail = f"only {number} of {wanted} found a free cell that suits"
                decisions.append(Decision("count", str(number), detail))
                break
            decisions += added
    return f"{counted(len(canvas.things) - before, 'thing')} added", build.loot.shape_decisions() + decisions


def _count(build: Build[Params], change: Add, chance: Chance, progress: float) -> tuple[int, list[Decision]]:
    if change.density is None:
        return chance.between(range_at(change.count or (0, 0), progress), "count"), []
    area, density = int(build.canvas.passable().sum()) - len(build.canvas.sealed), slide(change.density, progress)
    wanted = min(int(area * density / 100 + chance.about("density").unit()), MAX_COUNT)
    return wanted, [Decision("count", str(wanted), f"{density:.3g} for every 100 of {area} open cells")]


def _scatter(
    build: Build[Params], change: Add, chance: Chance, tag: str, spots: Spots, pack: int, why: str
) -> list[Decision]:
    """One draw, on each cell of a pack. It is empty when no cell is left that has room for it."""
    while cells := spots.take(pack):
        fits = partial(spots.has_room, cells[0])
        if drawn := build.loot.draw_fitting(change, chance.about(cells[0]), fits):
            break
    else:
        return []
    decisions: list[Decision] = []
    for cell in cells:
        if at := spots.occupy(cell, size_of(drawn[0])):
            placed = put(build, away_from_start(build, drawn[0], at), f"{tag}/{at[0]},{at[1]}", at, tag, at)
            decisions.append(Decision("thing", placed or None, "one of a pack" if decisions else why, (), at))
    return decisions


def away_from_start(build: Build[Params], species: Sequence[Species], at: Point) -> Sequence[Species]:
    """Those that the recipe lets stand there."""
    safe = build.params.safe_from_start()
    is_too_near = safe and dist(at, build.canvas.start) <= safe
    return [each for each in species if each.kind != "hostile"] if is_too_near else species


def _make_up(
    build: Build[Params], change: Add, chance: Chance, tag: str, among: Mask | None, wanted: int
) -> list[Decision]:
    """Adds what the level lacks, on any open cell if those that suit run out, and protects all that meet it."""
    canvas, ids = build.canvas, ids_given(build.plan.library, change)
    within_reach = near(build, _where_it_serves(build, ids))
    spots = Spots(build, change, chance, within_reach if among is None else among & within_reach)

    def meeting() -> list[Thing]:
        return [each for each in canvas.things if each.species.id in ids and within_reach[each.at[1], each.at[0]]]

    decisions = [Decision("at least", str(wanted), f"the level had {len(meeting())}")]
    why = f"added on one of {spots.count} free cells, since the level lacked it"
    is_anywhere = False
    for number in range(wanted * _DRAWS_FOR_EACH):
        if len(meeting()) >= wanted:
            break
        pack = chance.about("pack").between(change.pack, number)
        if added := _scatter(build, change, chance, tag, spots, pack, why):
            decisions += added
        elif not is_anywhere:
            plain = [tile.id for tile in build.palette.tiles.values() if tile.passable and not tile.hidden]
            spots, is_anywhere = Spots(build, Whereabouts(on=plain), chance.about("anywhere"), within_reach), True
            why = "added since the level lacked it, and here since no cell that suits was left"
    if (met := len(meeting())) < wanted:
        decisions.append(Decision("count", str(met), f"only {met} of {wanted} could be placed"))
    build.protection.required.update(thing.uid for thing in meeting()[:wanted])
    return decisions


def _where_it_serves(build: Build[Params], ids: Collection[str]) -> Mask:
    """The cells from which a player gets at such a thing. The key to the stairs must be on this side of them."""
    canvas = build.canvas
    if build.params.stairs.locked_by in ids:
        return canvas.bits.unpack(reach_of_keyholder(build))
    return canvas.passable() & ~marked(canvas.passable(), canvas.sealed)


def change_things(build: Build[Params], change: Remove | Swap, chance: Chance, tag: str) -> tuple[str, list[Decision]]:
    """What is protected stays, and so does a thing whose place is too small for what would take it."""
    canvas = build.canvas
    matching = [thing for thing in canvas.things if _matches(thing, change.which)]
    kept = list(filter(build.protection.from_changes(canvas), matching))
    spared = {thing.uid for thing in kept}
    struck = [t for t in matching if t.uid not in spared and chance.about(t.at).unit() * 100 < change.chance]
    refusals = [Rejection(thing.uid, "protected", "is required, or is a lock's key") for thing in kept]
    changed = []
    if change.op == "remove":
        canvas.remove_things(struck)
    for thing in struck:
        placed = _swap(build, change, chance, thing, f"{tag}/{thing.uid}") if change.op == "swap" else ""
        if placed is None:
            refusals.append(Rejection(thing.uid, "too-big", "stands where its stand-in has no room"))
        else:
            why = f"the {thing.species.id} here was taken away"
            changed.append(Decision("thing", placed or None, why, (), thing.at))
    detail = f"each of {len(matching) - len(kept)} had a chance of {change.chance:g}%"
    decisions = [*build.loot.shape_decisions(), Decision(change.op, str(len(changed)), detail, refusals), *changed]
    return f"{counted(len(changed), 'thing')} {'swapped' if change.op == 'swap' else 'removed'}", decisions


def _swap(build: Build[Params], change: Swap, chance: Chance, thing: Thing, uid: str) -> str | None:
    """The ids of what takes its place, or None if it stays."""
    room_for = partial(build.canvas.room_for, cell=thing.at, instead_of=thing)
    drawn = build.loot.draw_fitting(change, chance.about(thing.at, "into"), lambda size: bool(room_for(size)))
    if drawn is None or (at := room_for(size_of(drawn[0]))) is None:
        return None
    build.canvas.remove_things([thing])
    return put(build, drawn[0], uid, at, thing.placement, thing.cell)

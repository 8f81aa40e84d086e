"""Changes that add, remove and swap things."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from undercroft.core.chance import Chance
from undercroft.core.level import SMALL, Reckoning, Species, Thing, numbered, size_of
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Point
from undercroft.core.space.grid import Mask
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.cells import marked, near
from undercroft.engine.build.level_build import Build
from undercroft.engine.build.loot import ids_given
from undercroft.engine.build.protection import NEEDED
from undercroft.engine.finish.changes.spots import Spots
from undercroft.engine.finish.reach import bars_a_need
from undercroft.engine.finish.safety import is_dangerous, is_near_start, safe_radius
from undercroft.engine.finish.ways_down import reach_of_keyholder
from undercroft.engine.recipe.params import Params
from undercroft.library.changes import Add, Change, Remove, Swap, Whereabouts
from undercroft.library.models.amounts import range_at
from undercroft.library.models.fields import MAX_COUNT, Progress, slide

_DRAWS_FOR_EACH = 20
"""How many draws an `at_least` may make for each thing that it wants, since a table may often give nothing."""
_UNNAMED = "is unique, and the change names only its kind"


def _matches(thing: Thing, names: Sequence[str]) -> bool:
    return thing.species.id in names or thing.species.kind in names


def _confined(build: Build[Params], cells: Mask) -> Mask:
    return cells if build.region is None else cells & build.region


def put(build: Build[Params], species: Sequence[Species], uid: str, at: Point, placement: str, cell: Point) -> str:
    """Put the things on one cell, and return their ids as the trace words them."""
    if not species:
        build.canvas.load.add_blank()
    for number, each in enumerate(species, 1):
        build.canvas.place(numbered(uid, number), each, at, placement, cell)
        build.added.add(numbered(uid, number))
    return " + ".join(each.id for each in species)


def is_rare(build: Build[Params], change: Change) -> bool:
    """Whether the run has no other level for what a change puts in: it comes `once`, or adds a unique by name."""
    return change.once or (change.op == "add" and not build.uniques.caps.keys().isdisjoint(change.thing))


def add_things(
    build: Build[Params], change: Add, chance: Chance, progress: Progress, tag: str
) -> tuple[str, list[Decision], bool | None]:
    """Gives the outcome, the decisions, and whether a `count` or a `density` found any cell, if it looked for one."""
    canvas, among, found_a_cell = build.canvas, None, None
    if change.near:
        anchors = {thing.at for thing in canvas.things if _matches(thing, change.near)}
        among = marked(canvas.passable(), anchors, change.within)
    before = len(canvas.things)
    if change.at_least:
        wanted = chance.between(range_at(change.at_least, progress), "count")
        decisions = _make_up(build, change, chance, tag, among, wanted)
    else:
        spots = Spots(build, change, chance, among)
        wanted, decisions = _count(build, change, chance, progress)
        for number in range(wanted):
            if spent := build.loot.why_spent(change, tag):
                decisions.append(Decision("unique", None, f"{number} of {wanted} were added, since {spent}"))
                break
            pack = chance.about("pack").between(change.pack, number)
            added = _scatter(build, change, chance, tag, spots, pack, f"added on one of {spots.count} free cells")
            if not added and not number and is_rare(build, change):
                added = _scatter_anywhere(build, change, chance, tag, pack)
            found_a_cell = bool(added or number)
            if not added:
                detail = f"only {number} of {wanted} found a free cell that suits"
                detail += " beyond the recipe's `safe_distance`" if spots.passed_over else ""
                decisions.append(Decision("count", str(number), detail))
                break
            decisions += added
    outcome = f"{counted(len(canvas.things) - before, 'thing')} added"
    return outcome, build.loot.shape_decisions() + decisions, found_a_cell


def _count(build: Build[Params], change: Add, chance: Chance, progress: Progress) -> tuple[int, list[Decision]]:
    if change.density is None:
        return chance.between(range_at(change.count or (0, 0), progress), "count"), []
    opened = build.canvas.passable()
    opened = _confined(build, opened & ~marked(opened, build.canvas.sealed))
    area, density = int(opened.sum()), slide(change.density, progress)
    wanted = min(int(area * density / 100 + chance.about("density").unit()), MAX_COUNT)
    return wanted, [Decision("count", str(wanted), f"{density:.3g} for every 100 of {area} open cells")]


def _scatter(
    build: Build[Params], change: Add, chance: Chance, tag: str, spots: Spots, pack: int, why: str
) -> list[Decision]:
    """Draw once, and put the result on each cell of a pack. No decisions come back if no cell has room for it."""
    while cells := spots.offer(pack):
        drawn = build.loot.draw_fitting(change, chance.about(cells[0]), partial(spots.has_room, cells[0]), tag)
        if drawn and not spots.allows(drawn[0], cells):
            continue
        spots.take(cells)
        if drawn:
            break
    else:
        return []
    decisions: list[Decision] = []
    for cell in cells:
        # A big thing may shift to make room for the rest of its pack, so each is asked about again.
        if spots.allows(drawn[0], [cell]) and (at := spots.occupy(cell, size_of(drawn[0]))):
            species = build.loot.keep((drawn[0], () if decisions else drawn[1]), tag, tag, at)
            placed = put(build, species, f"{tag}/{at[0]},{at[1]}", at, tag, at)
            decisions.append(Decision("thing", placed or None, "one of a pack" if decisions else why, (), at))
    return decisions


def _scatter_anywhere(build: Build[Params], change: Add, chance: Chance, tag: str, pack: int) -> list[Decision]:
    """Add what the run has no other level for, though no cell suits."""
    within_reach = _confined(build, near(build, _where_it_serves(build, ids_given(build.plan.library, change))))
    why = "added here since no cell that suits was free, and the run has no other level for it"
    tries = (
        _scatter(build, change, chance, tag, spots, pack, why)
        for spots in _other_spots(build, change, chance, within_reach)
    )
    return next(filter(None, tries), [])


def _make_up(
    build: Build[Params], change: Add, chance: Chance, tag: str, among: Mask | None, wanted: int
) -> list[Decision]:
    """Adds what the level lacks of an `at_least`, and protects the things that meet it."""
    canvas, ids = build.canvas, ids_given(build.plan.library, change)
    within_reach = _confined(build, near(build, _where_it_serves(build, ids)))

    def meeting(things: Sequence[Thing]) -> list[Thing]:
        return [each for each in things if each.species.id in ids and within_reach[each.at[1], each.at[0]]]

    met = meeting(canvas.things)
    decisions = [Decision("at least", str(wanted), f"the level had {len(met)}")]
    choices = _ever_wider_spots(build, change, chance, within_reach, among)
    choice = next(choices, None)
    for number in range(wanted * _DRAWS_FOR_EACH):
        if len(met) >= wanted or choice is None:
            break
        if spent := build.loot.why_spent(change, tag):
            decisions.append(Decision("unique", None, f"no more can be added, since {spent}"))
            break
        (spots, why), before = choice, len(canvas.things)
        if added := _scatter(build, change, chance, tag, spots, chance.about("pack").between(change.pack, number), why):
            decisions += added
            met += meeting(canvas.things[before:])
        else:
            choice = next(choices, None)
    if len(met) < wanted:
        decisions.append(Decision("count", str(len(met)), f"only {len(met)} of {wanted} could be placed"))
        build.shortfalls.append(Reckoning(change.subject, wanted, None, len(met)))
    build.protection.things_with_ground.update(thing.uid for thing in met[:wanted])
    return decisions


def _ever_wider_spots(
    build: Build[Params], change: Add, chance: Chance, within_reach: Mask, among: Mask | None
) -> Iterator[tuple[Spots, str]]:
    """The cells to try for an `at_least`, each set with a reason: those that suit, all open ones, diggable ones."""
    spots = Spots(build, change, chance, within_reach if among is None else among & within_reach)
    yield spots, f"added on one of {spots.count} free cells, since the level lacked it"

    why = "added since the level lacked it, and here since no cell that suits was left"
    yield from ((each, why) for each in _other_spots(build, change, chance, within_reach))


def _other_spots(build: Build[Params], change: Add, chance: Chance, within_reach: Mask) -> Iterator[Spots]:
    """The cells to try once none that suits a change is left: all open ones, and then diggable ones."""
    tiles = build.palette.tiles.values()
    # The change's own distance is dropped with its other wishes, unless it is less than the safe distance.
    own = change.min_from_start
    distance = own if own is not None and own < safe_radius(build) else None
    plain = [tile.id for tile in tiles if tile.passable and not tile.hidden]
    yield Spots(build, Whereabouts(on=plain, min_from_start=distance), chance.about("anywhere"), within_reach)

    if build.plan.generator.is_dug:
        where = Whereabouts(on=[tile.id for tile in tiles if tile.diggable], min_from_start=distance)
        yield Spots(build, where, chance.about("in the ground"), within_reach, dug=True)


def _where_it_serves(build: Build[Params], ids: Collection[str]) -> Mask:
    """The cells from which a player can use these things. The key to the stairs must lie before the stairs."""
    canvas = build.canvas
    if build.protection.locked_by in ids:
        return canvas.bits.unpack(reach_of_keyholder(build))
    opened = canvas.passable() & ~marked(canvas.passable(), canvas.sealed)
    return opened | canvas.bits.unpack(canvas.diggable_cells())


def change_things(build: Build[Params], change: Remove | Swap, chance: Chance, tag: str) -> tuple[str, list[Decision]]:
    """Remove or swap things. What the level needs stays, and so does a thing whose replacement cannot go there."""
    canvas = build.canvas
    matching = [thing for thing in canvas.things if _matches(thing, change.which)]
    if build.region is not None:
        matching = [thing for thing in matching if build.region[thing.at[1], thing.at[0]]]
    is_safe, unnamed = build.protection.is_safe_from_changes(canvas), build.uniques.caps.keys() - set(change.which)
    refusals = [
        Rejection(thing.uid, *(("protected", NEEDED) if is_safe(thing) else ("unique", _UNNAMED)))
        for thing in matching
        if is_safe(thing) or thing.species.id in unnamed
    ]
    spared = {each.id for each in refusals}
    struck = [t for t in matching if t.uid not in spared and chance.about(t.at).unit() * 100 < change.chance]
    changed = []
    going: list[Thing] = []
    for thing in struck:
        placed = _swap(build, change, chance, thing, tag, going) if change.op == "swap" else ""
        if isinstance(placed, Rejection):
            refusals.append(placed)
        else:
            going.append(thing)
            why = f"the {thing.species.id} here was taken away"
            changed.append(Decision("thing", placed or None, why, (), thing.at))
    canvas.remove_things(going)
    detail = f"each of {len(matching) - len(spared)} had a chance of {change.chance:g}%"
    decisions = [*build.loot.shape_decisions(), Decision(change.op, str(len(changed)), detail, refusals), *changed]
    return f"{counted(len(changed), 'thing')} {'swapped' if change.op == 'swap' else 'removed'}", decisions


def _swap(
    build: Build[Params], change: Swap, chance: Chance, thing: Thing, tag: str, going: list[Thing]
) -> str | Rejection:
    """Puts in a thing's stand-in, and returns its ids, or why the thing stays.

    `going` are the things that were swapped before it. They are removed together, unless a big thing needs their cells.
    """

    def room_for(size: Point) -> Point | None:
        if size != SMALL and going:
            build.canvas.remove_things(going)
            going.clear()
        return build.canvas.room_for(size, thing.at, instead_of=thing)

    if spent := build.loot.why_spent(change, tag):
        return Rejection(thing.uid, "unique", f"has no stand-in, since {spent}")
    drawn = build.loot.draw_fitting(change, chance.about(thing.at, "into"), lambda size: bool(room_for(size)), tag)
    if drawn is None or (at := room_for(size_of(drawn[0]))) is None:
        return Rejection(thing.uid, "too-big", "stands where its stand-in has no room")
    species, own = drawn[0], change.min_from_start
    usual = safe_radius(build) if is_dangerous(species) else 0
    if is_near_start(build, at, size_of(species), usual if own is None else own):
        return Rejection(thing.uid, "near-start", "stands too near to the start for its stand-in")
    if bars_a_need(build, species, [at]):
        return Rejection(thing.uid, "need-cut-off", "stands where a way down would bar something that the level needs")
    return put(build, build.loot.keep(drawn, tag, tag, at), f"{tag}/{thing.uid}", at, thing.placement, thing.cell)

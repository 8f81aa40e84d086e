"""The ways into and out of a level: the start's tile, how many lead down, where they line up, and their lock."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, count, islice, product

from undercroft.core.chance import Chance, key_of
from undercroft.core.level import Lock, numbered
from undercroft.core.memo import kept
from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import union
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import Decision, Overlay, Step, Telling
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.reach import Reach
from undercroft.engine.finish.ways_down import keyholder, protect_keyholder, things_leading_down, ways_down
from undercroft.engine.generator import generator_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.run.run_map import RunPlan, RunSchedule

LOCK_ID = "stairs"
_MARGIN = 3
_JOINT_TRIES = 4
_EXITS_APART = 8


def dealt_stairs(build: Build[Params]) -> tuple[Point | None, Point | None]:
    """Where `aligned` puts this depth's start and its first exit. Either is None if nothing lines up with it."""
    schedule = build.schedule
    return _dealt_stairs(schedule.run, schedule, build.depth) if schedule.lead.params.stairs.aligned else (None, None)


@kept(16, key=lambda schedule, own_depth: (schedule.seed, own_depth))
def _dealt_stairs(_: RunPlan, schedule: RunSchedule, own_depth: int) -> tuple[Point | None, Point | None]:
    """Several steps of one level ask, and each answer goes through the depths above."""
    first = own_depth
    while _shared_size(schedule, first - 1):
        first -= 1
    above = below = None
    for depth in range(first, own_depth + 1):
        above, below = below, _joint(schedule, depth, below)
    return above, below


def _shared_size(schedule: RunSchedule, depth: int) -> tuple[int, int] | None:
    """The part of the map that a depth shares with the next, if both can line up their stairs."""
    sizes = []
    for plan in (schedule.plans.get(depth), schedule.plans.get(depth + 1)):
        if plan is None or not generator_of(plan).aligns_stairs or (size := generator_of(plan).size) is None:
            return None
        sizes.append(size(plan))
    return min(sizes[0][0], sizes[1][0]), min(sizes[0][1], sizes[1][1])


def _joint(schedule: RunSchedule, depth: int, start: Point | None) -> Point | None:
    """Of a few cells, the farthest from where that depth starts. It is at least half as far as any cell could be."""
    if (size := _shared_size(schedule, depth)) is None:
        return None
    chance, (across, down) = schedule.chance.about("stairs", depth), ((_MARGIN, side - 1 - _MARGIN) for side in size)
    cells = ((chance.about(n).between(across, "x"), chance.about(n).between(down, "y")) for n in count())
    if start is None:
        return next(cells)

    def steps_to(cell: Point) -> int:
        return abs(cell[0] - start[0]) + abs(cell[1] - start[1])

    most = max(map(steps_to, product(across, down)))
    farthest = max(islice(cells, _JOINT_TRIES), key=steps_to)
    return next(cell for cell in chain([farthest], cells) if 2 * steps_to(cell) >= most)


def _ends_the_run(build: Build[Params]) -> bool:
    lead = build.schedule.lead.params
    return not lead.stairs.last and build.depth == lead.depths


def set_ways_down(build: Build[Params]) -> Iterator[Telling]:
    canvas, palette = build.canvas, build.palette
    if tile := build.params.roles.get("start"):
        canvas.paint(Rect(*canvas.start, 1, 1), ord(palette.tiles[tile].glyph))
        yield partial(Step, "stairs", f"The start becomes {tile}", (), [Overlay("spot", [canvas.start])])
    if _ends_the_run(build):
        yield _close_all(build)
    elif down := build.params.stairs.down:
        yield _keep(build, build.chance.about("ways down").between(down, "count"))


def _fill_in(build: Build[Params], exits: Sequence[Point], why: str) -> list[Decision]:
    for cell in exits:
        build.canvas.paint(Rect(*cell, 1, 1), build.palette.floor)
    build.canvas.exits = [cell for cell in build.canvas.exits if cell not in exits]
    return [Decision("exit", None, f"the exit here became floor, since {why}", (), cell) for cell in exits]


def _close_all(build: Build[Params]) -> Telling:
    why, things = "the run ends on this depth", things_leading_down(build)
    build.canvas.remove_things(things)
    # A lock whose holder is gone opens on its cell alone.
    build.canvas.locks[:] = [
        each._replace(uid=None) if each.uid in build.canvas.taken_away else each for each in build.canvas.locks
    ]
    decisions = [
        Decision("thing", None, f"the {each.species.id} was taken away, since {why}", (), each.at) for each in things
    ]
    return partial(
        Step, "stairs", "The last depth has no way down", _fill_in(build, build.canvas.exits, why) + decisions
    )


def _keep(build: Build[Params], wanted: int) -> Telling:
    canvas, chance = build.canvas, build.chance.about("ways down")
    lined_up = dealt_stairs(build)[1]
    order = sorted(chance.shuffled((key_of(cell), cell) for cell in canvas.exits), key=lambda cell: cell != lined_up)
    decisions = [Decision("ways down", str(wanted), f"the level had {counted(len(order), 'exit')}")]
    decisions += _fill_in(build, order[wanted:], f"the recipe asks for {wanted}")
    while len(canvas.exits) < wanted and generator_of(build.plan).digs_exits and (cell := _new_exit(build, chance)):
        canvas.paint(Rect(*cell, 1, 1), build.palette.exit)
        canvas.exits.append(cell)
        decisions.append(
            Decision("exit", f"{cell[0]},{cell[1]}", f"an exit is laid, since the recipe asks for {wanted}", (), cell)
        )
    label = f"{counted(len(canvas.exits), 'way')} down" + (
        f", of {wanted} wanted" if len(canvas.exits) < wanted else ""
    )
    return partial(Step, "stairs", label, decisions, [Overlay("spot", list(canvas.exits))])


def _new_exit(build: Build[Params], chance: Chance) -> Point | None:
    """A free cell in the farther half of the walk, behind no lock or secret.

    If it can be, it is bare floor outside every drawing, apart from the other exits, and has room round it.
    """
    canvas, bits = build.canvas, build.canvas.bits
    plain = canvas.plain_cells() & ~bits.of(cell for lock in canvas.locks for cell in lock.cells)
    rings = list(bits.rings(bits.bit(*canvas.start), plain))[1:]
    taken = bits.of([*canvas.covered(), *(lock.key for lock in canvas.locks), *canvas.exits, *build.protection.cells])
    free = union(rings[len(rings) // 2 :]) & ~taken
    wishes = (
        bits.pack(canvas.tiles() == build.palette.floor),
        ~union(bits.rect(placement.rect) for placement in canvas.placements),
        ~union(bits.rect(Rect(*cell, 1, 1).grown(_EXITS_APART)) for cell in canvas.exits),
        ~bits.around(bits.everything & ~plain),
    )
    protect_keyholder(build)
    reach = Reach(build) if build.params.stairs.locked_by else None
    while best := free:
        for wish in wishes:
            best = best & wish or best
        cell = chance.one_of(best, len(canvas.exits))
        if not (reach and reach.lost_with_ways_down(cell)):
            return bits.point(cell)
        free ^= cell
    return None


def lock_ways_down(build: Build[Params]) -> Iterator[Telling]:
    """Last of all, so that it also governs a way down that a change or an event has added."""
    canvas, name = build.canvas, build.params.stairs.locked_by
    if _ends_the_run(build) and things_leading_down(build):
        yield _close_all(build)
    if name is None or not (cells := ways_down(build)):
        return
    holder = keyholder(build)
    if holder is None:
        has_one = any(thing.species.id == name for thing in canvas.things)
        lack = f"no '{name}' can be reached without a secret or a way down" if has_one else f"there is no '{name}'"
        fix = f'Require an encounter with it, or end the changes with one of `thing = "{name}"` and `at_least = 1`.'
        raise build.failure("no-keyholder", f"The ways down cannot be locked: {lack}.", fix, ("stairs", "locked_by"))
    lock_id = numbered(LOCK_ID, 1 + sum(lock.id.partition("#")[0] == LOCK_ID for lock in canvas.locks))
    canvas.locks.append(Lock(lock_id, cells, holder.at, holder.uid))
    decision = Decision(
        "key", holder.uid, f"the farthest {name} that needs no secret opens the ways down", (), holder.at
    )
    yield partial(
        Step,
        "lock",
        f"The ways down are locked until the {name} is reached",
        [decision],
        [Overlay("spot", [holder.at, *cells])],
    )

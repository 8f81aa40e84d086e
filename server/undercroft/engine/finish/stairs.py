"""The key `stairs`: the start's tile, how many ways lead down, where they line up, and their lock."""

from collections.abc import Iterator, Sequence
from functools import partial

from pydantic import Field

from undercroft.core.chance import Chance, key_of
from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, counted
from undercroft.core.space.bitgrid import preferring, union
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.cells import of_tiles
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.keys import SharedKey, Stage
from undercroft.engine.finish.reach import Reach
from undercroft.engine.finish.ways_down import keyholder, protect_keyholder, things_leading_down, ways_down
from undercroft.engine.placing.doors import add_lock
from undercroft.engine.recipe.params import Params
from undercroft.engine.run.deal import Turn
from undercroft.engine.run.stair_joints import deal_stair_joints
from undercroft.library.models.fields import Count, Model, Name
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

LOCK_ID = "stairs"
_EXITS_APART = 8


class StairsParams(Model):
    """The ways down."""

    down: Count | None = Field(default=None, description="How many ways down; the other exits become floor.")
    last: bool = Field(default=True, description="Whether the run's last depth has a way down.")
    aligned: bool = Field(default=False, description="A depth starts on the cell where the one above ends.")
    locked_by: Name | None = Field(default=None, description="The ways down are locked until this thing is reached.")


def _start_tile_errors(source: Source, _: StairsParams, params: Params, library: Snapshot) -> Iterator[Problem]:
    tile = library.require_manifest().tiles.get(params.roles.get("start", ""))
    if tile and (not tile.passable or tile.hidden):
        message = f"The start tile, '{params.roles['start']}', must be passable and not hidden."
        yield source.error("bad-role", message, "Change the tile or the role.", key=("roles", "start"))


def _is_an_end(build: Build[Params]) -> bool:
    """Whether the level must have no way down: it ends a branch, or a run whose `last` is false."""
    is_last = build.level.down is None and not build.is_as_drawn
    return is_last and (build.level.branch is not None or not STAIRS.of(build.run.lead).last)


def set_ways_down(build: Build[Params]) -> Iterator[LazyStep]:
    if build.is_as_drawn:
        return
    canvas, palette, stairs = build.canvas, build.palette, STAIRS.of(build.plan)
    build.protection.locked_by = stairs.locked_by
    if tile := build.params.roles.get("start"):
        canvas.paint(Rect(*canvas.start, 1, 1), ord(palette.tiles[tile].glyph))
        yield partial(Step, "stairs", f"The start becomes {tile}", (), [Overlay("spot", [canvas.start])])
    if _is_an_end(build):
        yield _close_all(build)
    elif down := stairs.down:
        yield _keep(build, build.chance.about("ways down").between(down, "count"))


def _fill_in(build: Build[Params], exits: Sequence[Point], why: str) -> list[Decision]:
    for cell in exits:
        build.canvas.paint(Rect(*cell, 1, 1), _floor_round(build, cell))
    build.canvas.exits = [cell for cell in build.canvas.exits if cell not in exits]
    return [Decision("exit", None, f"the exit here became floor, since {why}", (), cell) for cell in exits]


def _floor_round(build: Build[Params], cell: Point) -> int:
    """The code of the floor that is commonest round a cell, since parts of a level may have floors of their own."""
    near = build.canvas.tiles()[Rect(*cell, 1, 1).grown(1).clipped(*build.canvas.bounds[2:]).slices]
    return max((ord(build.palette.tiles[each].glyph) for each in build.floors), key=lambda code: (near == code).sum())


def _close_all(build: Build[Params]) -> LazyStep:
    why, things = f"the {'branch' if build.level.branch else 'run'} ends on this depth", things_leading_down(build)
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


def _keep(build: Build[Params], wanted: int) -> LazyStep:
    canvas, chance = build.canvas, build.chance.about("ways down")
    lined_up = build.level.exit
    order = sorted(chance.shuffled((key_of(cell), cell) for cell in canvas.exits), key=lambda cell: cell != lined_up)
    decisions = [Decision("ways down", str(wanted), f"the level had {counted(len(order), 'exit')}")]
    decisions += _fill_in(build, order[wanted:], f"the recipe asks for {wanted}")
    while len(canvas.exits) < wanted and build.plan.generator.digs_exits and (cell := _new_exit(build, chance)):
        canvas.paint(Rect(*cell, 1, 1), build.palette.exit)
        canvas.exits.append(cell)
        decisions.append(
            Decision("exit", f"{cell[0]},{cell[1]}", f"an exit is laid, since the recipe asks for {wanted}", (), cell)
        )
    label = f"{counted(len(canvas.exits), 'way')} down"
    label += f", of {wanted} wanted" if len(canvas.exits) < wanted else ""
    return partial(Step, "stairs", label, decisions, [Overlay("spot", list(canvas.exits))])


def _new_exit(build: Build[Params], chance: Chance) -> Point | None:
    """Pick a free cell for another exit, in the farther half of the walk and behind no lock or secret.

    A generator may name other cells instead. If it can be, it is bare floor outside every drawing, apart from the
    other exits, and has room round it.
    """
    canvas, bits = build.canvas, build.canvas.bits
    plain = canvas.plain_cells() & ~bits.of(cell for lock in canvas.locks for cell in lock.cells)
    rings = list(bits.rings(bits.bit(*canvas.start), plain))[1:]
    taken = bits.of([*canvas.covered(), *(lock.key for lock in canvas.locks), *canvas.exits, *build.protection.cells])
    far = union(rings[len(rings) // 2 :]) if build.exit_ground is None else bits.pack(build.exit_ground) & plain
    free = far & ~taken & ~bits.bit(*canvas.start)
    wishes = (
        bits.pack(of_tiles(build, build.floors)),
        ~union(bits.rect(placement.rect) for placement in canvas.placements),
        ~union(bits.rect(Rect(*cell, 1, 1).grown(_EXITS_APART)) for cell in canvas.exits),
        bits.interior(plain),
    )
    protect_keyholder(build)
    reach = Reach(build) if build.protection.locked_by else None
    while free:
        cell = chance.one_of(preferring(free, *wishes), len(canvas.exits))
        if not (reach and reach.lost_with_ways_down(cell)):
            return bits.point(cell)
        free ^= cell
    return None


def lock_ways_down(build: Build[Params]) -> Iterator[LazyStep]:
    """Lock the ways down. This comes last, so that it covers those that a change or an event has added."""
    canvas, name = build.canvas, build.protection.locked_by
    if _is_an_end(build) and things_leading_down(build):
        yield _close_all(build)
    if name is None or not (cells := ways_down(build)):
        return
    holder = keyholder(build)
    if holder is None:
        has_one = any(thing.species.id == name for thing in canvas.things)
        lack = f"no '{name}' can be reached without a secret or a way down" if has_one else f"there is no '{name}'"
        lack += ", however like keys are spent" * bool(has_one and build.protection.at_risk)
        fix = f'Require an encounter with it, or end the changes with one of `thing = "{name}"` and `at_least = 1`.'
        if any(each.prop == name for each in build.shortfalls):
            fix = "Its `at_least` found no cell. Make room for it, or lower `safe_distance` or its `min_from_start`."
        if name in build.palette.manifest.uniques and not has_one:
            fix = "It is unique, and no copy is left for this level. Raise its `max_per_run`, or lock fewer depths."
        raise build.failure("no-keyholder", f"The ways down cannot be locked: {lack}.", fix, ("stairs", "locked_by"))
    add_lock(canvas, LOCK_ID, cells, holder.at, holder.uid)
    why = f"the farthest {name} that needs no secret opens the ways down"
    label = f"The ways down are locked until the {name} is reached"
    decision = Decision("key", holder.uid, why, (), holder.at)
    yield partial(Step, "lock", label, [decision], [Overlay("spot", [holder.at, *cells])])


STAIRS: SharedKey[StairsParams] = SharedKey(
    name="stairs",
    help="manual/runs#stairs",
    rank=70,
    model=(StairsParams, StairsParams()),
    references={"things": [("stairs", "locked_by")]},
    is_section=True,
    errors=_start_tile_errors,
    when_alone={},
    dealers={Turn.STAIRS: lambda run: deal_stair_joints(run) if STAIRS.of(run.lead).aligned else run},
    steps={Stage.STAIRS: set_ways_down, Stage.LOCKS: lock_ways_down},
)
OFFER = Offer(STAIRS)

"""An event's changes to things. Things never block, so these cannot cut a level."""

from collections.abc import Sequence

from undercroft.core.chance import Chance
from undercroft.core.geometry import Point
from undercroft.core.level import Species, Thing, numbered
from undercroft.core.problems import counted
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build import Build
from undercroft.engine.events.cells import beside, marked, near_start, of_tiles, some_of
from undercroft.engine.params import Params
from undercroft.library.kinds.events import Add, Remove, Swap


def _matches(thing: Thing, names: Sequence[str]) -> bool:
    return thing.species.id in names or thing.species.kind in names


def _place(build: Build[Params], species: Sequence[Species], uid: str, at: Point, placement: str, cell: Point) -> str:
    """Put the things on one cell, and return their ids as the trace words them."""
    for number, each in enumerate(species, 1):
        build.canvas.place(numbered(uid, number), each, at, placement, cell)
    return " + ".join(each.id for each in species)


def add_things(build: Build[Params], change: Add, chance: Chance, tag: str) -> tuple[str, list[Decision]]:
    canvas = build.canvas
    free = of_tiles(build, change.on or [build.palette.roles.floor])
    reached = canvas.passable() & ~marked(free, canvas.sealed)
    free &= beside(reached) & ~near_start(build, free, change.min_from_start)
    free &= ~marked(free, [canvas.start, *canvas.exits, *canvas.sealed, *(thing.at for thing in canvas.things)])
    if change.near:
        free &= marked(free, [thing.at for thing in canvas.things if _matches(thing, change.near)], change.within)
    before, choices = len(canvas.things), int(free.sum())
    decisions = []
    for x, y in some_of(free, change.count, chance):
        species, _ = build.loot.draw(change, chance.about((x, y)))
        placed = _place(build, species, f"{tag}/{x},{y}", (x, y), tag, (x, y))
        decisions.append(Decision("thing", placed or None, f"added on one of {choices} free cells", (), (x, y)))
    return f"{counted(len(canvas.things) - before, 'thing')} added", build.loot.shape_decisions() + decisions


def change_things(build: Build[Params], change: Remove | Swap, chance: Chance, tag: str) -> tuple[str, list[Decision]]:
    """What the recipe requires stays, and so does every key."""
    canvas = build.canvas
    keys = {lock.key for lock in canvas.locks}
    matching = [thing for thing in canvas.things if _matches(thing, change.which)]
    kept = [
        thing for thing in matching if thing.at in keys or not build.protected.isdisjoint((thing.uid, thing.placement))
    ]
    spared = {thing.uid for thing in kept}
    struck = [t for t in matching if t.uid not in spared and chance.about(t.at).unit() * 100 < change.chance]
    canvas.remove_things(struck)

    refusals = [Rejection(thing.uid, "protected", "is required, or is a lock's key") for thing in kept]
    detail = f"each of {len(matching) - len(kept)} had a chance of {change.chance:g}%"
    decisions = [Decision(change.op, str(len(struck)), detail, refusals)]
    for thing in struck:
        placed = ""
        if change.op == "swap":
            species, _ = build.loot.draw(change, chance.about(thing.at, "into"))
            placed = _place(build, species, f"{tag}/{thing.uid}", thing.at, thing.placement, thing.cell)
        decisions.append(Decision("thing", placed or None, f"the {thing.species.id} here was taken away", (), thing.at))
    done = "swapped" if change.op == "swap" else "removed"
    return f"{counted(len(struck), 'thing')} {done}", build.loot.shape_decisions() + decisions

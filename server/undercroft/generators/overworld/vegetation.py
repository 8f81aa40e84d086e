"""Woods from noise, with clearings round roads and sites. Then whatever they cut off is joined up or grown over."""

from undercroft.core.problems import counted
from undercroft.core.trace import Decision, FieldOverlay, LazyStep, Step
from undercroft.generators.overworld.cells import BITS, INSIDE, WHOLE, spread
from undercroft.generators.overworld.chunk import Chunk
from undercroft.generators.overworld.pathfinding import cheapest_way, partition

_FRINGE = 130
_WORTH_A_WAY = 30
"""A glade of this many cells gets a way to it."""
_MOST_SEALED_PERCENT = 2.5


def grow(chunk: Chunk) -> LazyStep:
    land = chunk.land
    treeline = 900 - int(chunk.build.params.terrain.forest * 14)
    soil = chunk.open_cells() & ~chunk.built & ~chunk.trodden & ~land.shore
    thicket = soil & ~spread(chunk.built, 3) & ~spread(chunk.paved, 2) & ~BITS.beside(chunk.trodden)
    fringe = soil & ~spread(chunk.built, 2) & ~BITS.beside(chunk.paved) & BITS.pack(land.growth > treeline - _FRINGE)
    # Lone trees thin out with the distance from the forest.
    lone = land.speckle < (land.growth - treeline + 3 * _FRINGE) // 4
    trees = thicket & BITS.pack((land.growth > treeline) | lone)
    chunk.lay(fringe & ~trees & ~land.highland, "woods")
    chunk.lay(trees, "tree")
    joined, overgrown = _join_up(chunk)

    def tell() -> Step:
        decisions = [
            Decision("glades", f"{joined} joined", f"each of {_WORTH_A_WAY} cells or more gets a way to it"),
            Decision("overgrown", counted(overgrown, "cell"), "they were cut off, and too few to join"),
            Decision("pockets", str(len(chunk.pockets)), "they lie at the edge, where a neighbour may reach them"),
        ]
        shade = ((land.growth - treeline) // 90 + 6).clip(0, 9)
        return Step(
            "vegetation", f"Woods grow in chunk {chunk.name}", decisions, [FieldOverlay("growth", WHOLE, shade)]
        )

    return tell


def _join_up(chunk: Chunk) -> tuple[int, int]:
    """Join cut-off glades to the roads or grow them over. Return the glades joined and the cells overgrown."""
    land, opened = chunk.land, chunk.open_cells()
    main = BITS.flood(chunk.trodden, opened)
    chunk.canvas.sealed = [cell for cell in chunk.canvas.sealed if not BITS.bit(*cell) & main]
    walking = chunk.canvas.bits
    # A site may be drawn with diagonal joins, and a pocket could be entered by one.
    main_with_sites = walking.flood(main, main | (opened & chunk.built))
    apart = opened & ~main_with_sites & ~BITS.of(chunk.canvas.sealed)
    most_sealed = _MOST_SEALED_PERCENT if walking.MOVES == 4 else 0
    # The outermost cells, and water near them, must stay as the neighbour expects.
    diggable = INSIDE[1] & ~chunk.built & ~(land.water & ~INSIDE[3])
    spare, joined, overgrown = int(main.bit_count() * most_sealed / 100), 0, 0
    for glade in sorted(BITS.regions(apart), key=int.bit_count):
        size, is_at_edge = glade.bit_count(), bool(glade & ~INSIDE[1])
        if glade & main:
            continue
        if size >= _WORTH_A_WAY or (is_at_edge and size > spare):
            costs = partition((opened, 1), (land.water, 4), (chunk.mountains, 4), (-1, 2), within=diggable | main)
            if way := BITS.of(cheapest_way(glade, main, costs, land.water)) & ~opened:
                chunk.lay(way, "woods")
                chunk.lay(way & chunk.mountains, "hills")
                chunk.lay(way & land.water, "bridge")
                opened |= way
                main = BITS.flood(main, opened)
                joined += 1
                continue
        if is_at_edge and size <= spare:
            chunk.pockets.append(glade)
            spare -= size
        else:
            is_crag = not BITS.beside(glade) & ~glade & ~chunk.mountains
            chunk.lay(glade, "mountain" if is_crag else "tree")
            opened &= ~glade
            overgrown += size
    chunk.pockets = [pocket for pocket in chunk.pockets if not pocket & main]
    return joined, overgrown

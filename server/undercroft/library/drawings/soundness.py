"""Whether one roll of a drawing keeps the rules for levels: ways, locks and things."""

from collections.abc import Iterator
from typing import NamedTuple

from undercroft.core.problems import counted
from undercroft.core.space.bitgrid import BitGrid, CellSet, union
from undercroft.core.space.geometry import Rect
from undercroft.core.space.moves import slips_past
from undercroft.library.drawings.drawing import Layers

MAX_SLOTS = 256


class Fault(NamedTuple):
    code: str
    message: str
    fix: str
    cells: CellSet


class Verdict(NamedTuple):
    layers: Layers
    reached: CellSet
    sealed: CellSet
    """Passable cells that are cut off on purpose."""
    faults: list[Fault]


def judge(bits: BitGrid, layers: Layers, entry: CellSet, origin: str) -> Verdict:
    """Check one roll against the rules, walking in at `entry`. Messages call that place `origin`."""
    reached = bits.explore(entry, layers.passable, layers.locks, layers.keys)
    stranded = layers.passable & ~reached
    sealed = bits.flood(layers.sealed, stranded)
    faults = list(_key_faults(layers))
    if not faults:
        faults += [_cut_off(bits, layers, region, reached, origin) for region in bits.regions(stranded & ~sealed)]
    if buried := layers.things & ~bits.near(layers.passable):
        message = "A thing is buried: no open cell is beside it."
        faults.append(Fault("buried-thing", message, "Move it, or open a cell beside it.", buried))
    if layers.footprints or layers.slots or layers.locks:
        faults += _shape_faults(bits, layers)
    return Verdict(layers, reached, sealed, faults)


def rectangles_in(bits: BitGrid, cells: CellSet) -> list[Rect]:
    """The box round each connected part. Parts that touch only at a corner are separate, even with eight moves."""
    straight = BitGrid(bits.width, bits.height)
    return [straight.box(part) for part in straight.regions(cells)]


def has_footing(bits: BitGrid, layers: Layers, footprint: Rect) -> bool:
    """Whether a big thing's cells are all open, or all drawn solid, as for a thing set into a wall."""
    cells = bits.rect(footprint)
    is_whole = cells.bit_count() == footprint.width * footprint.height and not cells & layers.blank
    return is_whole and cells & layers.passable in (0, cells)


def _shape_faults(bits: BitGrid, layers: Layers) -> Iterator[Fault]:
    for rect in (rect for rect in layers.footprints if not has_footing(bits, layers, rect)):
        message = f"A thing of {rect.width}×{rect.height} at {list(rect[:2])} overlaps a wall."
        fix = "It reaches right and down from its glyph. Move it, or open those cells."
        yield Fault("thing-too-big", message, fix, bits.rect(rect))
    slots = [(glyph, rect) for glyph, cells in layers.slots.items() for rect in rectangles_in(bits, cells)]
    if len(slots) > MAX_SLOTS:
        yield Fault("too-many-pieces", f"It has room for over {MAX_SLOTS} pieces.", "Draw fewer, larger ones.", 0)
    for glyph, rect in slots:
        if bits.rect(rect) & ~layers.slots[glyph]:
            message = f"The cells of '{glyph}' at {list(rect[:2])} take a piece, but are no rectangle."
            fix = "Fill the rectangle out, or give pieces that touch a glyph each."
            yield Fault("piece-not-rectangle", message, fix, bits.rect(rect) & layers.slots[glyph])
    if leaking := slips_past(bits, layers.passable, union(layers.locks.values()) & ~layers.exits):
        fix = "Wall one of the cells where its two sides touch."
        yield Fault("diagonal-leak", "A diagonal move gets round a lock.", fix, leaking)


def _key_faults(layers: Layers) -> Iterator[Fault]:
    for name, cells in layers.locks.items():
        keys = layers.keys.get(name, 0)
        if not keys:
            fix = f'Draw a glyph whose legend entry has `opens = "{name}"`.'
            yield Fault("missing-key-cell", f"The lock '{name}' has no key.", fix, cells)
        elif keys.bit_count() > 1:
            message = f"The lock '{name}' has {keys.bit_count()} keys."
            yield Fault("several-keys", message, "Keep one of them.", keys)


def _cut_off(bits: BitGrid, layers: Layers, region: CellSet, reached: CellSet, origin: str) -> Fault:
    for name, cells in layers.locks.items():
        if cells & region & bits.near(reached):
            message = f"The key to '{name}' cannot be reached before its lock."
            return Fault("key-out-of-reach", message, "Move the key outside.", cells | layers.keys[name])
    size = counted(region.bit_count(), "open cell")
    if corners := bits.around(reached) & region:
        message = f"Floor is joined only diagonally, and moves are four-way: that cuts off {size}."
        fix = "Open one of the two cells at the corner, or set `moves = 8` in library.toml."
        return Fault("diagonal-join", message, fix, corners | (bits.around(corners) & reached))
    fix = "Join them up, or mark the pocket with a legend entry that has `sealed = true`."
    return Fault("unreachable", f"{size.capitalize()} cannot be reached from {origin}.", fix, region)

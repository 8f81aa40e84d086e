"""Whether one roll of a drawing keeps the rules for levels: ways, locks and things."""

from collections.abc import Iterator
from typing import NamedTuple

from undercroft.core.bitgrid import BitGrid, CellSet
from undercroft.core.problems import counted
from undercroft.library.drawings.drawing import Layers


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
    """Walk in at `entry`, which messages call `origin`."""
    reached = bits.explore(entry, layers.passable, layers.locks, layers.keys)
    stranded = layers.passable & ~reached
    sealed = bits.flood(layers.sealed, stranded)
    faults = list(_key_faults(layers))
    if not faults:
        faults += [_cut_off(bits, layers, region, reached, origin) for region in bits.regions(stranded & ~sealed)]
    if buried := layers.things & ~bits.beside(layers.passable):
        message = "A thing is buried: no open cell is beside it."
        faults.append(Fault("buried-thing", message, "Move it, or open a cell beside it.", buried))
    return Verdict(layers, reached, sealed, faults)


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
        if cells & region & bits.beside(reached):
            message = f"The key to '{name}' cannot be reached before its lock."
            return Fault("key-out-of-reach", message, "Move the key outside.", cells | layers.keys[name])
    size = counted(region.bit_count(), "open cell")
    if corners := bits.around(reached) & region:
        message = f"Floor is joined only diagonally, and moves are four-way: that cuts off {size}."
        fix = "Open one of the two cells at the corner."
        return Fault("diagonal-join", message, fix, corners | bits.around(corners) & reached)
    fix = "Join them up, or mark the pocket with a legend entry that has `sealed = true`."
    return Fault("unreachable", f"{size.capitalize()} cannot be reached from {origin}.", fix, region)

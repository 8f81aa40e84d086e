"""The undrawn ground within an encounter that stands in open country, which can be walked over."""

from undercroft.core.space.bitgrid import BitGrid, CellSet, union
from undercroft.library.drawings.drawing import Layers


def open_ground(bits: BitGrid, layers: Layers, undrawn: CellSet, entry: CellSet) -> CellSet:
    """The cells of `undrawn` that can be reached from `entry`, and that no wall will stand on.

    Walls go round whatever lies behind a lock or a secret, or is sealed. A part that stands by itself is
    entered from its lowest open cell, as the whole site is.
    """
    plain = layers.passable & ~layers.hidden & ~union(layers.locks.values())
    sealed = bits.flood(layers.sealed, layers.passable)
    joined = bits.flood(entry, layers.passable)
    if entry & sealed or not entry & plain:
        return 0
    public = bits.flood(entry, plain)
    for part in bits.regions(layers.passable & ~joined & ~sealed):
        if edge := part & plain & bits.near(undrawn):
            last_cell = 1 << (edge.bit_length() - 1)
            public |= bits.flood(last_cell, plain)
    unwalled = undrawn & ~bits.around(layers.passable & ~public)
    return bits.flood(entry, public | unwalled) & undrawn

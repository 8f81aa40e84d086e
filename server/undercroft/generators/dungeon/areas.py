"""The rooms that accretion joined, as the finished level has them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from undercroft.core.canvas import Canvas
from undercroft.core.level import Record
from undercroft.core.space.bitgrid import BitGrid, CellSet


class Accreted(NamedTuple):
    id: str
    shape: str
    cells: CellSet
    with_hallway: CellSet


class _Area(NamedTuple):
    bits: BitGrid
    room: Accreted
    cells: CellSet
    doors: CellSet

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.room.id,
            "shape": self.room.shape,
            "rect": [*self.bits.box(self.cells)],
            "cells": self.bits.json_cells(self.cells),
            "doors": self.bits.json_cells(self.doors),
        }


class Areas(Iterable[Record]):
    """The level's `areas`. They are worked out when read, since later steps take cells and whole rooms away."""

    def __init__(self, canvas: Canvas, rooms: Sequence[Accreted], doorways: CellSet, replaced: set[str]) -> None:
        """Keep the rooms, of which those `replaced` by encounters will not be listed."""
        self._canvas, self._rooms, self._doorways, self._replaced = canvas, rooms, doorways, replaced

    def __iter__(self) -> Iterator[Record]:
        bits = BitGrid(self._canvas.bounds.width, self._canvas.bounds.height)
        opened = bits.pack(self._canvas.passable())
        for room in self._rooms:
            if room.id not in self._replaced and (cells := room.cells & opened):
                yield _Area(bits, room, cells, bits.beside(room.with_hallway) & self._doorways & opened & ~cells)

"""The shapes of rooms and lakes, as sets of cells in the top left corner of the map."""

from collections.abc import Callable
from functools import lru_cache, partial
from math import isqrt
from typing import Annotated, NamedTuple, Protocol

import numpy as np
from pydantic import AfterValidator

from undercroft.core.chance import Chance
from undercroft.core.space.bitgrid import BitGrid, CellSet, lowest
from undercroft.core.space.geometry import Rect
from undercroft.library.models.fields import MAX_SIDE, Span


def _on_a_map(span: tuple[int, int]) -> tuple[int, int]:
    if span[1] > MAX_SIDE:
        raise ValueError(f"may be at most {MAX_SIDE}")
    return span


Lengths = Annotated[Span, AfterValidator(_on_a_map)]


class ShapeKeys(Protocol):
    """The keys of a recipe that say how large its generated rooms are, and how a cave grows."""

    @property
    def room_width(self) -> tuple[int, int]: ...
    @property
    def room_height(self) -> tuple[int, int]: ...
    @property
    def cave_width(self) -> tuple[int, int]: ...
    @property
    def cave_height(self) -> tuple[int, int]: ...
    @property
    def cave_fill(self) -> float: ...
    @property
    def cave_rounds(self) -> int: ...


class Shape(NamedTuple):
    cells: CellSet
    width: int
    height: int

    @classmethod
    def of(cls, bits: BitGrid, cells: CellSet) -> "Shape":
        x, y, width, height = bits.box(cells)
        return cls(cells >> (y * bits.stride + x), width, height)


@lru_cache(maxsize=256)
def _ellipse(stride: int, width: int, height: int) -> CellSet:
    cells = 0
    for y in range(height):
        # This uses only whole numbers, so that every platform draws the same cells.
        span = isqrt(width * width * (height * height - (2 * y + 1 - height) ** 2)) // height
        span = max(span + (width - span) % 2, 2 - width % 2)
        cells |= ((1 << span) - 1) << (y * stride + (width - span) // 2)
    return cells


def blob(bits: BitGrid, chance: Chance, width: int, height: int, params: ShapeKeys) -> CellSet:
    """The largest region that a cellular automaton leaves in a box; 0 if it leaves none."""
    stride, box = bits.stride, bits.rect(Rect(0, 0, width, height))
    seeded = np.frombuffer(chance.noise(height * stride), np.uint8) < round(params.cave_fill * 2.56)
    alive = int.from_bytes(np.packbits(seeded, bitorder="little").tobytes(), "little") & box
    for _ in range(params.cave_rounds):
        # A cell lives if five of the nine around and on it do. The counts are added up bit by bit, for all at once:
        # `ones` and `twos` count a row of three, and the nine come to one + 2 * (two + carry) + 4 * four.
        left, right = alive << 1, alive >> 1
        ones, twos = left ^ alive ^ right, (left & right) | (alive & (left | right))
        above, below = ones << stride, ones >> stride
        one, carry = above ^ ones ^ below, (above & below) | (ones & (above | below))
        above, below = twos << stride, twos >> stride
        two, four = above ^ twos ^ below, (above & below) | (twos & (above | below))
        alive = ((four & (one | two | carry)) | (two & carry & one)) & box
    largest = 0
    while alive.bit_count() > largest.bit_count():
        region = bits.flood(lowest(alive), alive)
        largest, alive = max(largest, region, key=int.bit_count), alive ^ region
    return largest


class Shaper:
    def __init__(self, bits: BitGrid, params: ShapeKeys) -> None:
        self._bits, self._params = bits, params
        self._makers: dict[str, Callable[[Chance, int, int], int]] = {
            "rectangles": self._rectangles,
            "cross": partial(self._bars, centred=True),
            "circle": self._circle,
            "clump": self._clump,
            "cave": lambda chance, width, height: blob(bits, chance, width, height, params),
        }

    def make(self, name: str, chance: Chance) -> Shape:
        bits, params = self._bits, self._params
        spans = (params.cave_width, params.cave_height) if name == "cave" else (params.room_width, params.room_height)
        width = max(2, min(chance.between(spans[0], "width"), bits.width - 4))
        height = max(2, min(chance.between(spans[1], "height"), bits.height - 4))
        cells = self._makers[name](chance, width, height)
        return Shape.of(bits, cells if cells.bit_count() >= 4 else bits.rect(Rect(0, 0, min(width, 4), min(height, 3))))

    def _bars(self, chance: Chance, width: int, height: int, *, centred: bool) -> CellSet:
        """Two crossing bars, one as wide as the box and one as tall."""
        narrow = chance.between((min(3, width), max(min(3, width), width * 2 // 3)), "narrow")
        low = chance.between((2, max(2, height * 2 // 3)), "low")
        if centred:
            narrow, low = narrow + (width - narrow) % 2, low + (height - low) % 2
            x, y = (width - narrow) // 2, (height - low) // 2
        else:
            x, y = chance.between((0, width - narrow), "x"), chance.between((0, height - low), "y")
        return self._bits.rect(Rect(0, y, width, low)) | self._bits.rect(Rect(x, 0, narrow, height))

    def _rectangles(self, chance: Chance, width: int, height: int) -> CellSet:
        if chance.comes_up(35, "single"):
            return self._bits.rect(Rect(0, 0, max(2, width * 2 // 3), max(2, height * 3 // 4)))
        return self._bars(chance, width, height, centred=False)

    def _circle(self, chance: Chance, width: int, height: int) -> CellSet:
        bits = self._bits
        side = min(max(5, (width + height) // 2), bits.width - 4, bits.height - 4)
        cells = _ellipse(bits.stride, side, side)
        if side >= 9 and chance.comes_up(50, "ring"):
            cells &= ~(_ellipse(bits.stride, side - 6, side - 6) << (3 * bits.stride + 3))
        return cells

    def _clump(self, chance: Chance, width: int, height: int) -> CellSet:
        """A few overlapping discs, each centred on a cell of those before it."""
        bits = self._bits
        centres = bits.rect(Rect(0, 0, max(width - 4, 1), max(height - 3, 1))) << (2 * bits.stride + 2)
        cells, allowed = 0, centres
        for number in range(chance.between((3, 8), "discs")):
            radius = 2 if chance.comes_up(70, -1 - number) else 1
            corner = chance.one_of(allowed, number) >> (radius * (bits.stride + 1))
            cells |= corner * _ellipse(bits.stride, 2 * radius + 1, 2 * radius + 1)
            allowed = cells & centres
        return cells

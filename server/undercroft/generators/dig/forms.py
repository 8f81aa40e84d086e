"""One roll of a pattern, as a picture of ranks in which 0 is ground. It is all whole numbers, as noise is."""

from collections.abc import Callable
from itertools import count

import numpy as np

from undercroft.core.chance import Chance
from undercroft.core.noise import Field
from undercroft.generators.dig.waves import SWING, swells, wave
from undercroft.library.kinds.patterns import PatternFile

_FINE = 16
"""Fine positions are counted in this many parts of a cell."""
_LEAST_BRANCH = 4


class Sketch:
    def __init__(self, pattern: PatternFile, chance: Chance, width: int, chaos: float, most_rows: int) -> None:
        """Roll the pattern's height and mirroring. It shrinks to `most_rows`, but not below its own least height."""
        self.pattern, self.chance, self.width, self.chaos = pattern, chance, width, chaos
        self.rows = max(min(chance.between(pattern.rows, "rows"), most_rows), pattern.rows[0])
        self.is_mirrored = pattern.mirror and chance.comes_up(50, "mirror")

    def picture(self) -> Field:
        """The rank of each cell, in an array as wide as the site."""
        picture = _FORMS[self.pattern.form](self)
        return picture[:, ::-1] if self.is_mirrored else picture

    def bands(self, across: Field) -> Field:
        """The rank of the band that each distance `across` the bands falls in. A negative distance gives 0."""
        ranks, chance, farthest = [0], self.chance.about("bands"), int(across.max())
        for band in count():
            ranks += [self.pattern.ranks[band % len(self.pattern.ranks)]] * chance.between(self.pattern.thickness, band)
            if len(ranks) > farthest + 1:
                break
        return np.array(ranks, dtype=np.int64).take(across + 1, mode="clip")

    def sway(self, topic: str, length: int, most: int) -> Field:
        """For each of `length` places along a line, how far chaos pushes the line aside."""
        return wave(self.chance.about(topic), length, 5, most * self.chaos / 100)

    def tilt(self) -> Field:
        return np.arange(self.width, dtype=np.int64) * round(self.pattern.slope * _FINE) // _FINE


def _folded(sketch: Sketch, drop: Field) -> Field:
    """Draw bands that all follow the line `drop`. If it is too steep for the rows, they become slanting stripes."""
    drop = drop - drop.min()
    across = np.arange(sketch.rows)[:, None] - drop
    thickness = sketch.rows - int(drop.max())
    if thickness >= sketch.pattern.thickness[0]:
        return np.where(across < thickness, sketch.bands(across), 0)
    return sketch.bands(across - across.min())


def _strata(sketch: Sketch) -> Field:
    return _folded(sketch, sketch.tilt() + sketch.sway("sway", sketch.width, 3))


def _zigzag(sketch: Sketch) -> Field:
    half = max(sketch.width // (2 * sketch.chance.between(sketch.pattern.count, "count")), 1)
    along = np.arange(sketch.width) + sketch.chance.below(2 * half, "phase")
    teeth = abs(along % (2 * half) - half) * min(half, sketch.rows // 2) // half
    return _folded(sketch, teeth + sketch.tilt() + sketch.sway("sway", sketch.width, 1))


def _storm(sketch: Sketch) -> Field:
    """Draw rings round an eye, half again as wide as they are tall. The first rank is the outermost."""
    rows, width, chance = sketch.rows, sketch.width, sketch.chance
    half_width = min(3 * rows // 4, width // 2)
    middle = chance.between((half_width, width - half_width), "x")
    dx = (2 * (np.arange(width) - middle) + 1) * _FINE // 2
    dy = (2 * np.arange(rows)[:, None] + 1 - rows) * _FINE // 2 - dx * round(sketch.pattern.slope * _FINE) // _FINE
    squared = (dx * rows // (2 * max(half_width, 1))) ** 2 + dy**2
    distance = np.searchsorted(np.arange(1, (rows + 2) * _FINE) ** 2, squared, side="right")
    churn = swells(chance.about("churn"), 1, (width, rows), (4, 4))[0] * round(sketch.chaos) * _FINE // (50 * SWING)
    return sketch.bands((rows * _FINE // 2 - distance + churn) // _FINE)


def _veins(sketch: Sketch) -> Field:
    pattern, picture = sketch.pattern, np.zeros((sketch.rows, sketch.width), dtype=np.int64)
    veins = min(sketch.chance.between(pattern.count, "count"), sketch.width // 2)
    for number in range(veins):
        chance, lane = sketch.chance.about("vein", number), sketch.width // veins
        x = number * lane + chance.between((lane // 3, 2 * lane // 3), "x")
        x -= round(pattern.slope * sketch.rows / 2)
        vein = _Vein(picture, pattern.ranks[number % len(pattern.ranks)], sketch.chaos)
        vein.grow(
            chance, x * _FINE, 0, sketch.rows, round(pattern.slope * _FINE), chance.between(pattern.thickness, "t")
        )
    return picture


class _Vein:
    """Draws a vein, which runs downwards and thins out, with branches to either side in turn."""

    def __init__(self, picture: Field, rank: int, chaos: float) -> None:
        self._picture, self._rank = picture, rank
        self._wander = round(chaos * _FINE / 100)

    def grow(self, chance: Chance, x: int, top: int, length: int, lean: int, thickness: int, forks: int = 2) -> None:
        """Draw one branch from row `top` down. `x`, and the `lean` of each row, are in `_FINE` parts of a cell."""
        side, next_fork = chance.below(2, "side") * 2 - 1, chance.between((2, 4), "fork")
        for step in range(min(length, len(self._picture) - top)):
            onward = x + lean + chance.between((-self._wander, self._wander), step)
            girth = thickness - step * thickness // length
            left, right = sorted((x // _FINE, onward // _FINE))
            self._picture[top + step, max(left, 0) : max(right + girth, 0)] = self._rank
            x = onward
            if forks and step == next_fork and length - step >= _LEAST_BRANCH:
                branch, reach = chance.about("branch", step), min((length - step) * 2 // 3, 7)
                self.grow(branch, x, top + step, reach, lean // 2 + side * _FINE, 1, forks - 1 if thickness > 1 else 0)
                side, next_fork = -side, step + branch.between((3, 5), "next")


def _drawing(sketch: Sketch) -> Field:
    """Place or repeat a drawn pattern. Unless it is repeated, it must be no wider than the site."""
    rows = sketch.pattern.drawn_rows
    drawn = np.array([[int(glyph.strip() or 0) for glyph in row] for row in rows], dtype=np.int64)
    own_width = drawn.shape[1]
    if sketch.pattern.repeat:
        repeated: Field = drawn[:, (np.arange(sketch.width) + sketch.chance.below(own_width, "x")) % own_width]
        return repeated
    picture = np.zeros((len(rows), sketch.width), dtype=np.int64)
    left = sketch.chance.between((0, sketch.width - own_width), "x")
    picture[:, left : left + own_width] = drawn
    return picture


_FORMS: dict[str, Callable[[Sketch], Field]] = {
    "strata": _strata,
    "zigzag": _zigzag,
    "veins": _veins,
    "storm": _storm,
    "drawing": _drawing,
}

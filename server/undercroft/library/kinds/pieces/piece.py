"""A compiled piece. It is checked here as far as it can be alone, and again in each place that it is tried."""

from undercroft.core.space.bitgrid import union
from undercroft.core.space.geometry import Point, Pose, Rect
from undercroft.library.drawings.boxed import Boxed
from undercroft.library.drawings.drawing import Layers
from undercroft.library.drawings.soundness import Verdict, judge
from undercroft.library.kinds.pieces.schema import PieceFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source


class Piece(Boxed):
    spec: PieceFile

    def __init__(self, source: Source, spec: PieceFile, palette: Palette) -> None:
        super().__init__(source, spec, palette, "Draw something. The box round it is its size.")
        bits = self.drawing.bits
        self._edge = bits.rect(self.box) & ~bits.rect(self.box.grown(-1))
        self.front = self.drawing.maybe(lambda meaning: meaning.entry.way_in)
        """The cells that must face an open cell of its parent."""
        self._report(
            self.front & ~self._edge, "bad-way-in", "A piece's `way_in` must be on its edge.", "Move the mark."
        )
        if not self.problems:
            self._require_a_sound_roll()

    def judge(self, layers: Layers) -> Verdict:
        """Judge a roll as if entered from every open cell of its edge, since its parent may meet any of them."""
        bits, unlocked = self.drawing.bits, layers.passable & ~union(layers.locks.values())
        entry = self._edge & unlocked & ~bits.flood(layers.sealed, layers.passable)
        inner = layers._replace(things=layers.things & ~self._edge)
        return judge(bits, inner, entry, "its edge")._replace(layers=layers)

    def is_called(self, name: str) -> bool:
        return name == self.id or name in self.spec.tags

    def poses_in(self, rect: Rect) -> list[Pose]:
        """Every pose in which the piece exactly fills the rectangle."""
        return [
            Pose(self.box, turns, mirrored, rect[:2])
            for turns in turns_to_fill(self.spec, self.box[2:], rect[2:])
            for mirrored in ((False, True) if self.spec.mirror else (False,))
        ]


def turns_to_fill(spec: PieceFile, size: Point, wanted: Point) -> list[int]:
    return [turns for turns in range(4 if spec.turn else 1) if wanted == (size[::-1] if turns % 2 else size)]

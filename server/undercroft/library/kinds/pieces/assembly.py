"""One roll of a prefab, with pieces put into it one at a time. It keeps the rules before and after each."""

from collections.abc import Iterator
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.space.bitgrid import CellSet
from undercroft.core.space.geometry import Pose, Rect
from undercroft.core.space.grid import Grid
from undercroft.core.trace import Rejection
from undercroft.library.drawings.drawing import Layers
from undercroft.library.drawings.prefab import Prefab, Roll, bad_roll_rejection
from undercroft.library.drawings.soundness import Verdict
from undercroft.library.kinds.pieces.piece import Piece, turns_to_fill
from undercroft.library.kinds.pieces.schema import MAX_NESTING

MAX_PIECES = 1024
_ROLLS_TRIED = 6


class Slot(NamedTuple):
    """A rectangle that takes a piece."""

    name: str
    rect: Rect
    """The slot's rectangle in the grid of the drawing that holds it."""
    holder: "PlacedPiece | None"
    """The piece that holds the slot, or None if the outermost prefab does."""

    @property
    def path(self) -> str:
        """The text that is added to the outermost placement's id to give the id of this slot's piece."""
        return f"{self.holder.slot.path if self.holder else ''}/piece-{self.rect.x},{self.rect.y}"

    @property
    def area(self) -> Rect:
        """The slot's rectangle in the outermost prefab's grid."""
        return self.holder.pose.rect(self.rect) if self.holder else self.rect

    @property
    def holders(self) -> list[Piece]:
        return [self.holder.piece, *self.holder.slot.holders] if self.holder else []

    def takes(self, piece: Piece) -> bool:
        is_fit = piece.is_called(self.name) and turns_to_fill(piece.spec, piece.box[2:], self.rect[2:])
        return bool(is_fit) and piece not in self.holders


class PlacedPiece(NamedTuple):
    """A piece that keeps the rules in its slot."""

    slot: Slot
    piece: Piece
    roll: Roll
    pose: Pose
    """The pose that takes the piece into the outermost prefab's grid."""
    layers: Layers
    """The cell sets of the whole prefab with this piece in it."""
    verdict: Verdict


class Assembly:
    def __init__(self, prefab: Prefab, roll: Roll) -> None:
        self.prefab, self._roll, self._bits = prefab, roll, prefab.drawing.bits
        self._layers = prefab.drawing.layers(roll.glyphs)
        self._slots = [Slot(name, rect, None) for name, rect in prefab.slots_in(self._layers)]
        self.verdict = roll.verdict
        self.placed_pieces: list[PlacedPiece] = []

    def slots(self) -> Iterator[Slot]:
        """Iterate over the slots. The slots of a piece that is accepted meanwhile are added at the end."""
        return iter(self._slots)

    @property
    def is_full(self) -> bool:
        """Whether it holds as many pieces as one placement may. Nothing more may be accepted then."""
        return len(self.placed_pieces) >= MAX_PIECES

    def chance_of(self, slot: Slot) -> Chance:
        return self._roll.dice.chance.about("piece", slot.path)

    def attempt(self, slot: Slot, piece: Piece) -> PlacedPiece | Rejection:
        """Find a roll and pose with which the piece keeps the rules in the slot, or say why not. Nothing changes."""
        chance, first_fault = self.chance_of(slot).about(piece.key), None
        poses = chance.shuffled((key_of((pose.turns, pose.mirrored)), pose) for pose in piece.poses_in(slot.rect))
        for number in range(1 if piece.drawing.steady else _ROLLS_TRIED):
            roll, redrawn = piece.sound_roll(chance.about(number), self._roll.dice.progress)
            if roll is None:
                return bad_roll_rejection(piece.id, redrawn)
            for pose in poses:
                outcome = self._tried(slot, piece, roll, pose.then(slot.holder.pose) if slot.holder else pose)
                if isinstance(outcome, PlacedPiece):
                    return outcome
                first_fault = first_fault or outcome
        assert first_fault is not None
        return first_fault

    def accept(self, placed: PlacedPiece) -> None:
        self._layers, self.verdict = placed.layers, placed.verdict
        self.placed_pieces.append(placed)
        if len(placed.slot.holders) + 1 < MAX_NESTING:
            self._slots += [
                Slot(name, rect, placed) for name, rect in placed.piece.slots_in(placed.roll.verdict.layers)
            ]

    def tiles(self) -> Grid:
        tiles = self.prefab.drawing.tiles(self._roll.glyphs).copy()
        for placed in self.placed_pieces:
            tiles[placed.pose.target.slices] = placed.pose.array(placed.piece.drawing.tiles(placed.roll.glyphs))
        return tiles

    def _tried(self, slot: Slot, piece: Piece, roll: Roll, pose: Pose) -> PlacedPiece | Rejection:
        bits, outside = self._bits, ~self._bits.rect(pose.target)
        front = self._landed(piece, pose, piece.front)
        if front & ~bits.beside(self._layers.passable & outside):
            return Rejection(piece.id, "no-way-in", "has a `way_in` that would face no open cell")
        layers = self._with(slot, piece, roll.verdict.layers, pose)
        verdict = self.prefab.judge(layers)
        if verdict.faults:
            return Rejection(piece.id, verdict.faults[0].code, f"would break a rule. {verdict.faults[0].message}")
        if (verdict.sealed ^ self.verdict.sealed) & outside:
            return Rejection(piece.id, "unreachable", "would seal off, or open, a part of its parent")
        return PlacedPiece(slot, piece, roll, pose, layers, verdict)

    def _landed(self, piece: Piece, pose: Pose, cells: CellSet) -> CellSet:
        return self._bits.of(pose.point(*cell) for cell in piece.drawing.bits.cells(cells)) if cells else 0

    def _with(self, slot: Slot, piece: Piece, own: Layers, pose: Pose) -> Layers:
        old, outside = self._layers, ~self._bits.rect(pose.target)

        def landed(cells: CellSet) -> CellSet:
            return self._landed(piece, pose, cells & piece.drawing.bits.rect(piece.box))

        def named(sets: dict[str, CellSet]) -> dict[str, CellSet]:
            return {f"{slot.path[1:]}/{name}": landed(cells) for name, cells in sets.items()}

        return old._replace(
            passable=(old.passable & outside) | landed(own.passable),
            hidden=(old.hidden & outside) | landed(own.hidden),
            things=old.things | landed(own.things),
            sealed=old.sealed | landed(own.sealed),
            blank=old.blank | landed(own.blank),
            locks=old.locks | named(own.locks),
            keys=old.keys | named(own.keys),
            footprints=[*old.footprints, *map(pose.rect, own.footprints)],
            slots={},
        )

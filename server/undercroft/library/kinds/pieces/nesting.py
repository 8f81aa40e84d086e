"""Pieces that hold each other in a circle, or too deeply."""

from collections.abc import Iterator, Mapping

from undercroft.core.problems import Problem
from undercroft.core.space.geometry import Point
from undercroft.library.kind import Shelf
from undercroft.library.kinds.pieces.piece import Piece, turns_to_fill
from undercroft.library.kinds.pieces.schema import MAX_NESTING
from undercroft.library.nesting import too_deep, way_between
from undercroft.library.source import Source


def nesting_errors(sources: Mapping[str, Source], shelf: Shelf) -> Iterator[Problem]:
    compiled = (shelf.readable_prefab(source) for source in sources.values())
    pieces = {each.id: each for each in compiled if isinstance(each, Piece) and each.spec.enabled}
    nested = {
        piece.id: list(
            dict.fromkeys(other.id for other in pieces.values() for slot in piece.slot_sizes if _may_hold(other, *slot))
        )
        for piece in pieces.values()
    }
    looped = set()
    for name, inner in nested.items():
        if way := next(filter(None, (way_between(nested, each, name) for each in inner)), None):
            looped.add(name)
            message = f"Pieces hold each other in a circle: {' > '.join([name, *way])}."
            yield sources[name].error(
                "piece-cycle", message, "Take one of them out of the one before.", key=("legend",)
            )
    for name in too_deep(nested, looped, MAX_NESTING):
        message = f"Pieces nest more than {MAX_NESTING} deep from here."
        yield sources[name].error("too-deep", message, "Draw some of them into their parents.", key=("legend",))


def _may_hold(piece: Piece, name: str, size: Point) -> bool:
    """Whether a slot of that name and size may take the piece. A piece that is named by tag must also fit."""
    return name == piece.id or (name in piece.spec.tags and bool(turns_to_fill(piece.spec, piece.box[2:], size)))

"""Pieces: prefabs inside prefabs."""

from undercroft.core.extensions.registry import Offer
from undercroft.library.kind import Kind
from undercroft.library.kinds.pieces.nesting import nesting_errors
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.kinds.pieces.schema import PieceFile
from undercroft.library.models.places import IN_LEGEND

OFFER = Offer(
    Kind(
        name="pieces",
        help="manual/library-format#pieces",
        rank=25,
        model=PieceFile,
        noun="piece",
        about="A piece fills a rectangle of another drawing, whose legend names the piece's id or one of its tags.",
        section="pieces",
        is_local=True,
        is_explained=True,
        compile=Piece,
        joint_errors=nesting_errors,
        references=IN_LEGEND,
        blank=lambda shelf: {"grid": ""},
    )
)

"""A legend names a piece by its id or by a tag, so a rename must not move a piece into or out of a tag."""

from collections.abc import Collection

from undercroft.core.problems import RequestError
from undercroft.library.kinds.pieces.schema import PieceFile
from undercroft.library.source import Source


def references_follow(piece: Source, new_id: str, pieces: Collection[Source]) -> bool:
    """Whether legends that name the piece should take its new id. They do not if the old id is also its tag."""
    tags = {each.id: each.parsed.model.tags for each in pieces if isinstance(each.parsed.model, PieceFile)}
    own = tags.pop(piece.id, [])
    for name in (name for name in (piece.id, new_id) if name not in own or (name == new_id and piece.id not in own)):
        if other := next((other for other, its in tags.items() if name in its), None):
            fix = "Give this piece that tag first." if name == piece.id else "Choose another id."
            raise RequestError(
                "id-is-a-tag", f"'{name}' is also a tag of pieces/{other}, so levels would change. {fix}"
            )
    return piece.id not in own

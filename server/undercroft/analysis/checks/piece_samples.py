"""Which pieces a prefab can take, and one choice of them, for pictures and the editor."""

from collections.abc import Iterator
from typing import Any

from undercroft.core.chance import Chance
from undercroft.core.memo import kept
from undercroft.core.space.geometry import Pose
from undercroft.engine.placing.stamping import posed
from undercroft.library.drawings.prefab import Prefab, Roll
from undercroft.library.kinds.pieces.assembly import Assembly, PlacedPiece
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.snapshot import Snapshot


@kept()
def sound_pieces(library: Snapshot) -> list[Piece]:
    prefabs = (
        library.readable_prefab(each) for each in library.folder("pieces").values() if each.ref not in library.errors
    )
    return [each for each in prefabs if isinstance(each, Piece) and each.spec.enabled]


def sample_of(library: Snapshot, prefab: Prefab, roll: Roll) -> Assembly:
    """Fills a prefab's slots with pieces, up to a placement's limit, ignoring the pieces' weights and depths."""
    assembly = Assembly(prefab, roll)
    for slot in assembly.slots() if not roll.verdict.faults else ():
        takers = [(piece.race_key, piece) for piece in sound_pieces(library) if slot.takes(piece)]
        tries = (assembly.attempt(slot, piece) for piece in Chance.of(slot.path).shuffled(takers))
        if placed := next((each for each in tries if isinstance(each, PlacedPiece)), None):
            assembly.accept(placed)
        if assembly.is_full:
            break
    return assembly


def things_shown(prefab: Prefab, roll: Roll, pose: Pose) -> Iterator[dict[str, Any]]:
    """Yields the things to draw for a roll. A cell that rolls a table is shown as its glyph, with no `id`."""
    drawing = prefab.drawing
    for cell, glyph in [*drawing.fixed_things, *roll.glyphs.items()]:
        meaning = drawing.meanings[glyph]
        if meaning.things:
            thing, at = posed(meaning.things[0], cell, pose)
            yield {"id": thing.id, "glyph": thing.glyph, "color": thing.color, "at": at, "size": thing.size}
        elif meaning.places:
            yield {"id": None, "glyph": glyph, "color": None, "at": pose.point(*cell), "size": (1, 1)}

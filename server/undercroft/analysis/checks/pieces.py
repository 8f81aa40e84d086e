"""Poor fits between pieces and the rectangles that take them, and what the editor shows of both."""

from collections.abc import Iterator, Sequence
from typing import Any

from undercroft.analysis.checks.piece_samples import sample_of, sound_pieces, things_shown
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.space.grid import rows_of
from undercroft.core.trace import Rejection
from undercroft.engine.forcing import holds, ways_to
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kind import kinds
from undercroft.library.kinds.pieces.assembly import Assembly, Slot
from undercroft.library.kinds.pieces.piece import Piece
from undercroft.library.snapshot import Snapshot


def slot_warnings(library: Snapshot, prefab: Prefab) -> Iterator[Problem]:
    """Warns of slots that no piece fits. These are not errors, so that a prefab is usable whatever pieces exist."""
    pieces, warning = sound_pieces(library), prefab.source.warning
    for (name, (width, height)), rect in prefab.slot_sizes.items():
        named = [piece for piece in pieces if piece.is_called(name)]
        if not named:
            known = {each for piece in pieces for each in (piece.id, *piece.spec.tags)}
            fix = did_you_mean(name, known, f"Draw one of {width}×{height} in pieces/.")
            yield warning("unknown-piece", f"No usable piece has the id or tag '{name}'.", fix, cells=rect.cells())
        elif not any(Slot(name, rect, None).takes(piece) for piece in named):
            sizes = ", ".join(sorted({f"{piece.box.width}×{piece.box.height}" for piece in named}))
            message = f"No piece '{name}' is {width}×{height}, so the rectangle stays its tile. They are {sizes}."
            yield warning("no-piece", message, "Draw one of that size, or resize the rectangle.", cells=rect.cells())
    if prefab.drawing.slot_cells and not isinstance(prefab, Piece):
        yield from _refusal_warnings(library, prefab)


def _refusal_warnings(library: Snapshot, prefab: Prefab) -> Iterator[Problem]:
    """Warns of each slot in which every piece breaks a rule, judged on the roll that pictures show."""
    roll = prefab.first_roll()
    assembly = Assembly(prefab, roll)
    for slot in assembly.slots() if not roll.verdict.faults else ():
        refusals = []
        for piece in filter(slot.takes, sound_pieces(library)):
            if not isinstance(outcome := assembly.attempt(slot, piece), Rejection):
                break
            refusals.append(outcome)
        else:
            if refusals:
                first = f"'{refusals[0].id}' {refusals[0].detail.rstrip('.')}"
                message = f"No piece '{slot.name}' fits at {list(slot.rect[:2])}, so it stays its tile: {first}."
                fix = "Move the rectangle against open cells, or draw a piece that suits it."
                yield prefab.source.warning("no-piece", message, fix, cells=slot.rect.cells())


def unheld_warnings(piece: Piece, plans: Sequence[Plan[Params]]) -> Iterator[Problem]:
    if not any(any(ways_to(plan, piece)) for plan in plans):
        size = f"{piece.box.width}×{piece.box.height}"
        fix = f'Draw one in another prefab, with a legend entry that has `piece = "{piece.id}"`.'
        yield piece.source.warning("never-drawn", f"No prefab in use has a rectangle of {size} for it.", fix)


def holders_of(library: Snapshot, piece: Piece) -> list[str]:
    drawn = (each for each in library.sources.values() if each.folder in kinds() and kinds()[each.folder].is_drawn)
    return [prefab.ref for prefab in map(library.readable_prefab, drawn) if prefab and holds(prefab, piece)]


def pieces_in_place(library: Snapshot, prefab: Prefab) -> list[dict[str, Any]]:
    """Describes each slot: the `pieces` that it takes, and the rows and things of the one that is `shown`."""
    assembly = sample_of(library, prefab, prefab.first_roll())
    rows = rows_of(assembly.tiles())
    found = []
    for slot in (slot for slot in assembly.slots() if slot.holder is None):
        x, y, width, height = slot.rect
        placed_pieces = [each for each in assembly.placed_pieces if slot.rect.holds(each.pose.target[:2])]
        found.append(
            {
                "name": slot.name,
                "rect": list(slot.rect),
                "pieces": [piece.id for piece in sound_pieces(library) if slot.takes(piece)],
                "shown": placed_pieces[0].piece.id if placed_pieces else None,
                "rows": [row[x : x + width] for row in rows[y : y + height]],
                "things": [
                    thing for placed in placed_pieces for thing in things_shown(placed.piece, placed.roll, placed.pose)
                ],
            }
        )
    return found

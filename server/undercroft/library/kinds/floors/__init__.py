"""Floors: whole levels that are drawn, such as a town or a boss's lair."""

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.kinds.floors.schema import FloorFile, Holds
from undercroft.library.models.places import ANY, IN_LEGEND, KeyPath, contents_at, joined
from undercroft.library.models.schema import Contents
from undercroft.library.names import missing_tables

_IN_HOLDS = joined(
    {folder: [("holds", folder)] for folder in Holds.FOLDERS},
    contents_at("holds", "changes", ANY),
    {"selectors": [("holds", "changes", ANY, "which")], "tiles": [("holds", "changes", ANY, "into")]},
)


def _things(spec: FloorFile) -> dict[KeyPath, Contents]:
    return {("things", index): thing for index, thing in enumerate(spec.things)}


def _blank(shelf: Shelf) -> Data:
    """The data of a new floor: a short hall from the start to an exit."""
    tiles = shelf.require_manifest().tiles
    floor, way_out = (tiles[name].glyph if name in tiles else usual for name, usual in (("floor", "."), ("exit", "0")))
    rows = ["", f" {floor * 9}", f" {floor}@{floor * 5}{way_out}{floor}", f" {floor * 9}"]
    return {"grid": "\n".join(rows), "legend": {"@": {"start": True}}}


def _details(spec: FloorFile) -> Data:
    return {"rooms": len(spec.rooms), "facts": [counted(len(spec.rooms), "room")] if spec.rooms else []}


OFFER = Offer(
    Kind(
        name="floors",
        help="manual/floors",
        rank=15,
        model=FloorFile,
        noun="floor",
        about="A floor is a whole level that is drawn, such as a town or a boss's lair, with a start and its exits.",
        section="floors",
        is_explained=True,
        is_whole_level=True,
        compile=Floor,
        errors=lambda source, spec, shelf: missing_tables(source, _things(spec), shelf.folder("tables")),
        contents=_things,
        references=joined(IN_LEGEND, _IN_HOLDS, contents_at("things", ANY), {"tiles": [("triggers", ANY, "into")]}),
        details=_details,
        blank=_blank,
    )
)

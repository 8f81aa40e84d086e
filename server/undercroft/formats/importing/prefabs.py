"""One foreign drawing as a prefab's document, turned the way that its kind of prefab is drawn."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from undercroft.core.geometry import Pose, Rect
from undercroft.core.grid import box_of
from undercroft.core.problems import ContentError, Problem
from undercroft.formats.importing.areas import rooms_from
from undercroft.formats.importing.guessing import Guess
from undercroft.formats.importing.layout import EARTH, Layout, Stack
from undercroft.formats.importing.legend import Legend, glyphs_in_rules
from undercroft.formats.importing.levels import floor_of_level
from undercroft.formats.readers.limits import require_at_most
from undercroft.formats.readers.sketch import Cells, Entry, Sketch
from undercroft.library.fields import FORMAT, MAX_SIDE
from undercroft.library.palette import Palette
from undercroft.library.snapshot import Snapshot, draft_source
from undercroft.library.source import Source

_TURNS = ("", "a quarter turn clockwise", "upside down", "a quarter turn anticlockwise")
_MAX_AREAS = 2000
_MARKED = 3


class Converted(NamedTuple):
    document: dict[str, Any]
    source: Source
    turns: int
    errors: list[Problem]
    warnings: list[str]


class Converter:
    def __init__(self, library: Snapshot, palette: Palette, sketch: Sketch, meanings: Mapping[str, Guess]) -> None:
        require_at_most(len(sketch.areas), _MAX_AREAS, "rooms and links")
        self._library, self._palette, self._sketch = library, palette, sketch
        self._layout, self._meanings = Layout(sketch, meanings, palette), meanings
        self._ruled = glyphs_in_rules(sketch.document.get("vary"))
        self._sizes = sorted(size for each in library.recipes.values() if type(size := getattr(each, "size", 0)) is int)

    def likely_folder(self) -> str:
        sketch, layout = self._sketch, self._layout
        has_exit = any(stack.entry.get("tile") == self._palette.roles.exit for stack in layout.stacks)
        is_quadrant = sketch.areas or (has_exit and sketch.width in self._sizes and sketch.height <= sketch.width)
        if sketch.folder or sketch.is_level:
            return sketch.folder or "floors"
        return "quadrants" if is_quadrant else "floors" if self._has_start(has_exit=has_exit) else "encounters"

    def _has_start(self, *, has_exit: bool) -> bool:
        """One marked cell is a start, unless it is on the edge of a drawing without exits. A vault's never is."""
        layout = self._layout
        marks = np.array([bool(stack.entry.get("way_in")) for stack in layout.stacks])[layout.cells]
        if self._sketch.stands_for or marks.sum() != 1:
            return False
        sides = (self._pose(turns, "encounters").array(layout.cells) for turns in range(4))
        return has_exit or not any(True for cells in sides for _ in self._entrances(cells))

    def convert(self, ref: str, settings: Mapping[str, Any]) -> Converted:
        """The first way of turning it that has no errors, or else the likeliest."""
        if self._sketch.is_level and ref.startswith("floors/"):
            notes = Sketch("")
            floor = floor_of_level(self._sketch, self._layout, self._meanings, self._palette, notes)
            return self._converted(ref, {"format": FORMAT, **floor}, 0, notes)
        tried = []
        for turns in self._likely_turns(ref.partition("/")[0]):
            tried.append(self._attempt(ref, turns, settings))
            if not tried[-1].errors:
                return tried[-1]
        return tried[0]

    def _likely_turns(self, folder: str) -> list[int]:
        layout = self._layout
        if folder in (self._sketch.folder, "floors") or max(layout.cells.shape) > MAX_SIDE or not layout.cells.any():
            return [0]
        ranks = {turns: self._rank(self._pose(turns, folder).array(layout.cells), folder) for turns in range(4)}
        least = _MARKED if _MARKED in ranks.values() else 1
        return [turns for turns in sorted(ranks, key=lambda turns: -ranks[turns]) if ranks[turns] >= least] or [0]

    def _rank(self, cells: Cells, folder: str) -> int:
        """How likely this is the right way up: a marked way in counts most, then a door, then any open cell."""
        layout = self._layout
        if folder == "quadrants":
            return layout.is_open(layout.stacks[cells[0, -1]])
        if any(True for _ in self._entrances(cells)):
            return _MARKED
        tiles = {stack.entry.get("tile") for place in cells[-1] if layout.is_open(stack := layout.stacks[place])}
        return 2 if any("door" in (tile or "") for tile in tiles) else bool(tiles)

    def _pose(self, turns: int, folder: str) -> Pose:
        cells = self._layout.cells
        box = Rect(0, 0, cells.shape[1], cells.shape[0])
        if folder not in ("quadrants", "floors", self._sketch.folder) and cells.any():
            box = box_of(cells)
        return Pose(box, turns, False, (0, 0))

    def _entrances(self, cells: Cells) -> Iterator[tuple[int, int]]:
        """The marked cells that have only earth below them."""
        for x, column in enumerate(cells.T):
            drawn = np.flatnonzero(column)
            if len(drawn) and self._layout.stacks[column[drawn[-1]]].entry.get("way_in"):
                yield x, int(drawn[-1])

    def _attempt(self, ref: str, turns: int, settings: Mapping[str, Any]) -> Converted:
        sketch, folder = self._sketch, ref.partition("/")[0]
        notes = Sketch("")
        pose = self._pose(turns, folder)
        cells = pose.array(self._layout.cells).copy()
        document = {"format": FORMAT, **sketch.document, **settings}
        rooms = None
        if folder == "quadrants":
            side = max(*cells.shape, 3)
            size = side if sketch.folder else next((size for size in self._sizes if size >= side), side)
            margin = size - cells.shape[1]
            cells = np.pad(cells, ((0, 0), (margin, 0)))
            areas = [area._replace(rect=pose.rect(area.rect).moved(margin, 0)) for area in sketch.areas]
            rooms, strays = rooms_from(areas)
            rooms = rooms if areas or sketch.folder else sketch.document.get("rooms")
            notes.leave_out("links that touch no room", strays)
            document["size"] = min(size, MAX_SIDE)
        elif folder == "floors":
            rooms, strays = rooms_from(sketch.areas)
            notes.leave_out("links that touch no room", strays)
        else:
            notes.leave_out(
                "rooms and links, which only a quadrant or a floor has", (a.name or a.sort for a in sketch.areas)
            )
        if folder not in (sketch.folder, "floors"):
            self._mark_entrances(cells, notes)
        grid, legend = self._written(cells, pose, folder, notes)
        document = {key: value for key, value in document.items() if key not in ("legend", "vary", "grid", "rooms")}
        document |= {
            "grid": grid,
            "legend": legend or None,
            "vary": sketch.document.get("vary"),
            "rooms": rooms or None,
        }
        if turns:
            notes.warn(f"It was turned {_TURNS[turns]}.")
        return self._converted(ref, document, turns, notes)

    def _converted(self, ref: str, document: dict[str, Any], turns: int, notes: Sketch) -> Converted:
        source = draft_source(ref, document)
        if source.parsed.model is None:
            raise ContentError("bad-file", source.parsed.problems[0].message, source.parsed.problems)
        return Converted(document, source, turns, self._library.errors_under(source, self._palette), notes.warnings)

    def _mark_entrances(self, cells: Cells, notes: Sketch) -> None:
        """A mark is for the bottom row alone. One in a recess gets a passage down to it."""
        layout = self._layout
        for x, y in list(self._entrances(cells)):
            if y < len(cells) - 1 and not any(layout.stacks[place].entry.get("way_in") for place in cells[-1]):
                cells[y + 1 :, x] = layout.place_of(Stack({"way_in": True}))
                notes.warn("A passage was drawn from its way in to the edge.")
        upper = cells[:-1]
        for place in np.unique(upper).tolist():
            stack = layout.stacks[place]
            if stack.entry.get("way_in") and stack.glyph not in self._ruled:
                upper[upper == place] = layout.place_of(Stack(_unmarked(stack.entry), apart=stack.apart))
                notes.warn("Not carried over: marks for a way in or a start that are not on its bottom edge.")

    def _written(self, cells: Cells, pose: Pose, folder: str, notes: Sketch) -> tuple[str, dict[str, Entry]]:
        layout = self._layout
        verbatim = {stack.glyph for stack in layout.stacks if stack.is_verbatim}
        legend = Legend(
            self._palette, self._sketch.document.get("legend"), verbatim | self._ruled | {*layout.glyph_entries}
        )
        used = np.unique(cells).tolist()
        drawn = {layout.stacks[place].glyph for place in used}
        for glyph, entry in layout.glyph_entries.items():
            if glyph in self._ruled or glyph in drawn:
                legend.define(
                    glyph, self._fitted(_unmarked(entry) if glyph in self._ruled else entry, pose, folder, notes)
                )
        glyphs = np.full(len(layout.stacks), " ", dtype=object)
        for place in used:
            entry, glyph, apart, is_verbatim = layout.stacks[place]
            if place != EARTH:
                glyphs[place] = (
                    glyph if is_verbatim else legend.glyph_for(self._fitted(entry, pose, folder, notes), glyph, apart)
                )
        return "\n".join("".join(row).rstrip() for row in glyphs[cells].tolist()), legend.entries

    def _fitted(self, entry: Entry, pose: Pose, folder: str, notes: Sketch) -> Entry:
        props = entry.get("props", {})
        if "facing" in props:
            entry = entry | {"props": props | {"facing": pose.side(props["facing"])}}
        if folder == "floors" and entry.get("way_in"):
            entry = _unmarked(entry) | {"start": True}
        if (
            folder not in ("quadrants", "floors")
            and entry.get("tile") == self._palette.roles.exit
            and not self._sketch.folder
        ):
            notes.warn(
                "Only a quadrant or a floor holds an exit tile, so its exits and stairs became things with `leads`."
            )
            contents = {} if "thing" in entry or "table" in entry else {"thing": self._way_down()}
            entry = entry | contents | {"tile": self._palette.roles.floor, "props": props | {"leads": "down"}}
        return entry

    def _way_down(self) -> str:
        things = self._library.require_manifest().things
        return next((name for name, thing in things.items() if thing.props.get("leads") == "down"), "stairs")


def _unmarked(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if key != "way_in"}

"""Writes a drawing's cells as a grid and a legend, with each entry fitted to its kind of prefab."""

import numpy as np

from undercroft.core.space.geometry import Pose
from undercroft.formats.importing.layout import EARTH, Layout
from undercroft.formats.importing.legend import Legend, glyphs_in_rules
from undercroft.formats.importing.pockets import Document
from undercroft.formats.importing.posing import unmarked
from undercroft.formats.readers.sketch import Cells, Entry, Sketch
from undercroft.library.snapshot import Snapshot

_DRAWN_KEYS = ("legend", "vary", "grid", "rooms")


class Speller:
    def __init__(self, library: Snapshot, sketch: Sketch, layout: Layout, folder: str, pose: Pose, start: str) -> None:
        """Takes as `start` the glyph of a vault that becomes a floor's start, if there is one."""
        self._library, self._palette, self._sketch, self._layout = library, library.usual_palette(), sketch, layout
        self._folder, self._pose, self._start = folder, pose, start
        self.warnings: list[str] = []

    def spelt(self, cells: Cells, keys: Document) -> Document:
        """Gives a document of these cells, with those of the `keys` that are not about its drawing."""
        layout, document = self._layout, self._sketch.document
        verbatim = {stack.glyph for stack in layout.stacks if stack.is_verbatim}
        ruled = glyphs_in_rules(document.get("vary"))
        legend = Legend(self._palette, document.get("legend"), verbatim | ruled | {*layout.glyph_entries})
        used = np.unique(cells).tolist()
        drawn = {layout.stacks[place].glyph for place in used if layout.stacks[place].is_verbatim}
        for glyph, entry in layout.glyph_entries.items():
            if glyph == self._start:
                legend.define(glyph, {"start": True})
            elif glyph in ruled or glyph in drawn:
                legend.define(glyph, self._fitted(unmarked(entry) if glyph in ruled else entry))
        glyphs = np.full(len(layout.stacks), " ", dtype=object)
        for place in used:
            entry, glyph, apart, is_verbatim = layout.stacks[place]
            if place != EARTH:
                glyphs[place] = glyph if is_verbatim else legend.glyph_for(self._fitted(entry), glyph, apart)
        grid = "\n".join("".join(row).rstrip() for row in glyphs[cells].tolist())
        settings = {key: value for key, value in keys.items() if key not in _DRAWN_KEYS}
        return settings | {"grid": grid, "legend": legend.entries or None, "vary": document.get("vary")}

    def _fitted(self, entry: Entry) -> Entry:
        props, roles = entry.get("props", {}), self._palette.roles
        if "facing" in props:
            entry = entry | {"props": props | {"facing": self._pose.side(props["facing"])}}
        width, height = self._layout.size_of(entry)
        if self._pose.turns % 2 and width != height:
            entry = {
                key: value for key, value in (entry | {"turned": not entry.get("turned")}).items() if value is not False
            }
        if self._folder == "floors" and entry.get("way_in"):
            entry = unmarked(entry) | {"start": True}
        if self._folder not in ("quadrants", "floors") and entry.get("tile") == roles.exit and not self._sketch.folder:
            self.warnings[:] = [
                "Only a quadrant or a floor holds an exit tile, so its ways down became things with `leads`."
            ]
            contents = {} if "thing" in entry or "table" in entry else {"thing": self._way_down()}
            entry = entry | contents | {"tile": roles.floor, "props": props | {"leads": "down"}}
        return entry

    def _way_down(self) -> str:
        things = self._library.require_manifest().things
        return next((name for name, thing in things.items() if thing.props.get("leads") == "down"), "stairs")

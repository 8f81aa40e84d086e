"""A compiled encounter: its entrance, and the links that it takes."""

from functools import cached_property

from undercroft.core.bitgrid import union
from undercroft.core.problems import did_you_mean
from undercroft.library.drawings.chamber import Chamber
from undercroft.library.fields import within
from undercroft.library.palette import Palette
from undercroft.library.schema import EncounterFile
from undercroft.library.source import Source


class Encounter(Chamber):
    spec: EncounterFile

    def __init__(self, source: Source, spec: EncounterFile, palette: Palette) -> None:
        super().__init__(source, spec, palette)
        self.entrance = spec.entrance or {palette.roles.floor: (1.0, 1.0)}
        self._check_entrance(palette)

    @cached_property
    def berths(self) -> dict[int, tuple[int, int]]:
        """For each width of link that it takes, the columns where the link's first lane may meet it.

        The columns are bits, as drawn and mirrored. With these, trying a room is a few integer operations.
        """
        plain = union(1 << x for x in self.ways_in)
        mirrored = union(1 << self.box.width - 1 - x for x in self.ways_in) if self.spec.mirror else 0
        berths, width = {}, 1
        while plain:
            if within(self.spec.link_width, width):
                berths[width] = plain, mirrored
            plain, mirrored, width = plain & plain >> 1, mirrored & mirrored >> 1, width + 1
        return berths

    def _check_entrance(self, palette: Palette) -> None:
        for tile_id in self.entrance:
            key = ("entrance", tile_id)
            if tile_id not in palette.tiles:
                message = f"The entrance names an unknown tile, '{tile_id}'."
                fix = did_you_mean(tile_id, palette.tiles)
                self.problems.append(self.source.error("unknown-tile", message, fix, key=key))
            elif not palette.tiles[tile_id].passable or tile_id in ("exit", palette.roles.exit):
                message = f"An entrance must be a passable tile other than the exit, and '{tile_id}' is not."
                self.problems.append(self.source.error("bad-entrance", message, "Use floor or a door.", key=key))

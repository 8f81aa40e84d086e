"""A dungeon in the making, as sets of cells. A copy is cheap, so a machine is tried on one and rolled back for free."""

from copy import copy

from undercroft.core.canvas import Canvas
from undercroft.core.level import Tile
from undercroft.core.space.bitgrid import BitGrid, CellSet
from undercroft.core.space.geometry import Rect
from undercroft.core.space.moves import grid_for
from undercroft.engine.placing.doors import doorway_cells
from undercroft.library.palette import Palette


class Ground:
    def __init__(self, bits: BitGrid, palette: Palette) -> None:
        self.bits = bits
        self.walking = grid_for(bits.width, bits.height, palette.moves)
        """The grid with a player's moves, for what can be reached. `bits` is four-way, for what must be joined."""
        self.floor_tile, self.wall_tile = (palette.tiles[each] for each in (palette.roles.floor, palette.roles.wall))
        self.inner = bits.rect(Rect(1, 1, bits.width - 2, bits.height - 2))
        self.carved = 0
        """The cells that are not earth or plain wall, and those of reserved rooms."""
        self.open = 0
        """Passable cells, less those parts of drawn rooms that a roll, a lock or a secret may close."""
        self.hidden = self.clear = self.doorways = 0
        self.claimed = 0
        """Cells of a drawn room, a machine or the stairs, which later steps leave as they are."""
        self.kept = 0
        """Open cells that must stay open."""
        self.drawn_floor = 0
        """The bare floor of the drawn rooms, on which the exit may lie if no other cell is far enough."""
        self.first_room_floor = 0
        """The bare floor of a drawn first room, for the start of a dungeon that has no other floor."""
        self.for_stairs = 0
        """The dealt stairs' cells, and a way to each from the first room. Only plain rooms may be laid there."""
        self.tiles: dict[str, CellSet] = {}
        self._walled = 0
        self._unpainted: list[tuple[CellSet, Tile]] = []

    @property
    def plain(self) -> CellSet:
        return self.open & ~self.hidden

    @property
    def floor(self) -> CellSet:
        return self.tiles.get(self.floor_tile.id, 0)

    def copy(self) -> "Ground":
        other = copy(self)
        other.tiles, other._unpainted = self.tiles.copy(), self._unpainted.copy()
        return other

    def lay(self, cells: CellSet, tile: Tile) -> None:
        """Turn the cells into a tile, and the earth around them into wall."""
        if not cells:
            return
        others = ~cells
        if cells & self.carved:
            self.tiles = {name: each & others for name, each in self.tiles.items()}
        self.tiles[tile.id] = self.tiles.get(tile.id, 0) | cells
        self.open = self.open | cells if tile.passable else self.open & others
        self.hidden = self.hidden | cells if tile.hidden else self.hidden & others
        self.clear = self.clear | cells if tile.transparent else self.clear & others
        self.carved |= cells
        self.wall_in(cells)
        self._unpainted.append((cells, tile))

    def wall_in(self, cells: CellSet) -> None:
        if walls := self.bits.around(cells) & ~(self.carved | self._walled):
            self._walled |= walls
            self._unpainted.append((walls, self.wall_tile))

    def paint(self, canvas: Canvas) -> None:
        """Paint what was laid since the last call. Each tile is painted once, on the cells where it was laid last."""
        by_glyph: dict[str, int] = {}
        covered = 0
        for cells, tile in reversed(self._unpainted):
            by_glyph[tile.glyph] = by_glyph.get(tile.glyph, 0) | (cells & ~covered)
            covered |= cells
        for glyph, cells in by_glyph.items():
            canvas.paint_where(canvas.bounds, self.bits.unpack(cells), ord(glyph))
        self._unpainted = []

    def between_walls(self, cells: CellSet) -> CellSet:
        """The `cells` that have open cells on two opposite sides, and nothing carved on the other two."""
        return cells & doorway_cells(self.bits, self.open, ~self.carved)

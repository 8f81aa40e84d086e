"""A compiled encounter: its box, and the cells of its bottom row that a link may meet."""

from functools import cached_property

from undercroft.core.geometry import Rect
from undercroft.core.problems import did_you_mean
from undercroft.library.drawing import Drawing, Layers
from undercroft.library.fields import MAX_SIDE, within
from undercroft.library.palette import Palette
from undercroft.library.prefab import Prefab
from undercroft.library.schema import EncounterFile
from undercroft.library.soundness import Verdict, judge
from undercroft.library.source import Source


class Encounter(Prefab):
    spec: EncounterFile

    def __init__(self, source: Source, spec: EncounterFile, palette: Palette) -> None:
        rows = spec.grid.split("\n")
        width, height = max(1, *map(len, rows)), len(rows)
        super().__init__(source, Drawing(source, spec, palette, min(width, MAX_SIDE), min(height, MAX_SIDE)))
        self.spec = spec
        self.entrance = spec.entrance or {palette.roles.floor: (1.0, 1.0)}
        self.ways_in: frozenset[int] = frozenset()
        """Columns of `box` where a link may meet it."""
        self._entries = 0
        drawing, bits = self.drawing, self.drawing.bits
        drawn = drawing.maybe(lambda meaning: not meaning.blank)
        self.box = bits.box(drawn) if drawn else Rect(0, 0, 1, 1)

        if max(width, height) > MAX_SIDE:
            message = f"The grid is {width}×{height}, and no side may be over {MAX_SIDE}."
            self.problems.append(source.error("too-large", message, "Make it smaller.", key=("grid",)))
        if not drawn and not self.problems:
            fix = "Draw some floor, with the way in at the bottom."
            self.problems.append(source.error("empty-grid", "Nothing is drawn yet.", fix, key=("grid",)))
        self._report(
            drawing.maybe(lambda meaning: meaning.exit),
            "exit-in-encounter",
            "An encounter holds no exit tile.",
            "For a secret or looping exit, place a thing with the prop `leads`.",
        )
        if not self.problems:
            self._find_ways_in()
        self._check_entrance(palette)

    def judge(self, layers: Layers) -> Verdict:
        """Sound only if it is sound from every way in, so that a roll never depends on the link."""
        verdicts = [self._judge_from(entry, layers) for entry in self._starts(self._entries, layers)]
        return next((verdict for verdict in verdicts if verdict.faults), verdicts[0])

    @cached_property
    def berths(self) -> dict[int, tuple[int, int]]:
        """For each width of link that it takes, the columns where the link's first lane may meet it.

        The columns are bits, as drawn and mirrored. With these, trying a room is a few integer operations.
        """
        plain = sum(1 << x for x in self.ways_in)
        mirrored = sum(1 << self.box.width - 1 - x for x in self.ways_in) if self.spec.mirror else 0
        berths, width = {}, 1
        while plain:
            if within(self.spec.link_width, width):
                berths[width] = plain, mirrored
            plain, mirrored, width = plain & plain >> 1, mirrored & mirrored >> 1, width + 1
        return berths

    def _judge_from(self, entry: int, layers: Layers) -> Verdict:
        return judge(self.drawing.bits, layers, entry, "the way in")

    def _starts(self, entries: int, layers: Layers) -> list[int]:
        """One cell for each stretch of ways in. Without locks and pockets, any one stands for all."""
        if not layers.locks and not layers.sealed:
            return [entries & -entries]
        return [stretch & -stretch for stretch in self.drawing.bits.regions(entries)]

    def _find_ways_in(self) -> None:
        drawing, bits, box = self.drawing, self.drawing.bits, self.box
        bottom = bits.rect(Rect(box.x, box.bottom - 1, box.width, 1))
        usable = bottom & drawing.always(lambda m: m.passable and not m.entry.sealed and not m.entry.lock)
        if marked := drawing.maybe(lambda meaning: meaning.entry.way_in):
            usable &= drawing.always(lambda meaning: meaning.entry.way_in)
            message = "A `way_in` cell must be in the bottom row, open and unlocked in every roll."
            self._report(marked & ~usable, "bad-way-in", message, "Move the mark, or drop it.")
        elif not usable:
            message = "There is no way in: no cell of the bottom row is open and unlocked in every roll."
            self._report(bottom, "no-way-in", message, "Open a cell in the bottom row.")
        if self.problems:
            return
        # The bottom row may also cross a cell block or a sealed pocket, where a link must not arrive.
        self._entries = usable
        for glyphs in self.trial_rolls():
            layers = drawing.layers(glyphs)
            sound = [s for s in bits.regions(usable) if not self._judge_from(s, layers).faults]
            if sound:
                self._entries = sum(sound)
                self.ways_in = frozenset(x - box.x for x, _ in bits.cells(self._entries))
                return
        self._require_a_sound_roll()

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

"""A prefab with its way in at the bottom: its box, and the cells of its bottom row that a link may meet."""

from undercroft.core.bitgrid import CellSet, OneCell, lowest, union
from undercroft.core.geometry import Rect
from undercroft.library.drawings.drawing import Drawing, Layers
from undercroft.library.drawings.open_country import open_ground
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.drawings.soundness import Verdict, judge
from undercroft.library.fields import MAX_SIDE
from undercroft.library.palette import Palette
from undercroft.library.schema import PrefabFile
from undercroft.library.source import Source


class Chamber(Prefab):
    """A drawn room as it is, and the base of an encounter."""

    def __init__(self, source: Source, spec: PrefabFile, palette: Palette) -> None:
        rows = spec.grid.split("\n")
        width, height = max(1, *map(len, rows)), len(rows)
        super().__init__(source, Drawing(source, spec, palette, min(width, MAX_SIDE), min(height, MAX_SIDE)))
        self.spec = spec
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
            "Only a quadrant or a floor holds an exit tile.",
            "For a secret or looping exit, place a thing with the prop `leads`.",
        )
        if not self.problems:
            self._find_ways_in()

    def judge(self, layers: Layers) -> Verdict:
        """Sound only if it is sound from every way in, so that a roll never depends on the link."""
        verdicts = [self._judge_from(entry, layers) for entry in self._starts(self._entries, layers)]
        return next((verdict for verdict in verdicts if verdict.faults), verdicts[0])

    def _judge_from(self, entry: CellSet, layers: Layers) -> Verdict:
        bits = self.drawing.bits
        verdict = judge(bits, layers, entry, "the way in")
        if verdict.faults and self.is_outdoors:
            undrawn = self.drawing.always(lambda meaning: meaning.blank) & bits.rect(self.box)
            passable = layers.passable | open_ground(bits, layers, undrawn, entry)
            return judge(bits, layers._replace(passable=passable), entry, "the way in")
        return verdict

    def _starts(self, entries: CellSet, layers: Layers) -> list[OneCell]:
        """One cell for each stretch of ways in. Without locks and pockets, any one stands for all."""
        if not layers.locks and not layers.sealed:
            return [lowest(entries)]
        return [lowest(stretch) for stretch in self.drawing.bits.regions(entries)]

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
                self._entries = union(sound)
                self.ways_in = frozenset(x - box.x for x, _ in bits.cells(self._entries))
                return
        self._require_a_sound_roll()

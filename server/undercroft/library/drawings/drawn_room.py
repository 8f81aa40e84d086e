"""A prefab with its way in at the bottom: its box, and the cells of its bottom row that a link may meet."""

from functools import cached_property

from undercroft.core.space.bitgrid import CellSet, OneCell, lowest, union
from undercroft.core.space.geometry import Rect
from undercroft.library.drawings.boxed import Boxed
from undercroft.library.drawings.buried import judge_buried
from undercroft.library.drawings.drawing import Layers
from undercroft.library.drawings.open_country import open_ground
from undercroft.library.drawings.soundness import Verdict, judge
from undercroft.library.models.schema import PrefabFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source


class DrawnRoom(Boxed):
    """A prefab that is entered from its bottom row: the base class of a room and of an encounter."""

    HOW_TO_BEGIN = "Draw some floor, with the way in at the bottom."

    def __init__(self, source: Source, spec: PrefabFile, palette: Palette) -> None:
        super().__init__(source, spec, palette, self.HOW_TO_BEGIN)
        self.ways_in: frozenset[int] = frozenset()
        """The columns of `box` at which a link may meet it."""
        self.entries: CellSet = 0
        """The cells from which it is entered. If no way in is sound, it has every one that is open."""
        if not self.problems and self.is_buried:
            self._require_a_sound_roll()
        elif not self.problems:
            self._find_ways_in()

    @property
    def is_buried(self) -> bool:
        """Whether it is only ever put in diggable ground, where it needs no way in."""
        return False

    @property
    def may_turn(self) -> bool:
        return True

    def judge(self, layers: Layers) -> Verdict:
        """Judge a roll from every way in, so that its soundness never depends on which link is opened."""
        if self.is_buried:
            return judge_buried(self.drawing, self.box, layers)
        verdicts = [self._judge_from(entry, layers) for entry in self._starts(self.entries, layers)]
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
        """One cell to judge from in each stretch of ways in. Without locks and sealed pockets, one in all will do."""
        if not layers.locks and not layers.sealed:
            return [lowest(entries)]
        return [lowest(stretch) for stretch in self.drawing.bits.regions(entries)]

    @cached_property
    def _bottom_row(self) -> CellSet:
        return self.drawing.bits.rect(Rect(self.box.x, self.box.bottom - 1, self.box.width, 1))

    @cached_property
    def _marked(self) -> CellSet:
        return self.drawing.maybe(lambda meaning: meaning.entry.is_door)

    @cached_property
    def _enterable(self) -> CellSet:
        """The cells that are open and unlocked in every roll. A cell that is marked in only some rolls is not."""
        opened = self.drawing.always(lambda each: each.passable and not each.entry.sealed and not each.entry.lock)
        return opened & ~(self._marked and self._marked & ~self.drawing.always(lambda each: each.entry.is_door))

    def _possible_ways_in(self) -> CellSet:
        """The cells at which it could be entered. It reports an error if there are none, or if a mark is misplaced."""
        drawing, bottom = self.drawing, self._bottom_row
        usable = bottom & self._enterable
        if marked := self._marked:
            usable &= marked
            message = "A `way_in` cell must be in the bottom row, open and unlocked in every roll."
            self._report(marked & ~usable, "bad-way-in", message, "Move the mark, or drop it.")
        elif not usable:
            message = "There is no way in: no cell of the bottom row is open and unlocked in every roll."
            if bottom & drawing.slot_cells:
                message += " A piece's cells do not count."
            self._report(bottom, "no-way-in", message, "Open a cell in the bottom row.")
        return usable

    def _find_ways_in(self) -> None:
        drawing, bits, box = self.drawing, self.drawing.bits, self.box
        usable = self._possible_ways_in()
        if self.problems:
            return
        # The bottom row may also cross a cell block or a sealed pocket, where a link must not arrive.
        self.entries = usable
        for glyphs in self.trial_rolls():
            layers = drawing.layers(glyphs)
            sound = [s for s in bits.regions(usable) if not self._judge_from(s, layers).faults]
            if sound:
                self.entries = union(sound)
                self.ways_in = frozenset(x - box.x for x, _ in bits.cells(self.entries & self._bottom_row))
                return
        self._require_a_sound_roll()

"""A prefab whose size is the box round what is drawn, wherever in its grid that lies."""

from undercroft.core.space.geometry import Rect
from undercroft.library.drawings.drawing import Drawing
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.models.fields import MAX_SIDE
from undercroft.library.models.schema import PrefabFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source


class Boxed(Prefab):
    def __init__(self, source: Source, spec: PrefabFile, palette: Palette, how_to_begin: str) -> None:
        rows = spec.grid.split("\n")
        width, height = max(1, *map(len, rows)), len(rows)
        super().__init__(source, Drawing(source, spec, palette, min(width, MAX_SIDE), min(height, MAX_SIDE)))
        self.spec = spec
        drawing, bits = self.drawing, self.drawing.bits
        drawn = drawing.maybe(lambda meaning: not meaning.blank)
        self.box = bits.box(drawn) if drawn else Rect(0, 0, 1, 1)

        if max(width, height) > MAX_SIDE:
            message = f"The grid is {width}×{height}, and no side may be over {MAX_SIDE}."
            self.problems.append(source.error("too-large", message, "Make it smaller.", key=("grid",)))
        if not drawn and not self.problems:
            self.problems.append(source.error("empty-grid", "Nothing is drawn yet.", how_to_begin, key=("grid",)))
        self._report(
            drawing.maybe(lambda meaning: meaning.exit and not (self.HAS_MARKS and meaning.entry.exit)),
            "exit-in-encounter",
            "Only a quadrant or a floor holds an exit tile.",
            "For a secret or looping exit, place a thing with the prop `leads`.",
        )

"""One foreign drawing as a prefab's document, turned the way that its kind of prefab is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from undercroft.core.problems import ContentError, Problem
from undercroft.core.space.bitgrid import BitGrid
from undercroft.core.space.geometry import Pose
from undercroft.core.space.grid import Mask
from undercroft.formats.importing import posing
from undercroft.formats.importing.areas import rooms_from
from undercroft.formats.importing.guessing import Guess, Guesser
from undercroft.formats.importing.layout import Layout, Stack
from undercroft.formats.importing.legend import glyphs_in_rules
from undercroft.formats.importing.levels import floor_of_level
from undercroft.formats.importing.pockets import Document, mended
from undercroft.formats.importing.rooms.doors import DoorFitter
from undercroft.formats.importing.rooms.outline import room_cells
from undercroft.formats.importing.spelling import Speller
from undercroft.formats.readers.limits import FileFault, require_at_most
from undercroft.formats.readers.sketch import Cells, Sketch, Want
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.models.fields import FORMAT, MAX_SIDE
from undercroft.library.snapshot import Snapshot, draft_source
from undercroft.library.source import Source

if TYPE_CHECKING:
    from undercroft.library.kinds.rooms import JoinableRoom

_TURNS = ("", "a quarter turn clockwise", "upside down", "a quarter turn anticlockwise")
_MAX_AREAS = 2000
_STAIRS = "{([<})]>"
"""A Crawl vault's stair glyphs, in the order in which they are tried as a floor's start."""
_PATH_ROUND = "A path was drawn round it, since it is meant to stand in the open."
_MENDABLE = ("unreachable", "buried-thing", "exit-unreached")


class Converted(NamedTuple):
    document: Document
    source: Source
    turns: int
    errors: list[Problem]
    warnings: list[str]


class _Attempt(NamedTuple):
    turns: int = 0
    has_path_round: bool = False
    start: str = ""
    """The glyph of the stairs that become the start, when a vault becomes a floor."""


class Converter:
    def __init__(self, library: Snapshot, sketch: Sketch, meanings: Mapping[str, Guess], wants: Sequence[Want]) -> None:
        """Takes as `wants` the slots of other drawings that ask for this one as a piece."""
        require_at_most(len(sketch.areas), _MAX_AREAS, "rooms and links")
        self._library, self._palette, self._sketch, self._wants = library, library.usual_palette(), sketch, wants
        self._layout, self._meanings = Layout(sketch, meanings, self._palette), meanings
        self._ruled = glyphs_in_rules(sketch.document.get("vary"))
        self._sizes = sorted(size for each in library.recipes.values() if type(size := getattr(each, "size", 0)) is int)
        self._stairs = [glyph for glyph in _STAIRS if _is_stairs(sketch, glyph)]

    def likely_folders(self) -> list[str]:
        """Lists the folders that the drawing may belong in, likeliest first."""
        sketch, layout = self._sketch, self._layout
        has_exit = any(stack.entry.get("tile") == self._palette.roles.exit for stack in layout.stacks)
        if sketch.folder or sketch.is_level:
            return [sketch.folder or "floors"]
        if self._wants:
            return ["pieces"]
        if self._stairs:
            return ["floors", "encounters"] if sketch.is_whole_level else ["encounters", "floors"]
        if sketch.areas or (has_exit and sketch.width in self._sizes and sketch.height <= sketch.width):
            return ["quadrants"]
        return ["floors" if self._has_start(has_exit=has_exit) else "encounters"]

    def _has_start(self, *, has_exit: bool) -> bool:
        """Whether the one marked cell is a start. In a vault, or on the edge with no exits, it is a way in."""
        layout = self._layout
        marks = np.array([bool(stack.entry.get("way_in")) for stack in layout.stacks])[layout.cells]
        if self._sketch.stands_for or marks.sum() != 1:
            return False
        sides = (posing.pose_of(layout, turns, is_cropped=True).array(layout.cells) for turns in range(4))
        return has_exit or not any(True for cells in sides for _ in posing.entrances(layout, cells))

    def convert(self, ref: str, settings: Mapping[str, Any]) -> Converted:
        """Returns the first conversion without errors, as drawn or else mended, or failing that the likeliest."""
        if self._sketch.is_level and ref.startswith("floors/"):
            notes = Sketch("")
            floor = floor_of_level(self._sketch, self._layout, self._meanings, self._palette, notes)
            return self._converted(ref, {"format": FORMAT, **floor}, 0, notes.warnings)
        likeliest = None
        for attempts in self._attempts(ref.partition("/")[0]):
            tried = []
            for attempt in attempts:
                tried.append(self._taken(ref, attempt, settings))
                if not tried[-1][0].errors:
                    return tried[-1][0]
            likeliest = likeliest or tried[0][0]
            if converted := next(filter(None, (self._mended(*each) for each in tried)), None):
                return converted
        assert likeliest is not None
        return likeliest

    def as_joinable_room(self, ref: str, settings: Mapping[str, Any]) -> Converted:
        """Converts the drawing the way up that it is drawn, with its parts joined and with doors on any side."""
        converted, cut = self._with_doors(ref, settings, has_path_round=False)
        if self._sketch.stands_for and (converted.errors or (cut and not self._sketch.is_whole_level)):
            in_the_open, still_cut = self._with_doors(ref, settings, has_path_round=True)
            if not in_the_open.errors and (converted.errors or still_cut < cut):
                return in_the_open
        return converted

    def _with_doors(self, ref: str, settings: Mapping[str, Any], *, has_path_round: bool) -> tuple[Converted, int]:
        """Converts the drawing to a room in one way. Also returns how many solid cells that opened."""
        sketch, layout, notes = self._sketch, self._layout, list[str]()
        cells = room_cells(layout, self._palette.roles, notes)
        if max(cells.shape) > MAX_SIDE:
            size = f"{cells.shape[1]}×{cells.shape[0]}"
            raise FileFault(f"it is {size}, and no side of a room may be over {MAX_SIDE}. Cut it up with --slice")
        if not cells.any():
            raise FileFault("nothing is drawn in it")
        if not sketch.stands_for and not any(layout.is_open(layout.stacks[place]) for place in np.unique(cells)):
            raise FileFault("all of it is solid. If some of it is floor, say so in the mapping")
        if has_path_round:
            cells = posing.with_path_round(layout, cells, {"tile": self._palette.roles.floor})[0]
            notes.append(_PATH_ROUND)
        is_marked = np.array([bool(stack.entry.get("way_in")) for stack in layout.stacks])[cells]
        posing.unmark(layout, cells, self._ruled)
        pose = posing.pose_of(layout, 0, is_cropped=False)
        speller = Speller(self._library, sketch, layout, "rooms", pose, "")
        document = speller.spelt(cells, {"format": FORMAT, **sketch.document, **settings})
        fitter = DoorFitter(document, lambda each: cast("JoinableRoom", self._compiled(ref, each)))
        entrances = [(x, y) for y, x in np.argwhere(is_marked).tolist()]
        fitter.fit(entrances, are_the_only_ones=bool(sketch.stands_for) and not has_path_round)
        converted = self._converted(ref, fitter.document, 0, notes + speller.warnings + fitter.notes)
        if converted.errors and (outcome := mended(fitter.document, partial(self._compiled, ref), at_any_cost=True)):
            converted = self._converted(ref, outcome.document, 0, converted.warnings + outcome.notes)
        room = cast("JoinableRoom", self._library.prefab(converted.source, self._palette))
        if not converted.errors and not room.hull.doors:
            raise FileFault("no passage could reach it but through a secret door. Map some of it to floor")
        return converted, fitter.cut

    def _compiled(self, ref: str, document: Document) -> Prefab:
        prefab = self._library.prefab(self._converted(ref, document, 0, []).source, self._palette)
        assert prefab is not None
        return prefab

    def _attempts(self, folder: str) -> Iterator[list[_Attempt]]:
        """Yields the attempts in rounds, each of which changes the drawing more than the round before."""
        sketch, cells = self._sketch, self._layout.cells
        if folder == "floors" and self._stairs:
            yield [_Attempt(start=glyph) for glyph in self._stairs]
        elif folder in (sketch.folder, "floors", "pieces") or max(cells.shape) > MAX_SIDE or not cells.any():
            yield [_Attempt()]
        else:
            yield [_Attempt(turns) for turns in posing.likely_turns(self._layout, is_quadrant=folder == "quadrants")]
            if sketch.stands_for and folder != "quadrants":
                yield [_Attempt(has_path_round=True)]

    def _mended(self, converted: Converted, added: Mask | None) -> Converted | None:
        """Mends a conversion's pockets, or returns None. Our own exports are never mended."""
        if self._sketch.folder or any(problem.code not in _MENDABLE for problem in converted.errors):
            return None
        ref = converted.source.ref
        ring = 0 if added is None else BitGrid(added.shape[1], added.shape[0]).pack(added)
        outcome = mended(converted.document, partial(self._compiled, ref), ring)
        return outcome and self._converted(ref, outcome.document, converted.turns, converted.warnings + outcome.notes)

    def _taken(self, ref: str, attempt: _Attempt, settings: Mapping[str, Any]) -> tuple[Converted, Mask | None]:
        """Converts the drawing in one way. Also returns the path that was drawn round it, if any."""
        sketch, layout, folder = self._sketch, self._layout, ref.partition("/")[0]
        notes, ring = Sketch(""), None
        pose = posing.pose_of(layout, attempt.turns, is_cropped=folder not in ("quadrants", "floors", sketch.folder))
        cells, document = posing.posed_cells(layout, pose), {"format": FORMAT, **sketch.document, **settings}
        rooms = self._rooms(folder, pose, notes)
        if folder == "quadrants":
            size = self._quadrant_size(pose)
            cells, document["size"] = np.pad(cells, ((0, 0), (size - cells.shape[1], 0))), min(size, MAX_SIDE)
        if attempt.has_path_round:
            cells, ring = posing.with_path_round(layout, cells, {"tile": self._palette.roles.floor})
            notes.warn(_PATH_ROUND)
        if folder == "pieces" and not sketch.folder:
            cells = self._as_piece(cells, notes)
            document |= sketch.as_piece
        elif attempt.start:
            self._keep_one_start(cells, attempt.start)
            notes.warn(f"It is a floor that starts on its stairs '{attempt.start}'.")
        elif folder not in (sketch.folder, "floors"):
            for warning in posing.mark_entrances(layout, cells, self._ruled):
                notes.warn(warning)
        speller = Speller(self._library, sketch, layout, folder, pose, attempt.start)
        document = speller.spelt(cells, document) | {"rooms": rooms or None}
        warnings = notes.warnings + speller.warnings + ([f"It was turned {_TURNS[pose.turns]}."] if pose.turns else [])
        return self._converted(ref, document, attempt.turns, warnings), ring

    def _quadrant_size(self, pose: Pose) -> int:
        side = max(*pose.target[2:], 3)
        return side if self._sketch.folder else next((size for size in self._sizes if size >= side), side)

    def _rooms(self, folder: str, pose: Pose, notes: Sketch) -> Any:
        sketch = self._sketch
        if folder not in ("quadrants", "floors"):
            names = (area.name or area.sort for area in sketch.areas)
            notes.leave_out("rooms and links, which only a quadrant or a floor has", names)
            return None
        margin = self._quadrant_size(pose) - pose.target.width if folder == "quadrants" else 0
        rooms, strays = rooms_from([area._replace(rect=pose.rect(area.rect).moved(margin, 0)) for area in sketch.areas])
        notes.leave_out("links that touch no room", strays)
        return rooms if sketch.areas or sketch.folder or folder == "floors" else sketch.document.get("rooms")

    def _as_piece(self, cells: Cells, notes: Sketch) -> Cells:
        """Pads a piece to the smallest slot that asks for it."""
        if posing.unmark(self._layout, cells, self._ruled):
            notes.warn("Not carried over: its marks for a way in. A parent may meet any cell of its edge.")
        height, width = cells.shape
        ways = [(want, size) for want in self._wants for size in (want.size, want.size[::-1])]
        roomy = [(want, size) for want, size in ways if size[0] >= width and size[1] >= height]
        if not roomy or not cells.size:
            return cells
        want, size = min(roomy, key=lambda way: way[1][0] * way[1][1])
        if size != (width, height):
            notes.warn(f"It was set in the middle of {size[0]}×{size[1]}, the size of the rectangle that takes it.")
        if larger := sorted({f"{each.size[0]}×{each.size[1]}" for each, way in roomy if sorted(way) != sorted(size)}):
            notes.warn(f"A piece has one size, so it does not fill the rectangles of {', '.join(larger)}.")
        filler = Guesser(self._library, self._sketch).ground(want.filler)
        return posing.filled_out(
            self._layout, cells, size, posing.unmarked(filler) or {"tile": self._palette.roles.floor}
        )

    def _keep_one_start(self, cells: Cells, glyph: str) -> None:
        """Leaves `glyph` on one staircase only, and removes the vault's way-in marks, which mean nothing in a floor."""
        layout = self._layout
        posing.unmark(layout, cells, self._ruled)
        places = [place for place, stack in enumerate(layout.stacks) if stack.is_verbatim and stack.glyph == glyph]
        for y, x in np.argwhere(np.isin(cells, places))[1:].tolist() if glyph not in self._ruled else ():
            cells[y, x] = layout.place_of(Stack(layout.glyph_entries[glyph]))

    def _converted(self, ref: str, document: Document, turns: int, warnings: list[str]) -> Converted:
        source = draft_source(ref, document)
        if source.parsed.model is None:
            raise ContentError("bad-file", source.parsed.problems[0].message, source.parsed.problems)
        return Converted(document, source, turns, self._library.errors_under(source, self._palette), warnings)


def _is_stairs(sketch: Sketch, glyph: str) -> bool:
    return any(
        "stairs" in sketch.symbols[key].words[0]
        for key in sketch.stands_for.get(glyph, ())
        if sketch.symbols[key].words
    )

"""The shapes that kinds of file share. The descriptions here are those of the published JSON Schemas."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from undercroft.core.fingerprint import canonical
from undercroft.core.load import MAX_PROPS_TEXT
from undercroft.core.space.geometry import Side
from undercroft.core.space.moves import Moves
from undercroft.library.models.fields import (
    MAX_COUNT,
    MAX_DEPTHS,
    MAX_SIDE,
    Color,
    DrawnGlyph,
    DrawnGlyphs,
    Glyph,
    Help,
    LocalId,
    Model,
    Name,
    Names,
    OpenSpan,
    Percent,
    Props,
    Text,
    Weight,
    some_weight,
)
from undercroft.library.models.sprites import TileSprites

MAX_THING_SIDE = 16
MAX_MORE_SHEETS = 7

Into = Annotated[dict[Glyph, Weight], AfterValidator(some_weight)]
Roll = Annotated[
    Name,
    Field(description="`cell`: one roll per cell. `prefab`: one for all its cells. Any other name is shared."),
]
DepthBonus = Annotated[
    int, Field(ge=-MAX_DEPTHS, le=MAX_DEPTHS, description="Roll the table as if this many depths deeper.")
]
Footprint = Annotated[list[Annotated[int, Field(ge=1, le=MAX_THING_SIDE)]], Field(min_length=2, max_length=2)]
Turned = Annotated[bool, Field(description="A big thing lies the other way: its width and height trade places.")]
Coordinate = Annotated[int, Field(ge=-MAX_SIDE, le=2 * MAX_SIDE)]


class File(Model):
    format: Literal[1]
    name: str = Field(default="", max_length=200, description="Shown instead of the id.")
    notes: Text = ""


def is_picture_path(path: str) -> bool:
    pattern = r"(?:[^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*\.png"
    return bool(re.fullmatch(pattern, path, re.IGNORECASE)) and path.isprintable()


def _inside_library(path: str) -> str:
    if not is_picture_path(path):
        raise ValueError('must be a PNG file inside the library, such as "art/tiles.png"')
    return path


class SheetSpec(Model):
    """A picture of sprites, which are counted in reading order."""

    image: Annotated[str, Field(max_length=200), AfterValidator(_inside_library)] = Field(
        description="A PNG, by its path from the library's folder."
    )
    size: int = Field(default=16, ge=1, le=256, description="The width of a sprite, in pixels.")
    height: int | None = Field(default=None, ge=1, le=256, description="Its height, if it is not square.")
    margin: int = Field(default=0, ge=0, le=256, description="Pixels round the edge of the picture.")
    spacing: int = Field(default=0, ge=0, le=256, description="Pixels between sprites.")

    @property
    def sprite_size(self) -> tuple[int, int]:
        return self.size, self.height or self.size


class TilesetSpec(SheetSpec):
    """The game's own art: one picture of sprites or several. The sprites count from 0."""

    more: list[SheetSpec] = Field(
        default=[], max_length=MAX_MORE_SHEETS, description="More pictures, whose numbers follow on."
    )

    @property
    def sheets(self) -> list[SheetSpec]:
        return [self, *self.more]


class TileSpec(Model):
    LEADING = ("glyph", "color", "sprite", "passable", "transparent")
    EXCLUSIVE = (("passable", "diggable"),)

    glyph: Glyph
    color: Color = "#8b949e"
    sprite: TileSprites | None = Field(default=None, description="Its number in the tileset, variants or an autotile.")
    joins: Names = Field(default=[], description="The other tiles that its autotile counts as neighbours.")
    passable: bool = False
    transparent: bool = False
    hidden: bool = Field(default=False, description="Passable, but looks like wall to a player.")
    diggable: bool = Field(default=False, description="Solid, but a way through in the levels of a dug generator.")
    props: Props = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.hidden and not self.passable:
            raise ValueError("is hidden, so it must be passable too")
        if self.diggable and self.passable:
            raise ValueError("is passable, so it cannot be diggable too")
        if self.glyph == " " and self.passable:
            raise ValueError("is passable, so its glyph cannot be a space, which always stands for earth")
        return self


class ThingSpec(Model):
    kind: Name = "thing"
    glyph: Glyph = "?"
    color: Color = "#e6edf3"
    size: Footprint = Field(default=[1, 1], description="[width, height]")
    sprite: int | None = Field(
        default=None, ge=0, description="Its number in the tileset.", json_schema_extra={"x-sprite": "one"}
    )
    max_per_run: int = Field(
        default=0, ge=0, le=MAX_COUNT, description="It comes at most so often in a run, from any source; 0 is no cap."
    )
    props: Props = {}


class Contents(Model):
    """What legend entries and table entries share: something to place."""

    EXCLUSIVE: ClassVar[Sequence[Sequence[str]]] = (("thing", "table"),)

    thing: Names = Field(default=[], description="What is placed. A list places all.")
    table: Name | None = Field(default=None, description="A table to draw from instead.")
    depth_bonus: DepthBonus = 0
    props: Props = Field(default={}, description="Laid over the props of whatever is placed.")

    @model_validator(mode="after")
    def _thing_or_table(self) -> Self:
        if self.thing and self.table:
            raise ValueError("takes `thing` or `table`, not both")
        if self.props and len(self.thing) * len(canonical(self.props)) > MAX_PROPS_TEXT:
            raise ValueError(
                f"gives its things more than the {MAX_PROPS_TEXT:,} characters of props that a level takes"
            )
        return self


class LegendEntry(Contents):
    LEADING = ("tile", "thing", "table", "piece", "chance")

    tile: Name | None = Field(default=None, description="The tile of the cell; floor if left out.")
    chance: Percent = Field(default=100, description="The percent chance that the thing is there.")
    roll: Roll = "cell"
    sealed: bool = Field(default=False, description="The pocket with this cell is unreachable on purpose.")
    way_in: bool = Field(default=False, description="If any cell is marked, links meet only marked cells.")
    socket: Name | None = Field(default=None, description="A room's door of this kind, which meets only its own kind.")
    lock: LocalId | None = Field(default=None, description="Closed until the key of this name is reached.")
    opens: LocalId | None = Field(default=None, description="The key to the lock of this name.")
    start: bool = Field(default=False, description="In a floor or a room, where the level starts.")
    exit: bool = Field(
        default=False,
        description="In a floor, an exit that keeps a tile of its own. In a room, where its way down goes.",
    )
    marks: Names = Field(
        default=[], description="In a floor, names by which triggers and locks refer to its cells. In a room, `key`."
    )
    turned: Turned = False
    piece: Name | None = Field(
        default=None,
        description="Each rectangle of this glyph takes a piece of this id or tag, or else stays its tile.",
    )

    @property
    def is_door(self) -> bool:
        return self.way_in or self.socket is not None

    @model_validator(mode="after")
    def _piece_is_alone(self) -> Self:
        if self.piece and (others := self.model_dump(exclude_defaults=True).keys() - {"piece", "tile"}):
            raise ValueError(f"has a `piece`, so it takes no `{min(others)}`: that belongs in the piece")
        return self


def double_id(thing_id: str) -> str:
    """The id of what stands in for a unique thing whose copies are used up."""
    return f"{thing_id}-double"


class LibraryFile(File):
    """`library.toml`: tiles, things, and the legend that every prefab can use."""

    LEADING = ("name", "notes", "moves", "tiles", "things", "legend", "tileset")

    first_recipe: Name | None = Field(default=None, description="The recipe that the preview opens on.")
    moves: Moves = Field(default=4, description="With 8, diagonal steps count, also between two walls.")
    tileset: Annotated[TilesetSpec | None, Help("manual/import-export#the-games-own-art")] = Field(
        default=None, description="The game's own art."
    )
    tiles: dict[Name, TileSpec] = Field(default={}, description="Every recipe needs earth, wall, floor and exit.")
    things: dict[Name, ThingSpec] = Field(default={}, description="What can stand on a tile. A thing never blocks.")
    legend: Annotated[dict[DrawnGlyph, LegendEntry], Help("manual/library-format#legend-entries")] = Field(
        default={}, description="Glyphs that every prefab can use."
    )

    @cached_property
    def uniques(self) -> dict[str, int]:
        """The `max_per_run` of each thing that has one."""
        return {name: thing.max_per_run for name, thing in sorted(self.things.items()) if thing.max_per_run}

    @cached_property
    def with_doubles(self) -> dict[str, ThingSpec]:
        """Every thing that a level can have, by id: those that are declared, and the double of each unique one."""
        return {double_id(name): self.things[name] for name in self.uniques} | self.things

    def is_big(self, thing_id: str | None) -> bool:
        return thing_id in self.things and self.things[str(thing_id)].size != [1, 1]


class Subst(Model):
    """Each of these glyphs becomes one of `into`, by weight."""

    op: Literal["subst"]
    glyphs: DrawnGlyphs
    into: Into
    roll: Roll = "cell"


class SplitPart(Model):
    count: int | None = Field(default=None, ge=0, description="How many cells; the rest if left out.")
    into: Into


class Split(Model):
    """The cells with these glyphs are dealt into parts of exact sizes."""

    op: Literal["split"]
    glyphs: DrawnGlyphs
    parts: list[SplitPart] = Field(min_length=1)
    roll: Roll = "cell"

    @model_validator(mode="after")
    def _one_rest(self) -> Self:
        if sum(part.count is None for part in self.parts) > 1:
            raise ValueError("has more than one part without a `count`; only one can take the rest")
        return self

    @cached_property
    def dealing_order(self) -> list[SplitPart]:
        return sorted(self.parts, key=lambda part: part.count is None)


class Shuffle(Model):
    """Blocks of glyphs trade places."""

    op: Literal["shuffle"]
    blocks: list[DrawnGlyphs] = Field(min_length=2)
    roll: Roll = "prefab"

    @model_validator(mode="after")
    def _tradeable(self) -> Self:
        if len({len(block) for block in self.blocks}) > 1:
            raise ValueError("needs blocks of equal length")
        if len(set(self.glyphs)) < len(self.glyphs):
            raise ValueError("names a glyph twice")
        return self

    @property
    def glyphs(self) -> str:
        return "".join(self.blocks)


VaryRule = Subst | Split | Shuffle


class CandidateFile(File):
    """What prefabs and events share: when they may be drawn, and how often."""

    IS_NAMED: ClassVar[bool] = False
    """Whether such a file is used only where another names it, so that a recipe's `tags` do not filter it."""

    tags: Names = Field(default=[], description="Other files pick it by these, as a flow's nodes pick rooms.")
    enabled: bool = True
    weight: Weight = Field(default=(10, 10), description="How often it is drawn; 0 is only when required.")
    depth: OpenSpan | None = Field(default=None, description="The depths at which it appears; all if left out.")
    when: Names = Field(default=[], description="Flags that must all be passed.")
    unless: Names = Field(default=[], description="Flags that keep it out.")
    key: Name | None = Field(default=None, description="What its draws are keyed by; the id if left out.")


class PrefabFile(CandidateFile):
    mirror: bool = Field(default=True, description="Whether it may be mirrored.")
    max_per_map: int = Field(default=1, ge=0, description="0 is no cap.")
    max_per_run: int = Field(default=0, ge=0, description="0 is no cap.")
    group: Name | None = Field(default=None, description="A map holds at most one prefab of a group.")
    grid: Text = Field(description="One glyph a cell. Spaces, short rows and missing last rows are earth.")
    legend: Annotated[dict[DrawnGlyph, LegendEntry], Help("manual/library-format#legend-entries")] = Field(
        default={}, description="What this prefab's own glyphs stand for."
    )
    vary: Annotated[list[Annotated[VaryRule, Field(discriminator="op")]], Help("manual/library-format#vary-rules")] = (
        Field(default=[], max_length=200, description="Rules that swap glyphs, in order, before the legend is read.")
    )


class Trigger(Model):
    """What sets off what. The game acts on it."""

    on: Literal["take", "reach", "use"] = Field(description="What the player does to the source.")
    source: LocalId = Field(description="A machine's feature, or a floor's mark.")
    effect: Name = Field(description="A word for the game, such as wake or open.")
    target: LocalId = Field(description="A machine's feature, or a floor's mark.")
    into: Name | None = Field(default=None, description="A passable tile that the target's cells become.")


class LinkSpec(Model):
    id: LocalId
    side: Side
    at: Coordinate = Field(description="Cells from the left or top end of that side.")
    width: int = Field(default=1, ge=1, le=MAX_SIDE)


class RoomSpec(Model):
    id: LocalId
    rect: list[Coordinate] = Field(min_length=4, max_length=4, description="[x, y, width, height]")
    links: list[LinkSpec] = Field(default=[], max_length=64)
    tags: Names = []


class RecipeFile(File):
    """The keys of every recipe. Each generator's `Params` adds its own."""

    model_config = ConfigDict(extra="allow")

    generator: Name
    depths: int = Field(default=10, ge=1, le=MAX_DEPTHS, description="How many depths a run has.")
    tags: Names = Field(default=[], description="Use only prefabs with one of these tags.")
    roles: Annotated[dict[Name, Name], Help("manual/library-format#tiles-and-things")] = Field(
        default={}, description="The tile for a role, if not the one of that id."
    )
    key: Name | None = Field(default=None, description="What weighted handoffs to it are keyed by; the id if left out.")

    def admits(self, candidate: CandidateFile) -> bool:
        return not self.tags or candidate.IS_NAMED or any(tag in candidate.tags for tag in self.tags)

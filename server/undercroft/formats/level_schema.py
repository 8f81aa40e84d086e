"""The level format as models. They only describe it: levels are built without them, for speed."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

Position = Annotated[list[int], Field(min_length=2, max_length=2, description="[x, y] from the top left")]
Rectangle = Annotated[list[int], Field(min_length=4, max_length=4, description="[x, y, width, height]")]


class Tile(BaseModel):
    id: str
    color: str
    passable: bool
    transparent: bool
    hidden: bool = Field(description="Passable, but looks like wall to a player.")
    props: dict[str, Any]


class Placement(BaseModel):
    id: str
    prefab: str
    rect: Rectangle
    turns: int = Field(ge=0, le=3, description="Quarter turns clockwise, after mirroring.")
    mirrored: bool = Field(description="An encounter from left to right; a quadrant over its diagonal.")
    origin: Position = Field(description="The top left cell of the part of the prefab's grid that was placed.")


class ThingSource(BaseModel):
    placement: str
    cell: Position = Field(description="In the prefab's grid, as drawn.")


class Thing(BaseModel):
    uid: str
    id: str
    kind: str
    glyph: str
    color: str
    at: Position
    props: dict[str, Any]
    source: ThingSource


class Lock(BaseModel):
    id: str
    cells: list[Position]
    key: Position = Field(description="The cells open once this one, or one beside it, has been reached.")


class Event(BaseModel):
    id: str


class Clock(BaseModel):
    grace: int = Field(description="Turns at the gentle rate.")
    ramp: int = Field(description="Turns over which the rate then climbs, evenly, to the steady one.")
    gentle: float = Field(description="Alert a turn.")
    steady: float = Field(description="Alert a turn.")
    carried: float = Field(description="Alert on arrival.")


class Overlay(BaseModel):
    id: str
    kind: Literal["cells", "field", "graph"]
    data: Any = Field(
        description="For `cells`, a list of positions and rectangles. "
        "A `field` has a `rect` and `rows` of digits, and a `graph` has `nodes` and `edges`."
    )
    values: list[int] = Field(default=[], description="For chokepoints, the cells that each closes off.")


class QuadrantChoice(BaseModel):
    id: str
    corner: Literal["sw", "nw", "ne", "se"]
    mirrored: bool


class Link(BaseModel):
    id: str
    rect: Rectangle


class PlacedEncounter(BaseModel):
    id: str
    category: str
    required: bool
    rect: Rectangle
    entrance: str
    link: Link


class Room(BaseModel):
    id: str
    rect: Rectangle
    links: list[Link] = Field(description="Every candidate. Only the encounter's own is dug.")
    encounter: PlacedEncounter | None


class Feature(BaseModel):
    id: str
    cells: list[Position]
    things: list[str] = Field(description="Their uids.")


class Machine(BaseModel):
    id: str
    placement: str
    site: Literal["room", "vestibule", "area"]
    rect: Rectangle
    entrance: Position
    features: list[Feature]
    lock: str | None = Field(description="The id of its lock.")
    holds_key_to: str | None = Field(description="The id of another machine's lock.")


class Trigger(BaseModel):
    id: str
    machine: str = Field(description="Its placement.")
    on: Literal["take", "reach", "use"]
    source: Feature
    effect: str
    target: Feature
    into: str | None = Field(description="The id of the tile that the target's cells become.")


class Chunk(BaseModel):
    id: str
    at: Position = Field(description="In chunks, from the world's first.")
    rect: Rectangle
    tier: int


class Region(BaseModel):
    id: str
    chunk: str
    label: int = Field(description="Its digit, within its chunk, in the overlay `regions`.")
    kind: Literal["start", "site", "giver", "enclosure", "wilds"]
    at: Position
    size: int
    hill: bool
    neighbours: list[str]


class Road(BaseModel):
    ends: list[str] = Field(description="Two regions, or an edge and a region. An edge has one id in both its chunks.")
    kind: Literal["road", "trail"]
    path: list[Position]


class Chokepoint(BaseModel):
    kind: Literal["bridge", "pass", "gate"]
    at: Position


class Quest(BaseModel):
    id: str
    placement: str
    giver: Position
    objective: Position
    gate: Position
    enclosure: Rectangle
    lock: str


class Patch(BaseModel):
    x: int
    y: int
    rows: list[str]


class Rejection(BaseModel):
    id: str
    reason: str = Field(description="A stable code.")
    detail: str


class Decision(BaseModel):
    question: str
    chosen: str | None
    detail: str
    rejected: list[Rejection]
    at: Position | None = None


class TraceStep(BaseModel):
    step: str
    label: str
    placement: str | None
    patches: list[Patch]
    things: list[Thing]
    removed: list[str]
    decisions: list[Decision]
    overlays: list[Overlay]


class Level(BaseModel):
    """One generated level. It stands alone: nothing else is needed to draw and walk it."""

    format: Literal[1]
    recipe: str
    made_by: str = Field(description="The recipe that this depth was handed to, or else `recipe`.")
    seed: str
    depth: int
    options: dict[str, Any]
    force: dict[str, str] | None = Field(default=None, description="What was forced into it, as it was asked for.")
    library: str = Field(description="The hash of the library's parsed data.")
    engine: int = Field(description="Rises whenever the same library and seed would give another level.")
    skipped: list[str] = Field(description="Files that were left out for their errors.")
    digest: str = Field(description="The hash of the tiles and things.")
    fingerprint: str = Field(
        default="", description="The hash of all that a game acts on: the same level has the same."
    )
    width: int
    height: int
    tiles: dict[str, Tile] = Field(description="By glyph.")
    roles: dict[str, str] = Field(description="The glyphs of earth, wall, floor and exit.")
    rows: list[str]
    start: Position
    exits: list[Position]
    placements: list[Placement]
    things: list[Thing]
    sealed: list[Position] = Field(description="Passable cells that are cut off on purpose.")
    locks: list[Lock]
    events: list[Event]
    clock: Clock | None = Field(description="Null if the recipe has none.")
    overlays: list[Overlay]
    quadrants: list[QuadrantChoice] = []
    rooms: list[Room] = []
    machines: list[Machine] = []
    triggers: list[Trigger] = []
    chunks: list[Chunk] = []
    regions: list[Region] = []
    roads: list[Road] = []
    chokepoints: list[Chokepoint] = []
    quests: list[Quest] = []
    trace: list[TraceStep] = Field(default=[], description="Only when asked for.")


class Run(BaseModel):
    """Every depth of one seed."""

    seed: str
    levels: list[Level]

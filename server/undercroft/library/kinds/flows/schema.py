"""The keys of a flow."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from undercroft.core.space.geometry import Side
from undercroft.library.changes import Changes
from undercroft.library.models.amounts import Amount
from undercroft.library.models.fields import Count, Help, LocalId, Model, Name, Names, Percent, Text
from undercroft.library.models.schema import CandidateFile

MAX_ROOMS = 256
MAX_EDGES = 512
MAX_LOCKS = 32
MAX_WIDTH = 5

ShapeName = Literal["rectangles", "cross", "circle", "clump", "cave"]
Rooms = Annotated[Names, Field(max_length=256, json_schema_extra={"x-names": "rooms"})]
Growth = Annotated[Amount | None, BeforeValidator(lambda value: None if value in (0, [0, 0]) else value)]
ZONE_ROLES: dict[str, bool] = {"floor": True, "wall": False, "door": True, "hidden_door": True, "locked_door": True}
"""The roles to which a zone may give its own tiles, and whether each one's tile must be passable."""


def _zone_roles(roles: dict[str, Any]) -> dict[str, Any]:
    if unknown := roles.keys() - ZONE_ROLES.keys():
        raise ValueError(f"has '{min(unknown)}', and a zone takes only {', '.join(ZONE_ROLES)}")
    return roles


class Node(Model):
    """One room of the level, or a chain of them."""

    LEADING = ("id", "rooms", "shape", "count", "chance", "zone", "start", "exit")

    id: LocalId
    rooms: Rooms = Field(default=[], description="Ids or tags of rooms; any room if this and `shape` are left out.")
    shape: ShapeName | None = Field(default=None, description="A generated room, if none of `rooms` is left.")
    count: Count = Field(default=(1, 1), description="A chain of so many. Edges come to its first and leave its last.")
    chance: Percent = Field(default=100, description="The percent chance that it is there, with what lies beyond it.")
    zone: LocalId | None = None
    start: bool = Field(default=False, description="The level starts here; in the first node if none has this.")
    exit: bool = Field(default=False, description="It has a way down; the farthest room does if none has this.")
    notes: Text = ""
    position: Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=2, max_length=2)] | None = (
        Field(default=None, description="[x, y] in the editor. It changes no level.")
    )


class EdgeLock(Model):
    key: Name = Field(description="The thing that opens it.")
    at: LocalId = Field(description="The node in which the key lies.")
    shortcut: bool = Field(default=False, description="There is another way round it on purpose.")


class Edge(Model):
    """One passage between two rooms. It can be walked both ways."""

    LEADING = ("from", "to", "hidden", "lock", "side", "width")

    source: LocalId = Field(alias="from")
    target: LocalId = Field(alias="to")
    side: Side | None = Field(default=None, description="The side of `from` on which `to` lies.")
    width: int | None = Field(default=None, ge=1, le=MAX_WIDTH, description="The passage's width; 1 if left out.")
    hidden: bool = Field(default=False, description="A hidden door closes each end.")
    lock: EdgeLock | None = None
    zone: LocalId | None = Field(default=None, description="The passage's zone; that of both its rooms if left out.")

    @model_validator(mode="after")
    def _hidden_or_locked(self) -> Self:
        if self.hidden and self.lock:
            raise ValueError("takes `hidden` or `lock`, not both")
        return self


class Zone(Model):
    """A wing of the level, with its own tiles and population."""

    id: LocalId
    roles: Annotated[dict[Name, Name], AfterValidator(_zone_roles)] = Field(
        default={}, description="Its own tiles for floor, wall, door, hidden_door and locked_door."
    )
    changes: Changes = Field(default=[], description="Made in order, in its rooms and passages only.")

    @model_validator(mode="after")
    def _has_no_once(self) -> Self:
        if any(change.once for change in self.changes):
            raise ValueError("has a change with `once`, which a zone cannot keep. Give the thing a `max_per_run`")
        return self


class Grow(Model):
    """Rooms that each seed adds to the nodes, or makes a whole level of."""

    LEADING = ("path", "branches", "loops", "locks", "rooms")

    path: Growth = Field(default=None, description="How many rooms are added on the way to the exit.")
    branches: Growth = Field(default=None, description="How many side branches.")
    branch_length: Count = Field(default=(1, 1), description="The rooms in each branch.")
    loops: Growth = Field(default=None, description="How many loops. One may add two rooms.")
    locks: Growth = Field(default=None, description="How many locks on the way to the exit.")
    secrets: Percent = Field(default=0, description="The percent of branches and loops that are hidden.")
    rooms: Rooms = Field(default=[], description="Ids or tags of rooms; any room if this and `shape` are left out.")
    shape: ShapeName | None = Field(default=None, description="A generated room, if none of `rooms` is left.")
    start_rooms: Rooms = Field(default=[], description="For a start that is grown; `rooms` if left out.")
    exit_rooms: Rooms = Field(default=[], description="For an exit that is grown; `rooms` if left out.")
    end_rooms: Rooms = Field(default=[], description="For the last room of a branch; `rooms` if left out.")
    keys: Names = Field(default=[], description="The things that open its locks, in turn; any of kind key if left out.")
    zone: LocalId | None = Field(default=None, description="The zone of its rooms; their neighbour's if left out.")


class FlowFile(CandidateFile):
    """A level as a graph: which rooms it has, and which of them are joined."""

    LEADING = ("name", "notes", "nodes", "edges", "zones", "grow", "weight", "depth")

    nodes: Annotated[list[Node], Help("manual/flows#nodes")] = Field(default=[], max_length=MAX_ROOMS)
    edges: Annotated[list[Edge], Help("manual/flows#edges")] = Field(default=[], max_length=MAX_EDGES)
    zones: Annotated[list[Zone], Help("manual/flows#zones")] = Field(default=[], max_length=32)
    grow: Annotated[Grow | None, Help("manual/flows#grown-flows")] = None

    @property
    def room_names(self) -> dict[tuple[str | int, ...], list[str]]:
        """The ids and tags of rooms that it names, by key."""
        names: dict[tuple[str | int, ...], list[str]] = {
            ("nodes", index, "rooms"): node.rooms for index, node in enumerate(self.nodes)
        }
        for key in GROWN_ROOMS if self.grow else ():
            names["grow", key] = getattr(self.grow, key)
        return names


GROWN_ROOMS = ("rooms", "start_rooms", "exit_rooms", "end_rooms")

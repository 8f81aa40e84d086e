"""The shape of the files in `floors/`."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from undercroft.library.models.fields import MAX_SIDE, Help, Model, Name, Names
from undercroft.library.models.places import ANY, Place
from undercroft.library.models.schema import Contents, PrefabFile, RoomSpec, Trigger, Turned

MAX_FLOOR_SIDE = 2 * MAX_SIDE
"""The longest side of a floor. It lets the largest level of four quadrants be frozen as one."""
Extent = Annotated[int, Field(ge=0, le=MAX_FLOOR_SIDE)]

USES_OF_MARKS: list[Place] = [
    ("exit_order",),
    *(("things", ANY, key) for key in ("on", "marks")),
    *(("locks", ANY, key) for key in ("cells", "key")),
    *(("triggers", ANY, key) for key in ("source", "target")),
]
"""Where a floor names a mark of its legend. A mark that is named nowhere is for the stairs of a branch."""


class LooseThing(Contents):
    """What a legend cannot say, such as two things with different props on one cell."""

    LEADING = ("thing", "table", "on", "at", "props", "marks")
    EXCLUSIVE = (*Contents.EXCLUSIVE, ("on", "at"))

    on: Name | None = Field(default=None, description="It stands on each cell with this mark.")
    at: list[Extent] | None = Field(default=None, min_length=2, max_length=2, description="[x, y], instead of a mark.")
    turned: Turned = False
    marks: Names = Field(default=[], description="It is one of the things of these marks.")

    @model_validator(mode="after")
    def _is_something_somewhere(self) -> Self:
        if (self.on is None) == (self.at is None):
            raise ValueError("takes either `on` or `at`")
        if not (self.thing or self.table):
            raise ValueError("needs a `thing` or a `table`")
        return self


class FloorLock(Model):
    """A lock with an id of its own. A legend's `lock` and `opens` do for most."""

    id: Annotated[str, Field(min_length=1, max_length=300)] = Field(description="As the level lists it.")
    cells: Name = Field(description="The mark of the cells that it closes.")
    key: Name = Field(description="The mark of the one cell that opens it.")
    held: bool = Field(default=False, description="The level names the first thing of that mark as its `uid`.")


class HeldChange(Model):
    """A change with `once`, told by what it does."""

    op: Literal["add", "remove", "swap", "retile"]
    thing: Names = Field(default=[], description="What it adds, or swaps in.")
    table: Name | None = Field(default=None, description="The table that it draws from.")
    which: Names = Field(default=[], description="What it takes away.")
    into: Name | None = Field(default=None, description="The tile that it lays.")


class Holds(Model):
    """What is drawn into a floor of that which a run rations. A run that has the floor does not deal it again."""

    FOLDERS: ClassVar = ("encounters", "machines", "rooms", "pieces", "quadrants", "floors", "events")

    encounters: Names = Field(default=[], json_schema_extra={"x-names": "encounters"})
    machines: Names = Field(default=[], json_schema_extra={"x-names": "machines"})
    rooms: Names = Field(default=[], json_schema_extra={"x-names": "rooms"})
    pieces: Names = Field(default=[], json_schema_extra={"x-names": "pieces"})
    quadrants: Names = Field(default=[], json_schema_extra={"x-names": "quadrants"})
    floors: Names = Field(default=[], json_schema_extra={"x-names": "floors"})
    events: Names = Field(default=[], json_schema_extra={"x-names": "events"})
    changes: list[HeldChange] = Field(default=[], max_length=256, description="The `once` changes that were made.")

    @property
    def refs(self) -> list[str]:
        """The ref of each file, once for each copy."""
        return [f"{folder}/{name}" for folder in self.FOLDERS for name in getattr(self, folder)]


class FloorFile(PrefabFile):
    """A whole level. One cell is its `start`, and its exit tiles are its exits."""

    as_drawn: bool = Field(
        default=False, description="It is the level as it stands: no change, budget, event, plot or encounter is added."
    )
    holds: Annotated[Holds | None, Help("manual/floors#what-a-floor-holds")] = Field(
        default=None, description="What it has already, so that its run does not deal it again."
    )
    width: Extent = Field(default=0, description="The least width of its level, if that is more than is drawn.")
    height: Extent = Field(default=0, description="The least height.")
    rooms: list[RoomSpec] = Field(default=[], max_length=256)
    exit_order: Names = Field(default=[], description="The marks of the exits to list first; the rest go by rows.")
    things: Annotated[list[LooseThing], Help("manual/floors#keys")] = Field(default=[], max_length=4096)
    locks: Annotated[list[FloorLock], Help("manual/floors#keys")] = Field(default=[], max_length=256)
    triggers: Annotated[list[Trigger], Help("manual/floors#keys")] = Field(
        default=[], max_length=256, description="Each end is a mark, with its things."
    )

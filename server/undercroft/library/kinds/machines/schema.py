"""The shape of the files in `machines/`."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from undercroft.library.models.fields import ONE_OR_SEVERAL, Count, LocalId, Model, Name, Names, Percent, Span
from undercroft.library.models.schema import CandidateFile, Contents, Trigger

Place = Literal["near", "far", "doorway", "hallway", "open", "wall", "in-sight", "out-of-sight", "inside", "outside"]
_OPPOSITES = (
    ("near", "far"),
    ("in-sight", "out-of-sight"),
    ("inside", "outside"),
    ("hallway", "open"),
    *(("wall", other) for other in ("doorway", "hallway", "open")),
)


class Feature(Contents):
    """Things or tiles, and where in the machine they go."""

    LEADING = ("id", "thing", "table", "tile", "count", "place")

    id: LocalId | None = Field(default=None, description="For triggers and messages to name it by.")
    tile: Name | None = Field(default=None, description="What each of its cells becomes.")
    count: Count = Field(default=(1, 1), description="How many cells, or a range.")
    share: Percent | None = Field(default=None, description="Instead of a count: this percent of the cells that suit.")
    minimum: int | None = Field(
        default=None, ge=0, description="With fewer, the machine is rolled back. The lowest count if left out."
    )
    place: Annotated[list[Place], ONE_OR_SEVERAL] = Field(
        default=[], description="All of these hold. Distance and sight are from the entrance."
    )
    apart: int = Field(default=0, ge=0, le=100, description="Its cells are at least this far from each other.")
    on: Names = Field(default=[], description="Only on these tiles.")
    wander: bool = Field(
        default=False, description="Takes random floor unless that would break the way to what is already placed."
    )
    opens: bool = Field(default=False, description="Its first cell is the key to this machine's lock.")
    holds_key: bool = Field(default=False, description="Its first cell gets the key that another machine hands over.")

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if clash := next((pair for pair in _OPPOSITES if set(pair) <= set(self.place)), None):
            raise ValueError(f"cannot be both {clash[0]} and {clash[1]}")
        if not (self.thing or self.table or self.tile or self.holds_key or self.opens or self.id):
            raise ValueError("needs a `thing`, a `table` or a `tile`")
        if self.share is None and not self.wander and self.least > self.count[1]:
            raise ValueError("has a `minimum` above its `count`")
        if self.wander and (self.opens or self.holds_key or {"wall", "doorway"} & {*self.place}):
            raise ValueError("wanders, so it cannot be a key, in a wall or in the doorway")
        return self

    @property
    def least(self) -> int:
        usual = self.count[0] if self.share is None and not self.wander else 1
        return max(usual if self.minimum is None else self.minimum, self.opens or self.holds_key)

    @property
    def label(self) -> str:
        return self.id or self.table or " + ".join(self.thing) or self.tile or "key"


class MachineLock(Model):
    """Locks the doorway. Unless a feature `opens` it, its key is handed to a machine that `holds_key`."""

    tile: Name | None = Field(default=None, description="A passable tile for the doorway.")
    thing: Name | None = Field(default=None, description="The key that is handed over.")
    holders: Names = Field(default=[], description="Hand it only to a machine with one of these tags.")


class MachineFile(CandidateFile):
    """Something built into a level from constraints, not from a drawing."""

    LEADING = ("name", "notes", "site", "size", "features", "lock", "triggers", "weight", "depth")

    site: Literal["room", "vestibule", "area"] = Field(
        description="The room behind a chokepoint, the floor outside such a room's door, or open floor anywhere."
    )
    size: Span = Field(default=(10, 80), description="The cells of the site.")
    max_per_map: int = Field(default=1, ge=0, description="0 is no cap.")
    lock: MachineLock | None = None
    features: list[Feature] = Field(default=[], max_length=32, description="Placed in order.")
    triggers: list[Trigger] = Field(default=[], max_length=32)

    @cached_property
    def is_holder(self) -> bool:
        """Whether the machine holds another machine's key. Such a machine is built for no other reason."""
        return any(feature.holds_key for feature in self.features)

    def can_hand_to(self, other: "MachineFile") -> bool:
        tags = self.lock.holders if self.lock else []
        return self.hands_key_over and other.is_holder and (not tags or not {*tags}.isdisjoint(other.tags))

    @property
    def hands_key_over(self) -> bool:
        return self.lock is not None and not any(feature.opens for feature in self.features)

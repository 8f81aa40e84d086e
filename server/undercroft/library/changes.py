"""Changes to a finished level. An event makes them on a few levels of a run, and a recipe on those that it names."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.kind import Shelf
from undercroft.library.models.amounts import Amount
from undercroft.library.models.fields import (
    ONE_OR_SEVERAL,
    OPEN_END,
    Count,
    Model,
    Name,
    Names,
    OpenSpan,
    Percent,
    SlidingPercent,
    span_text,
    within,
)
from undercroft.library.models.lines import MAIN, Lines, is_among, lines_text
from undercroft.library.models.places import ANY, KeyPath, contents_at, joined
from undercroft.library.models.schema import Contents
from undercroft.library.names import unknown_table, unknown_tiles
from undercroft.library.source import Source


def _not_empty(names: list[str]) -> list[str]:
    if not names:
        raise ValueError("must name at least one")
    return names


Which = Annotated[Names, AfterValidator(_not_empty), Field(description="The ids or kinds of the things to change.")]
Distance = Annotated[int, Field(ge=0, le=1000, description="Cells from the start, in a straight line.")]
OwnDistance = Annotated[
    int | None,
    Field(ge=0, le=1000, description="Cells from the start, in a straight line. It overrules `safe_distance`."),
]
Spot = Literal["room", "corridor", "dead-end", "secret", "out-of-sight"]


class Conditions(Model):
    """The levels that a change or a budget applies to."""

    depth: OpenSpan | None = Field(default=None, description="The depths that it applies at; all if left out.")
    branch: Lines = Field(default=[])
    when: Names = Field(default=[], description="Flags that must all be passed.")
    unless: Names = Field(default=[], description="Flags that lift it.")

    def covers(self, difficulty: int, branch: str | None) -> bool:
        """Whether it applies to a level, given the right flags."""
        return within(self.depth, difficulty) and is_among(self.branch, branch)

    def obstacle(self, difficulty: int, branch: str | None, flags: frozenset[str]) -> str | None:
        """Why it does not apply to a level, as the end of a sentence that starts with "it". None if it applies."""
        if not within(self.depth, difficulty):
            return f"is for depth {span_text(self.depth)}, and this is {difficulty}"
        if not is_among(self.branch, branch):
            return f"is for {lines_text(self.branch)}, and this is {lines_text([branch or MAIN])}"
        if missing := [flag for flag in self.when if flag not in flags]:
            return f"needs the flag {', '.join(missing)}"
        if lifting := [flag for flag in self.unless if flag in flags]:
            return f"is lifted by the flag {', '.join(lifting)}"
        return None

    def overlaps(self, other: "Conditions") -> bool:
        """Whether both can apply to one level."""
        (first, last), (other_first, other_last) = (each.depth or (1, OPEN_END) for each in (self, other))
        can_share_flags = {*self.when, *other.when}.isdisjoint([*self.unless, *other.unless])
        can_share_a_line = not self.branch or any(is_among(other.branch, each) for each in self.branch)
        return first <= other_last and other_first <= last and can_share_flags and can_share_a_line


class _ChangeConditions(Conditions):
    once: bool = Field(default=False, description="On exactly one of those depths in a run.")


class Whereabouts(Model):
    """Which cells may get a thing."""

    on: Names = Field(default=[], description="The tiles that they may stand on; floor if left out.")
    place: Annotated[list[Spot], ONE_OR_SEVERAL] = Field(
        default=[], description="Any of room, corridor and dead-end that is named, and each of the other two."
    )
    apart: int = Field(
        default=0, ge=0, le=200, description="Each is at least this far from the others, or their packs."
    )
    min_from_start: OwnDistance = None


class Add(Contents, Whereabouts, _ChangeConditions):
    """Scatters things."""

    LEADING = ("thing", "table", "count", "at_least", "place", "depth")
    EXCLUSIVE = (*Contents.EXCLUSIVE, ("count", "at_least", "density"))

    op: Literal["add"]
    count: Amount | None = Field(default=None, description="How many, or a range.")
    at_least: Amount | None = Field(default=None, description="Instead of a count: only as many as the level lacks.")
    density: SlidingPercent | None = Field(default=None, description="Instead of a count: how many for 100 open cells.")
    pack: Count = Field(default=(1, 1), description="Each is this many of one draw, standing together.")
    near: Names = Field(default=[], description="Only close to things of these ids or kinds.")
    within: int = Field(default=3, ge=1, le=50, description="How close, in cells.")

    @model_validator(mode="after")
    def _one_amount(self) -> Self:
        if [self.count, self.at_least, self.density].count(None) != 2:
            raise ValueError("needs exactly one of `count`, `at_least` and `density`")
        return self

    @property
    def subject(self) -> str:
        """The name under which a level reports an `at_least` that it falls short of."""
        return self.table or "+".join(self.thing)


class Remove(_ChangeConditions):
    """Takes things away."""

    LEADING = ("which", "chance", "depth")

    op: Literal["remove"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")


class Swap(Contents, _ChangeConditions):
    """Puts other things in the place of things."""

    LEADING = ("which", "thing", "table", "chance", "depth")

    op: Literal["swap"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")
    min_from_start: OwnDistance = None


class Retile(_ChangeConditions):
    """Turns tiles into another tile: all of them, or `count` patches."""

    LEADING = ("tiles", "into", "count", "radius", "organic", "min_from_start", "depth")

    op: Literal["retile"]
    tiles: Annotated[Names, AfterValidator(_not_empty)] = Field(description="The tiles to change.")
    into: Name = Field(description="The tile that they become.")
    count: Amount | None = Field(default=None, description="How many patches; every such cell if left out.")
    radius: int = Field(default=0, ge=0, le=50, description="Of each patch; 0 is one cell.")
    organic: bool = Field(default=False, description="Patches creep over those tiles and fray, instead of being discs.")
    min_from_start: Distance = 0

    @model_validator(mode="after")
    def _has_patches(self) -> Self:
        if self.organic and not (self.count and self.radius):
            raise ValueError("is organic, so it needs a `count` of patches and their `radius`")
        return self


Change = Add | Remove | Swap | Retile
Changes = Annotated[list[Annotated[Change, Field(discriminator="op")]], Field(max_length=32)]
IN_CHANGES = joined(
    contents_at("changes", ANY),
    {"selectors": [("changes", ANY, key) for key in ("which", "near")]},
    {"tiles": [("changes", ANY, key) for key in ("on", "tiles", "into")]},
    {"branches": [("changes", ANY, "branch")]},
)


def contents_of_changes(changes: Sequence[Change]) -> dict[KeyPath, Contents]:
    return {("changes", index): change for index, change in enumerate(changes) if isinstance(change, Contents)}


def change_errors(source: Source, changes: Sequence[Change], shelf: Shelf, owner: KeyPath = ()) -> Iterator[Problem]:
    """The errors in a list of changes. `owner` is the key of the table that holds it, if not the file's top."""
    manifest, tables = shelf.require_manifest(), shelf.folder("tables")
    for index, change in enumerate(changes):
        key = (*owner, "changes", index)
        if isinstance(change, Add | Swap):
            if change.table and change.table not in tables:
                yield unknown_table(source, change.table, tables, (*key, "table"))
            elif not change.table and not change.thing:
                message = f"Change {index + 1} does not say what to place."
                yield source.error("missing-key", message, "Give it a `thing` or a `table`.", key=key)
        if isinstance(change, Add):
            yield from unknown_tiles(source, manifest, change.on, (*key, "on"))
        if isinstance(change, Retile):
            if change.into in ("earth", "exit"):
                message = f"A change cannot lay {change.into}."
                yield source.error("bad-value", message, "Use wall or floor.", key=(*key, "into"))
            yield from unknown_tiles(source, manifest, change.tiles, (*key, "tiles"))
            yield from unknown_tiles(source, manifest, [change.into], (*key, "into"))


def contradiction_warnings(source: Source, rule: Conditions, subject: str, key: KeyPath) -> Iterator[Problem]:
    if both := sorted({*rule.when} & {*rule.unless}):
        message = f"{subject} needs the flag {both[0]} and is lifted by it, so it never applies."
        yield source.warning("idle-rule", message, "Drop it from `when` or `unless`.", key=(*key, "unless"))


def change_warnings(source: Source, changes: Sequence[Change], shelf: Shelf, owner: KeyPath = ()) -> Iterator[Problem]:
    things = shelf.require_manifest().things
    known = {*things, *(thing.kind for thing in things.values())}
    for index, change in enumerate(changes):
        yield from contradiction_warnings(source, change, f"Change {index + 1}", (*owner, "changes", index))
        for field in ("which", "near"):
            for name in (name for name in getattr(change, field, ()) if name not in known):
                message, key = f"No thing has the id or kind '{name}'.", (*owner, "changes", index, field)
                yield source.warning("undeclared-thing", message, did_you_mean(name, known), key=key)

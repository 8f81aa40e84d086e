"""Events: changes to a finished level, which a few levels of a run get."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from undercroft.core.problems import Problem, counted, did_you_mean
from undercroft.core.registry import Offer
from undercroft.library.fields import Count, Model, Name, Names, Percent, Weight
from undercroft.library.kind import Kind, Shelf
from undercroft.library.names import unknown_table
from undercroft.library.places import ANY, contents_at, joined
from undercroft.library.schema import CandidateFile, Contents
from undercroft.library.source import Source
from undercroft.library.toml.lines import KeyPath


def _not_empty(names: list[str]) -> list[str]:
    if not names:
        raise ValueError("must name at least one")
    return names


Which = Annotated[Names, AfterValidator(_not_empty), Field(description="The ids or kinds of the things to change.")]
Distance = Annotated[int, Field(ge=0, le=1000, description="Cells from the start, in a straight line.")]


class Add(Contents):
    """Scatters things."""

    LEADING = ("thing", "table", "count", "on", "near", "within")

    op: Literal["add"]
    count: Count = Field(description="How many, or a range.")
    on: Names = Field(default=[], description="The tiles that they may stand on; floor if left out.")
    near: Names = Field(default=[], description="Only close to things of these ids or kinds.")
    within: int = Field(default=3, ge=1, le=50, description="How close, in cells.")
    min_from_start: Distance = 0


class Remove(Model):
    """Takes things away."""

    op: Literal["remove"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")


class Swap(Contents):
    """Puts other things in the place of things."""

    LEADING = ("which", "thing", "table", "chance")

    op: Literal["swap"]
    which: Which
    chance: Percent = Field(default=100, description="The percent chance for each.")


class Retile(Model):
    """Turns tiles into another tile: all of them, or `count` patches."""

    op: Literal["retile"]
    tiles: Annotated[Names, AfterValidator(_not_empty)] = Field(description="The tiles to change.")
    into: Name = Field(description="The tile that they become.")
    count: Count | None = Field(default=None, description="How many patches; every such cell if left out.")
    radius: int = Field(default=0, ge=0, le=50, description="Of each patch; 0 is one cell.")
    min_from_start: Distance = 0


Change = Add | Remove | Swap | Retile


class EventFile(CandidateFile):
    """A map-wide change that a few levels of a run get."""

    LEADING = ("name", "notes", "changes", "mix", "weight", "depth")

    mix: dict[Name, Weight] = Field(default={}, description="Multiplies these categories' weights in the mix.")
    changes: list[Annotated[Change, Field(discriminator="op")]] = Field(
        default=[], max_length=32, description="Made in order, once the rest of the level is finished."
    )


def _errors(source: Source, event: EventFile, shelf: Shelf) -> Iterator[Problem]:
    manifest, tables = shelf.require_manifest(), shelf.folder("tables")
    for index, change in enumerate(event.changes):
        key = ("changes", index)
        if isinstance(change, Add | Swap):
            if change.table and change.table not in tables:
                yield unknown_table(source, change.table, tables, (*key, "table"))
            elif not change.table and not change.thing:
                message = f"Change {index + 1} does not say what to place."
                yield source.error("missing-key", message, "Give it a `thing` or a `table`.", key=key)
        named = {"on": change.on} if isinstance(change, Add) else {}
        if isinstance(change, Retile):
            named = {"tiles": change.tiles, "into": [change.into]}
            if change.into in ("earth", "exit"):
                message = f"An event cannot lay {change.into}."
                yield source.error("bad-value", message, "Use wall or floor.", key=(*key, "into"))
        for field, tiles in named.items():
            for tile in (tile for tile in tiles if tile not in manifest.tiles):
                fix = did_you_mean(tile, manifest.tiles)
                yield source.error("unknown-tile", f"There is no tile '{tile}'.", fix, key=(*key, field))


def _warnings(source: Source, event: EventFile, shelf: Shelf) -> Iterator[Problem]:
    things = shelf.require_manifest().things
    known = {*things, *(thing.kind for thing in things.values())}
    for index, change in enumerate(event.changes):
        for field in ("which", "near"):
            for name in (name for name in getattr(change, field, ()) if name not in known):
                message, key = f"No thing has the id or kind '{name}'.", ("changes", index, field)
                yield source.warning("undeclared-thing", message, did_you_mean(name, known), key=key)
    if not event.changes and not event.mix:
        message = "It changes nothing, yet it is drawn in place of other events."
        yield source.warning("empty-event", message, "Add a change, or disable it.", key=("changes",))


def _contents(event: EventFile) -> dict[KeyPath, Contents]:
    return {("changes", index): change for index, change in enumerate(event.changes) if isinstance(change, Contents)}


OFFER = Offer(
    Kind(
        name="events",
        rank=70,
        model=EventFile,
        noun="event",
        about="An event is a map-wide change, such as a cave-in, that a few levels of a run get.",
        section="events",
        errors=_errors,
        warnings=_warnings,
        contents=_contents,
        references=joined(
            contents_at("changes", ANY),
            {"selectors": [("changes", ANY, key) for key in ("which", "near")]},
            {"tiles": [("changes", ANY, key) for key in ("on", "tiles", "into")]},
        ),
        details=lambda event: {"changes": len(event.changes), "facts": [counted(len(event.changes), "change")]},
    )
)

"""What an event names and the library lacks."""

from collections.abc import Collection, Iterator

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.event_schema import Add, EventFile, Retile, Swap
from undercroft.library.schema import LibraryFile
from undercroft.library.source import Source
from undercroft.library.tables import unknown_table


def event_errors(source: Source, event: EventFile, manifest: LibraryFile, tables: Collection[str]) -> Iterator[Problem]:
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

"""The faults of tables that only show with all of them in view: missing tables, cycles, deep nesting."""

from collections.abc import Collection, Iterator, Mapping

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.schema import TableFile
from undercroft.library.source import Source
from undercroft.library.toml.lines import KeyPath

MAX_NESTING = 32


def unknown_table(source: Source, table_id: str, known: Collection[str], key: KeyPath) -> Problem:
    fix = did_you_mean(table_id, known, f"Create tables/{table_id}.toml, or name another table.")
    return source.error("unknown-table", f"There is no table '{table_id}'.", fix, key=key)


def table_errors(sources: Mapping[str, Source]) -> Iterator[Problem]:
    """`sources` are the files of `tables/`, by id."""
    tables = {
        table_id: model for table_id, source in sources.items() if isinstance(model := source.parsed.model, TableFile)
    }
    nested = {
        table_id: sorted({entry.table for entry in table.entries if entry.table in tables and entry.table})
        for table_id, table in tables.items()
    }
    looped = set()
    for table_id, table in tables.items():
        source = sources[table_id]
        for index, entry in enumerate(table.entries):
            key = ("entries", index, "table")
            if entry.table and entry.table not in sources:
                yield unknown_table(source, entry.table, sources, key)
            elif entry.table in tables and entry.table and (way := _way(nested, entry.table, table_id)):
                looped.add(table_id)
                message = f"Tables form a cycle: {' > '.join([table_id, *way])}."
                yield source.error("table-cycle", message, "Remove one of those entries.", key=key)

    too_deep = set(tables) - looped
    for _ in range(MAX_NESTING):
        too_deep = {table_id for table_id in too_deep if not too_deep.isdisjoint(nested[table_id])}
    for table_id in sorted(too_deep):
        message = f"Tables nest more than {MAX_NESTING} deep from here."
        yield sources[table_id].error("too-deep", message, "Flatten some of them.", key=("entries",))


def _way(nested: Mapping[str, list[str]], start: str, goal: str) -> list[str] | None:
    ways, queue = {start: [start]}, [start]
    for table_id in queue:
        if table_id == goal:
            return ways[table_id]
        for inner in nested[table_id]:
            if inner not in ways:
                ways[inner] = [*ways[table_id], inner]
                queue.append(inner)
    return None

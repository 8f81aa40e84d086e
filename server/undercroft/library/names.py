"""The problems of a file that names a table, a tile or a thing that the library lacks."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from undercroft.core.problems import Problem, did_you_mean
from undercroft.library.models.places import KeyPath
from undercroft.library.models.schema import Contents, LibraryFile
from undercroft.library.source import Source


def unknown_table(source: Source, table_id: str, known: Collection[str], key: KeyPath) -> Problem:
    fix = did_you_mean(table_id, known, f"Create tables/{table_id}.toml, or name another table.")
    return source.error("unknown-table", f"There is no table '{table_id}'.", fix, key=key)


def tile_errors(
    source: Source, manifest: LibraryFile, name: str | None, key: KeyPath, *, passable: bool | None = None
) -> Iterator[Problem]:
    """The errors of a tile that is to be laid: unknown, earth or exit, or not `passable` as wanted."""
    if name is None:
        return
    if name not in manifest.tiles:
        yield from unknown_tiles(source, manifest, [name], key)
    elif name in ("earth", "exit"):
        yield source.error("bad-value", f"It cannot lay {name}.", "Use wall or floor.", key=key)
    elif passable not in (None, manifest.tiles[name].passable):
        wanted = "passable" if passable else "impassable"
        yield source.error(
            "bad-value", f"The tile here must be {wanted}, and '{name}' is not.", "Use another.", key=key
        )


def missing_tables(source: Source, contents: Mapping[KeyPath, Contents], tables: Collection[str]) -> Iterator[Problem]:
    for key, entry in contents.items():
        if entry.table and entry.table not in tables:
            yield unknown_table(source, entry.table, tables, (*key, "table"))


def unknown_tiles(source: Source, manifest: LibraryFile, names: Iterable[str], key: KeyPath) -> Iterator[Problem]:
    for name in (name for name in names if name not in manifest.tiles):
        yield source.error("unknown-tile", f"There is no tile '{name}'.", did_you_mean(name, manifest.tiles), key=key)


def undeclared_thing(source: Source, manifest: LibraryFile, name: str | None, key: KeyPath) -> Iterator[Problem]:
    if name and name not in manifest.things:
        fix = did_you_mean(name, manifest.things, "Add it to the library's tiles and things (library.toml).")
        yield source.warning("undeclared-thing", f"The thing '{name}' is not declared.", fix, key=key)

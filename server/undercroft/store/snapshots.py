"""Whole libraries by their hash, so that a game's build can pin one."""

import sqlalchemy as sa

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, quoted
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.database import Database, keep_contents, read_contents, snapshots


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._opened: Memo[Snapshot] = Memo(8)

    def keep(self, library: Snapshot) -> None:
        with self._database.writing() as connection:
            if not connection.scalar(sa.select(snapshots.c.hash).where(snapshots.c.hash == library.hash)):
                keep_contents(connection, library.sources.values())
                files = {source.path: source.revision for source in library.sources.values()}
                connection.execute(snapshots.insert().values(hash=library.hash, files=files))

    def get(self, library_hash: str, picture: Source | None) -> Snapshot:
        """No tileset is stored, so it is drawn with today's `picture`."""
        return self._opened.get((library_hash, picture), lambda: Snapshot(self._read(library_hash), picture))

    def _read(self, library_hash: str) -> list[Source]:
        query = sa.select(snapshots.c.files).where(snapshots.c.hash == library_hash)
        with self._database.reading() as connection:
            files = connection.scalar(query) if library_hash.isascii() and library_hash.isalnum() else None
            if files is None:
                raise RequestError(
                    "unknown-library", f"No library with the hash {quoted(library_hash)} is stored here."
                )
            raw = read_contents(connection, files.values())
        return [Source(path, raw[content]) for path, content in files.items()]

"""Whole libraries by their hash, so that a game's build can pin one."""

import re
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, quoted
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.database import Database, keep_contents, read_contents, snapshots

SHORTEST_HASH = 6
_HASH = re.compile(f"[0-9a-f]{{{SHORTEST_HASH},64}}")
_NEWEST_FIRST = (snapshots.c.at.desc().nulls_last(), snapshots.c.hash)


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._opened: Memo[Snapshot] = Memo(8)

    def keep(self, library: Snapshot, *, is_folder: bool = False) -> None:
        """`is_folder` says that the folder is like this now, as it is not with drafts or a git revision."""
        this = snapshots.c.hash == library.hash
        with self._database.writing() as connection:
            if not connection.scalar(sa.select(snapshots.c.hash).where(this)):
                keep_contents(connection, library.sources.values())
                files = {source.path: source.revision for source in library.sources.values()}
                connection.execute(snapshots.insert().values(hash=library.hash, files=files))
            newest = sa.select(snapshots.c.hash).where(snapshots.c.at.is_not(None)).order_by(*_NEWEST_FIRST).limit(1)
            if is_folder and connection.scalar(newest) != library.hash:
                at = datetime.now(UTC).isoformat(timespec="microseconds")
                connection.execute(snapshots.update().where(this).values(at=at))

    def get(self, library_hash: str, picture: Source | None) -> Snapshot:
        """By its hash or the start of it. No tileset is stored, so it is drawn with today's `picture`."""
        return self._opened.get((library_hash, picture), lambda: Snapshot(self._read(library_hash), picture))

    def newest_first(self, today: Snapshot, skip: int, limit: int) -> list[dict[str, Any]]:
        """Each with the files in which it `differs` from today's."""
        present = {source.path: source.revision for source in today.sources.values()}
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(snapshots).order_by(*_NEWEST_FIRST).offset(skip).limit(limit)).all()
        return [
            {"hash": row.hash, "at": row.at, "differs": [] if row.hash == today.hash else _refs(row.files, present)}
            for row in rows
        ]

    def _read(self, library_hash: str) -> list[Source]:
        query = sa.select(snapshots.c.files).where(snapshots.c.hash.startswith(library_hash)).limit(2)
        with self._database.reading() as connection:
            found = connection.scalars(query).all() if _HASH.fullmatch(library_hash) else []
            if len(found) != 1:
                how_many = "More than one library" if found else "No library"
                hint = f" Give {'more' if found else f'at least {SHORTEST_HASH}'} digits."
                is_short = bool(found) or len(library_hash) < SHORTEST_HASH
                message = f"{how_many} with the hash {quoted(library_hash)} is stored here."
                raise RequestError("unknown-library", message + (hint if is_short else ""))
            raw = read_contents(connection, found[0].values())
        return [Source(path, raw[content]) for path, content in found[0].items()]


def _refs(files: dict[str, str], others: dict[str, str]) -> list[str]:
    """The refs of the files that differ between two listings."""
    return sorted(path.removesuffix(".toml") for path in files.keys() | others if files.get(path) != others.get(path))

"""Stores whole libraries by their hash, so that a game's build can pin one."""

import re
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, quoted
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.releases.shelf import SHORTEST_HASH
from undercroft.store.sql.database import Database, keep_contents, now, read_contents, snapshots

_HASH = re.compile(f"[0-9a-f]{{{SHORTEST_HASH},64}}")
_NEWEST_FIRST = (snapshots.c.at.desc().nulls_last(), snapshots.c.hash)


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._opened: Memo[Snapshot] = Memo(8)

    def keep(self, library: Snapshot, *, is_folder: bool = False) -> None:
        """Stores a library. `is_folder` says that it is the folder as it is now, and not drafts or a git revision."""
        this = snapshots.c.hash == library.hash
        with self._database.writing() as connection:
            if not connection.scalar(sa.select(snapshots.c.hash).where(this)):
                keep_contents(connection, library.sources.values())
                files = {source.path: source.revision for source in library.sources.values()}
                connection.execute(snapshots.insert().values(hash=library.hash, files=files))
            newest = sa.select(snapshots.c.hash).where(snapshots.c.at.is_not(None)).order_by(*_NEWEST_FIRST).limit(1)
            if is_folder and connection.scalar(newest) != library.hash:
                connection.execute(snapshots.update().where(this).values(at=now("microseconds")))

    def get(self, library_hash: str, pictures: tuple[Source, ...]) -> Snapshot:
        """Gives the library whose hash starts so. No tileset is stored, so it is drawn with today's `pictures`.

        The database is asked every time whether it still has it, since another process may have pruned it.
        """
        whole_hash = self._whole_hash(library_hash)
        return self._opened.get((whole_hash, pictures), lambda: Snapshot(self._read(whole_hash), pictures))

    def newest_first(self, today: Snapshot, skip: int, limit: int) -> list[dict[str, Any]]:
        """Lists a page of snapshots, each with the files in which it `differs` from today's."""
        present = {source.path: source.revision for source in today.sources.values()}
        with self._database.transaction() as connection:
            rows = connection.execute(sa.select(snapshots).order_by(*_NEWEST_FIRST).offset(skip).limit(limit)).all()
        return [
            {"hash": row.hash, "at": row.at, "differs": [] if row.hash == today.hash else _refs(row.files, present)}
            for row in rows
        ]

    def _whole_hash(self, start: str) -> str:
        query = sa.select(snapshots.c.hash).where(snapshots.c.hash.startswith(start)).limit(2)
        with self._database.transaction() as connection:
            found: Sequence[str] = connection.scalars(query).all() if _HASH.fullmatch(start) else []
        if len(found) != 1:
            raise _unknown(start, is_ambiguous=bool(found))
        return found[0]

    def _read(self, whole_hash: str) -> list[Source]:
        with self._database.transaction() as connection:
            files = connection.scalar(sa.select(snapshots.c.files).where(snapshots.c.hash == whole_hash))
            raw = read_contents(connection, (files or {}).values())
        if files is None or not raw.keys() >= set(files.values()):
            # It was pruned just now.
            raise _unknown(whole_hash)
        return [Source(path, raw[content]) for path, content in files.items()]


def _unknown(start: str, *, is_ambiguous: bool = False) -> RequestError:
    message = f"{'More than one' if is_ambiguous else 'No'} library with the hash {quoted(start)} is stored here."
    if is_ambiguous or len(start) < SHORTEST_HASH:
        message += f" Give {'more' if is_ambiguous else f'at least {SHORTEST_HASH}'} digits."
    return RequestError("unknown-library", message)


def _refs(files: dict[str, str], others: dict[str, str]) -> list[str]:
    """Lists the refs of the files that differ between two listings."""
    return sorted(path.removesuffix(".toml") for path in files.keys() | others if files.get(path) != others.get(path))

"""Every version of every file, whether it was made here or outside."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from undercroft.core.problems import RequestError
from undercroft.library.ids import is_id
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import MAX_FILE_BYTES, Source
from undercroft.store.database import Database, keep_contents, now, read_contents, revisions

Origin = Literal["found", "outside", "saved", "renamed", "restored", "deleted"]
"""`found` is a file as it was when the library was first served."""


class Change(NamedTuple):
    ref: str
    source: Source | None
    """None takes the file away."""
    origin: Origin
    other_ref: str | None = None


class Revision(NamedTuple):
    id: int
    ref: str
    content: str | None
    origin: Origin
    other_ref: str | None
    at: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "ref": self.ref,
            "etag": self.content and f'"{self.content}"',
            "origin": self.origin,
            "other_ref": self.other_ref,
            "at": self.at,
        }


_NEWEST = sa.select(revisions).where(
    revisions.c.id.in_(sa.select(sa.func.max(revisions.c.id)).group_by(revisions.c.ref))
)


def is_keepable(source: Source) -> bool:
    """Whether its bytes are the whole file."""
    return not source.unreadable and len(source.raw) <= MAX_FILE_BYTES


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def catch_up(self, library: Snapshot) -> None:
        """Record whatever differs from the newest revisions. The caller holds the lock."""
        with self._database.writing() as connection:
            newest = {row.ref: row.content for row in connection.execute(_NEWEST)}
            origin: Origin = "outside" if newest else "found"
            changes = [
                Change(ref, source, origin)
                for ref, source in library.sources.items()
                if newest.get(ref) != source.revision and is_id(source.id) and is_keepable(source)
            ]
            changes += [
                Change(ref, None, origin) for ref, content in newest.items() if content and ref not in library.sources
            ]
            _insert(connection, changes)

    @contextmanager
    def recording(self, change: Change) -> Iterator[None]:
        """Record a change before it is made, and take that back if making it fails."""
        with self._database.writing() as connection:
            (revision_id,) = _insert(connection, [change])
        try:
            yield
        except Exception:
            with self._database.writing() as connection:
                connection.execute(revisions.delete().where(revisions.c.id == revision_id))
            raise

    def of(self, ref: str, after: int | None, limit: int) -> list[Revision]:
        """Newest first, going on under the file's earlier ids."""
        found: list[Revision] = []
        name: str | None = ref
        older_than = None
        with self._database.reading() as connection:
            while name and len(found) < limit:
                query = sa.select(revisions).where(revisions.c.ref == name).order_by(revisions.c.id.desc())
                rows = connection.execute(query.where(revisions.c.id < older_than) if older_than else query).all()
                name = None
                for revision in map(Revision._make, rows):
                    if after is None or revision.id < after:
                        found.append(revision)
                    if revision.origin == "renamed" and revision.content:
                        name, older_than = revision.other_ref, revision.id
                        break
        return found[:limit]

    def revision(self, revision_id: int) -> tuple[Revision, Source | None]:
        with self._database.reading() as connection:
            row = connection.execute(sa.select(revisions).where(revisions.c.id == revision_id)).first()
            if row is None:
                raise RequestError("unknown-revision", f"There is no revision {revision_id}.")
            raw = read_contents(connection, [row.content])[row.content] if row.content else None
        return Revision._make(row), None if raw is None else Source(f"{row.ref}.toml", raw)

    def deleted(self) -> list[tuple[Revision, int]]:
        """Each deletion that still stands, newest first, with the last revision that had content."""
        gone = _NEWEST.where(revisions.c.content.is_(None), revisions.c.origin != "renamed")
        kept = sa.select(revisions.c.ref, sa.func.max(revisions.c.id)).where(revisions.c.content.is_not(None))
        with self._database.reading() as connection:
            last = {row[0]: row[1] for row in connection.execute(kept.group_by(revisions.c.ref))}
            rows = connection.execute(gone.order_by(revisions.c.id.desc()))
            return [(Revision._make(row), last[row.ref]) for row in rows if row.ref in last]


def _insert(connection: sa.Connection, changes: Sequence[Change]) -> list[int]:
    keep_contents(connection, [change.source for change in changes if change.source])
    return [
        connection.execute(
            revisions.insert()
            .values(ref=ref, content=source and source.revision, origin=origin, other_ref=other_ref, at=now())
            .returning(revisions.c.id)
        ).scalar_one()
        for ref, source, origin, other_ref in changes
    ]

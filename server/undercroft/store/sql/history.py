"""Every version of every file, whether it was made here or outside.

A file has an identity of its own, which it keeps through renames, deletion and restoring.
"""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from undercroft.core.problems import RequestError
from undercroft.library.folders import folders
from undercroft.library.ids import MANIFEST, is_id
from undercroft.library.references import Renames
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import MAX_FILE_BYTES, Source
from undercroft.store.sql.database import Database, keep_contents, now, read_contents, revisions

Origin = Literal["found", "outside", "saved", "renamed", "restored", "deleted"]
"""`found` is a file as it was when the library was first served."""
IMPORT = "import-"
"""The id of an import's batch starts with this."""


class Change(NamedTuple):
    ref: str
    source: Source | None
    """This is the file's new content, or None to delete it."""
    origin: Origin
    other_ref: str | None = None
    """For a rename, this is the ref that the file came from or went to."""
    file: str | None = None
    """The identity of the deleted file that this brings back."""


class Batch(NamedTuple):
    """Changes that stand or fall together."""

    id: str
    changes: Sequence[Change]
    renames: Renames

    @classmethod
    def of(cls, changes: Sequence[Change], renames: Renames | None = None, *, is_import: bool = False) -> "Batch":
        return cls((IMPORT if is_import else "") + secrets.token_hex(6), changes, renames or {})

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], contents: Mapping[str, bytes | None]) -> "Batch":
        sources = {ref: Source(f"{ref}.toml", raw) for ref, raw in contents.items() if raw is not None}
        changes = [Change(ref, sources.get(ref), *rest) for ref, *rest in entry["changes"]]
        return cls(entry["id"], changes, entry["renames"])

    def to_entry(self) -> dict[str, Any]:
        """Gives the batch as the journal lists it: without contents, which the journal holds itself."""
        changes = [[change.ref, change.origin, change.other_ref, change.file] for change in self.changes]
        return {"id": self.id, "changes": changes, "renames": self.renames}


class Revision(NamedTuple):
    id: int
    ref: str
    content: str | None
    origin: Origin
    other_ref: str | None
    at: str
    file: str
    batch: str | None
    renames: Renames | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "ref": self.ref,
            "etag": self.content and f'"{self.content}"',
            "origin": self.origin,
            "other_ref": self.other_ref,
            "at": self.at,
            "file": self.file,
            "import": self.batch if self.batch and self.batch.startswith(IMPORT) else None,
        }


# A rename is two rows: the file's arrival under its new id, and a signpost under the old one.
_IS_SIGNPOST = sa.and_(revisions.c.origin == "renamed", revisions.c.content.is_(None))
_LATEST = sa.select(revisions).where(
    revisions.c.id.in_(sa.select(sa.func.max(revisions.c.id)).where(~_IS_SIGNPOST).group_by(revisions.c.file))
)
_NEWEST_FIRST = revisions.c.id.desc()


def is_keepable(source: Source) -> bool:
    """Whether the history can keep the file, which it cannot if that is unreadable or too large."""
    return not source.unreadable and len(source.raw) <= MAX_FILE_BYTES


def renaming(old_ref: str, moved: Source) -> list[Change]:
    return [Change(moved.ref, moved, "renamed", old_ref), Change(old_ref, None, "renamed", moved.ref)]


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def catch_up(self, library: Snapshot) -> None:
        """Record whatever differs from the newest revisions. The caller holds the lock."""
        with self._database.writing() as connection:
            latest = _rows(connection, _LATEST)
            origin: Origin = "outside" if latest else "found"
            known = {each.ref: each.content for each in latest if each.content}
            # The files of a plug-in that is not installed are out of sight, and not gone.
            in_sight = (ref for ref in known if ref == MANIFEST or ref.partition("/")[0] in folders())
            gone = {ref: known[ref] for ref in in_sight if ref not in library.sources}
            raw = read_contents(connection, gone.values())
            vanished = [Source(f"{ref}.toml", raw[content]) for ref, content in gone.items()]
            changes = []
            for ref, source in library.sources.items():
                if known.get(ref) == source.revision or not (is_id(source.id) and is_keepable(source)):
                    continue
                if ref not in known and (earlier := next((e for e in vanished if _is_same_file(e, source)), None)):
                    vanished.remove(earlier)
                    changes += renaming(earlier.ref, source)
                else:
                    changes.append(Change(ref, source, origin))
            changes += [Change(source.ref, None, origin) for source in vanished]
            _insert(connection, Batch.of(changes), latest)

    def record(self, batch: Batch) -> None:
        """Records a batch, which is done before its files are written. Recording it a second time does nothing."""
        with self._database.writing() as connection:
            if not connection.execute(sa.select(revisions.c.id).where(revisions.c.batch == batch.id)).first():
                _insert(connection, batch, _rows(connection, _LATEST))

    def take_back(self, batch: Batch) -> None:
        with self._database.writing() as connection:
            connection.execute(revisions.delete().where(revisions.c.batch == batch.id))

    def of(self, ref: str, after: int | None, limit: int) -> list[Revision]:
        """Lists, newest first, the revisions of this file under all its ids, and of any file deleted under this ref."""
        with self._database.transaction() as connection:
            here = sa.select(revisions).where(revisions.c.ref == ref).order_by(_NEWEST_FIRST).limit(1)
            if not (found := _rows(connection, here)):
                return []
            newest = found[0]
            deleted = _rows(connection, _LATEST.where(revisions.c.ref == ref, revisions.c.content.is_(None)))
            query = sa.select(revisions).where(
                revisions.c.file.in_([newest.file, *(each.file for each in deleted)]),
                revisions.c.id <= (newest.id if after is None else min(newest.id, after - 1)),
                sa.or_(~_IS_SIGNPOST, revisions.c.id == newest.id),
            )
            return _rows(connection, query.order_by(_NEWEST_FIRST).limit(limit))

    def parents(self, listed: Sequence[Revision]) -> dict[int, int]:
        """Maps each of these revisions to the same file's revision before it, if there is one."""
        query = sa.select(revisions.c.id, revisions.c.file).where(revisions.c.file.in_({e.file for e in listed}))
        parents: dict[int, int] = {}
        last: dict[str, int] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(query.add_columns(_IS_SIGNPOST.label("is_signpost")).order_by("id")):
                if row.file in last:
                    parents[row.id] = last[row.file]
                if not row.is_signpost:
                    last[row.file] = row.id
        return parents

    def revision(self, revision_id: int) -> tuple[Revision, Source | None]:
        with self._database.transaction() as connection:
            found = _rows(connection, sa.select(revisions).where(revisions.c.id == revision_id))
            if not found:
                raise RequestError("unknown-revision", f"There is no revision {revision_id}.")
            revision = found[0]
            raw = read_contents(connection, [revision.content])[revision.content] if revision.content else None
        return revision, None if raw is None else Source(f"{revision.ref}.toml", raw)

    def latest(self) -> dict[str, Revision]:
        """Gives each file's newest revision, by its identity. That of a deleted file has no content."""
        with self._database.transaction() as connection:
            return {each.file: each for each in _rows(connection, _LATEST)}

    def deleted(self) -> list[tuple[Revision, int]]:
        """Lists each deletion that still stands, newest first, with the file's last revision that had content."""
        kept = sa.select(revisions.c.file, sa.func.max(revisions.c.id)).where(revisions.c.content.is_not(None))
        with self._database.transaction() as connection:
            last = {row[0]: row[1] for row in connection.execute(kept.group_by(revisions.c.file))}
            gone = _rows(connection, _LATEST.where(revisions.c.content.is_(None)).order_by(_NEWEST_FIRST))
        return [(each, last[each.file]) for each in gone if each.file in last]

    def renames_since(self, revision_id: int) -> list[Renames]:
        """Lists what was renamed in the workbench after that revision, oldest first."""
        query = sa.select(revisions.c.renames).where(revisions.c.id > revision_id, revisions.c.renames.is_not(None))
        with self._database.transaction() as connection:
            return list(connection.scalars(query.order_by(revisions.c.id)))

    def newest_id(self) -> int:
        with self._database.transaction() as connection:
            return connection.scalar(sa.select(sa.func.max(revisions.c.id))) or 0

    def imports(self) -> dict[str, list[Revision]]:
        """Gives what each import wrote, by its id, newest first."""
        query = sa.select(revisions).where(revisions.c.batch.startswith(IMPORT)).order_by(_NEWEST_FIRST)
        found: dict[str, list[Revision]] = {}
        with self._database.transaction() as connection:
            for revision in _rows(connection, query):
                found.setdefault(str(revision.batch), []).insert(0, revision)
        return found


def _rows(connection: sa.Connection, query: "sa.Select[*tuple[Any, ...]]") -> list[Revision]:
    return [Revision._make(row) for row in connection.execute(query)]


def _is_same_file(vanished: Source, appeared: Source) -> bool:
    """Whether a new file is a vanished one renamed: it has the same bytes, or that file's key."""
    key = (appeared.parsed.data or {}).get("key")
    same_key = key is not None and key == (vanished.parsed.data or {}).get("key", vanished.id)
    return vanished.folder == appeared.folder and (vanished.raw == appeared.raw or same_key)


def _insert(connection: sa.Connection, batch: Batch, latest: Sequence[Revision]) -> None:
    if not batch.changes:
        return
    keep_contents(connection, [change.source for change in batch.changes if change.source])
    present = {each.ref: each.file for each in latest if each.content}
    deleted = {each.ref: each.file for each in sorted(latest) if not each.content}
    rows: list[dict[str, Any]] = []
    for ref, source, origin, other_ref, file in batch.changes:
        was_at = other_ref if origin == "renamed" and source else ref
        # Editors and git take a file away and put it back, and that is still the same file.
        returning = deleted.get(ref) if origin == "outside" else None
        rows.append(
            {
                "ref": ref,
                "content": source and source.revision,
                "origin": origin,
                "other_ref": other_ref,
                "at": now(),
                "file": file or present.get(str(was_at)) or returning or secrets.token_hex(8),
                "batch": batch.id,
                "renames": batch.renames if batch.renames and not rows else None,
            }
        )
    connection.execute(revisions.insert(), rows)

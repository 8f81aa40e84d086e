"""The SQL database: its tables, and opening it at the newest version."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.exc import SQLAlchemyError

from undercroft.core.problems import UndercroftError
from undercroft.library.source import Source

metadata = sa.MetaData()
contents = sa.Table(
    "contents",
    metadata,
    sa.Column("hash", sa.String(64), primary_key=True),
    sa.Column("bytes", sa.LargeBinary, nullable=False),
)
revisions = sa.Table(
    "revisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("ref", sa.String(255), nullable=False, index=True),
    sa.Column("content", sa.String(64), sa.ForeignKey("contents.hash")),  # Null once the file is gone.
    sa.Column("origin", sa.String(16), nullable=False),
    sa.Column("other_ref", sa.String(255)),  # For a rename, where the file came from or went.
    sa.Column("at", sa.String(32), nullable=False),
)
snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("hash", sa.String(64), primary_key=True),
    sa.Column("files", sa.JSON, nullable=False),  # Path to content hash.
)
shares = sa.Table(
    "shares",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("created", sa.String(32), nullable=False),
    sa.Column("step", sa.Integer),
    sa.Column("force", sa.JSON),
    sa.Column("level", sa.LargeBinary, nullable=False),  # JSON, compressed with zlib.
)

_BATCH = 500
_MIGRATING = Lock()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def unavailable(reason: object) -> UndercroftError:
    first_line = str(reason).partition("\n")[0].rstrip(".")
    return UndercroftError("store-unavailable", f"The history and share store cannot be used: {first_line}.")


class Database:
    """Opened on first use, so that generation never depends on it."""

    def __init__(self, path: Path, lock: Callable[[], AbstractContextManager[None]]) -> None:
        """`lock` holds across processes. Every write takes it, so that look-then-insert is safe."""
        self._path, self._lock = path, lock
        # No pool: a connection to SQLite is cheap, and none then outlives a deleted or replaced file.
        self._engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), poolclass=sa.NullPool)
        self._migrated = False

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        try:
            if not (self._migrated and self._path.exists()):
                self._migrate()
            with self._engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise unavailable(getattr(error, "orig", error)) from error

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._lock(), self.reading() as connection:
            yield connection

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        # Alembic keeps its context in a global, so two libraries in one process take turns.
        with self._lock(), _MIGRATING, self._engine.begin() as connection:
            # The sqlite3 module would commit each table by itself, and a crash would leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise unavailable(f"{self._path.name} is from a newer version of Undercroft") from error
        self._migrated = True


def keep_contents(connection: sa.Connection, sources: Iterable[Source]) -> None:
    wanted = {source.revision: source.raw for source in sources}
    for known in _in_batches(connection, sa.select(contents.c.hash), list(wanted)):
        del wanted[known.hash]
    if wanted:
        connection.execute(contents.insert(), [{"hash": key, "bytes": raw} for key, raw in wanted.items()])


def read_contents(connection: sa.Connection, hashes: Iterable[str]) -> dict[str, bytes]:
    return {row.hash: row.bytes for row in _in_batches(connection, sa.select(contents), list(set(hashes)))}


def _in_batches(connection: sa.Connection, query: "sa.Select[*tuple[Any, ...]]", hashes: list[str]) -> Iterator[Any]:
    for start in range(0, len(hashes), _BATCH):
        yield from connection.execute(query.where(contents.c.hash.in_(hashes[start : start + _BATCH])))

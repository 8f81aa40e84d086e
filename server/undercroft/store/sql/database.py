"""The SQL database: its tables, and opening it at the newest version."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from undercroft.core.problems import RequestError, UndercroftError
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
    sa.Column("file", sa.String(16), index=True),  # The file's identity.
    sa.Column("batch", sa.String(32), index=True),
    sa.Column("renames", sa.JSON(none_as_null=True)),  # On the first row of a batch that renames something.
)
snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("hash", sa.String(64), primary_key=True),
    sa.Column("files", sa.JSON, nullable=False),  # Path to content hash.
    sa.Column("at", sa.String(32)),  # When the folder last came to be so; null if it is not known that it did.
)
shares = sa.Table(
    "shares",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("created", sa.String(32), nullable=False),
    sa.Column("step", sa.Integer),
    sa.Column("level", sa.LargeBinary, nullable=False),  # JSON, compressed with zlib.
    sa.Column("view", sa.String(64)),  # The hash of all that it shows.
)
jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("status", sa.JSON, nullable=False),
    sa.Column("result", sa.LargeBinary),  # JSON, compressed with zlib. Null while it runs, or if it failed.
    sa.Column("heartbeat", sa.Double, nullable=False),  # The Unix time of its last report, or 0 once it has ended.
    sa.Column("is_cancelled", sa.Boolean, nullable=False),
)

_BATCH = 500
_POSTGRES_DEFAULTS = {"connect_timeout": "3", "tcp_user_timeout": "10000"}
_MIGRATING = Lock()


def now(timespec: str = "seconds") -> str:
    return datetime.now(UTC).isoformat(timespec=timespec)


def unavailable(reason: object) -> UndercroftError:
    first_line = str(reason).partition("\n")[0].rstrip(".")
    return UndercroftError("store-unavailable", f"The history and share store cannot be used: {first_line}.")


def database_address(url: str) -> sa.URL:
    """Checks a database URL. An error never repeats the URL, which may hold a password."""
    usage = "UNDERCROFT_DATABASE_URL should look like postgresql://user:password@host/name or sqlite:///path."
    try:
        address = sa.make_url(url)
    except (ArgumentError, ValueError):
        raise RequestError("bad-setting", usage) from None
    if address.drivername == "sqlite" and address.database not in (None, "", ":memory:"):
        return address
    if address.get_backend_name() not in ("postgresql", "postgres"):
        raise RequestError("bad-setting", usage)
    if not find_spec("psycopg"):
        raise RequestError(
            "no-psycopg", "PostgreSQL needs psycopg. Install it with: pip install 'undercroft[postgres]'"
        )
    return address.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **address.query})


class Database:
    """The database is opened on first use, so that making levels never depends on it."""

    def __init__(self, place: Path | str, lock: Callable[[], AbstractContextManager[object]]) -> None:
        """`place` is an SQLite file or a URL. `lock` holds across processes; with it, look-then-insert is safe."""
        address = database_address(place) if isinstance(place, str) else sa.URL.create("sqlite", database=str(place))
        self._name, self._lock = Path(address.database or "the database").name, lock
        self._file = Path(address.database or "") if address.drivername == "sqlite" else None
        # No pool: no connection then outlives a replaced file or a restarted server, or hangs on a dead one.
        self._engine = sa.create_engine(address, poolclass=sa.NullPool)
        self._migrated = False

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Takes no lock, so it is for reads, and for writes that depend on nothing that was read."""
        try:
            if not self._migrated or (self._file and not self._file.exists()):
                self._migrate()
            with self._engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            self._migrated = False
            raise unavailable(self._cause_of(getattr(error, "orig", error))) from error

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        with self._lock(), self.transaction() as connection:
            yield connection

    def compact(self) -> None:
        """Gives an SQLite file's free pages back to the disk. PostgreSQL reuses its own."""
        if self._file:
            with self.writing() as connection:
                connection.exec_driver_sql("VACUUM")

    def _cause_of(self, error: object) -> object:
        if getattr(error, "sqlite_errorname", "") not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            return error
        remedy = "Move it away, and then restore a backup or go on with a new history. The library's files are safe"
        return f"{self._file} is damaged ({error}). {remedy}"

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        if self._is_behind(config):
            # Alembic keeps its context in a global, so two libraries in one process take turns.
            with self._lock(), _MIGRATING, self._engine.begin() as connection:
                if self._file:
                    # The sqlite3 module would commit each table by itself, and a crash would leave half a schema.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        self._migrated = True

    def _is_behind(self, config: Config) -> bool:
        """Whether migrations are due. It only reads, so a read-only store opens and a newer one is left untouched."""
        if self._file and not self._file.exists():
            return True
        with _MIGRATING:
            known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self._engine.connect() as connection:
            version = MigrationContext.configure(connection).get_current_revision()
        if version not in (None, *known):
            found = f"{self._name} is of format {version}, from a newer version of Undercroft"
            raise unavailable(f"{found}, and this one reads up to {known[0]}. Upgrade Undercroft")
        return version != known[0]


def keep_contents(connection: sa.Connection, sources: Iterable[Source]) -> None:
    wanted = {source.revision: source.raw for source in sources}
    for known in _with_hashes(connection, sa.select(contents.c.hash), list(wanted)):
        del wanted[known.hash]
    if wanted:
        connection.execute(contents.insert(), [{"hash": key, "bytes": raw} for key, raw in wanted.items()])


def read_contents(connection: sa.Connection, hashes: Iterable[str]) -> dict[str, bytes]:
    return {row.hash: row.bytes for row in _with_hashes(connection, sa.select(contents), list(set(hashes)))}


def _with_hashes(connection: sa.Connection, query: "sa.Select[*tuple[Any, ...]]", hashes: list[str]) -> Iterator[Any]:
    for batch in in_batches(hashes):
        yield from connection.execute(query.where(contents.c.hash.in_(batch)))


def in_batches(values: list[str]) -> Iterator[list[str]]:
    """Cuts the values into batches that each fit into one SQL statement."""
    return (values[start : start + _BATCH] for start in range(0, len(values), _BATCH))

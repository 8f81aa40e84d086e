"""A library's folder while it is being served: always current, with its past on record."""

import json
import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import Event, RLock, Thread
from time import monotonic

from filelock import FileLock, Timeout

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, UndercroftError
from undercroft.library.snapshot import Draft, Snapshot
from undercroft.store.commits import commit, finish_interrupted
from undercroft.store.disk.atomic import write_scratch
from undercroft.store.disk.folder import FolderReader
from undercroft.store.disk.journal import PRIVATE_FOLDER
from undercroft.store.releases.shelf import Shelf
from undercroft.store.sql.database import Database, unavailable
from undercroft.store.sql.history import Batch, History
from undercroft.store.sql.jobs import Jobs
from undercroft.store.sql.shares import Shares
from undercroft.store.sql.snapshots import Snapshots

IMPORT_MAP = f"{PRIVATE_FOLDER}/import-map.toml"
_WATCH_SECONDS = 0.2
_BUSY_WATCH_SECONDS = 0.8
_RETRY_SECONDS = 2
_LOCK_SECONDS = 20
_log = logging.getLogger(__name__)


def _away() -> UndercroftError:
    message = "The library's folder is gone or empty. Nothing can be saved until it is back."
    return UndercroftError("library-unavailable", message)


class Workspace:
    def __init__(self, root: Path, database_url: str | None = None) -> None:
        self.root = root.resolve()
        self.identity = sha256(bytes(self.root)).hexdigest()[:12]
        """Tells apart, in a browser's storage, libraries that are served at one address in turn."""
        self._private = self.root / PRIVATE_FOLDER
        self._mark = self._private / "changed"
        self._reader = FolderReader(self.root)
        self._thread_lock, self._file_lock = RLock(), FileLock(self._private / "lock")
        self.database = database = Database(database_url or self._private / "store.sqlite", self.lock)
        self.history, self.snapshots, self.shares = History(database), Snapshots(database), Shares(database)
        self.jobs, self.releases = Jobs(database), Shelf(self.root)
        self._seen: tuple[Snapshot | None, bytes] = None, b""
        self._store_is_down = False
        self._watched = False
        self._drafted: Memo[Snapshot] = Memo(8, on_forget=Snapshot.forget)
        self.last_asked = self.last_drafted = 0.0
        """When someone last asked for a level or about a draft, and about a draft alone, by the monotonic clock."""

    @property
    def is_away(self) -> bool:
        """Whether the folder is gone. Meanwhile the library is served as it was last seen, and nothing is written."""
        return self._reader.is_away

    def snapshot(self, *, thorough: bool = False) -> Snapshot:
        """Gives the folder as it is now. While the store is down, nobody but the watcher waits for it."""
        mark = self._read_mark()
        library = self._reader.read(trusting=not thorough and mark == self._seen[1])
        if library is not self._seen[0] and not (self._store_is_down and self._watched):
            library = self._record() or library
        self._seen = library, mark
        return library

    def recent(self) -> Snapshot:
        """Gives the folder without a look at each file: it has every save, but outside edits only once watched."""
        library, mark = self._seen
        return library if library and self._watched and mark == self._read_mark() else self.snapshot()

    def _record(self) -> Snapshot | None:
        try:
            with self.editing() as library:
                return library
        except UndercroftError as error:
            if not self._store_is_down:
                _log.warning("%s", error)
            self._store_is_down = True
            return None

    def pinned(self, wanted: str | None) -> Snapshot:
        """Gives the release of this name, or the release or snapshot whose hash starts so. None gives the folder."""
        today = self.snapshot()
        if wanted is None:
            return today
        try:
            return self.releases.find(wanted, today) or self.snapshots.get(wanted, today.pictures)
        except RequestError as error:
            if not self.releases.releases():
                raise
            raise self.releases.unknown(wanted, also=error.message) from None

    def drafted(self, library: Snapshot, drafts: Mapping[str, Draft]) -> Snapshot:
        """Gives the library as if the drafts were saved. The last few are cached, since an editor asks repeatedly."""
        self.last_asked = monotonic()
        if not drafts:
            return library
        self.last_drafted = self.last_asked
        key = library, json.dumps(drafts)
        return self._drafted.get(key, lambda: library.with_drafts(drafts))

    @contextmanager
    def editing(self) -> Iterator[Snapshot]:
        """Holds off every other writer, and gives the folder as it is on disk, with all of it on record."""
        with self.lock():
            finish_interrupted(self.root, self.history)
            library = self._reader.read_afresh()
            if self.is_away:
                raise _away()
            self.history.catch_up(library)
            self.snapshots.keep(library, is_folder=True)
            self._store_is_down = False
            yield library

    def commit(self, library: Snapshot, batch: Batch) -> None:
        """Write a batch of changes. Call it within `editing`, which gave `library`."""
        try:
            commit(self.root, self.history, library, batch)
        finally:
            # This tells every process that serves the folder to look at it again, without waiting for its watcher.
            with suppress(OSError):
                write_scratch(self._mark, secrets.token_hex(8).encode())

    def _read_mark(self) -> bytes:
        try:
            return self._mark.read_bytes()
        except OSError:
            return b""

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Locks the folder against other threads and processes. The thread that holds the lock may take it again."""
        with self._thread_lock:
            # Before the lock's file is made, which would put a new folder in the missing one's way.
            if self._reader.has_vanished():
                raise _away()
            try:
                if not (self._private / ".gitignore").exists():
                    self._private.mkdir(exist_ok=True)
                    write_scratch(self._private / ".gitignore", b"*\n")
                self._file_lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.005)
            except Timeout as error:
                raise unavailable("another process keeps it locked") from error
            except OSError as error:
                raise unavailable(f"{PRIVATE_FOLDER}: {error.strerror}") from error
            try:
                yield
            finally:
                self._file_lock.release()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Records outside changes even while nobody asks. It polls, which works on network volumes too."""
        stop = Event()

        def watch() -> None:
            tried = looked = monotonic()
            while not stop.wait(_WATCH_SECONDS):
                # A look at every file would hold up the stroke that is being drawn.
                if monotonic() - self.last_asked < _WATCH_SECONDS and monotonic() - looked < _BUSY_WATCH_SECONDS:
                    continue
                self.snapshot(thorough=True)
                looked = monotonic()
                if self._store_is_down and monotonic() - tried > _RETRY_SECONDS:
                    self._record()
                    tried = monotonic()

        self.snapshot()
        thread = Thread(target=watch, name="library-watcher", daemon=True)
        thread.start()
        self._watched = True
        try:
            with self._reader.alarmed():
                yield
        finally:
            self._watched = False
            stop.set()
            thread.join()

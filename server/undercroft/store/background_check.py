"""The slow part of `check`, done for the saved library whenever nobody is waiting for a level."""

from hashlib import sha256
from threading import Event, Lock, Thread
from time import monotonic

from undercroft.analysis.checks.check import sampled_problems
from undercroft.core.problems import Problem
from undercroft.library.snapshot import Snapshot
from undercroft.store.workspace import Workspace

_QUIET_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 2
"""The check waits at most this long for a quiet moment, so that it also ends on a server that is always busy."""
_STOP_SECONDS = 5


class _SupersededError(Exception):
    pass


class BackgroundCheck:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock, self._closed = Lock(), Event()
        self._wanted: Snapshot | None = None
        self._done: tuple[Snapshot | None, list[Problem]] = None, []
        self._thread: Thread | None = None

    def problems(self, library: Snapshot) -> list[Problem]:
        """Gives the library's problems, or an empty list while they are being sought. The first call starts that."""
        with self._lock:
            if library is not self._wanted and not self._closed.is_set():
                self._wanted = library
                self._thread = Thread(target=self._work, args=(library,), name="check", daemon=True)
                self._thread.start()
            checked, found = self._done
        return found if checked is library else []

    def mark(self, library: Snapshot) -> str:
        """Gives a short hash of the problems, which is the same in every process."""
        found = self.problems(library)
        return sha256(repr(found).encode(errors="replace")).hexdigest()[:8] if found else ""

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join(_STOP_SECONDS)

    def _resumes_at(self, deadline: float) -> float:
        """The deadline does not hold while someone draws, since one level of the check would hold up a stroke."""
        workspace = self._workspace
        return max(min(workspace.last_asked + _QUIET_SECONDS, deadline), workspace.last_drafted + _QUIET_SECONDS)

    def _work(self, library: Snapshot) -> None:
        def pause() -> None:
            deadline = monotonic() + _LONGEST_PAUSE_SECONDS
            while monotonic() < self._resumes_at(deadline):
                if library is not self._wanted or self._closed.wait(0.05):
                    break
            if library is not self._wanted or self._closed.is_set():
                raise _SupersededError

        try:
            pause()
            found = sampled_problems(library, pause)
        except _SupersededError:
            return
        with self._lock:
            if library is self._wanted:
                self._done = library, found

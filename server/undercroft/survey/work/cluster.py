"""The parts of a study on a Dask cluster. Dask gives a lost worker's parts to another."""

import logging
from threading import Lock
from time import monotonic, sleep
from typing import Any

from undercroft.core.problems import RequestError, UndercroftError, quoted
from undercroft.survey.work.installation import installation, require_installation
from undercroft.survey.work.parcel import Done, Parcel, do_part
from undercroft.survey.work.workers import Pending, Workers

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_LOOK_SECONDS = 2
_POLL_SECONDS = 0.005


def _do_part_as(build: str, packed: bytes, first: str, count: int) -> Done:
    """Does a part on a Dask worker. The first seed is text, since Dask cannot send integers past 64 bits."""
    require_installation(build, "cluster-differs", "Install the same.")
    return do_part(packed, range(int(first), int(first) + count))


class Cluster(Workers):
    """Workers on a Dask cluster. It connects when the first part starts, and again if the scheduler was lost."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            message = "--scheduler needs Dask. Install it with: pip install 'undercroft[cluster]'"
            raise RequestError("no-dask", message) from None
        self._dask: Any = distributed
        self._address, self._build = address, installation()
        self._client: Any = None
        self._lock = Lock()
        self._looked = self._manned = monotonic()
        logging.getLogger("distributed").setLevel(logging.CRITICAL)

    def start(self, parcel: Parcel, seeds: range) -> Pending:
        with self._lock:
            if self._client is None or self._client.status != "running":
                self._connect()
            arguments = self._build, parcel.packed, str(seeds[0]), len(seeds)
            pending: Pending = self._client.submit(_do_part_as, *arguments, pure=False)
            return pending

    def wait(self, pending: Pending, seconds: float) -> Done | None:
        try:
            if monotonic() - self._looked > _LOOK_SECONDS:
                self._count_workers()
            deadline = monotonic() + seconds
            while not pending.done():
                if monotonic() > deadline:
                    return None
                sleep(_POLL_SECONDS)
            # A short wait could end while the result is being fetched, and Dask then fails the next fetch too.
            return super().wait(pending, CONNECT_SECONDS)
        except UndercroftError:
            raise
        except Exception as error:
            # Dask passes on whatever a worker raised, and has many errors of its own for a lost connection.
            raise self._failure(f"failed: {type(error).__name__}: {error}") from error

    def close(self) -> None:
        if self._client:
            self._client.close(timeout=CONNECT_SECONDS)
        self._client = None

    def _connect(self) -> None:
        self.close()
        try:
            self._client = self._dask.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise self._failure(f"cannot be reached: {error}") from error
        self._count_workers()

    def _count_workers(self) -> None:
        now = monotonic()
        threads = sum(self._client.nthreads().values())
        if threads or now - self._looked > NO_WORKER_SECONDS:
            self._manned = now
        self._looked, self.appetite = now, max(3 * threads, 1)
        if now - self._manned > NO_WORKER_SECONDS:
            self._manned = now
            raise self._failure(f"has had no worker for {NO_WORKER_SECONDS} seconds")

    def _failure(self, what: str) -> UndercroftError:
        first_line = what.partition("\n")[0].rstrip(".")
        return UndercroftError("cluster-unavailable", f"The Dask cluster at {quoted(self._address)} {first_line}.")

"""Jobs as files in a temporary folder, so that any process of a server can answer for those of another."""

import json
import os
import pickle
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic, sleep, time_ns
from typing import Any

from filelock import FileLock, Timeout

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, UndercroftError, quoted
from undercroft.formats.export import json_bytes
from undercroft.survey.impact import Impact
from undercroft.survey.jobs import Job
from undercroft.survey.study import Study
from undercroft.survey.workers import Workers

MAX_RUNNING = 4
MAX_FINISHED = 24
_STOP_SECONDS = 5
_LOST = {"code": "worker-lost", "detail": "The job could not finish: its process died, or the disk is full."}


@contextmanager
def board_folder() -> Iterator[Path]:
    """Only this user can enter it, which is what makes its pickles safe to load."""
    with TemporaryDirectory(prefix="undercroft-jobs-", ignore_cleanup_errors=True) as name:
        yield Path(name)


class _Notice:
    """One job's folder. The process that runs the job holds its lock, which the system frees if that process dies."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = FileLock(folder / "running", thread_local=False)

    def post(self, name: str, data: bytes) -> None:
        (self.folder / "draft").write_bytes(data)
        (self.folder / "draft").replace(self.folder / name)

    def is_set(self) -> bool:
        """Whether it was cancelled."""
        return (self.folder / "cancelled").exists()

    def report(self, status: dict[str, Any], result: dict[str, Any] | None) -> None:
        # If the last report cannot be written, the freed lock marks the job as lost.
        with suppress(OSError):
            if result is not None:
                self.post("result", json_bytes(result))
            self.post("status", json_bytes(status))
        if status["state"] != "running":
            self.lock.release()

    def status(self) -> dict[str, Any]:
        status = self._posted()
        if status["state"] == "running":
            with suppress(Timeout), self.lock.acquire(timeout=0):
                status = self._posted()
                if status["state"] == "running":
                    status |= {"state": "failed", "error": _LOST, "so_far": None}
        return status

    def _posted(self) -> dict[str, Any]:
        status: dict[str, Any] = json.loads((self.folder / "status").read_bytes())
        return status


class JobBoard:
    """It lasts as long as the server: a result that is worth keeping is downloaded."""

    def __init__(self, folder: Path, workers: Workers) -> None:
        self._folder, self._workers = folder, workers
        self._thread_lock, self._file_lock = Lock(), FileLock(folder / "lock")
        self._own: list[Job] = []
        self._impacts: Memo[Impact] = Memo(2)

    def start(self, study: Study[Any]) -> str:
        job_id = f"{time_ns():016x}{secrets.token_hex(8)}"
        with self._locked():
            jobs = self._statuses()
            ended = [job["id"] for job in jobs if job["state"] != "running"]
            if len(jobs) - len(ended) >= MAX_RUNNING:
                message = f"{MAX_RUNNING} jobs are running already. Wait for one, or cancel it."
                raise RequestError("too-many-jobs", message)
            for old in ended[MAX_FINISHED:]:
                shutil.rmtree(self._folder / old, ignore_errors=True)
            notice = _Notice(self._folder / job_id)
            notice.folder.mkdir(mode=0o700)
            if isinstance(study, Impact):
                notice.post("impact", pickle.dumps(study))
            job = Job(job_id, study, notice)
            notice.lock.acquire()
            notice.post("status", json_bytes(job.status()))
            job.start(self._workers)
            self._own = [*(each for each in self._own if each.is_alive()), job]
        return job_id

    def status(self, job_id: str) -> dict[str, Any]:
        with self._locked(), self._notice(job_id) as notice:
            return notice.status()

    def result(self, job_id: str) -> dict[str, Any] | None:
        """Once it has ended; for a cancelled job, of the seeds that were done."""
        with self._notice(job_id) as notice:
            path = notice.folder / "result"
            return json.loads(path.read_bytes()) if path.exists() else None

    def impact(self, job_id: str) -> Impact:
        with self._notice(job_id) as notice:
            path = notice.folder / "impact"
            if not path.exists():
                raise RequestError("no-result", "Only an impact report has pictures.")
            return self._impacts.get(job_id, lambda: pickle.loads(path.read_bytes()))

    def newest_first(self) -> list[dict[str, Any]]:
        with self._locked():
            return self._statuses()

    def cancel(self, job_id: str) -> None:
        with self._notice(job_id) as notice:
            (notice.folder / "cancelled").touch()
        deadline = monotonic() + _STOP_SECONDS
        while self.status(job_id)["state"] == "running" and monotonic() < deadline:
            sleep(0.02)

    def delete(self, job_id: str) -> None:
        """Cancels one that runs, and forgets one that has ended."""
        if self.status(job_id)["state"] == "running":
            self.cancel(job_id)
            return
        with self._locked():
            shutil.rmtree(self._folder / job_id, ignore_errors=True)

    def close(self) -> None:
        for job in self._own:
            with suppress(OSError):
                (self._folder / job.id / "cancelled").touch()
        for job in self._own:
            job.join(_STOP_SECONDS)
        self._workers.close()

    def _statuses(self) -> list[dict[str, Any]]:
        return [_Notice(path.parent).status() for path in sorted(self._folder.glob("*/status"), reverse=True)]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Also held to test a job's lock, so that one test never mistakes another for the job."""
        try:
            # A system that sweeps old temporary files may have taken the folder.
            self._folder.mkdir(mode=0o700, exist_ok=True)
            if hasattr(os, "getuid") and self._folder.lstat().st_uid != os.getuid():
                raise UndercroftError(
                    "cannot-write", "The folder for jobs belongs to another user. Restart the server."
                )
            with self._thread_lock, self._file_lock:
                yield
        except OSError as error:
            raise UndercroftError("cannot-write", f"Jobs cannot be recorded: {error.strerror}.") from error

    @contextmanager
    def _notice(self, job_id: str) -> Iterator[_Notice]:
        message = f"There is no job {quoted(job_id)}. Only the last {MAX_FINISHED} are kept, until the server stops."
        if not (re.fullmatch("[0-9a-f]{32}", job_id) and (self._folder / job_id / "status").exists()):
            raise RequestError("unknown-job", message)
        try:
            yield _Notice(self._folder / job_id)
        except FileNotFoundError:
            raise RequestError("unknown-job", message) from None

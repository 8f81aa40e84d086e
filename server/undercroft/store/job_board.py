"""Jobs as files in a temporary folder, so that any process of a server can answer for those of another.

A job that has ended is also stored with the history, where it outlives the server.
"""

import json
import os
import pickle
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic, sleep, time_ns
from typing import Any

from filelock import FileLock, Timeout

from undercroft.core.memo import Memo
from undercroft.core.problems import RequestError, UndercroftError, quoted
from undercroft.engine.recipe.request import seed_range
from undercroft.formats.format import json_bytes
from undercroft.store.disk.atomic import write_scratch
from undercroft.store.sql.results import Results
from undercroft.store.workspace import Workspace
from undercroft.survey.impact import Impact
from undercroft.survey.jobs import Job
from undercroft.survey.study import Study
from undercroft.survey.work.workers import Workers

MAX_RUNNING = 4
MAX_FINISHED = 24
"""On the board, beside those that are stored."""
JOB_ID = re.compile("[0-9a-f]{32}")
_STOP_SECONDS = 5
_LOST = {"code": "worker-lost", "detail": "The job could not finish: its process died, or the disk is full."}


@contextmanager
def board_folder() -> Iterator[Path]:
    """Only this user can enter it, which is what makes its pickles safe to load."""
    with TemporaryDirectory(prefix="undercroft-jobs-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def new_job_id() -> str:
    """Ids sort by time."""
    return f"{time_ns():016x}{secrets.token_hex(8)}"


def _unknown(job_id: str) -> RequestError:
    return RequestError("unknown-job", f"There is no job {quoted(job_id)}. It may have been deleted.")


class _Notice:
    """One job's folder. The process that runs the job holds its lock, which the system frees if that process dies."""

    def __init__(self, folder: Path, results: Results) -> None:
        self.folder, self._results = folder, results
        self.lock = FileLock(folder / "running", thread_local=False)

    def post(self, name: str, data: bytes) -> None:
        write_scratch(self.folder / name, data)

    def is_set(self) -> bool:
        """Whether it was cancelled."""
        return (self.folder / "cancelled").exists()

    def report(self, status: dict[str, Any], result: dict[str, Any] | None) -> None:
        if result is not None and result["seeds_done"]:
            # While the database is down, the board's own copy has to do.
            with suppress(UndercroftError, OSError):
                self._results.keep(status, result)
                (self.folder / "kept").touch()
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
    def __init__(self, folder: Path, workers: Workers, workspace: Workspace) -> None:
        self._folder, self._workers = folder, workers
        self._results, self._snapshots = workspace.results, workspace.snapshots
        self._thread_lock, self._file_lock = Lock(), FileLock(folder / "lock")
        self._own: list[Job] = []
        self._impacts: Memo[Impact] = Memo(2)

    def start(self, study: Study[Any]) -> str:
        job_id = new_job_id()
        # So that its examples and pictures can be made again, though it has drafts or is a git revision.
        with suppress(UndercroftError):
            for library in study.libraries:
                self._snapshots.keep(library)
        with self._locked():
            jobs = self._statuses()
            ended = [job["id"] for job in jobs if job["state"] != "running"]
            if len(jobs) - len(ended) >= MAX_RUNNING:
                message = f"{MAX_RUNNING} jobs are running already. Wait, or cancel one under Jobs on the survey page."
                raise RequestError("too-many-jobs", message)
            for old in ended[MAX_FINISHED:]:
                shutil.rmtree(self._folder / old, ignore_errors=True)
            notice = _Notice(self._folder / job_id, self._results)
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
        self._forget_pruned([self._notice(job_id).folder])
        with self._locked(), suppress(FileNotFoundError):
            return self._notice(job_id).status()
        if (status := self._results.status(job_id)) is None:
            raise _unknown(job_id)
        return status

    def result(self, job_id: str) -> dict[str, Any] | None:
        """Once it has ended; for a cancelled job, of the seeds that were done."""
        folder = self._notice(job_id).folder
        with suppress(FileNotFoundError):
            result: dict[str, Any] = json.loads((folder / "result").read_bytes())
            return result
        return None if folder.exists() else self._results.result(job_id)

    def impact(self, job_id: str) -> Impact:
        if (status := self.status(job_id))["kind"] != "impact":
            raise RequestError("no-result", "Only an impact report has pictures.")
        return self._impacts.get(job_id, lambda: self._reopened(status))

    def newest_first(self, after: str, limit: int) -> list[dict[str, Any]]:
        """Those that run come first, and only on the first page."""
        self._forget_pruned(self._folder.glob("*/"))
        with self._locked():
            jobs = {job["id"]: job for job in self._statuses()}
        with suppress(UndercroftError):
            jobs = {job["id"]: job for job in self._results.newest_first(after, limit)} | jobs
        running = [job for job in jobs.values() if job["state"] == "running" and not after]
        ended = (job for job in jobs.values() if job["state"] != "running" and job["id"] < (after or "g"))
        return running + sorted(ended, key=itemgetter("id"), reverse=True)[:limit]

    def cancel(self, job_id: str) -> None:
        with suppress(FileNotFoundError):
            (self._notice(job_id).folder / "cancelled").touch()
        deadline = monotonic() + _STOP_SECONDS
        while self.status(job_id)["state"] == "running" and monotonic() < deadline:
            sleep(0.02)

    def delete(self, job_id: str) -> None:
        """Cancels one that runs, and forgets one that has ended."""
        if self.status(job_id)["state"] == "running":
            self.cancel(job_id)
            return
        self._results.delete(job_id)
        with self._locked():
            shutil.rmtree(self._folder / job_id, ignore_errors=True)

    def close(self) -> None:
        for job in self._own:
            with suppress(OSError):
                (self._folder / job.id / "cancelled").touch()
        for job in self._own:
            job.join(_STOP_SECONDS)
        self._workers.close()

    def _forget_pruned(self, folders: Iterable[Path]) -> None:
        """The copy of a job that was stored goes once the database has it no more."""
        kept = {folder.name: folder for folder in folders if (folder / "kept").exists()}
        with suppress(UndercroftError):
            for job_id in kept.keys() - self._results.among(kept) if kept else ():
                with self._locked():
                    shutil.rmtree(kept[job_id], ignore_errors=True)

    def _statuses(self) -> list[dict[str, Any]]:
        return [
            _Notice(path.parent, self._results).status() for path in sorted(self._folder.glob("*/status"), reverse=True)
        ]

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

    def _notice(self, job_id: str) -> _Notice:
        if not JOB_ID.fullmatch(job_id):
            raise _unknown(job_id)
        return _Notice(self._folder / job_id, self._results)

    def _reopened(self, status: dict[str, Any]) -> Impact:
        with suppress(FileNotFoundError):
            study: Impact = pickle.loads((self._folder / status["id"] / "impact").read_bytes())
            return study
        old, new = (self._snapshots.get(status[side], None) for side in ("old", "library"))
        depth = status["depths"][0] if len(status["depths"]) == 1 else None
        return Impact(old, new, status["recipe"], seed_range(status["seeds"]), depth, status["options"])

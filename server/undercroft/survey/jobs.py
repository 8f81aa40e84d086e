"""Studies that run in the background of a server, where they can be watched and cancelled."""

import logging
import secrets
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Literal

from undercroft.core.problems import RequestError, UndercroftError, quoted
from undercroft.survey.study import Study
from undercroft.survey.workers import Workers

MAX_RUNNING = 4
MAX_FINISHED = 24
State = Literal["running", "done", "cancelled", "failed"]
_log = logging.getLogger(__name__)


class Job:
    def __init__(self, study: Study[Any], workers: Workers) -> None:
        self.id, self.study = secrets.token_hex(16), study
        self.state: State = "running"
        self.result: dict[str, Any] | None = None
        """Once it has ended; for a cancelled job, of the seeds that were done."""
        self.error: UndercroftError | None = None
        self._started = monotonic()
        self._ended: float | None = None
        self._cancelled = Event()
        self._thread = Thread(target=self._run, args=(workers,), name="job", daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled.set()
        self._thread.join(timeout=5)

    def summary(self) -> dict[str, Any]:
        study = self.study
        return {
            "id": self.id,
            "state": self.state,
            "kind": study.kind,
            **study.scope.to_dict(),
            "progress": {"done": study.seeds_done, "total": len(study.scope.seeds)},
            "seconds": round((self._ended or monotonic()) - self._started, 2),
            "error": self.error and {"code": self.error.code, "detail": str(self.error)},
        }

    def _run(self, workers: Workers) -> None:
        study = self.study
        try:
            for _ in study.run(workers, self._cancelled):
                pass
            self.result = study.result()
        except UndercroftError as error:
            self.error = error
        except Exception as error:
            _log.exception("A job failed")
            self.error = UndercroftError("server-error", f"The job failed with {type(error).__name__}.")
        self._ended = monotonic()
        whole = study.satisfied or study.seeds_done == len(study.scope.seeds)
        self.state = "failed" if self.error else "done" if whole else "cancelled"


class Jobs:
    """They live in memory: a result that is worth keeping is downloaded."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()

    def start(self, study: Study[Any]) -> Job:
        with self._lock:
            ended = [job.id for job in self._jobs.values() if job.state != "running"]
            if len(self._jobs) - len(ended) >= MAX_RUNNING:
                message = f"{MAX_RUNNING} jobs are running already. Wait for one, or cancel it."
                raise RequestError("too-many-jobs", message)
            for job_id in ended[:-MAX_FINISHED]:
                del self._jobs[job_id]
            job = Job(study, self._workers)
            self._jobs[job.id] = job
        return job

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        message = f"There is no job {quoted(job_id)}. Only the last {MAX_FINISHED} are kept, until the server stops."
        raise RequestError("unknown-job", message)

    def newest_first(self) -> list[Job]:
        with self._lock:
            return list(reversed(self._jobs.values()))

    def delete(self, job_id: str) -> None:
        """Cancels one that runs, and forgets one that has ended."""
        job = self.get(job_id)
        if job.state == "running":
            job.cancel()
        else:
            with self._lock:
                self._jobs.pop(job_id, None)

    def close(self) -> None:
        for job in self.newest_first():
            job.cancel()
        self._workers.close()

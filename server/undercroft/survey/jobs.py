"""A study that runs in the background of a server, where it can be watched and cancelled."""

import logging
from datetime import UTC, datetime
from threading import Thread
from time import monotonic
from typing import Any, Literal, Protocol

from undercroft.core.problems import UndercroftError
from undercroft.survey.study import Flag, Study
from undercroft.survey.work.workers import Workers

State = Literal["running", "done", "cancelled", "failed"]
_REPORT_SECONDS = 0.1
_log = logging.getLogger(__name__)


class Watcher(Flag, Protocol):
    """Follows a job's progress, and is set when the job should stop."""

    def report(self, status: dict[str, Any], result: dict[str, Any] | None) -> None: ...


class Job:
    def __init__(self, job_id: str, study: Study[Any], watcher: Watcher) -> None:
        self.id, self._study, self._watcher = job_id, study, watcher
        self._started, self._at = monotonic(), datetime.now(UTC).isoformat(timespec="seconds")

    def start(self, workers: Workers) -> None:
        self._thread = Thread(target=self._run, args=(workers,), name="job", daemon=True)
        self._thread.start()

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def status(self, state: State = "running", error: UndercroftError | None = None) -> dict[str, Any]:
        study = self._study
        return {
            "id": self.id,
            "state": state,
            "kind": study.kind,
            "at": self._at,
            "library": study.libraries[-1].hash,
            **study.scope.to_dict(),
            **study.question(),
            "progress": {"done": study.seeds_done, "total": len(study.scope.seeds)},
            "seconds": round(monotonic() - self._started, 2),
            "error": error and {"code": error.code, "detail": str(error)},
            "so_far": study.so_far() if state == "running" else None,
        }

    def _run(self, workers: Workers) -> None:
        study, reported = self._study, 0.0
        try:
            for _ in study.run(workers, self._watcher):
                if monotonic() - reported > _REPORT_SECONDS:
                    reported = monotonic()
                    self._watcher.report(self.status(), None)
            whole = study.satisfied or study.seeds_done == len(study.scope.seeds)
            self._watcher.report(self.status("done" if whole else "cancelled"), study.result())
        except UndercroftError as error:
            self._watcher.report(self.status("failed", error), None)
        except Exception as error:
            _log.exception("A job failed")
            failure = UndercroftError("server-error", f"The job failed with {type(error).__name__}.")
            self._watcher.report(self.status("failed", failure), None)

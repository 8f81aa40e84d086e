"""The table of jobs, through which every process of a server sees, follows and cancels those of the others."""

import json
import re
import secrets
import zlib
from time import time, time_ns
from typing import Any

import sqlalchemy as sa

from undercroft.core.problems import RequestError, quoted
from undercroft.formats.format import json_bytes
from undercroft.store.sql.database import Database, jobs

JOB_ID = re.compile("[0-9a-f]{32}")
MAX_RUNNING = 4
LOST_AFTER_SECONDS = 10
"""A running job whose heartbeat is older than this counts as failed, since its process must have died."""
_LOST = {"code": "worker-lost", "detail": "The job could not finish: its process died, or the disk is full."}


def new_job_id() -> str:
    """Makes an id that starts with the time, so that ids sort by age."""
    return f"{time_ns():016x}{secrets.token_hex(8)}"


def _unknown(job_id: str) -> RequestError:
    return RequestError("unknown-job", f"There is no job {quoted(job_id)}. It may have been deleted.")


def _with_id(job_id: str) -> sa.ColumnElement[bool]:
    if not JOB_ID.fullmatch(job_id):
        raise _unknown(job_id)
    return jobs.c.id == job_id


def _is_running() -> sa.ColumnElement[bool]:
    return jobs.c.heartbeat > time() - LOST_AFTER_SECONDS


def job_statuses(connection: sa.Connection, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Any]:
    """Lists the status of each job that meets the conditions, newest first."""
    query = sa.select(jobs.c.status, _is_running()).where(*conditions).order_by(jobs.c.id.desc()).limit(limit)
    lost = {"state": "failed", "error": _LOST, "so_far": None}
    return [
        status | lost if status["state"] == "running" and not is_running else status
        for status, is_running in connection.execute(query)
    ]


def _columns(status: dict[str, Any], result: dict[str, Any] | None) -> dict[str, Any]:
    packed = None if result is None else zlib.compress(json_bytes(result))
    return {"status": status, "result": packed, "heartbeat": time() if status["state"] == "running" else 0}


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, status: dict[str, Any], result: dict[str, Any] | None = None) -> None:
        with self._database.writing() as connection:
            if status["state"] == "running" and len(job_statuses(connection, _is_running())) >= MAX_RUNNING:
                message = f"{MAX_RUNNING} jobs are running already. Wait, or cancel one under Jobs on the survey page."
                raise RequestError("too-many-jobs", message)
            connection.execute(jobs.insert().values(id=status["id"], is_cancelled=False, **_columns(status, result)))

    def report(self, status: dict[str, Any], result: dict[str, Any] | None) -> bool:
        """Records a job's progress, and says whether it should go on, which a cancelled or deleted one should not."""
        this, columns = _with_id(status["id"]), _columns(status, result)
        with self._database.transaction() as connection:
            connection.execute(jobs.update().where(this).values(columns))
            return connection.scalar(sa.select(jobs.c.is_cancelled).where(this)) is False

    def ask_to_stop(self, job_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(jobs.update().where(_with_id(job_id)).values(is_cancelled=True))

    def status(self, job_id: str) -> dict[str, Any]:
        with self._database.transaction() as connection:
            found: list[dict[str, Any]] = job_statuses(connection, _with_id(job_id))
        if not found:
            raise _unknown(job_id)
        return found[0]

    def result(self, job_id: str) -> dict[str, Any] | None:
        """Gives the result of a job that has ended. That of a cancelled one covers the seeds that were done."""
        with self._database.transaction() as connection:
            packed = connection.scalar(sa.select(jobs.c.result).where(_with_id(job_id)))
        return None if packed is None else json.loads(zlib.decompress(packed))

    def newest_first(self, after: str, limit: int) -> list[dict[str, Any]]:
        """Lists up to `limit` jobs that have ended. On the first page, those that are running come before them."""
        with self._database.transaction() as connection:
            if after:
                return job_statuses(connection, ~_is_running(), jobs.c.id < after, limit=limit)
            running = job_statuses(connection, _is_running())
            return running + job_statuses(connection, jobs.c.id.not_in([job["id"] for job in running]), limit=limit)

    def delete(self, job_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(jobs.delete().where(_with_id(job_id)))

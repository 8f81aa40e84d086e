"""Jobs that have ended, with their results. They are kept with the history."""

import json
import zlib
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from undercroft.formats.format import json_bytes
from undercroft.store.sql.database import Database, results


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, status: dict[str, Any], result: dict[str, Any]) -> None:
        row = {"id": status["id"], "kind": status["kind"], "status": status}
        packed = zlib.compress(json_bytes(result))
        with self._database.writing() as connection:
            connection.execute(results.insert().values(**row, result=packed))

    def status(self, job_id: str) -> dict[str, Any] | None:
        with self._database.reading() as connection:
            status: dict[str, Any] | None = connection.scalar(sa.select(results.c.status).where(results.c.id == job_id))
        return status

    def among(self, job_ids: Iterable[str]) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(sa.select(results.c.id).where(results.c.id.in_(list(job_ids)))))

    def result(self, job_id: str) -> dict[str, Any] | None:
        with self._database.reading() as connection:
            packed = connection.scalar(sa.select(results.c.result).where(results.c.id == job_id))
        return None if packed is None else json.loads(zlib.decompress(packed))

    def newest_first(self, after: str, limit: int) -> list[dict[str, Any]]:
        """A job's id starts with its time."""
        query = sa.select(results.c.status).order_by(results.c.id.desc()).limit(limit)
        with self._database.reading() as connection:
            return list(connection.scalars(query.where(results.c.id < after) if after else query))

    def delete(self, job_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(results.delete().where(results.c.id == job_id))

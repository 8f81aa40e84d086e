"""Shared levels. Each is stored whole, so no edit or upgrade can change what its link shows."""

import json
import secrets
import zlib
from typing import Any, NamedTuple

import sqlalchemy as sa

from undercroft.core.problems import RequestError
from undercroft.formats.export import json_bytes
from undercroft.store.database import Database, now, shares

_ID_BYTES = 16


class Share(NamedTuple):
    id: str
    created: str
    step: int | None
    force: dict[str, Any] | None
    level: dict[str, Any]


def _unknown() -> RequestError:
    return RequestError("unknown-share", "There is no such share. The link may be cut short, or revoked.")


class Shares:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, level: dict[str, Any], step: int | None, force: dict[str, Any] | None) -> Share:
        share = Share(secrets.token_hex(_ID_BYTES), now(), step, force, level)
        with self._database.writing() as connection:
            connection.execute(shares.insert().values(share._asdict() | {"level": zlib.compress(json_bytes(level))}))
        return share

    def get(self, share_id: str) -> Share:
        with self._database.reading() as connection:
            row = connection.execute(sa.select(shares).where(shares.c.id == share_id)).first()
        if row is None:
            raise _unknown()
        return Share(row.id, row.created, row.step, row.force, json.loads(zlib.decompress(row.level)))

    def delete(self, share_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(shares.delete().where(shares.c.id == share_id)).rowcount:
                raise _unknown()

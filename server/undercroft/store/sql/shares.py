"""Shared levels. Each is stored whole, so no edit or upgrade can change what its link shows."""

import json
import re
import secrets
import zlib
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple

import sqlalchemy as sa

from undercroft.core.fingerprint import fingerprint_of
from undercroft.core.problems import RequestError
from undercroft.formats.format import json_bytes
from undercroft.store.sql.database import Database, now, shares

_ID_BYTES = 16
_ID = re.compile("[0-9a-f]{32}")
_CURSOR = re.compile(r"([0-9T:-]{19})_([0-9a-f]{32})")


class Share(NamedTuple):
    id: str
    created: str
    step: int | None
    force: dict[str, Any] | None
    levels: list[dict[str, Any]]
    is_run: bool
    art: dict[str, Any] | None
    """The sprites that it shows, as `Art.packed` gives them."""
    play: dict[str, Any] | None
    plots: list[dict[str, Any]] | None = None

    @property
    def level(self) -> dict[str, Any]:
        return self.levels[0]

    def at_depth(self, depth: int | None) -> dict[str, Any]:
        found = next((level for level in self.levels if depth in (None, level["depth"])), None)
        if found is None:
            raise RequestError("bad-depth", f"This share has no depth {depth}.")
        return found


def _unknown() -> RequestError:
    return RequestError("unknown-share", "There is no such share. The link may be cut short, or revoked.")


def _with_id(share_id: str) -> sa.ColumnElement[bool]:
    # Checked here, since PostgreSQL would take some text for a fault of its own.
    if not _ID.fullmatch(share_id):
        raise _unknown()
    return shares.c.id == share_id


def _share_of(row: Any) -> Share:
    stored = json.loads(zlib.decompress(row.level))
    art, play = stored.pop("art", None), stored.pop("play", None)
    if "levels" in stored:
        return Share(row.id, row.created, row.step, row.force, stored["levels"], True, art, play, stored.get("plots"))
    # Format 1 stored neither in the level.
    level = {"force": row.force, "fingerprint": fingerprint_of(stored)} | stored
    return Share(row.id, row.created, row.step, row.force, [level], False, art, play)


class Shares:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self,
        shown: dict[str, Any],
        step: int | None,
        force: dict[str, Any] | None,
        art: dict[str, Any] | None,
        play: dict[str, Any] | None,
    ) -> tuple[Share, bool]:
        """Gives the share of `shown`, a level or a run, and whether it is new. The same view always has one share."""
        levels = shown.get("levels", [shown])
        share = Share(
            secrets.token_hex(_ID_BYTES), now(), step, force, levels, "levels" in shown, art, play, shown.get("plots")
        )
        packed = json_bytes(shown | {key: value for key, value in (("art", art), ("play", play)) if value})
        view = sha256(f"{step}".encode() + packed).hexdigest()
        with self._database.writing() as connection:
            same_view = sa.select(shares).where(shares.c.view == view).order_by(shares.c.created, shares.c.id)
            if row := connection.execute(same_view).first():
                return _share_of(row), False
            row_values = {"id": share.id, "created": share.created, "step": step, "force": force, "view": view}
            connection.execute(shares.insert().values(row_values | {"level": zlib.compress(packed)}))
        return share, True

    def get(self, share_id: str) -> Share:
        with self._database.reading() as connection:
            row = connection.execute(sa.select(shares).where(_with_id(share_id))).first()
        if row is None:
            raise _unknown()
        return _share_of(row)

    def newest_first(self, after: str, limit: int) -> Iterator[Share]:
        """`after` is a share's time and id, so a page can follow one that has been revoked since."""
        query = sa.select(shares).order_by(shares.c.created.desc(), shares.c.id.desc()).limit(limit)
        if after:
            if not (cursor := _CURSOR.fullmatch(after)):
                raise RequestError("bad-request", "`after` should be the `next` of the page before.")
            query = query.where(sa.tuple_(shares.c.created, shares.c.id) < (f"{cursor[1]}+00:00", cursor[2]))
        with self._database.reading() as connection:
            return map(_share_of, connection.execute(query).all())

    def delete(self, share_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(shares.delete().where(_with_id(share_id))).rowcount:
                raise _unknown()

"""Shared levels. Each is stored whole, so no edit or upgrade can change what its link shows."""

import json
import re
import secrets
import zlib
from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from itertools import starmap
from typing import Any, NamedTuple

import sqlalchemy as sa

from undercroft.core.problems import RequestError
from undercroft.core.stairs import level_name, levels_of
from undercroft.formats.format import json_bytes
from undercroft.store.sql.database import Database, now, shares

_ID_BYTES = 16
_ID = re.compile("[0-9a-f]{32}")
_ROWS = sa.select(shares.c.id, shares.c.created, shares.c.step, shares.c.level)
_CURSOR = re.compile(r"([0-9T:.-]{19,26})_([0-9a-f]{32})")


class Share(NamedTuple):
    id: str
    moment: str
    """When it was made, as exactly as the database has it, which puts the shares of one second in order."""
    step: int | None
    shown: dict[str, Any]
    """The JSON of its level or its run."""
    art: dict[str, Any] | None
    """The sprites that it shows, as `Art.packed` gives them."""
    play: dict[str, Any] | None

    @property
    def created(self) -> str:
        return datetime.fromisoformat(self.moment).isoformat(timespec="seconds")

    @property
    def cursor(self) -> str:
        """Its place in the list of shares, which `Shares.newest_first` can go on from."""
        return f"{self.moment.removesuffix('+00:00')}_{self.id}"

    @property
    def is_run(self) -> bool:
        return "levels" in self.shown

    @property
    def levels(self) -> list[dict[str, Any]]:
        """All its levels, with those of a run's branches last."""
        return levels_of(self.shown) if self.is_run else [self.shown]

    @property
    def level(self) -> dict[str, Any]:
        return self.levels[0]

    def level_at(self, depth: int | None, branch: str | None) -> dict[str, Any]:
        """The first level that fits. Without a branch, that is one of a run's main line, or a share's only level."""
        line = (level for level in self.levels if level["branch"] == branch or not (branch or self.is_run))
        found = next((level for level in line if depth in (None, level["depth"])), None)
        if found is None:
            raise RequestError("bad-depth", f"This share has no {level_name(1 if depth is None else depth, branch)}.")
        return found


def _unknown() -> RequestError:
    return RequestError("unknown-share", "There is no such share. The link may be cut short, or revoked.")


def _with_id(share_id: str) -> sa.ColumnElement[bool]:
    # Checked here, since PostgreSQL would take some text for a fault of its own.
    if not _ID.fullmatch(share_id):
        raise _unknown()
    return shares.c.id == share_id


def _share_of(share_id: str, moment: str, step: int | None, packed: bytes) -> Share:
    shown = json.loads(zlib.decompress(packed))
    art, play = shown.pop("art", None), shown.pop("play", None)
    return Share(share_id, moment, step, shown, art, play)


class Shares:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, shown: dict[str, Any], step: int | None, *, reuse: bool) -> tuple[Share, bool]:
        """Stores a level or a run, with its `art` and `play` if it has any. Returns the share and whether it is new.

        With `reuse`, the oldest share that already shows just this is returned instead.
        """
        text = json_bytes(shown)
        view = sha256(f"{step}".encode() + text).hexdigest()
        with self._database.writing() as connection:
            same_view = _ROWS.where(shares.c.view == view).order_by(shares.c.created, shares.c.id)
            if reuse and (row := connection.execute(same_view).first()):
                return _share_of(*row), False
            share_id, moment, packed = secrets.token_hex(_ID_BYTES), now("microseconds"), zlib.compress(text)
            connection.execute(shares.insert().values(id=share_id, created=moment, step=step, level=packed, view=view))
        return _share_of(share_id, moment, step, packed), True

    def get(self, share_id: str) -> Share:
        with self._database.transaction() as connection:
            row = connection.execute(_ROWS.where(_with_id(share_id))).first()
        if row is None:
            raise _unknown()
        return _share_of(*row)

    def newest_first(self, after: str, limit: int) -> Iterator[Share]:
        """Lists a page of shares. `after` is a share's `cursor`, which still works once that share is revoked."""
        query = _ROWS.order_by(shares.c.created.desc(), shares.c.id.desc()).limit(limit)
        if after:
            if not (cursor := _CURSOR.fullmatch(after)):
                raise RequestError("bad-request", "`after` should be the `next` of the page before.")
            query = query.where(sa.tuple_(shares.c.created, shares.c.id) < (f"{cursor[1]}+00:00", cursor[2]))
        with self._database.transaction() as connection:
            return starmap(_share_of, connection.execute(query).all())

    def delete(self, share_id: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(shares.delete().where(_with_id(share_id))).rowcount:
                raise _unknown()

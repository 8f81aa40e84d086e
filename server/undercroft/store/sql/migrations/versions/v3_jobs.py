"""Running and finished jobs share one table, and a shared level has every key that a level has today."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

from undercroft.core.fingerprint import fingerprint_of

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("status", sa.JSON, nullable=False),
        sa.Column("result", sa.LargeBinary),
        sa.Column("heartbeat", sa.Double, nullable=False),
        sa.Column("is_cancelled", sa.Boolean, nullable=False),
    )
    op.execute("INSERT INTO jobs SELECT id, status, result, 0, FALSE FROM results")
    op.drop_table("results")
    _complete_shared_levels()


def _complete_shared_levels() -> None:
    """The shares that database 1 stored have no `view`. Their levels kept `force` apart, and lack the later keys."""
    shares = sa.table("shares", sa.column("id"), sa.column("view"), sa.column("force", sa.JSON), sa.column("level"))
    connection = op.get_bind()
    for row in connection.execute(shares.select().where(shares.c.view.is_(None))).all():
        level = json.loads(zlib.decompress(row.level))
        later = {"force": row.force, "fingerprint": fingerprint_of(level), "moves": 4, "plugins": {}}
        packed = zlib.compress(json.dumps(later | {"budgets": [], "rooms": [], "stairs": []} | level).encode())
        connection.execute(shares.update().where(shares.c.id == row.id).values(level=packed))
    with op.batch_alter_table("shares") as table:
        table.drop_column("force")

"""An identity for each file, batches and renames in the history, the times of snapshots, and finished jobs."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("revisions", sa.Column("file", sa.String(16)))
    op.add_column("revisions", sa.Column("batch", sa.String(32)))
    op.add_column("revisions", sa.Column("renames", sa.JSON(none_as_null=True)))
    op.create_index("ix_revisions_file", "revisions", ["file"])
    op.create_index("ix_revisions_batch", "revisions", ["batch"])
    op.add_column("snapshots", sa.Column("at", sa.String(32)))
    op.add_column("shares", sa.Column("view", sa.String(64)))
    op.create_table(
        "results",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("status", sa.JSON, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
    _trace_identities()


def _trace_identities() -> None:
    """Replays the history, in which a file was known only by its name."""
    names = ("id", "ref", "content", "origin", "other_ref", "file")
    revisions = sa.table("revisions", *map(sa.column, names), sa.column("renames", sa.JSON(none_as_null=True)))
    connection = op.get_bind()
    present: dict[str, str] = {}
    deleted: dict[str, str] = {}
    updates = []
    for row in connection.execute(revisions.select().order_by(revisions.c.id)).all():
        fresh, renames = secrets.token_hex(8), None
        if row.origin == "renamed" and row.content:
            file = present[row.ref] = present.pop(row.other_ref, fresh)
            folder, _, new_id = row.ref.partition("/")
            renames = {folder: {row.other_ref.partition("/")[2]: new_id}}
        elif row.origin == "renamed":
            file = present.get(row.other_ref, fresh)
        elif row.content:
            returning = deleted.pop(row.ref, fresh) if row.origin != "saved" and row.ref not in present else fresh
            file = present.setdefault(row.ref, returning)
        else:
            file = deleted[row.ref] = present.pop(row.ref, fresh)
        updates.append({"row": row.id, "file": file, "renames": renames})
    if updates:
        connection.execute(revisions.update().where(revisions.c.id == sa.bindparam("row")), updates)

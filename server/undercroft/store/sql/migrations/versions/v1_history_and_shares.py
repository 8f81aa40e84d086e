"""Contents by hash, revisions, snapshots and shares."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "contents",
        sa.Column("hash", sa.String(64), primary_key=True),
        sa.Column("bytes", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "revisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("ref", sa.String(255), nullable=False, index=True),
        sa.Column("content", sa.String(64), sa.ForeignKey("contents.hash")),
        sa.Column("origin", sa.String(16), nullable=False),
        sa.Column("other_ref", sa.String(255)),
        sa.Column("at", sa.String(32), nullable=False),
    )
    op.create_table(
        "snapshots",
        sa.Column("hash", sa.String(64), primary_key=True),
        sa.Column("files", sa.JSON, nullable=False),
    )
    op.create_table(
        "shares",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("created", sa.String(32), nullable=False),
        sa.Column("step", sa.Integer),
        sa.Column("force", sa.JSON),
        sa.Column("level", sa.LargeBinary, nullable=False),
    )

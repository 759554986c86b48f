"""PostgreSQL vacuums the cases once a hundredth are new or changed, not a fifth.

Until then it cannot count them from an index alone, and the newest are just those that the map reads.
"""

from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        for setting in ("autovacuum_vacuum_insert_scale_factor", "autovacuum_vacuum_scale_factor"):
            op.execute(f"ALTER TABLE cases SET ({setting} = 0.01)")

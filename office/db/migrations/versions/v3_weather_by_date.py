"""The map reads the last weeks of every box's weather, and should not pass over the years before them."""

from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_index("weather_days_by_date", "weather_days", ["date"])

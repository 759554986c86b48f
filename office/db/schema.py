"""The tables. Times are Unix seconds. A change here needs a migration in `migrations/versions/`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Computed,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from office.weeks import UNDATED, WEEK_OFFSET_S, WEEK_S

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_uq",
    }
)

officers = Table(
    "officers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("password_hash", Text, nullable=False),
)

logins = Table(
    "logins",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("officer_id", ForeignKey("officers.id", ondelete="CASCADE"), nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)

boxes = Table(
    "boxes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("place", Text, nullable=False),
    Column("latitude", Double),
    Column("longitude", Double),
    Column("added_at", BigInteger, nullable=False),
    Column("key_issued_at", BigInteger, nullable=False, server_default="0"),
    Column("revoked_at", BigInteger),
    # The rest is the last heartbeat, timed by the office's clock.
    Column("seen_at", BigInteger),
    Column("faults", JSON),
    Column("disk_used", Double),
    Column("model", Text),
    Column("pack", Text),
)

# What an officer can usefully look at: a photo has arrived, and nobody has given a verdict.
AWAITS_REVIEW = text("verdict IS NULL AND photo_count > 0")
REVIEWED = text("verdict IS NOT NULL")

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("box_id", ForeignKey("boxes.id"), nullable=False),
    Column("record_id", Text, nullable=False),
    Column("revision", Integer, nullable=False, server_default="0"),
    Column("ticket", Text, nullable=False),
    Column("taken_at", BigInteger),
    Column("received_at", BigInteger, nullable=False),
    # These five come from `office.cases.result_columns`.
    Column("result", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("label", Text),
    Column("guess", Text, nullable=False),
    Column("doubt", Double, nullable=False),
    Column("photo_count", Integer, nullable=False, server_default="0"),
    # These four are written by `office.review.give_verdict`.
    Column("verdict", Text),
    Column("reply", Text),
    Column("reviewed_by", Text),
    Column("reviewed_at", BigInteger),
    Column("outcome", Text, Computed("coalesce(verdict, label, status)", persisted=True)),
    Column(
        "week",
        Integer,
        Computed(f"coalesce((taken_at + {WEEK_OFFSET_S}) / {WEEK_S}, {UNDATED})", persisted=True),
    ),
    Column("filed_at", BigInteger, Computed("coalesce(taken_at, received_at)", persisted=True)),
    UniqueConstraint("record_id"),
    # Each holds every column that a list filters or sorts by, so that no search has to read the rows.
    Index("cases_by_week", "week", "filed_at", "id", "box_id"),
    Index("cases_by_outcome", "outcome", "week", "filed_at", "id", "box_id"),
    Index("cases_by_box", "box_id", "week", "filed_at", "id", "outcome"),
    Index("cases_by_ticket", "ticket", "outcome", "week", "filed_at", "id", "box_id"),
    Index(
        "cases_to_review", "guess", "doubt", "id", sqlite_where=AWAITS_REVIEW, postgresql_where=AWAITS_REVIEW
    ),
    Index(
        "cases_reviewed", "verdict", "guess", "photo_count", sqlite_where=REVIEWED, postgresql_where=REVIEWED
    ),
    Index("cases_answered", "box_id", "reviewed_at", sqlite_where=REVIEWED, postgresql_where=REVIEWED),
)

photos = Table(
    "photos",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("digest", Text, primary_key=True),
)

# One for each upload stored. They show a replay, and what a restore from a backup has lost.
receipts = Table(
    "receipts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("box_id", ForeignKey("boxes.id"), nullable=False),
    Column("upload_id", Text, nullable=False),
    Column("has_contents", Boolean, nullable=False),
    UniqueConstraint("box_id", "upload_id"),
)

# What a box's own sensors measured: `device.weather.day.Day`, and its place in the box's journal.
weather_days = Table(
    "weather_days",
    metadata,
    Column("box_id", ForeignKey("boxes.id"), primary_key=True),
    Column("date", Date, primary_key=True),
    Column("journal", Text, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("temp_mean_c", Double),
    Column("temp_min_c", Double),
    Column("temp_max_c", Double),
    Column("humidity_mean_pct", Double),
    Column("humidity_night_pct", Double),
    Column("rain_mm", Double),
    Column("rain_coverage", Double, nullable=False),
    Index("weather_days_by_date", "date"),
)

# An officer's warning to some boxes. Withdrawing one moves its `until` to that moment.
alerts = Table(
    "alerts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("label", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("officer", Text, nullable=False),
    Column("sent_at", BigInteger, nullable=False),
    Column("until", BigInteger, nullable=False),
)

alert_boxes = Table(
    "alert_boxes",
    metadata,
    Column("box_id", ForeignKey("boxes.id"), primary_key=True),
    Column("alert_id", ForeignKey("alerts.id"), primary_key=True),
)

# Kept by triggers on `cases`, so that a chart reads one row a box, week and outcome, never the cases.
tallies = Table(
    "tallies",
    metadata,
    Column("week", Integer, primary_key=True),
    Column("outcome", Text, primary_key=True),
    Column("box_id", Integer, primary_key=True),
    Column("cases", Integer, nullable=False),
    sqlite_with_rowid=False,
    info={"derived": True},
)

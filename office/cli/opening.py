"""Opening the office from a command, with an error that names the cause."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from alembic.util import CommandError
from sqlalchemy import URL
from sqlalchemy.exc import ArgumentError, DBAPIError

from office.home import DATABASE_VARIABLE, Office


@contextmanager
def open_office(folder: Path | None = None, url: URL | None = None) -> Iterator[Office]:
    try:
        with _open(folder, url) as office:
            yield office
    except (DBAPIError, sqlite3.Error) as error:  # Damage or a full disk may show only once rows are used.
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise click.ClickException(f"Cannot use the office's database: {cause}") from None


def _open(folder: Path | None, url: URL | None) -> Office:
    try:
        with file_errors():
            return Office.open(folder, url)
    except (ArgumentError, ValueError, ImportError):
        # The URL is not repeated: it may hold a password.
        raise click.UsageError(
            f"{DATABASE_VARIABLE} must look like postgresql://user:password@host/name"
        ) from None
    except CommandError as error:
        raise click.ClickException(f"The database is from a newer dhan-office; upgrade it. {error}") from None


@contextmanager
def file_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # click ends quietly, as `| head` expects.
        raise
    except OSError as error:
        raise click.ClickException(f"Cannot use {error.filename or 'the file'}: {error.strerror}") from None

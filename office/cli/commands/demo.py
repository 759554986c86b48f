import secrets
import signal
import sys
import tempfile
from pathlib import Path

import click

from office.cli.listening import listen, port_option
from office.cli.opening import open_office
from office.demo import simulate
from office.home import Office, sqlite_url
from office.officers import add_officer

OFFICER = "demo"


@click.command()
@port_option
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only fill this new folder, to serve later as DHAN_HOME.",
)
def command(port: int, keep: Path | None) -> None:
    """Fill a scratch office with simulated boxes and serve it. The real office is not touched."""
    if keep:
        if (keep / "office").exists():
            raise click.UsageError(f"{keep} already holds an office. Name a new folder.")
        with open_office(keep / "office", sqlite_url(keep / "office")) as office:
            _fill(office)
        click.echo(f"To see it: DHAN_HOME={keep} dhan-office serve", err=True)
        return
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that the scratch folder is removed then too.
    with (
        tempfile.TemporaryDirectory(prefix="dhan-demo-") as scratch,
        open_office(Path(scratch), sqlite_url(Path(scratch))) as office,
    ):
        _fill(office)
        listen(office, "127.0.0.1", port)


def _fill(office: Office) -> None:
    simulate(office, case_count=4000, weeks=26)  # Enough history for `dhan-office forecast` to try.
    password = secrets.token_hex(6)
    add_officer(office, OFFICER, password)
    click.echo(f"name: {OFFICER}\npassword: {password}")

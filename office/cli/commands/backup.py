from pathlib import Path

import click

from device.sync.errors import SyncError
from office.backup import BackupError, back_up, is_new
from office.cli.opening import file_errors, open_office
from office.home import Office
from office.sync.keys import Keys
from office.sync.tls import certificate


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the whole office to one ZIP file. The server may go on running."""
    # A wrong DHAN_HOME must not replace a good backup with an empty one.
    if file.exists():
        raise click.UsageError(f"{file} exists. Give each backup a name of its own.")
    if not file.parent.is_dir():
        raise click.UsageError(f"There is no folder {file.parent}.")
    with open_office() as office, file_errors():
        if is_new(office):
            raise click.ClickException(
                f"{office.folder} has no boxes or officers. Check DHAN_HOME and DHAN_DATABASE_URL."
            )
        fault = _key_fault(office)
        try:
            back_up(office, file)
        except BackupError as error:
            raise click.UsageError(str(error)) from None
    click.echo(f"Wrote {file}. It holds the office's private keys, so keep it safe.", err=True)
    if fault:
        raise click.ClickException(f"Keep your older backups, for this one has a fault: {fault}")


def _key_fault(office: Office) -> SyncError | None:
    """Keys not yet made are made now, so that the backup knows the boxes that are added after it."""
    try:
        Keys.of(office)
        certificate(office)
    except SyncError as error:
        return error
    return None

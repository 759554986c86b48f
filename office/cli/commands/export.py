from pathlib import Path

import click

from device.sync.errors import SyncError
from office.cli.opening import file_errors, open_office
from office.export.dataset import export_dataset
from office.export.spreadsheet import csv_chunks
from office.search import Search


@click.command()
@click.option(
    "--csv",
    "spreadsheet",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write every case to this file, or to standard output for -.",
)
@click.option(
    "--photos",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write reviewed photos to this new folder, as a data set for `dhan-train fit`.",
)
def command(spreadsheet: str | None, photos: Path | None) -> None:
    """Export the cases as a spreadsheet, or the reviewed photos as a data set."""
    if not (spreadsheet or photos):
        raise click.UsageError("Give --csv FILE or --photos FOLDER.")
    # An earlier export's copy of a photo would stay under its old label after an officer corrected it.
    if photos and photos.exists() and any(photos.iterdir()):
        raise click.UsageError(f"{photos} is not empty. Name a new folder.")
    with open_office() as office, file_errors():
        if spreadsheet:
            with click.open_file(spreadsheet, "wb") as file:
                file.writelines(chunk.encode() for chunk in csv_chunks(office, Search()))
        if photos:
            try:
                exported = export_dataset(office, photos)
            except SyncError as error:
                raise click.ClickException(str(error)) from None
            click.echo(f"Wrote {exported.photos} reviewed photos to {photos}.", err=True)
            if exported.missing:
                raise click.ClickException(
                    f"{exported.missing} more are damaged or missing in {office.photos.folder}."
                )

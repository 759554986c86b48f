"""What `serve` and `demo` share."""

import os

import click

from device.sync.errors import SyncError
from office.home import Office
from office.sync.releases import damaged
from office.web.server import Server

DEFAULT_PORT = 8470

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes a free one.",
)


def listen(office: Office, host: str, port: int, tls: bool = False) -> None:
    try:
        server = Server(office, host, port, tls)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {cause}") from None
    except SyncError as error:
        raise click.ClickException(str(error)) from None
    for damage in damaged(office):
        click.echo(damage, err=True)
    click.echo(f"The office is at {server.url} (Ctrl-C stops it)", err=True)
    try:
        server.run()
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)

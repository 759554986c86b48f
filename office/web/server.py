"""Listening: plain HTTP on loopback, TLS anywhere else."""

import ipaddress
import socket
import time

import uvicorn

from device.clock import local
from office.home import Office
from office.outbreak import forecast
from office.sync.tls import certificate
from office.web.app import create_app

SHUTDOWN_S = 10


class Server:
    """Takes its port at once, so a busy one is an OSError here and the address is known before serving."""

    def __init__(self, office: Office, host: str, port: int, tls: bool = False) -> None:
        self._socket = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
        # Headers and body are written apart; without this each answer waits 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address, port = self._socket.getsockname()[:2]
        tls = tls or not ipaddress.ip_address(address).is_loopback
        config = uvicorn.Config(
            create_app(office),
            ssl_certfile=certificate(office) if tls else None,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_S,
        )
        self._server = uvicorn.Server(config)
        forecast.warm_up(office, local(time.time()).date())
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else host
        self.url = f"{'https' if tls else 'http'}://{f'[{shown}]' if ':' in shown else shown}:{port}"

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

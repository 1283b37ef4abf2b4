"""The page's address: claiming it, naming it for a phone, and finding it from another command.

The port is claimed before the first frame, so nothing here may import the server.
"""

import errno
import socket
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Final

import msgspec
from msgspec import Struct

from troubleboard.config.settings import WebSettings
from troubleboard.errors import ExplainedError, quoted
from troubleboard.files import save

if TYPE_CHECKING:
    from http.client import HTTPResponse

ADDRESS_FILE: Final = "page.json"

_VIRTUAL: Final = ("br-", "docker", "tailscale", "tap", "tun", "veth", "virbr", "wg", "zt")
# The server takes seconds to start on a small Pi, and its port accepts connections meanwhile.
_PATIENCE_SECONDS: Final = 15
_LONGEST_ANSWER: Final = 4096


class ListenError(ExplainedError):
    """The address cannot be used."""


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any free port."""
    if not 0 <= port <= 65535:
        raise ListenError(f"there is no port {port}", "choose one from 1024 to 65535 with --port")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise _bad_host(host) from None
    # A name with both kinds of address gets IPv4, which every browser and phone can reach.
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        raise _explain(error, host, port) from None


def _explain(error: OSError, host: str, port: int) -> ListenError:
    if error.errno == errno.EADDRINUSE:
        return ListenError(
            f"port {port} is in use", "stop the program that has it, or choose another with --port"
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return ListenError(
            f"this user may not use port {port}", "choose one above 1023 with --port"
        )
    if error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
        return _bad_host(host)
    return ListenError(
        f"cannot listen on {quoted(host)}, port {port}: {error.strerror}", "try another --port"
    )


def _bad_host(host: str) -> ListenError:
    return ListenError(
        f"{quoted(host)} is not an address of this computer",
        "use 127.0.0.1, or 0.0.0.0 to open the page to the network",
    )


def network_names(host: str) -> list[str]:
    """The names by which a page that listens on `host` is reached, the surest first."""
    local_name = f"{socket.gethostname().partition('.')[0].lower()}.local"
    if host == "::":  # This takes no IPv4 connections.
        return [local_name]
    if host == "0.0.0.0" or is_loopback(host):
        return [*_home_addresses()[:1], local_name]
    return [f"[{host}]" if ":" in host else host]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _home_addresses() -> list[str]:
    """The system is asked; no packet is sent."""
    import ifaddr

    found = [
        (adapter.nice_name.startswith(_VIRTUAL), ip_address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    found.sort(key=lambda entry: (entry[0], not entry[1].is_private))
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]


class Answer(Struct):
    """Part of what /api/access says."""

    control: bool
    network: bool
    board: str


def reached_at(host: str) -> str:
    """The address by which this computer reaches its own page, if that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


@contextmanager
def address_left_in(folder: Path, address: WebSettings) -> Iterator[None]:
    """Keep the address in the state folder meanwhile, if that can be written to."""
    with suppress(OSError):
        save(folder / ADDRESS_FILE, msgspec.json.encode(address))
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / ADDRESS_FILE).unlink()


def address_found_in(folder: Path) -> WebSettings | None:
    """Where to ask for the folder's board. One that was killed has left its address behind."""
    try:
        return msgspec.json.decode((folder / ADDRESS_FILE).read_bytes(), type=WebSettings)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


@contextmanager
def response_from(
    address: WebSettings,
    path: str,
    key: str | None,
    body: BinaryIO | None = None,
    headers: Mapping[str, str] = {},
    patience: float | None = _PATIENCE_SECONDS,
) -> "Iterator[HTTPResponse]":
    """GET from this computer's board, or POST a body. Raises as http.client does."""
    from http.client import HTTPConnection

    headers = {**headers, "Authorization": f"Bearer {key}"} if key else headers
    connection = HTTPConnection(reached_at(address.host), address.port, patience, blocksize=2**16)
    with closing(connection):
        connection.request("POST" if body else "GET", path, body, headers)
        yield connection.getresponse()


def ask(address: WebSettings, key: str | None = None) -> Answer | None:
    """What the board at an address says of itself and of this key, or None if none answers."""
    from http.client import HTTPException

    try:
        with response_from(address, "/api/access", key) as response:
            return msgspec.json.decode(response.read(_LONGEST_ANSWER), type=Answer)
    except (OSError, ValueError, HTTPException, msgspec.DecodeError):
        return None

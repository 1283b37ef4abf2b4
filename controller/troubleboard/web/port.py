"""Claiming the page's port, which happens long before the server is imported."""

import errno
import socket

from troubleboard.errors import ExplainedError, quoted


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

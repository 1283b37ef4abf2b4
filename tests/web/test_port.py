import errno
import socket
import subprocess
import sys

import pytest

from troubleboard.web.addresses import ListenError, listen


def test_a_busy_port_is_named_with_the_remedy():
    with listen("127.0.0.1", 0) as first:
        port = first.getsockname()[1]
        with pytest.raises(ListenError, match=f"port {port} is in use.*--port"):
            listen("127.0.0.1", port)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("create_server", OSError(errno.EACCES, "denied"), "may not use port 80.*--port"),
        ("create_server", OSError(errno.EADDRNOTAVAIL, "no"), "not an address of this computer"),
        ("create_server", OSError(errno.EMFILE, "too many files"), "too many files"),
        ("getaddrinfo", socket.gaierror(socket.EAI_NONAME, "unknown"), "not an address of this"),
        ("getaddrinfo", UnicodeError("label too long"), "not an address of this computer"),
    ],
)
def test_the_systems_refusals_are_explained(monkeypatch, call, error, message):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(socket, call, refuse)
    with pytest.raises(ListenError, match=message):
        listen("127.0.0.1", 80)


def test_a_port_out_of_range_does_not_wrap_round():
    with pytest.raises(ListenError, match="there is no port 70000"):
        listen("127.0.0.1", 70000)


@pytest.mark.parametrize("command", ["pair", "report", "run", "sim"])
def test_a_command_starts_without_aiohttp(command):
    code = f"import sys, troubleboard.cli.{command}; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

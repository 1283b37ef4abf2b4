"""A request that is malformed, or cut off, leaves nothing in the log."""

import errno
import socket
import struct

import pytest

from support.browser_table import ServedTable, deaf_watcher
from troubleboard.web import watching

HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
POST = {"Content-Type": "application/json", "Content-Length": "2"}
PING = b"\x89\x80\0\0\0\0"


def head(start, headers):
    lines = [f"{start} HTTP/1.1", "Host: localhost", *map(": ".join, headers.items()), "", ""]
    return "\r\n".join(lines).encode("latin-1")


def handshake(changes=()):
    return head("GET /api/watch", HANDSHAKE | dict(changes))


def connect(table):
    return socket.create_connection(("127.0.0.1", table.port), timeout=5)


@pytest.fixture
def table(caplog):
    with ServedTable(simulator=False) as table:
        yield table
        assert table.request("/api/state").status == 200
    assert caplog.get_records("call") + caplog.records == []


@pytest.mark.parametrize("header", HANDSHAKE)
@pytest.mark.parametrize("value", ["", "other", "\xff", "\xc3\xa9"])
def test_a_bad_handshake_is_refused_in_one_line(table, header, value):
    answer = table.request("/api/watch", headers=HANDSHAKE | {header: value})
    assert (answer.status, answer.text.splitlines()) == (400, [answer.text[:-1]])


ODD_REQUESTS = {
    "a subprotocol": (handshake({"Sec-WebSocket-Protocol": "chat"}), 101),
    "another program's cookie": (head("GET /api/access", {"Cookie": "who=Zo\xeb"}), 200),
    "a target whose host is no name": (head("GET http://xn--/api/state", {}), 200),
    "stray bytes expected": (head("GET /", {"Expect": "\xff"}), 417),
    "half a parameter": (head("POST /api/undo", POST | {"Content-Type": "a/b; c*"}), 415),
    "deep comments": (head("POST /api/undo", POST | {"Content-Type": "a/b;" + "(" * 3000}), 415),
}


@pytest.mark.parametrize(("sent", "status"), ODD_REQUESTS.values(), ids=ODD_REQUESTS)
def test_an_odd_request_is_answered(table, sent, status):
    with connect(table) as connection:
        connection.sendall(sent)
        assert connection.recv(12) == b"HTTP/1.1 %d" % status


CUT_OFF = {
    "in the handshake": handshake()[:-9],
    "after the handshake": handshake(),
    "before the pong": handshake() + PING * 3,
    "in a frame": handshake() + PING[:3],
    "before the go-ahead": head("POST /api/undo", POST | {"Expect": "100-continue"}),
    "in the body": head("POST /api/undo", POST) + b"{",
}


@pytest.mark.parametrize("sent", CUT_OFF.values(), ids=CUT_OFF)
@pytest.mark.parametrize("is_reset", [False, True])
def test_a_visitor_may_leave_at_any_point(table, sent, is_reset):
    for _ in range(5):
        with connect(table) as connection:
            connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", is_reset, 0)
            )
            connection.sendall(sent)


def test_a_failed_handshake_gives_up_its_place(table, monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHERS", 1)
    assert table.request("/api/watch", headers=HANDSHAKE | {"Upgrade": "\xff"}).status == 400
    deaf_watcher(table.port).close()


def test_a_phone_may_go_out_of_range_in_a_body(table, monkeypatch):
    def recv(connection, size, real_recv=socket.socket.recv):
        if (data := real_recv(connection, size)) == b"!":
            raise OSError(errno.EHOSTUNREACH, "No route to host")
        return data

    monkeypatch.setattr(socket.socket, "recv", recv)
    with connect(table) as connection:
        connection.sendall(head("POST /api/undo", POST | {"Expect": "100-continue"}))
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(b"!")
        assert connection.recv(100) == b""


def test_a_fault_of_our_own_is_still_logged(caplog):
    with ServedTable(simulator=False) as table:
        table.failure = KeyError("a bug")
        assert table.request("/api/state").status == 500
    assert [record.exc_info[1] for record in caplog.records] == [table.failure]

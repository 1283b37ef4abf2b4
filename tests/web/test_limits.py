"""What one visitor, greedy or stuck, can take from the others."""

import asyncio
import socket
from contextlib import ExitStack, suppress

import aiohttp
import pytest

from support.browser_table import EMPTY_BOARD, JSON, ServedTable, VirtualTable, deaf_watcher
from troubleboard.web import limits, site, streams, watching


def is_dropped(connection):
    with suppress(ConnectionError):
        return connection.recv(1) == b""
    return True


def connect(table):
    return socket.create_connection(("127.0.0.1", table.port), timeout=30)


def test_an_allowance_runs_out_for_one_address_and_refills():
    clock = [0]
    allowance = limits.Allowance(lambda: clock[0])
    assert allowance.spend("phone", limits.BURST)
    assert not allowance.spend("phone", 1)
    assert allowance.spend("tablet", 1)
    clock[0] = 1
    assert allowance.spend("phone", limits.REFILL_A_SECOND)
    assert not allowance.spend("phone", 1)
    clock[0] = 3600
    assert not allowance.spend("phone", limits.BURST + 1)


@pytest.mark.parametrize(("on_network", "reading"), [(False, 200), (True, 429)])
def test_a_flood_is_refused(tmp_path, monkeypatch, on_network, reading):
    monkeypatch.setattr(limits, "BURST", 3 * limits.COSTLY)
    monkeypatch.setattr(limits, "REFILL_A_SECOND", 0)
    with VirtualTable(tmp_path, needs_pairing=on_network) as table:
        guesses = [table.post("pair", {"key": "guess"}).status for _ in range(4)]
        assert guesses == [403, 403, 403, 429]
        assert table.request("/api/state").status == reading


@pytest.mark.parametrize("limit", ["MOST_CONNECTIONS", "MOST_CONNECTIONS_EACH"])
def test_connections_beyond_the_limit_are_dropped(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with ServedTable(simulator=False) as table, ExitStack() as stack:
        first, _, _, fourth = (stack.enter_context(connect(table)) for _ in range(4))
        assert is_dropped(fourth)
        first.sendall(b"GET /api/state HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert first.recv(12) == b"HTTP/1.1 200"


def test_a_request_that_never_ends_is_dropped(monkeypatch):
    monkeypatch.setattr(limits, "SILENCE_SECONDS", 0.05)
    with ServedTable(simulator=False) as table, connect(table) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHo")
        assert is_dropped(connection)


def test_a_body_that_never_comes_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(site, "_BODY_PATIENCE_SECONDS", 0.05)
    with ServedTable(simulator=False) as table:
        assert table.request("/api/undo", b"", JSON | {"Content-Length": "2"}).status == 408


def test_noise_gets_a_400_and_no_traceback(caplog):
    with ServedTable(simulator=False) as table, connect(table) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nno colon\r\n\r\n")
        assert connection.recv(12).endswith(b" 400")
    assert caplog.records == []


def test_one_watcher_too_many_is_refused(monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHERS", 1)
    refused = pytest.raises(aiohttp.WSServerHandshakeError, match="429")
    with ServedTable(simulator=False) as table, deaf_watcher(table.port), refused:
        table.watching(None)


def test_fifty_watchers_get_every_frame_and_little_is_kept_for_a_deaf_one(monkeypatch):
    monkeypatch.setattr(streams, "_FRAME_SECONDS", 0)
    frames, padding = 60, "x" * 20_000

    async def read_frames(table):
        async with asyncio.timeout(60), aiohttp.ClientSession() as session:
            watchers = [await session.ws_connect(table.url + "api/watch") for _ in range(49)]
            for frame in range(1, frames + 1):
                table.now = EMPTY_BOARD | {"alarms": frame, "padding": padding}
                for watcher in watchers:
                    while f'"alarms":{frame},' not in await watcher.receive_str():
                        pass

    with ServedTable(simulator=False) as table, deaf_watcher(table.port) as deaf:
        asyncio.run(read_frames(table))
        kept = b""
        while f'"alarms":{frames},'.encode() not in kept:
            kept += deaf.recv(65_536) or pytest.fail("the deaf watcher was dropped")
    assert len(kept) < 500_000 < frames * len(padding) / 2


def test_a_deaf_watcher_loses_its_place(monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHERS", 1)
    monkeypatch.setattr(watching, "_HEARTBEAT_SECONDS", 0.2)

    async def find_room(table):
        async with asyncio.timeout(30), aiohttp.ClientSession() as session:
            while True:
                with suppress(aiohttp.WSServerHandshakeError):
                    return not (await session.ws_connect(table.url + "api/watch")).closed
                await asyncio.sleep(0.05)

    with ServedTable(simulator=False) as table:
        table.show(padding="x" * 1_000_000)
        with deaf_watcher(table.port):
            assert asyncio.run(find_room(table))

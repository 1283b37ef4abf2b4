import asyncio
import io
import json
import socket
import wave
from concurrent.futures import Future
from functools import cache
from urllib.request import ProxyHandler, build_opener

import aiohttp
import pytest

from support.browser_table import EMPTY_BOARD, ServedTable, VirtualTable
from troubleboard.layout.geometry import HOLE_PLACES
from troubleboard.sim.script.parsing import ScriptError
from troubleboard.store.errors import StoreError
from troubleboard.themes.sounds import samples_of
from troubleboard.themes.theme import theme_named
from troubleboard.web import assets, controls, site
from troubleboard.web.guard import is_own_host
from troubleboard.web.streams import Feed

SCRIPT = {"Content-Type": controls.SCRIPT_TYPE}


@pytest.fixture
def table():
    with ServedTable(simulator=True) as table:
        yield table


def test_the_page_comes_with_a_strict_policy(table):
    page = table.request("/")
    assert "<title>troubleboard</title>" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert table.request("/js/main.js").headers.get_content_type() == "text/javascript"
    assert table.request("/../server.py").status == 404


def test_the_board_is_served_from_the_layout(table):
    holes = json.loads(table.request("/board.json").text)["holes"]
    assert holes == {hole: list(point) for hole, point in HOLE_PLACES.items()}


def test_the_state_is_json(table):
    assert json.loads(table.request("/api/state").text) == EMPTY_BOARD


def test_a_game_that_does_not_answer_is_unavailable(table, monkeypatch):
    monkeypatch.setattr(site, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(table, "send", lambda command: Future())
    assert table.post("undo").status == 503


def test_the_last_state_of_a_loop_that_has_stopped_is_not_served_as_live(tmp_path, monkeypatch):
    with VirtualTable(tmp_path) as table:
        assert table.request("/api/state").status == 200
        monkeypatch.setattr("troubleboard.api.remote.PATIENCE_SECONDS", -1)
        answer = table.request("/api/state")
    assert (answer.status, answer.text) == (503, "the game does not answer; try again\n")


def test_a_script_is_played_and_answered_with_the_state(table):
    headers = {"Content-Type": f"{controls.SCRIPT_TYPE}; charset=utf-8", "Origin": table.url[:-1]}
    assert json.loads(table.request("/api/sim", b"pop 6", headers).text) == EMPTY_BOARD
    assert table.scripts == [b"pop 6"]


@pytest.mark.parametrize(
    ("kind", "status"), [(ScriptError, 400), (AssertionError, 409), (StoreError, 503)]
)
def test_a_failed_script_gets_its_message(table, kind, status):
    table.refusals[b"x"] = kind("line 1: <why>")
    response = table.request("/api/sim", b"x", SCRIPT)
    assert (response.status, response.text) == (status, "line 1: <why>\n")
    assert response.headers.get_content_type() == "text/plain"


@pytest.mark.parametrize(
    ("headers", "size", "status"),
    [
        ({"Content-Type": "text/plain"}, 1, 415),
        ({}, 1, 415),
        (SCRIPT, controls.LONGEST_SCRIPT + 1, 413),
        (SCRIPT | {"Host": "example.com"}, 1, 403),
        (SCRIPT | {"Origin": "http://example.com"}, 1, 403),
        (SCRIPT | {"Origin": "http://127.0.0.1:1"}, 1, 403),
        (SCRIPT | {"Origin": "null"}, 1, 403),
    ],
)
def test_a_refused_request_plays_nothing(table, headers, size, status):
    assert table.request("/api/sim", b"#" * size, headers).status == status
    assert table.scripts == []


def test_a_real_board_takes_no_scripts():
    with ServedTable(simulator=False) as table:
        assert table.request("/api/sim", b"pop", SCRIPT).status == 404


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_the_network"),
    [
        ("localhost:8765", True, True),
        ("127.0.0.1", True, True),
        ("[::1]:80", True, True),
        ("192.0.2.7:8765", False, True),
        ("192.0.2.8:8765", False, False),
        ("0.0.0.0", False, False),
        ("kitchen", False, True),
        ("hall.local", False, False),
        ("Kitchen.local:8765", False, True),
        ("kitchen.example.com", False, False),
        ("localhost.example.com", False, False),
        ("example.com@localhost", False, False),
        ("", False, False),
    ],
)
def test_which_hosts_are_this_computer(monkeypatch, host, on_loopback, on_the_network):
    monkeypatch.setattr(socket, "gethostname", lambda: "kitchen")
    assert is_own_host(host, "127.0.0.1", on_network=False) == on_loopback
    assert is_own_host(host, "192.0.2.7", on_network=True) == on_the_network


def test_a_still_game_is_repeated_so_that_silence_means_trouble(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._REPEAT_SECONDS", 0)

    async def scenario(watcher):
        return [await watcher.receive_json() for _ in range(2)]

    assert table.watching(scenario) == [EMPTY_BOARD] * 2


def test_a_watcher_gets_each_change_once(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._REPEAT_SECONDS", 60)

    async def scenario(watcher):
        first = await watcher.receive_json()
        while table.polls < 3:
            await asyncio.sleep(0.01)
        table.show(die=4)
        return first["die"], (await watcher.receive_json())["die"]

    assert table.polls == 0
    assert table.watching(scenario) == (None, 4)


@pytest.mark.parametrize("headers", [{"Origin": "http://example.com"}, {"Host": "example.com"}])
def test_a_foreign_page_may_not_watch(table, headers):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        table.watching(None, headers=headers)


@pytest.mark.parametrize("ending", ["the server stops", "the game fails"])
def test_a_watcher_is_dropped_when(table, ending):
    async def scenario(watcher):
        await watcher.receive_json()
        if ending == "the server stops":
            await asyncio.to_thread(table.server.stop)
        else:
            table.failure = RuntimeError("the loop has ended")
        await watcher.receive()
        return watcher.closed

    assert table.watching(scenario)


def test_watchers_share_one_poll_and_a_stuck_one_only_misses_frames(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._FRAME_SECONDS", 0)
    quick, stuck = [], []

    async def scenario():
        unstuck = asyncio.Event()

        async def read_quickly(frame):
            quick.append(json.loads(frame)["alarms"])
            table.show(alarms=min(len(quick), 9))

        async def read_late(frame):
            stuck.append(json.loads(frame)["alarms"])
            await unstuck.wait()

        feed = Feed(table.state)
        watchers = [asyncio.create_task(feed.watch(read)) for read in (read_quickly, read_late)]
        while len(quick) < 10:
            await asyncio.sleep(0)
        assert len(asyncio.all_tasks()) == 1 + len(watchers) + 1
        unstuck.set()
        while len(stuck) < 2:
            await asyncio.sleep(0)
        for watcher in watchers:
            watcher.cancel()
        while len(asyncio.all_tasks()) > 1:  # The poll ends with its last watcher.
            await asyncio.sleep(0)

    with asyncio.Runner() as runner:
        runner.get_loop().call_later(10, runner.get_loop().stop)
        runner.run(scenario())
    assert quick == list(range(10))
    assert stuck == [0, 9]


def test_the_pages_effects_are_the_speakers(tmp_path):
    with VirtualTable(tmp_path) as table:
        for name, sound in theme_named("default").effects.items():
            with build_opener(ProxyHandler({})).open(f"{table.url}sounds/{name}.wav") as reply:
                file = wave.Wave_read(io.BytesIO(reply.read()))
            assert file.readframes(file.getnframes()) == samples_of(sound).tobytes()


def test_a_file_that_has_gone_since_the_start_is_explained(tmp_path, monkeypatch):
    (tmp_path / "index.html").touch()
    monkeypatch.setattr(assets, "_PAGE", tmp_path)
    monkeypatch.setattr(assets, "list_assets", cache(assets.list_assets.__wrapped__))
    with ServedTable(simulator=False) as table:
        assert table.request("/").status == 200
        (tmp_path / "index.html").unlink()
        refusal = table.request("/")
    assert refusal.status == 503
    assert "cannot be read" in refusal.text

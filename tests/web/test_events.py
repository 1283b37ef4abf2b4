"""GET /api/events."""

import json
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from support.browser_table import VirtualTable, deaf_watcher
from support.process import eventually
from troubleboard.api.notice_log import MOST_KEPT
from troubleboard.table.notices import ChoiceTaken
from troubleboard.web import streams, watching

GAME = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
CAPTURE = ("pop 3", "lift T8", "place BH4", "lift T5", "place T8", "wait 1s")
MOVED = {"event": "moved", "colour": "red", "move": ["T5", "T8", "blue"]}


class Stream:
    def __init__(self, port, last_id=None):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=20)
        headers = {} if last_id is None else {"Last-Event-ID": str(last_id)}
        self._connection.request("GET", "/api/events", headers=headers)
        self.response, self.ids = self._connection.getresponse(), []

    def take(self, count):
        notices = []
        while len(notices) < count:
            line = self.response.readline()
            assert line, "the stream has ended"
            field, _, value = line.decode().partition(": ")
            if field == "id":
                self.ids.append(int(value))
            elif field == "data":
                notices.append(json.loads(value))
        return notices

    def close(self):
        self.response.close()
        self._connection.close()


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path) as table, ExitStack() as streams:
        table.act(GAME)
        table.stream = lambda *last: streams.enter_context(closing(Stream(table.port, *last)))
        yield table


def flood(table, count, length=0):
    for number in range(count):
        table.notices.hear(ChoiceTaken(str(number).rjust(length)), None)
    table.notices.flush()


def test_a_capture_that_is_taken_back_at_once_is_still_told(table):
    stream = table.stream()
    table.act(*CAPTURE, "undo", "wait 1s", "pop 1", "wait 1s", "unplug", "replug")
    assert stream.response.headers["Content-Type"] == "text/event-stream"
    told = stream.take(8)
    assert told[:3] == [{"event": "rolled", "colour": "red", "die": 3}, MOVED, {"event": "undone"}]
    assert [notice["event"] for notice in told[3:5]] == ["fix_shown", "pop_refused"]
    assert {"event": "fault_appeared", "fault": "link"} in told
    assert stream.ids == list(range(stream.ids[0], stream.ids[0] + 9))


def test_a_watcher_resumes_where_it_broke_off(table):
    first = table.stream()
    table.act("pop 3")
    first.take(1)
    first.close()
    table.act(*CAPTURE[1:], "powercut", "poweron", "pop 2")
    resumed = table.stream(first.ids[-1]).take(2)
    assert resumed == [MOVED, {"event": "rolled", "colour": "blue", "die": 2}]


def test_a_name_cannot_forge_an_event(table):
    stream = table.stream()
    assert table.post("seats", {"names.red": 'a\u2028data: {"x"}'}).status == 200
    assert stream.take(1)[0]["names"] == {"red": 'a data: {"x"}'}


@pytest.mark.parametrize(("behind", "is_told"), [(MOST_KEPT, False), (MOST_KEPT + 1, True)])
def test_a_watcher_that_is_too_far_behind_is_told(table, behind, is_told):
    last = table.notices.last_id
    flood(table, behind)
    told = table.stream(last).take(MOST_KEPT + is_told)
    assert (told[0] == {"event": "missed"}, told[-1]["choice"]) == (is_told, str(behind - 1))


@pytest.mark.parametrize("away", [-(10**9), 10**9])
def test_an_id_from_before_a_restart_is_told_so_whichever_way_the_clock_went(table, away):
    told = table.stream(table.notices.last_id + away).take(2)
    assert [notice["event"] for notice in told] == ["missed", "started"]


def test_a_slow_reader_gets_everything_or_is_told(table):
    stream = table.stream()
    for _ in range(4):
        flood(table, MOST_KEPT, length=2000)
    while not stream.ids or stream.ids[-1] < table.notices.last_id:
        (notice,) = stream.take(1)
        assert (stream.ids[-1] > stream.ids[-2] + 1) <= (notice == {"event": "missed"})
    assert len(stream.ids) < 4 * MOST_KEPT


def until_admitted(table):
    eventually(lambda: table.stream().response.status == 200 or time.sleep(0.05))


def test_it_shares_the_watchers_limit_and_one_that_leaves_makes_room(table, monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHERS", 2)
    with deaf_watcher(table.port):
        stream = table.stream()
        assert table.stream().response.status == 429
        stream.close()
        until_admitted(table)


def test_one_that_never_reads_is_dropped(table, monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHERS", 1)
    monkeypatch.setattr(streams, "_PATIENCE_SECONDS", 1)
    assert table.stream().response.status == 200
    flood(table, MOST_KEPT, length=20_000)
    until_admitted(table)


def test_a_quiet_stream_shows_that_it_is_alive(table, monkeypatch):
    monkeypatch.setattr(streams, "_GLANCE_SECONDS", 0.001)
    response = table.stream().response
    assert [response.readline() for _ in range(3)][-1] == b":\n"


@pytest.mark.parametrize("last_id", ["x", "-1", "9" * 5000])
def test_an_id_that_was_never_given_is_refused(table, last_id):
    response = table.stream(last_id).response
    assert (response.status, b"Last-Event-ID" in response.read()) == (400, True)

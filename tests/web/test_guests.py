"""Invitations, and the guests' own application. tests/core/table/test_guests.py has their play."""

import json
import logging
import re
import socket
import time
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from support.browser_table import JSON, VirtualTable, deaf_watcher
from support.process import Sim, eventually
from troubleboard.config.keys import parse_settings
from troubleboard.config.settings import SettingError
from troubleboard.files import save
from troubleboard.store.backups import CONTENT_TYPE
from troubleboard.web import guest_list, pairing
from troubleboard.web.assets import list_assets
from troubleboard.web.limits import BURST
from troubleboard.web.server import make_app

PUBLIC = "https://board.example.org"
BLUE_TO_POP = ("light blue", "position red=T5,H,H,H blue=T15,T20,H,H turn=blue", "wait 1s")
DAY = 86_400


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(ahead=0)
    clock.time = lambda: time.time() + clock.ahead
    clock.monotonic = lambda: time.monotonic() + clock.ahead
    monkeypatch.setattr(guest_list, "time", clock)
    monkeypatch.setattr(guest_list, "_ROLL_CALL_SECONDS", 0.01)
    return clock


@pytest.fixture
def table(tmp_path, clock):
    with VirtualTable(tmp_path, guest_url=PUBLIC) as table:
        table.act(*BLUE_TO_POP)
        yield table


def invite(table, colour="blue", headers=None, **more):
    answer = table.post("invite", {"colour": colour, **more}, headers)
    assert answer.status == 200, answer.text
    return json.loads(answer.text)["link"].partition("#seat=")[2]


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def outside(table, path, token=None, body=None, **headers):
    headers |= (bearing(token) if token else {}) | (JSON if body is not None else {})
    sent = None if body is None else json.dumps(body)
    return table.request(path, sent, headers, port=table.guest_port)


def is_open(line):
    """Read a socket to its end, if that comes at once."""
    line.settimeout(0.3)
    try:
        while line.recv(65536):
            pass
    except ConnectionError:
        pass
    except TimeoutError:
        return True
    return False


def test_a_guest_pops_and_chooses_and_history_has_their_name(table):
    token = invite(table, name="  Vovó ")
    state = json.loads(outside(table, "/api/state", token).text)
    assert state["seat"] == "blue"
    assert state["may_play"]
    table.act("die 3")
    pop = {"events": state["events"]}
    assert outside(table, "/api/pop", token, pop).status == 200
    again = outside(table, "/api/pop", token, pop)
    assert again.status == 409
    assert again.headers["Trouble-Refusal"] == "game_has_moved_on"
    table.act("wait 1s")
    assert outside(table, "/api/choose", token, {"from": "T5"}).status == 409
    assert outside(table, "/api/choose", token, {"from": "T20"}).status == 200
    table.act("wait 4s", "expect blue=T23,T15,H,H")
    assert table.get("games")["games"][0]["names"] == {"blue": "Vovó"}
    assert "Vovó" in {player.get("name") for player in table.get("statistics")["players"]}


def test_every_route_of_the_main_application_is_refused_on_the_guests_port(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.limits.BURST", 10**6)
    monkeypatch.setattr("troubleboard.boards.machine.is_pi", lambda: True)
    token, key = invite(table), pairing.issue_key(table.folder)
    on_a_pi, simulator = make_app(table.site), make_app(replace(table.site, player=table))
    routes = {
        (route.method, re.sub(r"\{\w+\}", "1", route.resource.canonical))
        for route in (*on_a_pi.router.routes(), *simulator.router.routes())
        if route.method != "HEAD"
    }
    routes |= {("GET", f"/{path}") for path in list_assets()}
    assert {("POST", "/api/shutdown"), ("POST", "/api/sim"), ("GET", "/api/report")} <= routes

    def not_refused(credential, port=table.guest_port):
        headers = JSON | (bearing(credential) if credential else {})
        return {
            path
            for method, path in routes
            if table.request(path, "{}" if method == "POST" else None, headers, port).status != 403
        }

    files = not_refused(None)
    assert not_refused(key) == files, "an owner's key opens nothing here"
    assert [p for p in files if not re.search(r"\.(js|css|svg|json)$", p)] == ["/"]
    assert files.isdisjoint({"/js/main.js", "/js/settings.js"})
    assert 'src="js/guest/main.js"' in outside(table, "/").text
    guests_own = {"/api/state", "/api/watch", "/api/pop", "/api/choose"}
    guests_own |= {"/sounds/1.wav", "/sounds/1/1"}
    assert not_refused(token) - files == guests_own
    at_home = {path.removeprefix("/guest") for path in not_refused(token, table.port)}
    assert at_home - files == guests_own | {"/api/seat", "/api/cheer"}


def test_a_guests_state_has_only_the_game(table):
    table.act("set names.green=Secret lights.hints=coach", "ignore T9", "wait 1s")
    text = outside(table, "/api/state", invite(table)).text
    assert json.loads(text).keys().isdisjoint({"settings", "faults", "chances", "glow", "guests"})
    assert "Secret" not in text


def test_at_home_a_token_serves_on_a_private_board_and_gives_no_more(tmp_path):
    with VirtualTable(tmp_path, needs_pairing=True, is_private=True) as table:
        table.act(*BLUE_TO_POP)
        assert table.post("invite", {"colour": "blue"}).status == 403
        token = invite(table, headers=bearing(pairing.issue_key(tmp_path)))
        assert table.post("pop", headers=bearing(token)).status == 200
        cookie = table.request("/guest/api/seat", "{}", JSON | bearing(token)).headers["Set-Cookie"]
        jar = {"Cookie": cookie.partition(";")[0]}
        assert table.request("/guest/api/state", headers=jar).status == 200
        assert table.request("/api/state", headers=jar).status == 403
        assert table.request("/guest/api/state").status == 403


@pytest.mark.parametrize("route", ["invite/withdraw", "invite"])
def test_a_guest_whose_invitation_ends_is_cut_off_at_once(table, route):
    token, other = invite(table), invite(table, "green")
    header = "Authorization: Bearer {}\r\n".format
    with (
        deaf_watcher(table.guest_port, header(token)) as abroad,
        deaf_watcher(table.port, header(token)) as at_home,
        deaf_watcher(table.guest_port, header(other)) as others,
        socket.create_connection(("127.0.0.1", table.guest_port)) as slow,
    ):
        head = "POST /api/pop HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\nExpect: 100-continue\r\n"
        slow.sendall(f"{head}Content-Type: application/json\r\n{header(token)}\r\n".encode())
        assert slow.recv(100).startswith(b"HTTP/1.1 100")
        assert table.post(route, {"colour": "blue"}).status == 200
        assert not is_open(abroad)
        assert not is_open(at_home)
        assert is_open(others)
        slow.sendall(b"{}")
        assert slow.recv(12) == b"HTTP/1.1 403"
    assert outside(table, "/api/state", token).status == 403
    assert table.post("pop", headers=bearing(token)).status == 403, "even from this computer"
    assert table.state()["die"] is None


def test_an_invitation_survives_restarts_until_it_is_unused_for_30_days(tmp_path, clock):
    with VirtualTable(tmp_path) as table:
        used, unused = invite(table), invite(table, "green")
    file = tmp_path / guest_list.FILE_NAME
    clock.ahead, before = 29 * DAY, file.read_bytes()
    with VirtualTable(tmp_path) as table:
        assert table.request("/api/state", headers=bearing(used)).status == 200
        eventually(lambda: file.read_bytes() != before)
    clock.ahead = 31 * DAY
    with VirtualTable(tmp_path) as table:
        assert table.request("/api/state", headers=bearing(unused)).status == 403
        eventually(lambda: list(table.state()["guests"]) == ["blue"])
        assert table.request("/api/state", headers=bearing(used)).status == 200


def test_the_table_learns_who_is_here_even_after_a_power_cut(table, clock):
    token = invite(table)
    assert not table.state()["guests"]["blue"]["here"]
    with deaf_watcher(table.guest_port, f"Authorization: Bearer {token}\r\n"):
        clock.ahead += 60
        table.act("powercut", "poweron")
        eventually(lambda: table.state()["guests"]["blue"]["here"])

    def is_lost():
        clock.ahead += guest_list.GRACE_SECONDS
        return not table.state()["guests"]["blue"]["here"]

    eventually(is_lost)


def test_a_rename_reaches_the_invitation_and_a_restore_brings_none_back(table):
    token = invite(table, name="Vovo")
    assert table.post("players/rename", {"from": "Vovo", "to": "Vovó"}).status == 200
    assert table.state()["guests"]["blue"]["name"] == "Vovó"
    backup = table.request("/api/backup").body
    table.post("invite/withdraw", {"colour": "blue"})
    assert table.request("/api/restore", backup, {"Content-Type": CONTENT_TYPE}).status == 200
    assert table.state()["guests"] == {}
    assert table.view().game.seating.guests == ()
    assert outside(table, "/api/state", token).status == 403


def test_each_token_has_limits_of_its_own(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.limits.REFILL_A_SECOND", 0)
    greedy, modest = invite(table), invite(table, "green")
    for token in greedy, "made-up":
        statuses = [outside(table, "/api/seat", token, {}).status for _ in range(BURST // 10 + 1)]
        assert statuses[-1] == 429 != statuses[-2]
    assert outside(table, "/api/seat", modest, {}).status == 200
    assert table.request("/api/state").status == 200
    header = f"Authorization: Bearer {modest}\r\n"
    lines = [deaf_watcher(table.guest_port, header) for _ in range(5)]
    assert not is_open(lines[0])
    assert is_open(lines[1])
    for line in lines:
        line.close()


def test_only_the_public_address_may_use_the_cookie(table):
    cookie = outside(table, "/api/seat", invite(table), {}, Origin=PUBLIC).headers["Set-Cookie"]
    assert {"HttpOnly", "Secure", "SameSite=Strict"} <= set(cookie.split("; "))
    jar = {"Cookie": cookie.partition(";")[0], "Host": "evil.example"}
    for origin, status in (PUBLIC, 200), ("https://evil.example", 403), ("null", 403):
        assert outside(table, "/api/state", Origin=origin, **jar).status == status


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("cheer", {"cheer": "any words"}),
        ("cheer", {"cheer": "hello", "text": "any words"}),
        ("pop", {"die": 6}),
        ("choose", {"from": "nowhere"}),
    ],
)
def test_a_guest_sends_no_words_and_no_die(table, path, body):
    assert outside(table, f"/api/{path}", invite(table), body).status == 400


@pytest.mark.parametrize("body", [{"colour": "pink"}, {"colour": "red", "name": "x" * 25}, {}])
def test_a_bad_invitation_is_refused(table, body):
    assert table.post("invite", body).status == 400
    assert table.state()["guests"] == {}


def test_a_disk_that_takes_nothing_invites_nobody_and_still_cuts_off(table, monkeypatch):
    def fail(*_, **__):
        raise OSError(28, "No space left on device")

    token = invite(table)
    monkeypatch.setattr(guest_list, "save", fail)
    assert table.post("invite", {"colour": "green"}).status == 503
    assert table.post("invite/withdraw", {"colour": "blue"}).status == 503
    assert outside(table, "/api/state", token).status == 403
    eventually(lambda: table.state()["guests"] == {})
    monkeypatch.setattr(guest_list, "save", save)
    eventually(lambda: (table.folder / guest_list.FILE_NAME).read_text() == "{}")


def test_no_log_report_backup_or_file_has_a_token(table, caplog):
    caplog.set_level(logging.DEBUG)
    token = invite(table)
    outside(table, "/api/seat", token, {})
    outside(table, "/api/cheer", token, {"cheer": "hello"})
    outside(table, "/api/pop", token, {})
    outside(table, "/api/state", Cookie=f"troubleboard-guest={token}; [bad]=1; {token}")
    table.act("wait 1s")
    kept = [table.request(f"/api/{path}").body for path in ("report", "backup", "state")]
    assert b"guestplay" in kept[0]
    assert pairing.digest_of(token).encode() not in b"".join(kept)
    kept += [file.read_bytes() for file in table.folder.iterdir() if file.is_file()]
    assert "blue's guest: hello" in caplog.text
    assert token.encode() not in b"".join([*kept, caplog.text.encode()])


@pytest.mark.parametrize("url", ["board.example.org", "https://", "https://a.b/#x", "ftp://a.b"])
def test_a_guest_url_must_be_a_whole_address(url):
    with pytest.raises(SettingError, match="as in https://"):
        parse_settings({"web.guest_url": url})


def test_a_real_process_opens_the_guests_port_and_plays_on_if_it_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        settings = ("--set", f"web.guest_port={port}", "--set", f"web.guest_url={PUBLIC}/")
        with Sim(tmp_path, *settings) as sim:
            assert sim.post("invite", {"colour": "red"})["link"].startswith(f"{sim.url}/#seat=")
    with Sim(tmp_path, *settings) as sim:
        base, _, token = sim.post("invite", {"colour": "red"})["link"].partition("/#seat=")
        assert base == PUBLIC
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request("GET", "/api/state", headers=bearing(token))
        assert json.load(connection.getresponse())["seat"] == "red"
        connection.close()

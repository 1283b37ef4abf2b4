"""The routes that change the game, and who is kept from them."""

import json
import re
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import Mock

import pytest

from support.browser_table import JSON, VirtualTable
from troubleboard.boards import machine
from troubleboard.sim.script.replay import Replay
from troubleboard.store.listener import StoreListener
from troubleboard.web.controls import SCRIPT_TYPE
from troubleboard.web.pairing import issue_key
from troubleboard.web.server import make_app
from troubleboard.web.site import LONGEST_JSON, Site

A_MOVE = [
    "position red=T5,H,H,H blue=T20,H,H,H turn=red",
    "pop 3",
    "lift T5",
    "place T8",
    "wait 1s",
]
A_WIN = [
    "position red=F4,F3,F2,T27 green=T9,H,H,H blue=T20,H,H,H turn=red",
    *["pop 1", "lift T27", "place RF1", "wait 1s"],
]
CONTROLS = {
    "invite": {"colour": "blue"},
    "invite/withdraw": {"colour": "blue"},
    "undo": {},
    "takeback": {},
    "games/1/resume": {},
    "pop": {},
    "choose": {"from": "T5"},
    "play-on": {},
    "new-game": {},
    "settings": {"names.red": "Ana"},
    "next-game": {"names.red": "Ana"},
    "seats": {"names.red": "Ana"},
    "trust": {"hole": "T2"},
    "ignore": {"hole": "T1"},
    "shutdown": {"confirm": True},
    "phones/remove": {"id": "x"},
    "replaced/1/restore": {},
    "games/1/delete": {"started": None},
    "games/delete": {"confirm": True},
    "players/rename": {"from": "Ana", "to": "Bia"},
    "tool/start": {"tool": "selftest"},
    "tool/answer": {"step": 1, "keys": " "},
    "tool/stop": {},
    "calibration/name": {"name": "T1"},
    **{f"calibration/{action}": {} for action in ("start", "back", "wait", "stop", "save")},
}


class FakeSystemctl:
    def __init__(self):
        self.commands = []
        self.outcome = subprocess.CompletedProcess([], 0, b"", b"")

    def __call__(self, command, **_):
        self.commands.append(" ".join(command))
        if isinstance(self.outcome, Exception):
            raise self.outcome
        return self.outcome


@pytest.fixture(autouse=True)
def systemctl(monkeypatch):
    monkeypatch.setattr(subprocess, "run", fake := FakeSystemctl())
    monkeypatch.setattr(machine, "is_pi", lambda: True)
    return fake


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act(*A_MOVE)
        yield table


@pytest.fixture
def open_table(tmp_path):
    with VirtualTable(tmp_path, needs_pairing=True) as table:
        table.act(*A_MOVE, "ignore T2")
        yield table


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def test_undo_goes_back_and_says_when_it_cannot(table):
    assert json.loads(table.post("undo").text)["pegs"]["red"][0] == "T5"
    again = table.post("undo")
    assert (again.status, again.text) == (409, "there is no move to undo\n")


@pytest.mark.parametrize("route", ["undo", "takeback"])
@pytest.mark.parametrize("is_disk_slow", [False, True])
def test_two_phones_that_saw_the_same_move_take_back_only_that(
    table, monkeypatch, route, is_disk_slow
):
    seen = {"events": table.act("pop 2", "lift T20", "place T22", "wait 1s")["events"]}
    with monkeypatch.context() as stalled:
        if is_disk_slow:
            stalled.setattr(StoreListener, "flush", lambda self: None)
            stalled.setattr("troubleboard.web.controls.SAVING_SECONDS", 0.01)
        first, second = table.post(route, seen), table.post(route, seen)
    assert first.status == (202 if is_disk_slow else 200)
    assert second.status == 409
    assert second.headers["Trouble-Refusal"] == "game_has_moved_on"
    pegs = table.act("ignore T1")["pegs"]
    assert (pegs["red"][0], pegs["blue"][0]) == ("T8", "T20")


def test_playing_on_needs_a_winner_and_waits_for_the_celebration(table):
    assert table.post("play-on").status == 409
    table.act(*A_WIN)
    assert "celebrated" in table.post("play-on").text
    table.act("wait 4s")
    assert table.post("play-on").status == 200
    assert table.act("wait 1s")["roller"] == "green"


def test_playing_on_with_the_cable_out_is_refused_and_rolls_nothing_later(table):
    table.act(*A_WIN, "wait 4s", "unplug")
    answer = table.post("play-on")
    assert (answer.status, "check its cable" in answer.text) == (409, True)
    assert table.act("replug", "wait 2s")["roller"] == "red"


def test_a_report_does_not_give_away_a_roll_that_is_not_on_disk(table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.watching.PATIENCE_SECONDS", 0.01)
    with monkeypatch.context() as stalled:
        stalled.setattr(StoreListener, "flush", lambda self: None)
        table.act("pop 5")
        answer = table.request("/api/report")
    assert (answer.status, "on its way to the disk" in answer.text) == (503, True)
    table.act("ignore T1")
    assert "die 5" in table.request("/api/report").text


def test_a_new_game_has_the_chosen_names_and_rules_even_after_a_restart(tmp_path):
    chosen = {"names.red": "  Joa\u0303o ", "rules.overshoot": "bounce", "lights.brightness": 0.3}
    with VirtualTable(tmp_path) as table:
        table.act(*A_MOVE)
        assert table.post("settings", chosen | {"computers.blue": "strong"}).status == 200
        assert json.loads(table.post("new-game").text)["phase"] == "setup"
    with VirtualTable(tmp_path) as table:
        state = table.act("setup red blue", "wait 1s", "pop 3")
    assert (state["names"], state["computers"]) == ({"red": "João"}, {"blue": "strong"})
    assert (state["rules"]["overshoot"], state["settings"]["lights.brightness"]) == (
        "bounce",
        "0.3",
    )


@pytest.mark.parametrize(
    ("key", "word"),
    [
        ("lights.budget_ma", "5000"),
        ("lights.pixel_ma", "5"),
        ("lights.gamma", "1"),
        ("lights.colours", "blue,red,green,yellow"),
        ("web.host", "0.0.0.0"),
        ("budget_ma", "5000"),
        ("lights.brightness", "nan"),
        ("lights.brightness", 2),
        ("rules.overshoot", "stay enter_on=1"),
        ("names.red", "x" * 25),
        ("names.red", "\x1b[2J"),
        ("computers.red", None),
    ],
)
def test_a_bad_setting_spoils_the_whole_request(table, key, word):
    before = table.get("state")
    refusal = table.post("settings", {"names.blue": "Bia", key: word})
    assert (refusal.status, refusal.text.count("\n")) == (400, 1)
    assert table.get("state") == before


def test_a_sensor_is_ignored_and_trusted(table):
    assert json.loads(table.post("ignore", {"hole": "t1"}).text)["faults"] == ["T1"]
    assert json.loads(table.post("trust", {"hole": "T1"}).text)["faults"] == []
    assert table.post("ignore", {"hole": "T1\nundo"}).status == 400


def test_the_report_plays_back(table):
    report = table.request("/api/report")
    assert report.headers.get_content_type() == "text/plain"
    assert Replay().play(report.text)["pegs"]["red"][0] == "T8"


def test_a_simulator_without_power_says_so(tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table:
        table.act("powercut")
        refusal = table.post("new-game")
    assert (refusal.status, "power is off" in refusal.text) == (503, True)


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        pytest.param({"Authorization": ""}, None, 403, id="unpaired"),
        pytest.param(bearer("a" * 20), None, 403, id="wrong key"),
        pytest.param(bearer("\xe9"), None, 403, id="strange key"),
        pytest.param({"Origin": "http://example.com"}, None, 403, id="foreign Origin"),
        pytest.param({"Host": "example.com"}, None, 403, id="foreign Host"),
        pytest.param({"Content-Type": "text/plain"}, None, 415, id="a form"),
        pytest.param({}, b"{}" + b" " * LONGEST_JSON, 413, id="oversized"),
        pytest.param({}, b'{"hole": "T1"', 400, id="cut short"),
        pytest.param({}, b'{"hole": "\xff"}', 400, id="not UTF-8"),
        pytest.param({}, b'{"\\ud800": 1}', 400, id="half a character"),
        pytest.param({}, b"[" * 4000, 400, id="deep"),
        pytest.param({}, b'{"surprise": []}', 400, id="unknown field"),
    ],
)
def test_a_refused_request_changes_nothing(open_table, systemctl, headers, body, status):
    headers = JSON | bearer(issue_key(open_table.folder)) | headers
    before = open_table.get("state")
    for path, good in CONTROLS.items():
        refusal = open_table.request(f"/api/{path}", body or json.dumps(good), headers)
        assert (path, refusal.status) == (path, status)
    assert open_table.get("state") == before
    assert systemctl.commands == []


def test_every_route_is_documented_and_every_control_is_tested_above(tmp_path):
    routes = {
        (route.method, route.resource.canonical)
        for player in (None, object())
        for route in make_app(Site(Mock(), player, tmp_path, "trouble pair", None)).router.routes()
        if route.method != "HEAD" and "/api/" in route.resource.canonical
    }
    manual = (Path(__file__).parents[2] / "docs/http.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(GET|POST) ((?:/guest)?/api/[^`?]+)", manual, re.M)) == routes
    owners = (path for method, path in routes if method == "POST" and path.startswith("/api/"))
    posts = {path.removeprefix("/api/").format(number=1) for path in owners}
    assert posts == {*CONTROLS, "pair", "pair/ask", "pair/faces", "restore", "sim"}


def test_anyone_may_watch_and_the_paired_may_control_until_revoked(open_table):
    watching = {"control": False, "network": True, "shutdown": True}
    assert watching.items() <= open_table.get("access").items()
    assert open_table.get("moves")["steps"]
    assert open_table.post("pair", {"key": ""}).status == 403

    key = issue_key(open_table.folder)
    assert open_table.post("pair", {"key": key[::-1]}).headers["Set-Cookie"] is None
    cookie, *flags = open_table.post("pair", {"key": key.upper()}).headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(flags)
    assert open_table.post("undo", headers={"Cookie": cookie}).status == 200
    assert open_table.post("trust", {"hole": "T2"}, bearer(key)).status == 200

    issue_key(open_table.folder, fresh=True)
    assert open_table.post("new-game", headers={"Cookie": cookie}).status == 403


@pytest.mark.parametrize(
    "header",
    [
        *("X-Forwarded-For", "x-forwarded-host", "X-Forwarded-Proto", "Forwarded", "Via"),
        *("X-Real-IP", "CF-Connecting-IP", "True-Client-IP", "Tailscale-Funnel-Request"),
    ],
)
def test_a_forwarded_request_needs_pairing(table, systemctl, header):
    forwarded, before = {header: "127.0.0.1"}, table.get("state")
    for path, body in CONTROLS.items():
        assert table.post(path, body, forwarded).status == 403, path
    assert table.get("state") == before
    assert systemctl.commands == []
    access = json.loads(table.request("/api/access", headers=forwarded).text)
    assert {"control": False, "network": True}.items() <= access.items()
    assert table.post("undo", {}, forwarded | bearer(issue_key(table.folder))).status == 200
    assert table.post("new-game").status == 200


def test_so_does_one_from_a_proxy_that_adds_no_header(table, monkeypatch):
    monkeypatch.setattr(HTTPConnection, "_http_vsn_str", "HTTP/1.0")
    assert table.post("new-game").status == 403


def test_a_proxys_visitors_cannot_use_up_the_owners_allowance(table):
    forwarded = {"X-Forwarded-For": "192.0.2.1"}
    assert any(table.post("undo", {}, forwarded).status == 429 for _ in range(500))
    assert table.post("undo").status == 200


def test_a_simulator_on_the_network_plays_only_for_the_paired(tmp_path):
    with VirtualTable(tmp_path, simulator=True, needs_pairing=True) as table:
        script = {"Content-Type": SCRIPT_TYPE}
        assert table.request("/api/sim", b"place T1", script).status == 403
        assert table.get("state")["sim"]["pegs"] == {}
        paired = script | bearer(issue_key(tmp_path))
        assert table.request("/api/sim", b"place T1", paired).status == 200


def test_shutting_down_needs_a_confirmation(table, systemctl):
    assert (table.post("shutdown").status, systemctl.commands) == (400, [])
    assert table.post("shutdown", {"confirm": True}).status == 200
    assert systemctl.commands == ["systemctl poweroff"]


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (subprocess.CompletedProcess([], 1, b"", b"Access\ndenied.\n"), "Access denied"),
        (subprocess.CompletedProcess([], 4, b"", b""), "systemctl ended with status 4"),
        (FileNotFoundError(2, "No such file"), "systemctl cannot be run (No such file)"),
        (subprocess.TimeoutExpired([], 20), "systemctl does not answer"),
    ],
)
def test_a_failed_shutdown_is_explained(table, systemctl, outcome, reason):
    systemctl.outcome = outcome
    refusal = table.post("shutdown", {"confirm": True})
    assert refusal.status == 500
    assert refusal.text == f"cannot shut down: {reason}. Log in, and run: sudo poweroff\n"


@pytest.mark.parametrize(("simulator", "is_pi"), [(True, True), (False, False)])
def test_only_a_real_board_on_a_pi_shuts_down(tmp_path, monkeypatch, simulator, is_pi):
    monkeypatch.setattr(machine, "is_pi", lambda: is_pi)
    with VirtualTable(tmp_path, simulator=simulator) as table:
        assert table.post("shutdown", {"confirm": True}).status == 404
        assert not table.get("access")["shutdown"]


def test_a_rule_may_be_a_json_boolean(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.post("settings", {"rules.fill_in_order": False})
        assert table.get("state")["rules"]["fill_in_order"] == "no"


def test_two_boards_on_one_host_keep_their_own_cookies(tmp_path):
    jar = {}
    with (
        VirtualTable(tmp_path / "one", needs_pairing=True) as one,
        VirtualTable(tmp_path / "two", needs_pairing=True) as two,
    ):
        for table in (one, two):
            answer = table.post("pair", {"key": issue_key(table.folder)})
            name, _, key = answer.headers["Set-Cookie"].partition(";")[0].partition("=")
            jar[name] = key
        cookies = {"Cookie": "; ".join(f"{name}={key}" for name, key in jar.items())}
        assert [table.post("new-game", headers=cookies).status for table in (one, two)] == [200] * 2


def test_a_route_that_does_not_exist_asks_for_no_pairing(open_table):
    assert open_table.post("sim").status == 404


def test_trusting_one_of_a_homes_suspects_leaves_the_others(table):
    state = table.act("stick RH1 empty", "wait 6s", "hold 3.2s")
    assert (state["faults"], state["suspects"]) == (["RH"], ["RH1", "RH4"])
    state = json.loads(table.post("trust", {"hole": "RH4"}).text)
    assert (state["faults"], state["suspects"]) == (["RH1"], [])


def test_a_setting_that_the_disk_sits_on_is_a_fault(table, monkeypatch):
    with monkeypatch.context() as stalled:
        stalled.setattr(StoreListener, "flush", lambda self: None)
        stalled.setattr("troubleboard.web.controls.SAVING_SECONDS", 0.01)
        assert table.post("settings", {"lights.hints": "none"}).status == 202
        assert table.act("wait 4s")["faults"] == ["storage"]
        assert table.post("settings", {"sound.voice": "off"}).status == 202
    assert table.act("set lights.hints=coach", "wait 1s")["faults"] == []

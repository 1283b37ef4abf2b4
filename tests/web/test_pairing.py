"""Pairing by the dome, each phone's own key, and a private board."""

import json
import logging
import re
from unittest.mock import Mock

import pytest

from support.browser_games import random_game, store_games
from support.browser_table import JSON, VirtualTable, deaf_watcher
from support.fake_running_board import RunningBoard
from troubleboard.host import dome_pairing
from troubleboard.layout.wiring import REFERENCE, Wiring
from troubleboard.rules import HOLES
from troubleboard.web import pairing
from troubleboard.web.server import make_app
from troubleboard.web.site import Site

ON_THE_LAN = {"needs_pairing": True}


@pytest.fixture
def board(tmp_path):
    with RunningBoard(tmp_path, strip=REFERENCE.lights, site=ON_THE_LAN) as board:
        yield board


def ask(board):
    return json.loads(board.post("pair/ask").text)["ticket"]


def tap(board, ticket, faces):
    return board.post("pair/faces", {"ticket": ticket, "faces": faces}, {"User-Agent": "an iPhone"})


def read_the_code(board, ticket, look=None):
    faces = []
    while len(faces) < 6:
        assert tap(board, ticket, faces).status == 200
        board.wait(500)
        faces.append((look or board.face)())
    return faces


def cookie_of(answer):
    return {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}


def paired(board):
    board.press(3200)
    ticket = ask(board)
    return cookie_of(tap(board, ticket, read_the_code(board, ticket)))


def controls(board, headers):
    return board.post("new-game", headers=headers).status == 200


def phones(board, headers):
    return json.loads(board.request("/api/phones", headers=headers).text)["phones"]


def test_nobody_may_ask_unless_the_chooser_is_open_and_each_opening_serves_once(board):
    assert ask(board) is None
    board.chips.press()
    board.wait(3200)
    assert board.state()["choices"]
    assert ask(board) is None, "the release would end it"
    board.press(10)
    assert ask(board)
    assert ask(board) is None
    assert not board.state()["choices"]


def test_each_phone_has_its_own_key_and_can_be_removed(board):
    first, second = paired(board), paired(board)
    assert first != second
    assert controls(board, first)
    listed = phones(board, second)
    assert [(each["device"], each["this"]) for each in listed] == [
        ("iPhone", False),
        ("iPhone", True),
    ]
    assert not controls(board, {"Authorization": f"Bearer {listed[0]['id']}"})
    assert first["Cookie"].partition("=")[2] not in (board.folder / pairing.PHONES_FILE).read_text()

    board.post("phones/remove", {"id": listed[0]["id"]}, second)
    assert not controls(board, first)
    assert controls(board, second)
    pairing.issue_key(board.folder, fresh=True)
    assert not controls(board, second)


@pytest.mark.parametrize(("wrong_tries", "is_paired"), [(2, True), (3, False)])
def test_three_wrong_tries_end_it(board, wrong_tries, is_paired):
    board.press(3200)
    ticket = ask(board)
    code = read_the_code(board, ticket)
    answers = [tap(board, ticket, [code[0] % 6 + 1, *code[1:]]) for _ in range(wrong_tries)]
    assert json.loads(answers[0].text) == {"wrong": True, "tries": 2}
    assert ("Set-Cookie" in tap(board, ticket, code).headers) == is_paired
    assert tap(board, ticket, code).status == 409, "a code serves once"


@pytest.mark.parametrize("ending", ["a minute", "a press"])
def test_it_also_ends_with(board, ending):
    board.press(3200)
    ticket = ask(board)
    code = read_the_code(board, ticket)
    if ending == "a press":
        board.pop()
    else:
        board.now += 55_000
        assert tap(board, ticket, code[:2]).status == 200
        board.wait(2000)
    assert tap(board, ticket, code).headers["Trouble-Refusal"] == "pairing_ended"
    board.wait(100)
    assert board.chips.strip() == board.runner._host.lights.frame, "the game has its lights back"


def test_another_browser_can_neither_use_the_code_nor_spoil_the_tries(board):
    board.press(3200)
    ticket = ask(board)
    code = read_the_code(board, ticket)
    assert {tap(board, other, code).status for other in ("", "x", "\xe9", ticket[:-1])} == {409}
    assert "Set-Cookie" in tap(board, ticket, code).headers


def test_the_die_goes_dark_between_two_faces(board):
    board.press(3200)
    ticket = ask(board)
    board.wait(500)
    assert board.lit()
    tap(board, ticket, [1])
    assert board.lit() == []


@pytest.mark.parametrize("lights", [REFERENCE.lights, tuple(HOLES)], ids=["misordered", "no die"])
def test_the_code_can_be_counted_on_any_strip(tmp_path, lights):
    wiring = Wiring(REFERENCE.sensors, lights)
    with RunningBoard(tmp_path, wiring, tuple(reversed(lights)), ON_THE_LAN) as board:
        board.press(3200)
        ticket = ask(board)
        code = read_the_code(board, ticket, look=lambda: len(board.lit()))
        assert "Set-Cookie" in tap(board, ticket, code).headers


def test_all_that_is_told_is_the_same_whatever_the_code(tmp_path, monkeypatch, caplog):
    """MQTT is made of the state and the notices, and the voice's words are in the state."""

    def told_with(code):
        faces = iter(code)
        monkeypatch.setattr(dome_pairing.secrets, "randbelow", lambda _: next(faces) - 1)
        folder, told = tmp_path / str(code[0]), []
        caplog.clear()
        with RunningBoard(folder, strip=REFERENCE.lights, site=ON_THE_LAN, volume="0.5") as board:

            def look():
                routes = ("state", "moves", "report", "calibration", "games", "statistics")
                told.extend(board.request(f"/api/{route}").text for route in routes)
                return board.face()

            board.press(3200)
            ticket = ask(board)
            assert read_the_code(board, ticket, look) == code
            tap(board, ticket, code)
            notices = [notice.json for notice in board.notices.after(0)]
        return told, notices, caplog.messages

    caplog.set_level(logging.DEBUG, "troubleboard")
    monkeypatch.setattr("troubleboard.host.runner.Runner._open_speaker", lambda _: None)
    assert told_with([1, 2, 3, 4, 5, 6]) == told_with([6, 6, 1, 1, 2, 2])


def test_a_link_gives_a_browser_one_key_of_its_own(tmp_path):
    with VirtualTable(tmp_path, needs_pairing=True) as table:
        key = pairing.issue_key(tmp_path)
        cookie = cookie_of(table.post("pair", {"key": key}))
        assert key not in cookie["Cookie"]
        assert cookie_of(table.post("pair", {"key": key}, cookie)) == cookie
        table.request("/api/access", headers={"Authorization": f"Bearer {key}"})
        assert len(phones(table, cookie)) == 1

        holding_the_link = {"Cookie": f"{cookie['Cookie'].partition('=')[0]}={key}"}
        assert controls(table, holding_the_link)
        traded = cookie_of(table.request("/api/access", headers=holding_the_link))
        assert [each["this"] for each in phones(table, traded)] == [False, True]


@pytest.mark.parametrize("is_private", [False, True])
def test_every_route_is_closed_to_the_unpaired_but_these(tmp_path, is_private):
    store_games(tmp_path, [random_game(1, names={"red": "Zuleika"})])
    router = make_app(Site(Mock(), object(), tmp_path, "", None)).router
    routes = {(route.method, route.resource.canonical) for route in router.routes()}
    with VirtualTable(tmp_path, simulator=True, needs_pairing=True, is_private=is_private) as table:
        let_in = set()
        for method, path in sorted(routes):
            if method != "HEAD" and not re.match(r"/(js|css)/\w.*/|/api/events", path):
                body = None if method == "GET" else b"{}"
                answer = table.request(re.sub(r"\{\w+\}", "1", path), body, JSON)
                assert not (is_private and "Zuleika" in answer.text), path
                if answer.status != 403 and re.search("/(api|sounds)/", path):
                    let_in.add(path.removeprefix("/api/"))
        if is_private:
            assert table.request("/api/events").status == 403
    to_pair = {"access", "pair", "pair/ask", "pair/faces"}
    to_watch = {"state", "watch", "moves", "games", "games/{number}", "statistics", "report"}
    to_watch |= {"version", "calibration", "/sounds/{effect}.wav", "/sounds/{language}/{name}"}
    assert let_in == (to_pair if is_private else to_pair | to_watch)


def test_a_private_board_cuts_off_a_phone_that_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.web.watching._RECHECK_SECONDS", 0.01)
    with VirtualTable(tmp_path, needs_pairing=True, is_private=True) as table:
        key = pairing.add_phone(tmp_path, "")
        with deaf_watcher(table.port, f"Authorization: Bearer {key}\r\n") as watcher:
            pairing.remove_phone(tmp_path, pairing.digest_of(key))
            for _ in range(100):
                if not watcher.recv(2**16):
                    return
    pytest.fail("it is still being sent the game")

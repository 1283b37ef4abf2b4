"""A family pairs, backs up, restores and tidies up, with nothing but a phone and the dome."""

import re
import time
from unittest.mock import Mock

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from support.browser import PHONE, BoardPage, is_accessible
from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from support.fake_running_board import RunningBoard
from support.process import Sim
from troubleboard.build import FAILED_UPGRADE_FILE
from troubleboard.host import dome_pairing
from troubleboard.host.runner import Runner
from troubleboard.layout.wiring import REFERENCE
from troubleboard.service.bench.instruction import BUTTON, Ask, Instruction
from troubleboard.web.pairing import issue_key
from troubleboard.web.server import make_app
from troubleboard.web.site import Site

MARKUP = "<b>Anna</b>"
GAMES = [random_game(n, names={"red": name}) for n, name in enumerate(["Ana", MARKUP, "Bo"])]
# It fetches every route, and keeps every frame of the socket and of the events.
SPY = """async (routes) => {
    if (!window.heard) {
        window.heard = new Set();
        const socket = new WebSocket(`ws://${location.host}/api/watch`);
        socket.onmessage = new EventSource("api/events").onmessage = ({ data }) => heard.add(data);
    }
    await new Promise((go) => setTimeout(go, 80));
    const answers = await Promise.all(routes.map(async (route) => (await fetch(route)).text()));
    return [...answers, ...heard];
}"""


def board_on_the_lan(folder, is_private):
    site = {"needs_pairing": True, "is_private": is_private}
    return RunningBoard(folder, strip=REFERENCE.lights, site=site)


def pair(phone, board, between_faces=lambda: None):
    """By what the phone says and what the real die shows."""
    phone.press("Pair this phone")
    phone.expect_text("#pairing-text", "Hold the board")
    board.press(3200)
    for place in range(1, 7):
        phone.expect_text("#pairing-place", f"Face {place} of 6")
        expect(phone.page.locator("#pairing-faces")).to_be_visible()
        phone.page.evaluate("import('./js/api.js').then((api) => api.allAnswered())")
        board.wait(500)
        between_faces()
        phone.page.locator("#pairing-faces").get_by_label(str(board.face())).tap()
    expect(phone.page.locator("body")).to_have_attribute("data-may-control", "true")


def test_a_phone_pairs_backs_up_and_restores_onto_an_empty_board(browser, tmp_path):
    store_games(tmp_path / "old", GAMES)
    with (
        board_on_the_lan(tmp_path / "old", is_private=True) as board,
        BoardPage(browser, board.url, PHONE, "#history", is_locked_out=True) as phone,
    ):
        assert "Ana" not in phone.page.content()
        phone.page.keyboard.press("Escape")
        assert is_accessible(phone)
        pair(phone, board)
        phone.expect_text("#games", "Ana")
        phone.open("settings")
        phone.expect_text("#phones", "(this one)")
        with phone.page.expect_download() as download:
            phone.press("Back up")
        download.value.save_as(backup := tmp_path / download.value.suggested_filename)
        phone.press(phone.page.locator("#phones button").get_attribute("aria-label"))
        phone.press("Remove it")
        phone.expect_text("#pairing-text", "only to paired phones")
        phone.problems.clear()  # Its socket may have been refused as it left.

    (cut := tmp_path / "cut.backup").write_bytes(backup.read_bytes()[:-9000])
    with (
        board_on_the_lan(tmp_path / "new", is_private=True) as board,
        BoardPage(browser, board.url, PHONE, is_locked_out=True) as phone,
    ):
        pair(phone, board)
        phone.open("settings")
        for file, outcome in (cut, "cut short"), (backup, "restored, with 3 games"):
            with phone.page.expect_file_chooser() as chooser:
                phone.press("Restore…")
            chooser.value.set_files(file)
            phone.press("Restore")
            phone.expect_text("#backup-outcome", outcome)
            phone.wait_out_the_tap()
        assert is_accessible(phone)
        phone.open("history")
        expect(phone.page.locator("#games li")).to_have_count(3)
        phone.expect_text("#records", MARKUP)
        assert [re.search(r"\d{3}", problem)[0] for problem in phone.problems] == ["400"]
        phone.problems.clear()


@pytest.mark.parametrize("is_leaky", [False, True], ids=["ours", "a board that tells its lights"])
def test_a_watcher_gets_the_same_whichever_face_is_shown(browser, tmp_path, monkeypatch, is_leaky):
    """tests/web/test_pairing.py shows that this is also the same for every code."""
    faces = iter(range(6))
    monkeypatch.setattr(dome_pairing.secrets, "randbelow", lambda _: next(faces))
    monkeypatch.setattr("troubleboard.web.limits.BURST", 10**6)
    store_games(tmp_path, GAMES[:1])
    router = make_app(Site(Mock(), object(), tmp_path, "", None)).router
    paths = {route.resource.canonical for route in router.routes() if route.method == "GET"}
    routes = [p.format(number=1) for p in sorted(paths - {"/api/events"}) if p.startswith("/api/")]
    with (
        board_on_the_lan(tmp_path, is_private=False) as board,
        BoardPage(browser, board.url, PHONE) as phone,
        BoardPage(browser, board.url) as spy,
    ):
        if is_leaky:
            page = board.runner.page
            page._look = lambda view: replace(
                Runner._look(board.runner, view), pixels=board.chips.strip()
            )
        recorded = []

        def record():
            # A report ends with the board's clock.
            answers = spy.page.evaluate(SPY, routes)
            recorded.append(tuple(re.sub(r"\nend \d+", "", each) for each in answers))

        pair(phone, board, record)
        assert any('"glow"' in answer for answer in recorded[0]), "it may watch"
        assert len(set(recorded)) == (6 if is_leaky else 1)
        expect(spy.page.locator("body")).to_have_attribute("data-may-control", "false")
        spy.problems.clear()


def test_the_simulator_shows_its_die_only_to_those_who_control_it(browser, tmp_path):
    with (
        Sim(tmp_path, "--host=0.0.0.0") as sim,
        BoardPage(browser, f"{sim.url}/", link=f"#pair={issue_key(tmp_path)}") as table,
        BoardPage(browser, f"{sim.url}/", PHONE) as phone,
    ):
        phone.press("Pair this phone")
        table.page.evaluate("import('./js/api.js').then((api) => api.play('hold 3200ms'))")
        face = table.page.locator('#pairing-die [data-face]:not([data-face="0"])')
        for place in range(1, 7):
            phone.expect_text("#pairing-place", f"Face {place} of 6")
            shown = face.get_attribute("data-face")
            expect(phone.page.locator("#pairing-die")).to_be_hidden()
            phone.page.locator("#pairing-faces").get_by_label(shown).tap()
            face.wait_for(state="hidden")
        expect(phone.page.locator("body")).to_have_attribute("data-may-control", "true")


def test_players_are_merged_and_games_deleted(browser, tmp_path):
    store_games(tmp_path, GAMES)
    (tmp_path / FAILED_UPGRADE_FILE).write_text("9.1\n")
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE, "#history") as phone:
        page = phone.page
        phone.expect_text("#toast", "An upgrade to 9.1 did not start")
        page.locator("#rename-from").select_option(MARKUP)
        page.get_by_label("New name").fill("Ana")
        page.keyboard.press("Enter")
        phone.expect_text("#question-text", f"games of {MARKUP} as those of Ana")
        phone.press("Merge them")
        expect(page.locator("#records tr", has_text="Ana").locator("td").first).to_have_text("2")
        assert is_accessible(phone)

        for outcome in "Ana", "Bo":
            page.locator('#games a[href="#history/2"]').click()
            phone.expect_text("#past-players", outcome)
            phone.press("Delete this game")
            phone.press("Delete it")
            expect(page.locator("#games li")).to_have_count(2 if outcome == "Ana" else 1)
            phone.wait_out_the_tap()
        phone.press("Delete all of History")
        phone.press("Delete them all")
        phone.expect_text("#games-note", "No game has been played yet.")
        expect(page.locator("#forgetting")).to_be_hidden()


def test_a_tool_is_answered_by_its_buttons_and_its_drawing(browser, tmp_path):
    def tool(page):
        for ask, keys in (Ask.PRESS, {BUTTON: "yes", "r": ""}), (Ask.FOLLOW_THE_LIGHT, {}):
            page.tell(Instruction(ask, "Lights", "Is it so?", keys, holes=["T5"]))
            while typed[-1:] != [BUTTON if keys else "\n"]:
                typed.extend(page.key() or "")
                time.sleep(0.001)
        page.say("The board is sound.")

    typed = []
    with (
        VirtualTable(tmp_path, tools={"selftest": tool}) as table,
        BoardPage(browser, table.url, PHONE, "#service") as phone,
    ):
        phone.press("Start the selftest")
        expect(phone.page.locator("#tool-keys button")).to_have_text(["yes"])
        assert is_accessible(phone)
        phone.press("yes")
        expect(phone.page.locator("#tool-naming")).to_be_visible()
        phone.page.locator('#tool-board [data-name="RH1"]').tap()
        phone.expect_text("#tool-said", "The board is sound.")
    assert "".join(typed) == " rh1\n"

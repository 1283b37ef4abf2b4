"""Two taps on any control do what one does, however slow the link, and nothing moves meanwhile."""

import time

import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from troubleboard.boards import machine
from troubleboard.host import power
from troubleboard.service.bench.instruction import QUIT

FACING = "position red=T5,T1,H,H blue=T20,H,H,H turn=red"
TWO_MOVES = [
    FACING,
    "pop 3",
    "lift T1",
    "place T4",
    "wait 1s",
    "pop 1",
    "lift T20",
    "place T21",
    "wait 1s",
]
WON = [
    "position red=F4,F3,F2,T27 green=T9,H,H,H blue=T20,H,H,H turn=red",
    *["pop 1", "lift T27", "place RF1", "wait 5s"],
]
CONTROLS = "button, a, summary, input[type=checkbox]"

PLACES = [
    "game",
    "game/new",
    "game/players",
    "break-things",
    "history",
    "history/1/0",
    "history/2/0",
    "settings",
    "service",
]
AFTER_A_WIN = ["#play-on", "#rematch", "#review"]
# Each of these changes what the other controls are.
LAST = {
    "#invite": "game/new",
    "#guests button": "game/new",
    "#start-selftest": "service",
    "#rename": "history",
    "#delete-game": "history/1/0",
    "#delete-all": "history",
}


@pytest.fixture(autouse=True)
def _the_board_repeats_itself_by_the_pages_faster_clock(monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._REPEAT_SECONDS", 0.3)


class SlowLink:
    """It holds every command until it is told to deliver, and notes them."""

    def __init__(self, page):
        self.page, self.sent, self._held = page, [], []
        page.route("**/api/**", self._hold)

    def _hold(self, route):
        if route.request.method == "GET":
            return route.fallback()
        self.sent.append((route.request.url.partition("/api/")[2], route.request.post_data))
        return self._held.append(route)

    def deliver(self):
        while self._held:
            with self.page.expect_response(lambda answer: answer.request.method == "POST"):
                self._held.pop(0).fallback()
            self.page.wait_for_timeout(20)


def tap_again_and_again(board, link, control, is_touch=False):
    """At once, when patience has run out, and just as the answer has changed the page."""
    page = board.page
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tap = page.touchscreen.tap if is_touch else page.mouse.click
    link.sent.clear()
    page.evaluate("window.taps = []")
    # The page's time stands still unless it is moved on here, so a slow machine changes nothing.
    page.clock.pause_at(page.evaluate("Date.now() + 1000") / 1000)
    for _ in range(2):
        tap(*point)
        page.clock.run_for(150)
    if link.sent:
        page.clock.run_for(2000)
        tap(*point)
        link.deliver()
        page.clock.run_for(200)
        tap(*point)
    page.clock.resume()
    link.deliver()
    board.wait_out_the_tap()
    return page.evaluate("taps")


def watched(board):
    """Notes each press that reaches anything but a cover."""
    board.page.evaluate(
        """() => addEventListener("pointerdown", ({ target }) =>
               target.matches(".cover") || window.taps?.push(target.outerHTML.slice(0, 80)))"""
    )
    return SlowLink(board.page)


def test_a_second_tap_takes_back_no_win_and_does_nothing_twice(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, clock=True) as board:
        link, undo = watched(board), board.page.locator("#undo")
        table.act(*WON)
        expect(board.page.locator("#play-on")).to_be_visible()
        place = undo.bounding_box()
        tap_again_and_again(board, link, board.page.locator("#play-on"))
        assert (link.sent, table.state()["places"]) == ([("play-on", "{}")], ["red"])
        assert undo.bounding_box() == place

        table.act(*TWO_MOVES)
        board.expect_text("#moves", "T20 to T21")
        tap_again_and_again(board, link, undo)
        assert link.sent == [("takeback", '{"events":5}')]
        undo.focus()
        for _ in range(2):
            board.page.keyboard.press("Enter")
        link.deliver()
        assert link.sent == [("takeback", '{"events":5}'), ("takeback", '{"events":6}')]

        board.open_players()
        board.open_panel("single-options")
        board.wait_out_the_tap()
        tap_again_and_again(board, link, board.page.get_by_label("An overshoot bounces back"))
        assert link.sent == [("next-game", '{"rules.overshoot":"bounce"}')]


def test_a_second_tap_is_no_second_face(browser, tmp_path):
    with (
        VirtualTable(tmp_path, needs_pairing=True) as table,
        BoardPage(browser, table.url, PHONE, clock=True) as board,
    ):
        table.act("hold 3.2s")
        board.press("Pair this phone")
        board.expect_text("#pairing-text", "tap the face")
        board.wait_out_the_tap()
        link = watched(board)
        for control, place in ("#pairing-faces button", 2), ("#pairing-back", 1):
            tap_again_and_again(board, link, board.page.locator(control).first, is_touch=True)
            assert len(link.sent) == 1
            board.expect_text("#pairing-place", f"Face {place} of 6")


def idle_tool(page):
    while page.key() != QUIT:
        time.sleep(0.01)


@pytest.mark.long
@pytest.mark.parametrize("simulator", [False, True], ids=["board", "simulator"])
@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["mouse", "finger"])
def test_every_control(browser, tmp_path, monkeypatch, size, simulator):
    monkeypatch.setattr(machine, "is_pi", lambda: True)
    monkeypatch.setattr(power, "_run_poweroff", lambda: None)
    won = random_game(1, names={"red": "Ana"})
    store_games(tmp_path, [won, random_game(2)[:30], *[won] * 10])
    with (
        VirtualTable(tmp_path, simulator=simulator, tools={"selftest": idle_tool}) as table,
        BoardPage(browser, table.url, size, clock=True) as board,
    ):
        page, link, tried = board.page, watched(board), []

        def try_out(control):
            name = control.evaluate("(node) => node.id || node.textContent || node.outerHTML")
            taps = tap_again_and_again(board, link, control, size is PHONE)
            assert (len(taps), len(set(link.sent))) == (1, len(link.sent)), (name, taps, link.sent)
            tried.append(name)
            if name == "invitation-copy":
                try_out(page.locator("#invitation-close"))
            elif page.locator("#invitation[open]").count():
                try_out(page.locator("#invitation-copy"))
            elif page.locator("dialog[open]").count():
                try_out(page.locator("#question-no"))
                control.click()
                board.wait_out_the_tap()
                try_out(page.locator("#question-yes"))

        def go_to(place, lines=TWO_MOVES):
            is_panel = place == "break-things"
            table.act("rules default", *lines)  # A tap may have asked for partners.
            page.goto(f"{table.url}#{'game' if is_panel else place}")
            page.wait_for_timeout(300)
            if place.startswith("history/"):  # Its controls come with the game, which is fetched.
                expect(page.locator("#past-title")).to_contain_text(f"Game {place[8]}")
            if is_panel:
                board.open_panel(place)
                board.wait_out_the_tap()
            if place == "game/new":
                board.open_panel("single-options")
                board.wait_out_the_tap()
            return page.locator(f"#{place} fieldset" if is_panel else "main")

        # These come first, since a spare peg from Break things stays in the hand and hides Rematch.
        for selector in AFTER_A_WIN:
            go_to("game", WON)
            try_out(page.locator(selector))
        for place in PLACES:
            if place == "break-things" and not simulator:
                continue
            controls = go_to(place).locator(CONTROLS).filter(visible=True)
            count = controls.count()
            # Of many that are alike, the first few and the last.
            for index in range(count) if count < 25 else [0, 1, 2, count - 1]:
                go_to(place)
                control = controls.nth(min(index, controls.count() - 1))
                # A new theme reloads the page, where a second tap would only choose it again.
                left_out = ", ".join(["[data-repeats]", "#theme", *LAST])
                if not control.evaluate("(it, those) => Boolean(it.closest(those))", left_out):
                    try_out(control)
        for selector, place in LAST.items():
            go_to(place)
            if selector == "#rename":
                page.get_by_label("New name").fill("Bo")
            try_out(page.locator(selector))
            if place == "service":
                try_out(page.locator("#tool-stop"))
                expect(page.locator(selector)).to_be_visible()
        for index in range(5):
            try_out(page.locator("nav a").nth(index))

        # This table has no lights to calibrate, and needs no pairing.
        buttons = page.locator("button[id]:not(#calibration *, #pairing *)")
        named = buttons.evaluate_all("(nodes) => nodes.map((node) => node.id)")
        assert set(named) - set(tried) == ({"shutdown"} if simulator else {"cable", "power"})
        print(len(tried), "controls")

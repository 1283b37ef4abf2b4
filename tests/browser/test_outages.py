"""Every view, while the board is stopped, unpowered, unplugged or unable to save, and after."""

import sqlite3
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from support.browser import BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from troubleboard.store.store import Store
from troubleboard.web.pairing import issue_key

OWED = ["position red=T5,H,H,H blue=T20,H,H,H turn=red", "pop 3", "wait 1s"]
VIEWS = ["game", "history", "history/2/1", "rules", "settings", "service"]
TOLD = {
    "stopped": "The board does not answer",
    "unpowered": "The power is off",
    "unplugged": "The sensors do not answer",
    "unsaved": "The board cannot save",
}
SOMETHING_LIVE = {
    "game": "#players",
    "history": "#games",
    "history/2/1": "#past-players",
    "rules": "#rules-in-force",
    "settings": "#brightness",
}
_IS_DIMMED = """(node) => {
    for (; node; node = node.parentElement) if (getComputedStyle(node).opacity < 0.6) return true;
    return false;
}"""


@contextmanager
def outage(kind, table, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    with monkeypatch.context() as patch:
        if kind == "stopped":
            table.server.stop()
        elif kind == "unsaved":
            patch.setattr(Store, "write", fail)
            table.post("settings", {"lights.brightness": 0.3})
        else:
            table.act("powercut" if kind == "unpowered" else "unplug", "wait 1s")
        yield
    if kind == "stopped":
        table.serve_again()
    mend = {"unpowered": "poweron", "unplugged": "replug", "unsaved": "set brightness=0.5"}
    table.act(mend.get(kind, "wait 1s"), "wait 1s")


def expect_nothing_stale(board, view, kind):
    page, is_blind = board.page, kind != "unsaved"
    board.expect_text("#now" if view == "game" else "#outage", TOLD[kind])
    if view == "game" and is_blind:
        expect(page.locator('#board .light:not([opacity="0.00"])')).to_have_count(0)
        expect(page.locator("#legal-moves")).to_be_empty()
    if view == "game" and kind in ("stopped", "unplugged"):
        board.expect_pegs(T5=None)
    if view == "service":
        good = {"unplugged": 1, "unsaved": 2}.get(kind, 0)
        expect(page.locator('#health [data-verdict="good"]')).to_have_count(good)
        expect(page.locator(".tile", has_text="no reading")).to_have_count(60 if is_blind else 0)
    elif kind == "stopped" or (kind == "unpowered" and not view.startswith("history")):
        assert page.locator(SOMETHING_LIVE[view]).evaluate(_IS_DIMMED), view
    if view == "service" and kind in ("stopped", "unpowered"):
        board.press("Download a report")
        board.expect_text("#toast", "No report came")


def expect_all_well(board, view):
    page = board.page
    expect(page.locator("body")).to_have_attribute("data-outage", "")
    expect(page.locator("#outage")).to_be_empty()
    selector, words = {
        "game": ("#sentence", "move a lit peg"),
        "history": ("#games", "Game 2: in progress"),
        "history/2/1": ("#past-sentence", "Red popped 3."),
        "rules": ("#the-rules", "leaves Home on a 6"),
        "settings": ("#brightness-shown", "50%"),
        "service": ('[data-sensor="T5"]', "full"),
    }[view]
    board.expect_text(selector, words)
    assert not page.locator(selector).evaluate(_IS_DIMMED)
    if view == "history":
        expect(page.locator("#games-note, #counting")).to_have_text(["", ""])
    if view == "service":
        expect(page.locator('#health [data-verdict="good"]')).to_have_count(3)


@contextmanager
def board_in_a_game(browser, folder, kind):
    store_games(folder, [random_game(1)])
    with VirtualTable(folder, simulator=kind == "unpowered") as table:
        table.act(*OWED)
        with BoardPage(browser, table.url) as board:
            yield table, board
            refused = ("Failed to load resource", "WebSocket connection")
            board.problems[:] = [each for each in board.problems if not each.startswith(refused)]


def test_service_shows_no_old_reading_as_live(browser, tmp_path, monkeypatch):
    with board_in_a_game(browser, tmp_path, "unpowered") as (table, board):
        board.open("service")
        for kind in TOLD:
            with outage(kind, table, monkeypatch):
                expect_nothing_stale(board, "service", kind)
            expect_all_well(board, "service")


@pytest.mark.long
@pytest.mark.parametrize("kind", TOLD)
def test_every_view_whether_opened_before_or_during_an_outage(browser, tmp_path, monkeypatch, kind):
    with board_in_a_game(browser, tmp_path, kind) as (table, board):
        for view, other in zip(VIEWS, VIEWS[1:] + VIEWS[:1], strict=True):
            expect_all_well(board, view)
            with outage(kind, table, monkeypatch):
                expect_nothing_stale(board, view, kind)
                board.page.goto(f"{table.url}#{other}")
                expect_nothing_stale(board, other, kind)
            expect_all_well(board, other)


@pytest.mark.parametrize("how", ["hangs", "fails"])
def test_a_phone_whose_websocket_never_opens_still_follows_the_game(browser, tmp_path, how):
    ending = "setTimeout(() => this.onclose());" if how == "fails" else ""
    with VirtualTable(tmp_path) as table, browser.new_page() as page:
        page.add_init_script(f"WebSocket = class {{ constructor() {{ {ending} }} close() {{}} }}")
        page.goto(table.url)
        table.act(*OWED)
        expect(page.locator("#sentence")).to_contain_text("move a lit peg")
        table.server.stop()
        expect(page.locator("#sentence")).to_contain_text("does not answer")
        table.serve_again()
        table.act("lift T5", "place T8", "wait 1s")
        expect(page.locator("#sentence")).to_contain_text("Blue")


def test_a_pairing_link_waits_for_a_board_that_is_down(browser, tmp_path):
    with (
        VirtualTable(tmp_path, needs_pairing=True) as table,
        BoardPage(browser, table.url) as board,
    ):
        table.server.stop()
        board.expect_sentence("does not answer")
        board.page.goto(f"{table.url}#pair={issue_key(tmp_path)}")
        expect(board.page.locator("#toast")).not_to_be_empty()
        assert board.page.url == table.url
        table.serve_again()
        expect(board.page.locator("body")).to_have_attribute("data-may-control", "true")
        board.problems.clear()

"""Takebacks, resumed games and the page's pop."""

from playwright.sync_api import expect

from support.browser import PHONE, BoardPage
from support.browser_table import VirtualTable

FIRST_GAME = [
    "position red=T5,H,H,H blue=T20,H,H,H turn=red",
    *["pop 3", "lift T5", "place T8", "wait 1s", "pop 2", "wait 1s"],
]
SECOND_GAME = ["position red=T20,H,H,H blue=T8,H,H,H turn=blue", "pop 1", "wait 1s"]
TIDIED = ["lift T8", "place RH4", "lift T20", "place BH4", "pop 4", "wait 1s"]


def test_a_family_gets_its_games_back_on_the_page(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        table.act(*FIRST_GAME, *TIDIED)
        expect(board.page.locator("#undo")).to_have_attribute("title", "Go back to the last game")
        board.press("Undo")
        board.expect_text("#moves", "The game was resumed.")

        table.act(*SECOND_GAME, "chatter button", "wait 2s", "lift T8", "place T9", "wait 1s")
        board.expect_text("#notices", "Pop from this page")
        table.act("die 5")
        board.press("Pop")
        board.expect_text("#moves", "Red popped 5.")

        board.open("history")
        board.page.locator('[href="#history/1"]').click()
        board.page.locator("#resume").click()
        board.press("Resume it")
        expect(board.page.locator("#view-game")).to_be_visible()
        board.expect_text("#moves", "Red popped 3 and moved. From T5 to T8.")

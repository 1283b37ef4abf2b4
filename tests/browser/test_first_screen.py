"""What a family needs is in sight at once, on any screen and in either language."""

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, SCREENS, BoardPage
from support.browser_table import ServedTable, VirtualTable
from support.situations import SITUATIONS, state_after

FOUR = "position red=F4,F3,F2,T27 green=T9,H,H,H blue=T20,H,H,H yellow=T3,H,H,H turn=red\n"
COMPUTERS = "set computers.green=strong computers.blue=normal computers.yellow=easy\n"
CROWDED = [
    ("turn.toWin", COMPUTERS + FOUR),
    ("playOn", f"{FOUR}pop 1\nlift T27\nplace RF1\nwait 9s"),
]
# Each of these that is on show, unless a tap at its top and one at its foot would both reach it.
CUT_OFF = """(selectors) => [...document.querySelectorAll(selectors)].filter((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const isAt = (down) => document.elementsFromPoint(x + width / 2, down).includes(node);
    const isFree = document.querySelector("nav").contains(
        document.elementFromPoint(x + width / 2, y + height - 3)) === false;
    return height > 0 && !(isAt(y + 3) && isAt(y + height - 3) && isFree);
}).map((node) => node.id || node.textContent)"""
NEEDED = "#board, #sentence, #actions > :is(a, button), #play .player, #afterwards > *"


@pytest.mark.parametrize("locale", ["en-GB", "pt-BR"])
def test_the_board_the_sentence_the_players_and_the_buttons_are_whole(browser, thorough, locale):
    """Every situation on the smallest phone, and the most crowded on each screen."""
    tries_all = thorough or locale == "pt-BR"  # Its words are the longer.
    every = [(key, script) for key, script, _ in SITUATIONS] if tries_all else []
    with (
        ServedTable(simulator=False) as table,
        BoardPage(browser, table.url, PHONE, locale=locale) as board,
    ):
        for size in SCREENS:
            board.page.set_viewport_size(size)
            for key, script in CROWDED + (every if size is PHONE else []):
                table.show(**state_after(script))
                board.page.wait_for_selector(f'[data-situation="{key}"]')
                assert board.page.evaluate(CUT_OFF, NEEDED) == [], (size, key)
            assert board.overflow()[0] == 0


def test_a_newcomer_with_a_phone_starts_a_game_without_scrolling(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, PHONE) as board,
    ):
        page = board.page
        for words in ("Choose players", "Set up the board", "Pop"):
            board.wait_out_the_tap()
            next_thing = page.locator("main .primary").filter(visible=True)
            expect(next_thing).to_have_text(words)
            expect(next_thing).to_be_in_viewport(ratio=1)
            next_thing.tap()
        board.expect_text("#news", "Red popped")
        table.act("lift RH1")
        expect(board.in_hand("red")).to_be_in_viewport(ratio=1)
        sizes = "performance.getEntries().filter((it) => !it.name.includes('/sounds/'))"
        loaded = page.evaluate(f"{sizes}.reduce((sum, it) => sum + (it.transferSize ?? 0), 0)")
        print(loaded, "bytes")
        assert 100_000 < loaded < 500_000


def test_the_arrow_keys_work_straight_after_setting_up(browser, tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table, BoardPage(browser, table.url) as board:
        board.open_players()
        board.press("Set up the board")
        board.expect_sentence("are ready")
        board.page.keyboard.press("ArrowDown")
        expect(board.hole("RH1")).to_be_focused()

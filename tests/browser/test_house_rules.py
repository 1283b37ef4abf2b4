"""House rules are chosen on the page, which says what they do."""

import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_table import PARTNERS_WIN, VirtualTable


def test_the_page_offers_presets_first_and_sets_up_what_was_chosen(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, LAPTOP) as board,
    ):
        page, presets = board.page, board.page.locator("#presets button")
        board.open_players()
        expect(presets).to_have_text(["Standard ~33 min", "Classic ~26 min", "Quick ~10 min"])
        partners = page.get_by_label("Opposite colours are partners")
        expect(partners).to_be_hidden()
        board.press("2 players")
        board.press("Quick ~4 min")
        board.open_panel("single-options")
        partners.check()
        board.expect_text("#options-heading", "changed")
        board.wait_out_the_tap()
        board.press("Set up the board")
        board.expect_sentence("Red, Green, Blue and Yellow are ready")
        board.expect_pegs(YH2="yellow", YH3=None)
        board.expect_text("#players", "with Blue")
        board.open("rules")
        board.expect_text("#rules-in-force", "Each colour has two pegs.")
        board.expect_text("#rules-in-force", "Opposite colours are partners")


SAID = {
    "en-GB": [
        "The green peg is safe on its own START",
        "but a peg on its own START is safe",
        "but a third 6 in a row is not played. Blue pops next.",
        "has one more try",
        "set up yellow too",
        "played with two pegs in each Home",
        "Ana wins!",
    ],
    "pt-BR": [
        "O pino verde está a salvo",
        "mas um pino na própria SAÍDA está a salvo",
        "mas o terceiro 6 seguido não vale",
        "mais uma tentativa",
        "monte também amarelo",
        "dois pinos em cada Base",
        "Ana venceu!",
    ],
}
SCRIPTS = [
    ["rules safe_start=yes", "position red=T4,T2 green=T7,H turn=red", "pop 3"],
    ["position red=T4,H green=T7,H turn=red", "pop 3"],
    ["rules three_sixes=pass", "position red=T4,H blue=H,H turn=red sixes=2", "pop 6"],
    ["rules tries=3", "position red=H,H blue=H,H turn=red", "pop 2", "wait 1s", "pop 2"],
    ["rules partners=yes", "setup red green blue"],
    ["rules", "setup red blue", "rules quick", "pop"],
    PARTNERS_WIN,
]


@pytest.mark.parametrize("locale", SAID)
def test_the_page_says_why(browser, tmp_path, locale):
    with (
        VirtualTable(tmp_path) as table,
        BoardPage(browser, table.url, PHONE, locale=locale) as board,
    ):
        for lines, words in zip(SCRIPTS, SAID[locale], strict=True):
            table.act(*lines, "wait 1s")
            board.expect_text("#now", words)


def test_an_option_that_takes_the_focus_is_not_left_under_the_start_button(browser, tmp_path):
    is_hidden = """(node) => {
        node.focus();
        const { x, y, width, height } = node.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).closest("#start-bar, nav");
    }"""
    with (
        VirtualTable(tmp_path, simulator=False) as table,
        BoardPage(browser, table.url, PHONE) as board,
    ):
        table.act("position red=T5,H,H,H blue=T20,H,H,H turn=red")
        expect(board.page.locator("#moves")).to_be_visible()
        board.open_players()
        board.open_panel("single-options")
        board.wait_out_the_tap()
        options = board.page.locator("#options :is(input, button)").all()
        assert options
        assert [each.get_attribute("name") for each in options if each.evaluate(is_hidden)] == []

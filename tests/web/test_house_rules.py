"""House rules from the page to the store and back, over the real daemon."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_table import VirtualTable
from troubleboard.cli import main

PARTNERS_WIN = [
    "rules quick partners=yes",
    "set names.red=Ana names.blue=Ana names.green=Bo",
    "position red=F4,T27 green=H,H blue=F4,T13 yellow=H,H turn=blue",
    *["pop 1", "lift T13", "place BF1", "wait 1s", "pop 2", "wait 1s"],
    *["pop 2", "lift T27", "place RF2", "wait 4s"],
]


def test_a_sides_win_is_told_and_counted_once_for_each_person(tmp_path):
    with VirtualTable(tmp_path) as table:
        assert table.act(*PARTNERS_WIN)["winners"] == ["red", "blue"]
        game = table.get("games/latest")
        assert [player["colour"] for player in game["winners"]] == ["red", "blue"]
        moved = [step for step in game["steps"] if step["kind"] == "moved"]
        assert [(s.get("finished"), s.get("place")) for s in moved] == [(True, None), (None, 1)]
        records = {r["name"]: (r["games"], r["wins"]) for r in table.get("statistics")["players"]}
        assert records == {"Ana": (1, 1), "Bo": (1, 0), None: (1, 0)}
    listed = CliRunner().invoke(main, ["games", "--state-dir", str(tmp_path)]).stdout
    assert listed.endswith(": red and blue won\n")


def test_a_resumed_game_has_its_own_rules_and_what_its_turn_had_used(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act("rules quick tries=3", "position red=H,H blue=T3,H turn=red", "pace 1s")
        table.act("pop 2", "pop 3", "rules", "position red=T1,H,H,H blue=H,H,H,H turn=red")
        assert table.post("games/1/resume").status == 200
        state = table.act(*(f"lift {hole}" for hole in ("RH3", "BH2", "BH3", "BH4")))
        assert (state["rules"]["pegs"], state["tries_left"]) == ("2", 1)
        table.act("place T3 blue", "lift T1", "wait 1s", "expect lift=- place=-")
        table.act("pop 4", "expect turn=blue")


def test_the_page_offers_presets_first_and_sets_up_what_was_chosen(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, LAPTOP) as board,
    ):
        page, presets = board.page, board.page.locator("#presets button")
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
        "Ana wins: put the pegs Home",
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


@pytest.mark.slow
def test_an_option_that_takes_the_focus_is_not_left_under_the_start_button(browser, tmp_path):
    is_hidden = """(node) => {
        node.focus();
        const { x, y, width, height } = node.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).id === "set-up";
    }"""
    with VirtualTable(tmp_path, simulator=False) as table, BoardPage(browser, table.url) as board:
        table.act("position red=T5,H,H,H blue=T20,H,H,H turn=red")
        expect(board.page.locator("#moves")).to_be_visible()
        for panel in ("new-game", "single-options"):
            board.open_panel(panel)
            board.wait_out_the_tap()
        options = board.page.locator("#options :is(input, button)").all()
        assert options
        assert [each.get_attribute("name") for each in options if each.evaluate(is_hidden)] == []

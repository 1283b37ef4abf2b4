"""A win, the chooser and a sleeping board, as the Game view shows them."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from support.browser import BoardPage
from support.browser_table import VirtualTable
from support.situations import APART, CHOOSER, FACING, HOMES, TAKING

LAST_LAP = "position red=F4,F3,F2,T27 green=T9,H,H,H blue=T10,H,H,H yellow=T20,H,H,H turn=red\n"


@pytest.fixture(scope="module")
def simulator(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    with VirtualTable(folder, simulator=True) as table, BoardPage(browser, table.url) as board:
        yield table, board


def test_a_win_has_places_awards_and_a_review_for_whoever_asks(simulator):
    table, board = simulator
    page = board.page
    table.act(f"{LAST_LAP}pop 1\nlift T27\nplace RF1\nwait 9s")
    board.expect_text("#winners", "Red wins!")
    # From their STARTs, yellow has come 27 holes, blue 24 and green 2.
    names = ["Red Never caught", *(f"{c} Played to the end" for c in ("Yellow", "Blue", "Green"))]
    expect(page.locator("#standings .name")).to_have_text(names)
    expect(page.locator("#standings .place")).to_have_text(["1st", "2nd", "3rd", "4th"])
    expect(page.locator("#standings .so-far")).to_have_count(3)
    expect(page.locator("#view-game .primary").filter(visible=True)).to_have_text(["Rematch"])
    expect(page.locator('#view-game [aria-current="true"]').filter(visible=True)).to_have_count(0)
    expect(page.locator(".mattered li").filter(visible=True)).to_have_count(0)
    page.locator("#review").click()
    expect(page.get_by_text("the die decided this game")).to_be_visible()
    board.open("game")


def test_a_rematch_sends_the_pegs_home_and_keeps_the_score(simulator):
    table, board = simulator
    table.act("rules pegs=1 fill_in_order=no", "position red=T27 blue=T20 turn=red")
    table.act("pop 1", "lift T27", "place RF1", "wait 9s")
    board.press("Rematch")
    board.expect_sentence("Red and Blue are ready")
    board.expect_pegs(RH1="red", BH1="blue", RF1=None, T20=None)
    table.act("wait 1s", "pop 6", "wait 1s", "pop 1", "wait 1s")
    way = ["RH1", "T0", "T6", "T12", "T18", "T24", "RF3"]
    for source, target in pairwise(way):
        table.act("pop 6", f"lift {source}", f"place {target}", "wait 1s")
    expect(board.page.locator("#standings .wins")).to_have_text(["2", "0"])
    table.act("rules default")


def test_the_marks_say_what_a_pop_would_do_and_the_choice_is_confirmed(simulator):
    table, board = simulator
    hints = board.page.locator('#board [data-choice="hints"]')
    table.act(FACING)
    board.expect_sentence("turn")
    expect(board.page.locator("#board .choice-marks")).to_have_text("")
    table.act(CHOOSER)
    expect(hints).to_have_text("Coach on")
    expect(board.page.locator("#board [data-choice].open text:has(tspan)")).to_have_count(22)
    table.act("lift RH1", "place T11", "wait 1s")
    board.expect_sentence("Coach on. Pop the dome")
    board.press("Pop")
    board.expect_arrows("T11 RH")
    table.act("wait 30s", "# later")
    board.expect_text("#caption", "later")
    expect(board.page.locator("#news")).to_have_text("The coach is on.")
    table.act("set hints=legal")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (f"{APART}pop 2\nwait 1s\npop", "That pop did not count"),
        (f"{APART}lift T5\nplace T9\nwait 2s\npop", "That pop did not count"),
        (f"{HOMES}pop 6\nwait 1s\npop 2", "Blue popped 2"),
        (f"{TAKING}lift T8\nplace BH4\nlift T5\nplace T8", "Red has sent a blue peg Home"),
        (f"{FACING}wait 1h", "The board is asleep"),
        (f"{FACING}wait 1h\npop", "only woke the board"),
    ],
    ids=["move owed", "wrong board", "roll-off", "capture", "asleep", "woken"],
)
def test_what_has_just_happened_is_told(simulator, script, words):
    table, board = simulator
    table.act(FACING)
    board.expect_sentence("turn")
    table.act(script, "wait 1s")
    board.expect_text("#now", words)


def test_a_dead_button_is_not_said_to_work_and_the_page_pops(simulator):
    table, board = simulator
    health = board.page.locator("#health li", has_text="button")
    table.act(FACING, "pop 1", "lift T5", "place T6", "wait 1s", "stick button empty")
    board.open("service")
    table.act("pop", "wait 1s")
    expect(health).to_have_attribute("data-verdict", "unknown")
    board.open("game")
    board.press("Pop")
    board.expect_text("#moves", "Blue popped")
    board.open("service")
    table.act("heal button", "pop")
    expect(health).to_have_attribute("data-verdict", "good")
    board.open("game")

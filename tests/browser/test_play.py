"""A game played with the mouse, on `trouble sim` itself."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import BoardPage
from support.process import Sim


@pytest.fixture
def sim(tmp_path):
    with Sim(tmp_path, "--seed", "1") as sim:
        yield sim


def test_set_up_an_entry_a_capture_and_a_correction(browser, sim):
    board = BoardPage(browser, f"{sim.url}/")
    page = board.page
    sim.play("set times.double_pop=0ms")
    board.expect_sentence("Choose who plays")

    page.get_by_role("link", name="Choose players").click()
    board.press("2 players")
    board.press("Set up the board")
    board.expect_sentence("Red and Blue are ready")
    board.expect_pegs(RH1="red", BH4="blue", GH1=None)
    page.locator("#board .dome").click()
    board.expect_sentence("Now Blue pops")
    page.keyboard.press("Space")
    board.expect_text("#news", "Blue popped")

    # An entry, by dragging.
    sim.play("position red=H,H,H,H blue=T3,H,H,H turn=red\npop 6")
    board.expect_sentence("Red popped 6: bring a peg from Home onto START")
    expect(board.light("T0")).not_to_have_attribute("opacity", "0.00")
    expect(page.locator('#board .dome .light:not([opacity="0.00"])')).to_have_count(6)
    board.drag("RH2", "T0")
    board.expect_sentence("Red goes again")

    # A capture, by clicking, with both pegs off the board at once.
    sim.play("pop 3")
    board.expect_sentence("capture the blue peg at the arrow")
    board.expect_arrows("T3")
    board.click("T0")
    board.click("T3")
    expect(page.locator("#hand button")).to_have_count(2)
    board.click("T3")
    board.expect_sentence("put the captured blue peg back in its Home")
    board.drag(board.in_hand("blue"), "BH4")
    board.expect_sentence(re.compile("Blue.s turn"))
    board.expect_pegs(T0=None, T3="red", BH4="blue")

    # A correction: Red moves out of turn, and is led back.
    board.drag("T3", "T5")
    board.expect_arrows("T5 T3")
    expect(board.light("T3")).to_have_attribute("color", "rgb(255,0,0)")
    board.click("T5")
    board.click("T3")
    board.expect_sentence(re.compile("Blue.s turn"))

    state = sim.play("expect red=T3,H,H,H blue=H,H,H,H turn=blue alarms=1 lift=- place=-")
    assert state["sim"]["hand"] == []
    assert board.overflow() == (0, 0)
    assert board.problems == []

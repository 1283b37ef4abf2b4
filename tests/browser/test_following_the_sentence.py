"""Games on the simulator's page, by people who do just what it says. See support/readers.py."""

from random import Random

import pytest

from support import model
from support.browser import BoardPage, until
from support.browser_table import VirtualTable
from support.hands import board_of
from support.page_hands import WAYS, PageHands
from support.readers import Readers
from support.screens import PlaywrightScreen, other_browser
from support.slips import SLIPS

FACING = "position red=T5,H,H,H blue=T8,H,H,H turn=red"


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._FRAME_SECONDS", 0.01)
    with VirtualTable(tmp_path, simulator=True) as table:
        yield table


def play_a_whole_game(screen, table, way, count):
    hands = PageHands(screen, table, way)
    players = ["red", "blue"] if count == 2 else list(model.ORDER[:count])
    hands.look()
    hands.press(f"#player-counts > :nth-child({count})")
    hands.press("#set-up")
    readers = Readers(hands, Random(f"{way} {count}"), players)
    readers.roll_off()
    readers.play_to_a_win(slips=[*SLIPS] * 2)
    print(way, count, readers.moves_made, "moves", readers.sentences, "sentences", readers.slips)
    assert len(readers.slips) >= len(SLIPS) - 2
    return hands


def test_a_capture_ends_with_each_peg_in_its_own_hole_whichever_is_lifted_first(browser, table):
    with BoardPage(browser, table.url) as board:
        for way in WAYS:
            hands = PageHands(PlaywrightScreen(board.page), table, way)
            for lifted in ("T5", "T8"):
                readers = Readers(hands, Random(0), ["red", "blue"])
                readers.board, readers.turn = board_of(table.act(FACING, "pop 3")), "red"
                readers.die = 3
                hands.lift(lifted)
                assert readers.move_as_told([("T5", "T8", "blue")])
                readers.check_colours()


@pytest.mark.long
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("way", WAYS)
def test_a_whole_game_with_slips(browser, table, way, count):
    with BoardPage(browser, table.url, reduced_motion="reduce") as board:
        play_a_whole_game(PlaywrightScreen(board.page), table, way, count)


@pytest.mark.long
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_whole_game_and_every_view_in_another_browser(table, name, way):
    with other_browser(name, table.url) as screen:
        screen.run(until('document.body.dataset.connected === "true"'))
        screen.run(
            """() => {
                window.problems = [];
                addEventListener("error", (event) => problems.push(event.message));
                addEventListener("unhandledrejection", (event) => problems.push(`${event.reason}`));
            }"""
        )
        hands = play_a_whole_game(screen, table, way, count=2)
        for link, words in [
            ('nav [href="#history"]', " won"),
            ('[href="#history/1"]', "The game begins."),
            ('#stepper [data-by="Infinity"]', "and wins!"),
            ('nav [href="#rules"]', "Lift this peg."),
            ('nav [href="#settings"]', "50%"),
            ('nav [href="#service"]', "Every sensor is trusted."),
            ('[data-sensor="T9"]', "Not trusted: T9."),
        ]:
            hands.press(link)
            screen.run(until('document.querySelector("main").innerText.includes(given)'), words)
        assert screen.run("() => problems") == []

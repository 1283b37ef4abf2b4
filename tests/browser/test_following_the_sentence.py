"""Games on the simulator's page, by people who do just what it says. See support/readers.py."""

from random import Random

import pytest

from support import model
from support.browser import BoardPage, until
from support.browser_table import VirtualTable
from support.hands import board_of
from support.page_hands import WAYS, PageHands
from support.readers import ALL_SLIPS, COMPUTERS_PAUSE_SECONDS, Readers
from support.screens import PlaywrightScreen, other_browser

FACING = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
CAPTURE = ("T5", "T8", "blue")


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._FRAME_SECONDS", 0.01)
    with VirtualTable(tmp_path, simulator=True) as table:
        yield table


def play_a_whole_game(screen, table, way, count):
    hands = PageHands(screen, table, way)
    players = ["red", "blue"] if count <= 2 else list(model.ORDER[:count])
    readers = Readers(hands, Random(f"{way} {count}"), players)
    if count == 1:
        readers.in_light = ["blue"]
        table.act(f"set computer_pause={COMPUTERS_PAUSE_SECONDS}s")
    readers.set_up()
    readers.roll_off()
    readers.play_to_a_win(slips=[*ALL_SLIPS] * 2)
    print(way, count, readers.moves_made, "moves", readers.sentences, "sentences", readers.slips)
    # Some slips need a third player, or a second with real pegs.
    assert len(readers.slips) >= len(ALL_SLIPS) - (5 if count == 1 else 2)
    return hands


def readers_at_a_capture(board, table, way):
    readers = Readers(
        PageHands(PlaywrightScreen(board.page), table, way), Random(0), ["red", "blue"]
    )
    readers.board, readers.turn, readers.die = board_of(table.act(FACING, "pop 3")), "red", 3
    return readers


def test_a_capture_ends_with_each_peg_in_its_own_hole_whichever_is_lifted_first(browser, table):
    with BoardPage(browser, table.url) as board:
        for way in WAYS:
            for lifted in ("T5", "T8"):
                readers = readers_at_a_capture(board, table, way)
                readers.table.lift(lifted)
                assert readers.move_as_told([CAPTURE])
                readers.check_colours()


def test_backing_out_of_a_capture_leaves_each_peg_where_it_stood(browser, table):
    with BoardPage(browser, table.url) as board:
        for way in WAYS:
            readers_at_a_capture(board, table, way).back_out_of_a_capture(CAPTURE, [CAPTURE])
            board.expect_pegs(T5="red", T8="blue")


def test_a_game_that_was_put_away_is_resumed_and_played_on(browser, table):
    with BoardPage(browser, table.url) as board:
        readers = readers_at_a_capture(board, table, "clicks")
        for button in ("#new-game", "#player-counts > :nth-child(2)", "#start-bar a"):
            readers.table.press(button)
        readers.put_away_and_resume(None, [CAPTURE])
        assert readers.move_as_told([CAPTURE])


def test_a_change_of_mind_after_setting_up_is_the_game_that_begins(browser, table):
    with BoardPage(browser, table.url) as board:
        hands = PageHands(PlaywrightScreen(board.page), table, "clicks")
        Readers(hands, Random(0), ["red", "blue"]).set_up()
        for button in ("#new-game", "#presets > :last-child", "#start-bar a"):
            hands.press(button)
        assert hands.play("wait 1s\npop\nwait 1s")["pegs"] == {"red": ["H"] * 2, "blue": ["H"] * 2}


@pytest.mark.long
@pytest.mark.parametrize("count", [1, 2, 3])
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
            ('#stepper [data-by="Infinity"]', "and won!"),
            ('nav [href="#rules"]', "Lift this peg."),
            ('nav [href="#settings"]', "50%"),
            ('nav [href="#service"]', "Every sensor is trusted."),
            ('[data-sensor="T9"]', "Not trusted: T9."),
        ]:
            hands.press(link)
            screen.run(until('document.querySelector("main").innerText.includes(given)'), words)
        assert screen.run("() => problems") == []

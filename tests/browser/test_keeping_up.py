"""The page says what is so as time passes, and keeps its place across a reload."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from troubleboard.game import events
from troubleboard.web.pairing import issue_key

FACING = "position red=T5,H,H,H blue=T20,H,H,H turn=red"
NEARLY_WON = ["position red=F4,F3,F2,T27 blue=T20,H,H,H turn=red", "pop 1", "wait 1s"]
GIL = random_game(1, names={"blue": "Gil"}, computers={"blue": "strong"})


@pytest.fixture(scope="module")
def simulator(browser, tmp_path_factory):
    """One page for several tests, since loading it takes longer than they do."""
    folder = tmp_path_factory.mktemp("state")
    walkover = [*GIL[:20], events.Left("blue")]
    store_games(folder, [[*GIL, events.Undone()], *[GIL[:9]] * 9, GIL, walkover])
    with VirtualTable(folder, simulator=True) as table, pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "troubleboard.web.streams._REPEAT_SECONDS", 0.3
        )  # The page's clock is hurried.
        small_laptop = {"width": 1280, "height": 590}
        with BoardPage(
            browser, table.url, small_laptop, clock=True, reduced_motion="reduce"
        ) as board:
            yield table, board


@pytest.fixture
def table(simulator):
    return simulator[0]


@pytest.fixture
def board(simulator):
    table, board = simulator
    board.page.goto(f"{table.url}#game")
    return board


def after_a_while(board, seconds, selector, words):
    board.page.clock.fast_forward(seconds * 1000)
    board.expect_text(selector, words)


def test_a_peg_on_a_dead_sensor_is_talked_through(table, board):
    table.act(FACING, "stick T8 empty", "pop 3", "lift T5", "place T8", "wait 9s")
    board.expect_pegs(T8="red")
    board.expect_sentence("move a lit peg")
    after_a_while(board, 9, "#sentence", "a sensor missed it: hold the dome")
    table.act("hold 3.2s")
    board.expect_text("#notices", "Holding the dome would count a move for the red peg")
    table.act("hold 3.2s", "expect turn=blue faults=T8")

    table.act(FACING, "ignore T9", "pop 4", "lift T5", "place T9", "wait 9s")
    board.expect_pegs(T9="red")
    after_a_while(board, 9, "#sentence", "once the peg has landed, pop the dome")


def test_a_victim_in_the_simulators_hand_is_not_put_down_to_a_sensor(table, board):
    table.act("position red=T5,H,H,H blue=T8,H,H,H turn=red", "pop 3", "lift T5", "lift T8")
    table.act("place T8 red", "wait 1s")
    board.expect_sentence("put the captured blue peg back")
    board.page.clock.fast_forward(9000)
    assert "put the captured blue peg back" in board.page.inner_text("#sentence")


def test_both_pegs_of_a_swap_are_pointed_at_before_the_capture_is(table, board):
    table.act("position red=T5,H,H,H blue=T8,H,H,H turn=red", "pop 3", "lift T5", "lift T8")
    table.act("place T8 red", "place T5 blue", "wait 1s")
    board.expect_pegs(T5="blue")
    after_a_while(board, 3, "#now", "wrong colour")
    assert "T5 and T8" in board.page.inner_text("#now")
    board.expect_arrows("T5", "T8")
    for hole in ["T8", "T5", "T8", "T5"]:
        board.click(hole)
    board.expect_pegs(T5="red", T8="blue")
    board.expect_sentence("capture the blue peg")


def test_swapped_pegs_are_named_and_can_be_put_right(table, board):
    table.act("position red=T5,H,H,H blue=T8,H,H,H turn=red", "pop 3", "lift T5", "lift T8")
    table.act("place T8 blue", "place BH4 red", "wait 2s")
    board.expect_sentence(re.compile("Blue.s turn"))
    after_a_while(board, 3, "#sentence", "The wrong colour is at each arrow")
    board.expect_arrows("T8", "BH4")
    board.open_panel("break-things")
    for _ in ("taken from the box", "and put back"):
        board.page.locator('#box [data-colour="blue"]').click()
        board.wait_out_the_tap()
    for hole in ["T8", "BH4", "T8", "BH4"]:
        board.click(hole)
    board.expect_pegs(T8="red", BH4="blue")
    board.expect_sentence(re.compile("Blue.s turn"))


def test_a_hole_that_wants_a_colour_which_is_in_the_box_gets_it(table, board):
    table.act("position red=T5,H,H,H green=T9,H,H,H turn=red", "pop 1", "wait 1s", FACING)
    table.post(f"games/{table.get('games')['total'] - 1}/resume")
    board.expect_sentence("arrow")
    board.click("T9")
    board.expect_pegs(T9="green")


def test_a_new_game_is_asked_about_and_leaves_this_one_alone(table, board):
    page = board.page
    table.act("set names.red=Ana", FACING)
    board.expect_text("#players", "Ana")
    board.open_players()
    expect(page.locator("#set-up")).to_be_in_viewport(ratio=1)
    board.press("2 players")
    page.get_by_label("Name of the red player").fill("Carlos")
    page.get_by_label("Name of the green player").fill("Bo")
    page.keyboard.press("Tab")
    board.expect_text("#toast", "nobody plays green")

    page.locator("#set-up").press("Enter")
    expect(page.locator("#question")).to_contain_text("can be resumed")
    assert table.state()["names"] == {"red": "Ana"}
    page.locator("#question-yes").press("Enter")
    board.expect_sentence("Carlos and Blue are ready")
    page.keyboard.press("Space")
    board.expect_text("#news", "Carlos popped")
    table.post("next-game", {"names.red": "", "names.green": ""})


def test_history_tells_games_apart_follows_the_board_and_keeps_its_place(table, board):
    page = board.page
    table.act(*NEARLY_WON, "setup red blue", *NEARLY_WON)
    board.open_players()
    board.press("3 players")
    board.open("history")
    board.expect_text("#games li:first-child", "in progress")
    table.act("lift T27", "place RF1", "wait 1s")
    board.expect_text("#games li:first-child", "Red won")
    board.expect_text("#games li:nth-child(2)", "put away unfinished")
    expect(page.locator("#games li:nth-child(2) button")).to_have_text("Resume")
    for older in range(10, table.get("games")["total"], 10):
        board.wait_out_the_tap()
        board.press("Older games")
        expect(page.locator("#games li").nth(older)).to_be_attached()
    board.expect_text("#games", "Game 12: Red won by walkover")
    board.expect_text("#games", "Game 11: Strong computer (Gil) won")
    board.expect_text("#record", "Strong computer (Gil)")

    page.locator('[href="#history/1"]').click()
    board.press("To the end")
    board.press("One step back")
    page.reload()
    expect(page.locator("#past-sentence")).to_have_text(re.compile(r"later taken back\.$"))
    page.go_back()
    expect(page.locator('[href="#history/1"]')).to_be_attached()
    board.open("game")
    board.open_players()
    expect(page.locator('#player-counts [aria-pressed="true"]')).to_have_text("3 players")


def test_a_phone_in_portuguese_learns_by_itself_what_it_may_do(browser, tmp_path):
    store_games(tmp_path, [GIL[:2]])
    with (
        VirtualTable(tmp_path, needs_pairing=True) as table,
        BoardPage(browser, table.url, PHONE, locale="pt-BR") as board,
    ):
        page, note = board.page, board.page.locator("#view-game .unpaired")
        expect(note).to_be_in_viewport(ratio=1)
        # As another tab would.
        page.request.post(f"{table.url}api/pair", data={"key": issue_key(tmp_path)})
        expect(note).to_be_hidden()

        table.act("position red=F4,F3,F2,T27 green=T9,H,H,H blue=T20,H,H,H turn=red")
        table.act("pop 1", "lift T27", "place RF1", "wait 5s", "unplug")
        page.locator("#pop").click()
        expect(page.locator("#toast")).to_have_text(re.compile("^Os sensores não.*de novo.$"))
        board.open("history")
        board.expect_text("#games", "0 apertos")
        assert [re.search(r"\d{3}", problem)[0] for problem in board.problems] == ["409"]
        board.problems.clear()


def test_a_makers_player_is_shown_by_its_name_and_cannot_be_chosen(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, PHONE) as board:
        table.act("set computers.blue=operator:add", "position red=T5 blue=T8 turn=red")
        table.stage.host.own_players.close()
        board.expect_text("#players", "operator:add")
        board.open_players("players")
        seat = board.page.locator("#seats-now select").nth(2)
        expect(seat).to_have_value("operator:add")
        expect(seat.locator("option:disabled")).to_have_text("operator:add")
        assert board.overflow()[0] == 0
        table.act("set computers.blue=easy")
        expect(seat.locator("option")).to_have_count(4)

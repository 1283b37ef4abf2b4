"""Light pegs on the page: drawn, chosen and seated."""

import pytest
from playwright.sync_api import expect

from support.browser import PHONE, BoardPage
from support.browser_table import VirtualTable
from support.situations import BLUE_IN_LIGHT, CAPTURED_BY_LIGHT, NO_SENSORS, OFFERING, TAKING
from troubleboard.config.settings import Config
from troubleboard.layout.geometry import HOLE_PLACES

ANSWERED = 'async () => { await (await import("./js/api.js")).allAnswered(); }'
NOTE_THE_WAY = """() => {
    SVGGElement.prototype.animate = (frames) => (window.way = frames.transform);
}"""


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    with VirtualTable(folder) as table, BoardPage(browser, table.url, PHONE) as board:
        yield table, board


@pytest.fixture
def real(phone):
    table, board = phone
    sensors = f"set board.sensor_kind={Config().board.sensor_kind}"
    table.act(sensors, "set computers.green=human computers.blue=human", "light -")
    board.page.evaluate("location.hash = '#game'; scrollTo(0, 0)")
    board.wait_out_the_tap()
    return phone


@pytest.fixture
def simulated(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, clock=True) as board,
    ):
        yield table, board


def expect_light_pegs(board, **colours):
    for hole, colour in colours.items():
        peg = board.page.locator(f'#board [data-at="{hole}"]')
        expect(peg).to_have_attribute("data-light-peg", colour)


def expect_line_up(table, board, players, in_light):
    """The panel and the board agree on who will play."""
    board.page.evaluate("location.hash = '#game'")
    expect(board.page.locator("#players li")).to_have_count(len(players))
    expect(board.page.locator("#players")).to_have_attribute("data-in-light", " ".join(in_light))
    board.page.evaluate("location.hash = '#game/new'")
    seats = board.page.locator("#seats")
    expect(seats).to_be_visible()
    expect(seats).to_have_attribute("data-in-light", " ".join(in_light))
    shown = seats.locator('[data-unused="false"]')
    expect(shown).to_have_count(len(players))
    assert [row.get_attribute("data-seat") for row in shown.all()] == players
    assert table.state()["ready"] == players


def seat(board, colour, player):
    board.page.get_by_label(f"Who plays {colour}").select_option(player)


def test_a_capture_each_way_on_a_real_board(real):
    table, board = real
    page = board.page
    table.act(CAPTURED_BY_LIGHT)
    board.expect_sentence("Blue has captured the red peg")
    expect(page.locator("#notices")).to_be_empty()
    expect_light_pegs(board, T8="blue", BH1="blue")
    board.expect_pegs(T8="red", BH1=None)
    board.expect_text("#players", "Easy computer · in light")

    table.act(BLUE_IN_LIGHT + TAKING)
    board.expect_sentence("land on the blue light")
    board.expect_pegs(T8=None)
    page.evaluate(NOTE_THE_WAY)
    table.act("lift T5", "place T8", "wait 500ms")
    expect_light_pegs(board, BH4="blue")
    back_to_its_start = [f"T{hole % 28}" for hole in range(36, 13, -1)]
    places = [HOLE_PLACES[hole] for hole in (*back_to_its_start, "BH4")]
    assert page.evaluate("way") == [f"translate({x:g}px, {y:g}px)" for x, y in places]

    board.open("history")
    board.expect_text("#games li:first-child", "blue in light")
    page.locator("#games a").first.click()
    expect(page.locator("#past-board [data-light-peg]")).to_have_count(4)
    expect(page.locator("#past-board .hole .peg.blue")).to_have_count(0)


def test_a_phone_chooses_by_peg_by_target_and_by_keyboard(real):
    table, board = real
    page = board.page
    for choose, move in [
        (lambda: board.touch(board.hole("RH1")), "RH T0"),
        (lambda: board.touch(board.hole("T11")), "T5 T11"),
        (lambda: page.get_by_role("button", name="Move from Home to T0").press("Enter"), "RH T0"),
    ]:
        table.act(OFFERING, "wait 1s")
        expect(page.locator('#board [data-arrow="T9 T15"]')).to_be_attached()
        choose()
        board.expect_sentence("moves by itself")
        expect(page.locator("#board [data-arrow]")).to_have_attribute("data-arrow", move)
    expect(page.locator("#board").get_by_role("button")).to_have_count(0)
    board.open("service")
    board.expect_text("#health", "No sensors are in use")
    expect(page.locator('[data-sensor="T5"]')).to_be_disabled()


def test_a_computer_that_would_sit_out_on_a_real_board_is_brought_in(real):
    table, board = real
    table.act("set computers.green=easy", "setup red", "pop", "wait 1s", "setup red blue")
    expect_line_up(table, board, ["red", "blue"], [])
    expect(board.page.get_by_label("Who plays green")).to_have_value("nobody")
    seat(board, "green", "easy")
    expect_line_up(table, board, ["red", "green", "blue"], ["green"])

    table.act("pop", "wait 1s")
    board.press("End this game and start anew")
    board.press("End the game")
    board.expect_sentence("are ready")
    table.act("setup red yellow")
    expect_line_up(table, board, ["red", "green", "yellow"], ["green"])


def test_the_simulator_sets_up_exactly_the_players_that_it_shows(simulated):
    table, board = simulated
    page = board.page

    def set_up(players, in_light):
        page.evaluate(ANSWERED)
        page.clock.fast_forward(600)  # See taps.js.
        with page.expect_response("**/api/sim"):
            board.press("Set up the board")
        expect_line_up(table, board, players, in_light)

    board.open_players()
    board.press("1 player")
    set_up(["red", "blue"], ["blue"])
    expect(page.get_by_label("Who plays blue")).to_have_value("easy")
    board.expect_text("#players", "Easy computer")
    expect(board.hole("BH1")).to_have_attribute(
        "aria-label", "hole 1 of the blue Home, a blue light peg"
    )
    board.open("game")
    board.drag("BH1", "T14")
    assert table.state()["sim"]["hand"] == []
    board.open_players()

    # Green would not linger into a game with another Home full, unless it were seated again.
    seat(board, "green", "strong")
    expect_line_up(table, board, ["red", "green"], ["green"])
    table.act("pop", "wait 1s", "abandon")
    seat(board, "yellow", "human")
    set_up(["red", "green", "yellow"], ["green"])

    page.get_by_label("Computers and guests play with light pegs").uncheck()
    set_up(["red", "green", "yellow"], [])
    board.press("2 players")
    set_up(["red", "blue"], [])


def test_a_short_game_with_no_sensors(simulated):
    table, board = simulated
    page = board.page
    table.act(NO_SENSORS, "setup red blue")
    board.open_players()
    board.press("3 players")
    expect_line_up(table, board, ["red", "green", "blue"], ["red", "green", "blue"])
    seat(board, "green", "nobody")
    expect_line_up(table, board, ["red", "blue"], ["red", "blue"])
    board.open("game")

    def pop(die):
        table.next_die = die
        with page.expect_response(lambda answer: answer.request.post_data == "release"):
            page.locator("#board .dome").click()

    table.act("position red=T25,T27 blue=T9,H turn=red")
    board.expect_sentence("turn")
    pop(4)
    table.act("wait 4s", "expect red=F4,T25", "pop 1", "wait 4s")
    expect_light_pegs(board, RF4="red", T10="blue")
    pop(5)
    table.act("wait 4s")
    board.expect_text("#winners", "Red wins!")
    table.act("wait 9s")
    board.expect_sentence("for a rematch")
    expect(page.locator("#standings .place")).to_have_text(["1st", "2nd"])

    table.act(OFFERING)
    board.expect_sentence("lights up")
    board.hole("T5").press("Enter")
    board.expect_sentence("moves by itself")
    table.act("wait 4s", "expect red=T11,T9,H")
    page.keyboard.down("Space")
    expect(page.locator("#board .dome")).to_have_class("dome down")
    page.evaluate(ANSWERED)
    table.act("wait 3.2s")
    page.keyboard.up("Space")
    board.expect_sentence("The choices light up one by one")

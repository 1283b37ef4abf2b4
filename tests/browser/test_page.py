"""The page in Chromium, over a game that stands still."""

import json

import pytest
from playwright.sync_api import expect

from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import QUIET_SIMULATOR, ServedTable
from troubleboard.prompts import catalogues
from troubleboard.sim.script.parsing import ScriptError

CATALOGUE = json.loads((catalogues.FOLDER / "en.json").read_bytes())

TWO_FRAMES = "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
TWO = {"red": ["T5", "H", "H", "H"], "blue": ["T8", "H", "H", "H"]}
THREE = TWO | {"green": ["F4", "F3", "F2", "F1"]}
HOMES = ["RH1", "RH2", "RH3", "BH1", "BH2", "BH3"]
POP = {"phase": "pop", "turn": "red", "pegs": TWO, "full": [*HOMES, "T5", "T8"]}
MOVE = POP | {"phase": "move", "roller": "red", "die": 6}
STEP = {"from": "T5", "to": "T11", "captures": None}
ENTRY = {"from": "RH", "to": "T0", "captures": None}
CAPTURE = {"from": "T5", "to": "T8", "captures": "blue"}
TAKING = MOVE | {"die": 3, "moves": [CAPTURE]}
VICTIM_IN_HAND = QUIET_SIMULATOR | {"pegs": {"T8": "red"}, "hand": ["blue"]}
COMPUTER = {"computers": {"red": "easy"}}
PURIST = {"settings": {"lights.hints": "none"}}
WON = {"phase": "over", "pegs": THREE, "places": ["green"], "winners": ["green"]}
NO_MOVE = POP | {"roller": "red", "die": 3, "passed": True}
SAFE = {"barred": [{"rule": "safe_start", "move": CAPTURE}]}
SIDES = {"pegs": THREE | {"yellow": ["H"] * 4}, "rules": {"partners": "yes", "pegs": "4"}}
TOGETHER = SIDES | {"places": ["yellow", "green"], "winners": ["green", "yellow"]}

SITUATIONS = [
    ("empty", {}, "Stand four pegs"),
    ("notSetUp", {"full": ["T3"]}, "Fill two or more Homes"),
    ("ready", {"ready": ["green", "blue"]}, "Green and Blue are ready: Green pops"),
    ("readyComputer", {"ready": list(TWO), "settings": {"computers.red": "easy"}}, "ready: pop"),
    ("chooser", POP | {"choices": {"off": "T24"}}, "put any peg in a turquoise hole"),
    ("selected", POP | {"selected": "blue=easy"}, "Blue: Easy computer. Pop the dome to choose"),
    ("off", POP | {"off": True}, "switched off"),
    ("rolling", MOVE | {"rolling": True}, "tumbling"),
    ("rollOffFirst", POP | {"phase": "rolloff"}, "Red pops, and the highest"),
    ("rollOff", MOVE | {"phase": "rolloff", "turn": "blue"}, "Red popped 6; now Blue pops"),
    ("tie", MOVE | {"phase": "rolloff", "tied": list(TWO)}, "Red and Blue tie for the highest"),
    ("starts", MOVE | {"phase": "pop", "pegs": dict.fromkeys(TWO, ["H"] * 4)}, "Red starts"),
    ("pop", POP, "Red's turn"),
    ("passed", POP | {"roller": "blue", "die": 2, "passed": True}, "Blue popped 2 and has no"),
    ("sixPassed", MOVE | {"phase": "pop", "passed": True}, "Red cannot play that 6"),
    ("tryAgain", NO_MOVE | {"tries_left": 2}, "Red popped 3 and has no move, but has 2 more tries"),
    ("barred", NO_MOVE | SAFE | {"turn": "blue"}, "but a peg on its own START is safe. Blue pops"),
    ("barredAgain", NO_MOVE | SAFE | {"die": 6}, "is safe. The 6 still earns another pop"),
    ("halfway", POP | SIDES | {"roller": "green", "finished": ["green"]}, "wins if Yellow does"),
    ("partnersLacking", {"lacking": ["green", "yellow"]}, "set up green and yellow too"),
    ("six", MOVE | {"phase": "pop"}, "Red goes again"),
    ("move", MOVE | {"moves": [STEP]}, "Red popped 6: move a lit peg"),
    ("enter", MOVE | {"moves": [ENTRY]}, "from Home onto START"),
    ("enterOrMove", MOVE | {"moves": [STEP, ENTRY]}, "or move another"),
    ("mustCapture", TAKING, "capture the blue peg on T8"),
    ("mayCapture", TAKING | {"moves": [ENTRY, CAPTURE]}, "or capture the blue peg on T8"),
    ("capturing", TAKING | {"full": [*HOMES, "T8"]}, "To capture on T8, put the blue peg back"),
    ("victimHome", TAKING | {"sim": VICTIM_IN_HAND}, "put the captured blue peg back"),
    ("moveUnaided", TAKING | PURIST, "Red popped 3: make your move"),
    ("computerPops", POP | COMPUTER, "Red is the computer"),
    ("computerThinks", MOVE | COMPUTER, "is thinking"),
    ("computerMoves", MOVE | COMPUTER | PURIST | {"moves": [ENTRY]}, "from the red Home to T0"),
    ("computerCaptures", TAKING | COMPUTER, "send the blue peg on T8 Home"),
    (
        "fixMove",
        POP | {"lift": ["T9"], "place": ["BH"], "wanted": {"BH": "blue"}},
        "lift the peg from T9, and put a blue peg in the blue Home",
    ),
    ("fixLift", POP | {"lift": ["RH"]}, "lift the peg from the red Home"),
    ("fixPlace", POP | {"place": ["T5"], "wanted": {"T5": "red"}}, "put a red peg in T5"),
    ("fixOrNewGame", POP | {"place": ["T5"], "ready": ["red", "blue"]}, "for Red and Blue, or"),
    ("win", WON | {"can_play_on": True, "celebrating": True}, "Green wins!"),
    ("winPlayOn", WON | {"can_play_on": True}, "play on for places"),
    (
        "winOver",
        WON | {"pegs": TWO, "places": ["red"], "winners": ["red"]},
        "Red wins: put the pegs Home",
    ),
    ("win", WON | TOGETHER | {"celebrating": True}, "Green and Yellow win together!"),
    ("playingOn", POP | {"pegs": THREE, "places": ["green"]}, "for 2nd place: Red pops"),
    ("over", WON | {"places": ["green", "blue", "red"]}, "Green, Blue and Red finish"),
    (
        "walkover",
        {"phase": "over", "pegs": {"blue": TWO["blue"]}, "winners": ["blue"]},
        "Blue wins by walkover",
    ),
    ("link.other", POP | {"faults": ["link"], "link_cause": "other"}, "run “trouble doctor”"),
    ("link.cable", POP | {"faults": ["link"], "link_cause": "cable"}, "check the cable"),
    ("link.firmware", POP | {"faults": ["link"], "link_cause": "firmware"}, "run “trouble flash”"),
    ("powerOff", {"sim": QUIET_SIMULATOR | {"powered": False}}, "The power is off"),
]


@pytest.fixture(scope="module")
def real_table(tmp_path_factory):
    store_games(folder := tmp_path_factory.mktemp("state"), [random_game(0)])
    with ServedTable(simulator=False, folder=folder) as table:
        yield table


@pytest.fixture(scope="module")
def onlooker(browser, real_table):
    with BoardPage(browser, real_table.url, PHONE) as board:
        yield board


def test_every_situation_has_its_sentence(real_table, onlooker):
    places = set()
    for key, state, words in SITUATIONS:
        real_table.show(**state)
        onlooker.page.wait_for_selector(f'[data-situation="{key}"]', state="attached")
        assert words in onlooker.page.inner_text("#sentence").replace("\u2019", "'")
        box = onlooker.page.locator("#undo").bounding_box()
        places.add(tuple(box.values()))
    assert len(places) == 1
    unseen = {key for key in CATALOGUE if key.startswith("now.")}
    unseen -= {f"now.{key}" for key, _, _ in SITUATIONS}
    elsewhere = "connecting serverGone storage emptySimulator computerPlays unseen landedOnFaulty"
    assert unseen == {f"now.{key}" for key in elsewhere.split()}


def test_lesser_faults_are_noted_while_the_game_goes_on(real_table, onlooker):
    real_table.show(**POP, faults=["T3", "BH", "storage"])
    expect(onlooker.page.locator("#notices li")).to_contain_text(
        ["T3 and the blue Home", "cannot save"]
    )
    onlooker.expect_sentence("pop the dome")


def test_one_wrong_hole_may_be_a_sensor(real_table, onlooker):
    real_table.show(**POP, lift=["T1"])
    expect(onlooker.page.locator("#notices li")).to_contain_text(["hold the dome"])


def test_a_real_board_is_drawn_from_its_sensors_and_its_pegs_cannot_be_moved(real_table, onlooker):
    real_table.show(**POP | {"full": ["BH2", "T5", "T9"], "glow": {"T9": [0, 51, 0]}})
    onlooker.expect_pegs(T9="unknown", T5="red", BH2="blue", T8=None)
    expect(onlooker.light("T9")).to_have_attribute("color", "rgb(0,255,0)")
    expect(onlooker.light("T9")).to_have_attribute("opacity", "0.20")
    expect(onlooker.page.locator("#board").get_by_role("button")).to_have_count(0)
    assert onlooker.overflow()[0] == 0


def test_a_correction_shows_both_holes_and_the_way_between(real_table, onlooker):
    real_table.show(**POP, lift=["T9"], place=["RF4"], wanted={"RF4": "red"})
    onlooker.expect_sentence("from T9, and put a red peg in slot 4 of the red Finish")
    expect(onlooker.page.locator("#board .tags text")).to_have_text(["T9", "Finish 4"])
    expect(onlooker.page.locator("#board [data-arrow]")).to_have_attribute("data-arrow", "T9 RF4")


def test_an_arrow_is_drawn_only_from_a_peg_that_must_have_the_right_colour(real_table, onlooker):
    arrow = onlooker.page.locator("#board [data-arrow]")
    real_table.show(
        **POP, lift=["T1", "RH"], place=["T1", "T26"], wanted={"T1": "red", "T26": "blue"}
    )
    expect(arrow).to_have_attribute("data-arrow", "T1 T26")
    wanted = {"T16": "red", "T8": "blue"}
    real_table.show(**POP, lift=["T11", "T18"], place=list(wanted), wanted=wanted)
    onlooker.expect_sentence("bring a red peg to T16")
    expect(arrow).to_have_count(0)


def test_the_coach_speaks_and_purists_are_told_nothing(real_table, onlooker):
    page, choosing = onlooker.page, TAKING | {"moves": [ENTRY, CAPTURE], "best": ENTRY}
    real_table.show(**choosing, chances={"red": 0.614, "blue": 0.386})
    onlooker.expect_text("#notices", "The coach would move from Home to T0")
    onlooker.expect_text("#legal-moves", "from Home to T0 or T5 to T8")
    expect(page.locator("#players .chance")).to_have_text(["61%", "39%"])

    real_table.show(**choosing | PURIST | {"best": None})
    onlooker.expect_sentence("make your move")
    assert page.text_content("#now").split() == (
        ["What", "to", "do", "now", "Red", "popped", "3:", "make", "your", "move."]
    )
    expect(page.locator("#board :is([data-arrow], .tags text), .chance")).to_have_count(0)


def test_the_panels_stay_put_while_the_words_above_them_change(real_table, onlooker):
    page = onlooker.page
    real_table.show(**POP)
    onlooker.expect_sentence("pop the dome")
    onlooker.open_panel("new-game")
    for scroll in (460, 9999):
        page.evaluate(f"scrollTo(0, {scroll})")
        page.evaluate(TWO_FRAMES)
        place = page.locator("#presets").bounding_box()["y"]
        for faults in (["T3", "storage"], []):
            real_table.show(**POP, faults=faults)
            expect(page.locator("#notices li")).to_have_count(len(faults))
            page.evaluate(TWO_FRAMES)
            assert page.locator("#presets").bounding_box()["y"] == pytest.approx(place, abs=1.5)
    page.evaluate("scrollTo(0, 0)")


def test_colours_are_to_be_checked_only_if_two_could_have_been_swapped(real_table, onlooker):
    real_table.show(**POP, roles={"T5": "check", "T8": "check"})
    onlooker.expect_text("#notices", "Check that each pulsing hole")
    real_table.show(**POP, roles={"T5": "check", "RH1": "check"})
    expect(onlooker.page.locator("#notices")).to_be_empty()


def test_a_homes_fault_is_put_on_its_suspects_alone(real_table, onlooker):
    real_table.show(**POP, faults=["RH"], suspects=["RH1", "RH4"])
    onlooker.open("service")
    expect(onlooker.page.locator(".tile", has_text="suspect").locator("b")).to_have_text(
        ["RH1", "RH4"]
    )
    with onlooker.page.expect_request("**/api/trust") as sent:
        onlooker.page.locator('[data-sensor="RH4"]').click()
    assert sent.value.post_data_json == {"hole": "RH4"}
    onlooker.open("game")


def test_the_rules_are_those_of_the_next_pop_and_the_lights_those_in_use(real_table, onlooker):
    page, bouncing = onlooker.page, {"rules.overshoot": "bounce"}
    onlooker.open("rules")
    real_table.show(**POP, settings=bouncing)
    onlooker.expect_text("#rules-in-force", "needs the exact count")
    expect(page.locator("#rules-to-come li")).to_contain_text(["counts to slot 4 and back"])
    lift = page.locator('[data-legend="lift"] i')
    expect(lift).to_have_css("color", "rgb(255, 140, 0)")
    assert lift.evaluate("(node) => node.getAnimations()[0].effect.getTiming().duration") == 500
    expect(page.locator('[data-legend="target"]')).to_be_visible()

    real_table.show(**WON, settings=bouncing | PURIST["settings"])
    onlooker.expect_text("#rules-in-force", "counts to slot 4 and back")
    expect(page.locator('[data-legend="target"]')).to_be_hidden()
    onlooker.expect_text("#board-guide", "long hold")
    onlooker.open("game")


def test_no_label_hides_an_arrowhead(onlooker):
    """For every move of up to six holes, with a second arrow that ends beside the first."""
    hidden = onlooker.page.evaluate(
        """async () => {
            const { BoardView } = await import("./js/board.js");
            const board = await (await fetch("board.json")).json();
            const root = document.createElementNS("http://www.w3.org/2000/svg", "svg");
            root.classList.add("board");
            document.body.append(root);
            const [view, hidden] = [new BoardView(root, board), []];
            const hole = (index) => board.track[index % board.track.length];
            for (let start = 0; start < board.track.length; start += 1) {
                for (let die = 1; die <= 6; die += 1) {
                    const move = (from) => ({ from: hole(from), to: hole(from + die) });
                    const arrows = [move(start), { ...move(start + 2), isBetter: true }];
                    const named = arrows.flatMap(({ from, to }) => [from, to]);
                    view.show({ pegs: {}, glow: {}, named, arrows });
                    const tags = [...root.querySelectorAll(".tags rect")];
                    for (const arrow of root.querySelectorAll(".arrows .face")) {
                        const tip = arrow.getAttribute("d").split("L")[1].split(",");
                        const { x, y } = new DOMPoint(...tip).matrixTransform(arrow.getScreenCTM());
                        const covers = (box) =>
                            box.left < x && x < box.right && box.top < y && y < box.bottom;
                        if (tags.some((tag) => covers(tag.getBoundingClientRect()))) {
                            hidden.push(arrow.parentNode.dataset.arrow);
                        }
                    }
                }
            }
            root.remove();
            return hidden;
        }"""
    )
    assert hidden == []


def test_reduced_motion_holds_the_lights_steady(real_table, onlooker):
    real_table.show(**POP, roles={"T5": "movable"}, glow={"T5": [153, 0, 0]})
    expect(onlooker.light("T5")).to_have_attribute("opacity", "0.60")
    onlooker.page.emulate_media(reduced_motion="reduce")
    real_table.show(**POP, roles={"T5": "movable"}, glow={"T5": [204, 0, 0]})
    expect(onlooker.light("T5")).to_have_attribute("opacity", "1.00")
    onlooker.page.emulate_media(reduced_motion="no-preference")


def test_a_board_painted_in_another_order_is_drawn_and_named_so(browser):
    painted = {"lights.colours": "yellow,red,green,blue"}
    with ServedTable(simulator=False) as table:
        table.show(**TAKING, settings=painted)
        with BoardPage(browser, table.url, PHONE) as board:
            board.expect_sentence("Yellow popped 3: capture the green peg on T8")
            expect(board.hole("T5").locator("use")).to_have_attribute("href", "#peg-yellow")
            expect(board.page.locator(".artwork > g").first).to_have_class("yellow")
            table.show(**POP, lift=["RH"], settings=painted)
            board.expect_sentence("from the yellow Home")


def test_a_board_that_falls_silent_is_looked_for_again(browser, real_table, monkeypatch):
    monkeypatch.setattr("troubleboard.web.streams._REPEAT_SECONDS", 600)
    real_table.show(**POP)
    page = browser.new_page()
    page.clock.install()
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.goto(real_table.url)
    expect(page.locator("#sentence")).to_contain_text("pop the dome")
    page.clock.run_for(14_000)
    if len(sockets) < 2:
        page.wait_for_event("websocket")
    expect(page.locator("body")).to_have_attribute("data-connected", "true")
    page.close()


def test_the_controls_send_script_lines_and_the_page_outlives_its_server(browser):
    with ServedTable(simulator=True) as table:
        table.show(**POP, sim=QUIET_SIMULATOR | {"caption": "<b>A demo</b>"})
        board = BoardPage(browser, table.url, LAPTOP)
        page = board.page
        expect(page.locator("#caption")).to_have_text("<b>A demo</b>")
        board.open_panel("new-game")
        for button in ["3 players", "End this game and set up", "End the game"]:
            board.press(button)
        expect(page.locator("#board .dome")).to_be_focused()
        page.keyboard.press("Space")
        page.get_by_text("Break things").click()
        page.select_option("#sensor", "RF2")
        for button in ["Stick full", "Chatter", "Heal", "Pull the cable", "Cut the power"]:
            board.press(button)
        board.drag(page.locator('#box [data-colour="yellow"]'), "T3")
        assert board.overflow() == (0, 0)
        assert board.problems == []

        table.show(**TAKING | COMPUTER, sim=QUIET_SIMULATOR | {"plugged": False})
        board.expect_sentence("Red popped 3, and moves from T5 to T8.")
        table.refusals[b"stick RF2 empty"] = ScriptError("line 1: not today")
        board.press("Stick empty")
        board.expect_text("#toast", "line 1: not today")
        expect(page.locator("#cable")).to_have_attribute("data-line", "replug")
    assert b"\n".join(table.scripts).decode().splitlines() == [
        "setup red green blue",
        *["press", "release", "stick RF2 full", "chatter RF2", "heal RF2", "unplug", "powercut"],
        *["place T3 yellow", "stick RF2 empty"],
    ]
    board.expect_sentence("does not answer")
    with ServedTable(simulator=True, port=table.port):
        board.expect_sentence("Choose who plays")

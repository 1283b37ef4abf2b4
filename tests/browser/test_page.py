"""The page in Chromium, over a game that stands still."""

import json
import re

import pytest
from playwright.sync_api import expect

from support import situations
from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import QUIET_SIMULATOR, ServedTable
from support.situations import FACING, state_after
from troubleboard.prompts import catalogues
from troubleboard.prompts.prompt import wider_keys
from troubleboard.sim.script.parsing import ScriptError

CATALOGUE = json.loads((catalogues.FOLDER / "en.json").read_bytes())

HOLE_CODE = r"\b(T\d+|[RGBY][HF]\d?)\b"
SEEN_WORDS = """() => {
    const view = document.querySelector("#view-game").cloneNode(true);
    for (const node of view.querySelectorAll(".spoken, #break-things")) node.remove();
    const tips = [...view.querySelectorAll("[title]")].map((node) => node.title);
    return [view.textContent, ...tips].join(" ");
}"""
POP = state_after(FACING)
TAKING = state_after(situations.TAKING)
WON = state_after(f"{situations.WON}wait 10s")
PURIST = {"lights.hints": "none"}


def telling(*prompts):
    """A game in which Red is to pop, with these pairs of a key and its values for its prompts."""
    return POP | {"prompts": [{"key": key, "values": values} for key, values in prompts]}


RED_POPS = ("turn", {"player": "red"})
FAULTS = [("fault.sensor", {"holes": ["T3", "BH"]}), ("fault.storage", {})]
VICTIM_IN_HAND = QUIET_SIMULATOR | {"pegs": {"T8": "red"}, "hand": ["blue"]}

SITUATIONS = [
    *((key, state_after(script), words) for key, script, words in situations.SITUATIONS),
    # No script stands still in these.
    ("rolling", telling(("rolling", {"roller": "red"})), "tumbling"),
    ("rollOff.first", telling(("rollOff.first", {"player": "red"})), "Red pops, and the highest"),
    ("computerThinks", telling(("computerThinks", {"player": "red", "die": 6})), "is thinking"),
    ("link.other", telling(("link.other", {})), "run “trouble doctor”"),
    ("link.firmware", telling(("link.firmware", {})), "run “trouble flash”"),
    (
        "victim",
        state_after(f"{situations.TAKING}lift T5") | {"sim": VICTIM_IN_HAND},
        "put the captured blue peg back",
    ),
    ("asleep", POP | {"asleep": True}, "Any press or peg wakes it"),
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
        told = " ".join(onlooker.page.inner_text("#now").split())
        assert words in told.replace("\u2019", "'")
        assert "undefined" not in told
        assert not re.search(HOLE_CODE, onlooker.page.evaluate(SEEN_WORDS)), key
        box = onlooker.page.locator("#undo").bounding_box()
        places.add(tuple(box.values()))
    assert len(places) == 1
    unseen = {key for key in CATALOGUE if re.match(r"now\.(?!afar|guest)", key)}  # test_guests.py
    unseen -= {
        next(f"now.{wider}" for wider in wider_keys(key) if f"now.{wider}" in CATALOGUE)
        for key, _, _ in SITUATIONS
    }
    elsewhere = "connecting serverGone inHand inHand.faultyTarget"
    assert unseen == {f"now.{key}" for key in elsewhere.split()}


def test_lesser_faults_are_noted_while_the_game_goes_on(real_table, onlooker):
    real_table.show(**telling(RED_POPS, *FAULTS))
    expect(onlooker.page.locator("#notices li")).to_contain_text(
        ["T3 and the blue Home", "cannot save"]
    )
    onlooker.expect_sentence("pop the dome")


def test_one_wrong_hole_may_be_a_sensor(real_table, onlooker):
    real_table.show(**state_after(f"{FACING}place T1 red\nwait 6s"))
    expect(onlooker.page.locator("#notices li")).to_contain_text(["hold the dome"])


def test_a_real_board_is_drawn_from_its_sensors_and_its_pegs_cannot_be_moved(real_table, onlooker):
    real_table.show(**POP | {"full": ["BH2", "T5", "T9"], "glow": {"T9": [0, 51, 0]}})
    onlooker.expect_pegs(T9="unknown", T5="red", BH2="blue", T8=None)
    expect(onlooker.light("T9")).to_have_attribute("color", "rgb(0,255,0)")
    expect(onlooker.light("T9")).to_have_attribute("opacity", "0.20")
    expect(onlooker.page.locator("#board").get_by_role("button")).to_have_count(0)
    assert onlooker.overflow()[0] == 0


def test_a_correction_shows_both_holes_and_the_way_between(real_table, onlooker):
    real_table.show(
        **state_after("position red=F4,H blue=T8,H turn=red\nlift RF4\nplace T9\nwait 6s")
    )
    onlooker.expect_text("#where", "From T9 to slot 4 of the red Finish.")
    onlooker.expect_arrows("T9 RF4")


def test_an_arrow_is_drawn_only_from_a_peg_that_must_have_the_right_colour(real_table, onlooker):
    arrow = onlooker.page.locator("#board [data-arrow]")
    real_table.show(**telling(("fix.move", {"source": "T1", "target": "T26", "colour": "blue"})))
    expect(arrow).to_have_attribute("data-arrow", "T1 T26")
    real_table.show(**telling(("fix.move.byColour", {"target": "T16", "colour": "red"})))
    onlooker.expect_sentence("Bring a red peg to the arrow")
    expect(arrow).to_have_attribute("data-arrow", "T16")


def test_the_coach_speaks_and_purists_are_told_nothing(real_table, onlooker):
    page, choosing = onlooker.page, "position red=T2,H blue=T8,H turn=red\npop 6"
    coached = state_after(f"set hints=coach\n{choosing}")
    real_table.show(**coached | {"chances": {"red": 0.614, "blue": 0.386}})
    onlooker.expect_text("#notices", "The coach would follow the gold arrow. From T2 to T8")
    onlooker.expect_text("#legal-moves", "from T2 to T8 or Home to T0")
    expect(page.locator("#board [data-arrow]")).to_have_attribute("data-arrow", "T2 T8")
    expect(page.locator("#players .chance")).to_have_text(["61%", "39%"])

    real_table.show(**state_after(f"set hints=none\n{choosing}"))
    onlooker.expect_sentence("make your move")
    assert " ".join(page.inner_text("#now").split()) == "Red popped 6: make your move."
    expect(page.locator("#board [data-arrow], .chance")).to_have_count(0)


def test_an_outage_is_seen_when_the_sentence_has_been_scrolled_away(real_table, onlooker):
    page, cable = onlooker.page, "check the cable"
    real_table.show(**POP)
    onlooker.expect_sentence("pop the dome")
    page.set_viewport_size({"width": 360, "height": 480})
    page.evaluate("scrollTo(0, 9999)")
    real_table.show(**state_after(f"{FACING}unplug"))
    expect(page.locator("#outage", has_text=cable)).to_be_in_viewport(ratio=1)
    page.set_viewport_size(PHONE)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#outage")).to_be_empty()


def test_no_hold_is_offered_for_a_peg_that_the_simulator_knows_to_be_astray(real_table, onlooker):
    missing, notices = (
        state_after(f"{FACING}lift T5\nwait 6s"),
        onlooker.page.locator("#notices li"),
    )
    dead = QUIET_SIMULATOR | {"sensors": {"T5": "empty"}}
    for sim, count in [(dead, 1), (dead | {"hand": ["red"]}, 0), (dead, 1), (QUIET_SIMULATOR, 0)]:
        real_table.show(**missing, sim=sim)
        expect(notices).to_have_count(count)


def test_colours_are_to_be_checked_unless_the_simulator_knows_them(real_table, onlooker):
    real_table.show(**telling(RED_POPS, ("check", {})))
    onlooker.expect_text("#notices", "Check that each pulsing hole")
    real_table.show(**telling(RED_POPS, ("check", {})), sim=QUIET_SIMULATOR)
    expect(onlooker.page.locator("#notices")).to_be_empty()


def test_a_homes_fault_is_put_on_its_suspects_alone(real_table, onlooker):
    real_table.show(**POP | {"faults": ["RH"], "suspects": ["RH1", "RH4"]})
    onlooker.open("service")
    expect(onlooker.page.locator(".tile", has_text="suspect").locator("b")).to_have_text(
        ["RH1", "RH4"]
    )
    with onlooker.page.expect_request(lambda request: request.method == "POST") as sent:
        onlooker.page.locator('[data-sensor="RH4"]').click()
    assert sent.value.url.endswith("/api/ignore")
    assert sent.value.post_data_json == {"hole": "RH4"}
    with onlooker.page.expect_request("**/api/trust") as sent:
        onlooker.press("Trust all of the red Home")
    assert sent.value.post_data_json == {"hole": "RH"}
    onlooker.open("game")


def test_the_rules_are_those_of_the_next_pop_and_the_lights_those_in_use(real_table, onlooker):
    page, bouncing = onlooker.page, {"rules.overshoot": "bounce"}
    onlooker.open("rules")
    real_table.show(**POP | {"settings": bouncing})
    onlooker.expect_text("#rules-in-force", "this is the standard game")
    onlooker.expect_text("#the-rules", "needs the exact count")
    onlooker.open_panel("legend")
    asking = page.locator("#hole-lights li:not([hidden]) small").all_inner_texts()
    assert len(set(asking)) == len(asking) == 12
    expect(page.locator("#rules-to-come li")).to_contain_text(["counts to slot 4 and back"])
    lift = page.locator('[data-legend="lift"] i')
    expect(lift).to_have_css("color", "rgb(255, 140, 0)")
    assert lift.evaluate("(node) => node.getAnimations()[0].effect.getTiming().duration") == 500
    expect(page.locator('[data-legend="target"]')).to_be_visible()

    real_table.show(**WON | {"settings": bouncing | PURIST})
    onlooker.expect_text("#rules-in-force", "counts to slot 4 and back")
    expect(page.locator('[data-legend="target"]')).to_be_hidden()
    onlooker.expect_text("#board-guide", "long hold")

    real_table.show(**WON | {"settings": {"rules.safe_start": "yes"}})
    expect(page.locator("#rules-in-force li")).to_contain_text(["A peg on its own START is safe"])
    expect(page.locator("#view-rules")).not_to_contain_text(re.compile("even (on )?a START"))
    onlooker.open("game")


def test_reduced_motion_holds_the_lights_steady(real_table, onlooker):
    real_table.show(**POP | {"roles": {"T5": "movable"}, "glow": {"T5": [153, 0, 0]}})
    expect(onlooker.light("T5")).to_have_attribute("opacity", "0.60")
    onlooker.page.emulate_media(reduced_motion="reduce")
    real_table.show(**POP | {"roles": {"T5": "movable"}, "glow": {"T5": [204, 0, 0]}})
    expect(onlooker.light("T5")).to_have_attribute("opacity", "1.00")
    onlooker.page.emulate_media(reduced_motion="no-preference")


def test_a_board_painted_in_another_order_is_drawn_and_named_so(browser):
    painted = {"lights.colours": "yellow,red,green,blue"}
    with ServedTable(simulator=False) as table:
        table.show(**TAKING | {"settings": painted})
        with BoardPage(browser, table.url, PHONE) as board:
            board.expect_sentence("Yellow popped 3: capture the green peg at the arrow")
            expect(board.hole("T5").locator("use")).to_have_attribute("href", "#peg-yellow")
            expect(board.page.locator(".artwork > g").first).to_have_class("yellow")
            table.show(**telling(("fix.lift", {"source": "RH"})) | {"settings": painted})
            board.expect_text("#where", "the yellow Home")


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
        board.open_players()
        for button in ["3 players", "End this game and set up", "End the game"]:
            board.press(button)
        expect(page.locator("#board .dome")).to_be_focused()
        page.keyboard.press("Space")
        page.get_by_text("Break things").click()
        page.select_option("#sensor", "RF2")
        for button in ["Stick full", "Chatter", "Heal", "Pull the cable", "Cut the power"]:
            board.press(button)
        board.drag(page.locator('#box [data-colour="yellow"]'), "T3")
        assert board.overflow()[0] == 0
        assert board.problems == []

        computers_move = state_after(f"{situations.COMPUTER}{FACING}die 3\nwait 9s")
        table.show(**computers_move, sim=QUIET_SIMULATOR | {"plugged": False})
        board.expect_sentence("Red popped 3, and captures the blue peg.")
        table.refusals[b"stick RF2 empty"] = ScriptError("line 1: not today")
        board.press("Stick empty")
        board.expect_text("#toast", "line 1: not today")
        board.expect_text("#failed-sensors", "The cable is out")
        expect(page.locator("#cable")).to_have_attribute("data-line", "replug")
    assert b"\n".join(table.scripts).decode().splitlines() == [
        "setup red green blue",
        *["press", "release", "stick RF2 full", "chatter RF2", "heal RF2", "unplug", "powercut"],
        *["place T3 yellow", "stick RF2 empty"],
    ]
    board.expect_sentence("does not answer")
    with ServedTable(simulator=True, port=table.port):
        board.expect_sentence("Choose who plays")

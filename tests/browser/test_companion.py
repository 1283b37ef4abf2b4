"""The page in Chromium, over the real daemon and store."""

import re
import shlex
import shutil
import subprocess

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from support import situations
from support.browser import LAPTOP, PHONE, BoardPage
from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from support.fake_pi_system import trouble
from support.process import Sim
from troubleboard.boards import machine
from troubleboard.prompts import catalogues
from troubleboard.web import assets
from troubleboard.web.pairing import issue_key

MARKUP = "<img src=x> {die} $&"
FACING = "position red=T5,T1,H,H blue=T8,H,H,H turn=red"
A_MOVE = [FACING, "pop 3", "lift T1", "place T4", "wait 1s"]
VIEWS = ["players", "history", "replay", "settings", "service", "rules"]
MOMENTS = [(situations.CHOOSER, "chooser.open"), (f"{situations.WON_OF_THREE}wait 9s", "playOn")]
GAMES = [random_game(1, names={"red": MARKUP}, computers={"blue": "strong"})] * 11


@pytest.fixture(autouse=True)
def commands(monkeypatch):
    """This is a Pi, whose systemctl refuses."""
    ran = []

    def refuse(command, **_):
        ran.append(command)
        return subprocess.CompletedProcess(command, 1, b"", b"Access denied")

    monkeypatch.setattr(subprocess, "run", refuse)
    monkeypatch.setattr(machine, "is_pi", lambda: True)
    return ran


def visit(board, view):
    if view == "players":
        board.open("game")
        board.open_players("players")
        audit(board)
        board.page.locator("#which-game a").last.click()
        for panel in ("single-options", "single-hints"):
            board.open_panel(panel)
    else:
        board.open("history" if view == "replay" else view)
    if view == "history":
        expect(board.page.locator("#die-chart li")).to_have_count(6)
    if view == "replay":
        board.page.locator('[href="#history/1"]').click()
        board.open_panel("past-mattered")
        board.page.locator("#past-mattered a").first.click()
        expect(board.page.locator("#past-better")).not_to_be_empty()
    if view == "rules":
        for panel in ("legend", "more-lights", "guide"):
            board.open_panel(panel)


def audit(board):
    """Every finding of axe-core counts, and not only the serious ones."""
    findings = board.page.evaluate(
        """async () => (await axe.run({ resultTypes: ["violations"] })).violations
               .map((finding) => [finding.id, ...finding.nodes.map((node) => node.html)])"""
    )
    assert findings == []
    assert board.overflow()[0] == 0
    assert not re.search(r"undefined|null|NaN|\[object", board.page.inner_text("body"))


@pytest.mark.parametrize(
    ("size", "locale", "simulator", "views"),
    [
        (PHONE, "pt-BR", False, VIEWS[:2]),
        (LAPTOP, "en-US", True, VIEWS[2:4]),
        (PHONE, "en-US", True, VIEWS[4:5]),
        (LAPTOP, "pt-PT", False, VIEWS[5:]),
    ],
    ids=["phone-pt", "laptop-en", "phone-en", "laptop-pt"],
)
def test_the_page_is_accessible(browser, tmp_path, thorough, size, locale, simulator, views):
    """Each case takes the game and its share of the other views; with --thorough, all."""
    store_games(tmp_path, GAMES[:1])
    palette = "standard" if simulator else "colour-blind"
    with VirtualTable(tmp_path, simulator=simulator) as table:
        table.post("settings", {"lights.hints": "coach", "lights.palette": palette})
        table.act(
            *A_MOVE, "pop 2", "wait 1s", "undo", "lift T4", "place T1", "ignore T9", "wait 1s"
        )
        with BoardPage(browser, table.url, size, locale=locale) as board:
            page, is_english = board.page, locale.startswith("en")
            page.evaluate(AXE_SCRIPT)
            board.expect_sentence("Red popped 3" if is_english else "Vermelho tirou 3")
            expect(page.locator("html")).to_have_attribute("lang", "en" if is_english else "pt-BR")
            expect(page.locator("#moves s")).to_have_count(1)
            audit(board)
            for view in VIEWS if thorough else views:
                visit(board, view)
                audit(board)
            for script, situation in MOMENTS if thorough or "rules" in views else ():
                board.open("game")
                table.act(script, "wait 1s")
                expect(page.locator("#now")).to_have_attribute("data-situation", situation)
                audit(board)


def test_a_phone_watches_then_pairs_and_controls(browser, tmp_path, commands):
    with (
        VirtualTable(tmp_path, needs_pairing=True) as table,
        BoardPage(browser, table.url, PHONE) as board,
    ):
        page = board.page
        table.act(*A_MOVE)
        board.expect_text("#moves", "Red popped 3 and moved.")
        board.expect_text("#last-step", "T1 to T4")
        expect(page.locator("#undo")).to_be_disabled()
        expect(page.locator("#view-game .unpaired")).to_be_visible()

        page.goto(f"{table.url}#pair={issue_key(tmp_path)}")
        board.press("Undo")
        assert page.url == table.url
        board.expect_arrows("T4 T1")
        board.wait_out_the_tap()
        page.locator("#undo").click(force=True)
        board.expect_text("#toast", "There is nothing to undo.")

        board.open_players()
        page.get_by_label("Name of the red player").fill(MARKUP)
        page.get_by_label("Who plays blue").select_option("normal")
        page.get_by_role("button", name="Classic").click()
        board.open_panel("single-options")
        page.get_by_role("group", name="Enter on").get_by_role("button", name="1").click()
        board.press("Coach")
        board.open("settings")
        page.get_by_label("Brightness").fill("30")
        board.press("Colour-blind")
        expect(page.locator("#palette-pegs .green")).to_have_css("color", "rgb(143, 245, 176)")
        board.open("service")
        page.locator('[data-sensor="T9"]').click()
        board.expect_text("#health", "Not trusted: T9.")
        chosen = {"names.red": MARKUP, "computers.blue": "normal", "rules.enter_on": "1,6"}
        chosen |= {"rules.fill_in_order": "no", "lights.brightness": "0.3", "lights.hints": "coach"}
        assert chosen.items() <= table.get("state")["settings"].items()
        board.wait_out_the_tap()
        page.locator('[data-sensor="T9"]').click()
        board.expect_text("#health", "Every sensor is trusted.")
        with page.expect_download() as download:
            board.press("Download a report")
        assert '{"command":"ignore","hole":"T9"}' in download.value.path().read_text()

        board.open("game")
        table.act("lift T4", "place T1", "wait 1s")
        board.expect_sentence("Red popped 3")
        board.open_players("players")
        page.get_by_label("Name for red in this game").fill(MARKUP)
        page.keyboard.press("Enter")
        board.open("game")
        board.expect_sentence(f"{MARKUP} popped 3")
        board.open_players()
        board.press("End this game and start anew")
        board.press("End the game")
        board.expect_sentence("Fill the Home of each colour")
        assert board.problems == []

        board.open("settings")
        board.press("Shut down the board")
        board.press("Cancel")
        board.wait_out_the_tap()
        board.press("Shut down the board")
        board.press("Shut down")
        board.expect_text("#shutdown-outcome", "cannot shut down: Access denied")
        assert len(commands) == 1

        issue_key(tmp_path, fresh=True)
        board.expect_text("#access", "not paired")
        expect(page.locator("body")).to_have_attribute("data-palette", "colour-blind")
        assert [re.search(r"\d{3}", problem)[0] for problem in board.problems] == ["500"]
        board.problems.clear()


def test_a_win_leads_to_playing_on_and_to_the_history(browser, tmp_path):
    store_games(tmp_path, GAMES)
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url) as board:
        page = board.page
        table.act("position red=F4,F3,F2,T27 green=T9,H,H,H blue=T20,H,H,H turn=red")
        table.act("pop 1", "lift T27", "place RF1", "wait 5s")
        board.press("Play on for places")
        board.expect_text("#moves", "Green popped")

        board.open("history")
        expect(page.locator("#record tr", has_text=MARKUP).locator("td").first).to_have_text("11")
        page.get_by_label("Pops by").select_option("Green")
        board.expect_text("#die-verdict", "too few")
        board.press("Older games")
        expect(page.locator("#games li")).to_have_count(12)
        page.locator('[href="#history/12"]').click()
        last_slot = page.locator('#past-board [data-hole="RF1"]')
        board.expect_text("#past-sentence", "The game begins.")
        expect(last_slot).to_have_attribute("data-peg", "")
        page.keyboard.press("ArrowRight")
        board.expect_text("#past-sentence", "Red popped 1 and won!")
        expect(last_slot).to_have_attribute("data-peg", "red")

        # Chi-square is 3.2 for the first die, and 192 for the second.
        for faces, verdict in [([14, 6, 10, 10, 10, 10], "No. In 60"), ([2] * 5 + [50], "uneven")]:
            tally = {"games": 1, "counted": 1, "players": [{"name": "Ana", "faces": faces}]}
            board.page.route("**/api/statistics", lambda route, _, t=tally: route.fulfill(json=t))
            board.open("history")
            board.expect_text("#die-verdict", verdict)
            board.open("game")


def test_the_simulator_is_played_by_keyboard_and_by_touch(browser, tmp_path):
    with (
        VirtualTable(tmp_path, simulator=True) as table,
        BoardPage(browser, table.url, PHONE) as board,
    ):
        page = board.page
        table.act(FACING, "pop 2", "wait 1s")
        expect(board.hole("T1")).to_have_accessible_name("T1, a red peg, can move")
        page.locator("nav a").last.focus()
        for key in ["Tab", "ArrowDown", "Enter", "ArrowRight", "ArrowRight", "Enter"]:
            page.keyboard.press(key)
        board.expect_pegs(T1=None, T3="red")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#moves li")).to_have_count(3)

        table.act(FACING, "pop 2", "wait 1s")
        board.expect_pegs(T1="red")
        board.touch(board.hole("T1"), board.hole("T2"), board.hole("T3"))
        board.expect_pegs(T1=None, T3="red")
        board.touch(board.hole("T3"))
        expect(board.in_hand("red")).to_be_visible()
        board.touch(board.hole("T1"))
        board.expect_pegs(T1="red", T3=None)

        table.act(FACING)
        expect(page.locator("#moves li")).to_have_count(1)
        board.touch(page.locator("#board .dome"))
        expect(page.locator("#moves li")).to_have_count(2)

        board.open_players("players")
        name = page.get_by_label("Name for red in this game")
        name.click()
        with page.expect_response("**/api/seats"):
            page.keyboard.type("Ana Maria\n")
        table.act("wait 100ms")
        board.open("game")
        board.expect_text("#players", "Ana Maria")


def test_a_third_language_is_one_more_file(browser, tmp_path, monkeypatch):
    shutil.copytree(catalogues.FOLDER, tmp_path / "messages")
    partial = '{"language.name": "Español", "nav.rules": "Reglas"}'
    (tmp_path / "messages/es.json").write_text(partial, encoding="utf-8-sig")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path / "messages")
    monkeypatch.setattr(assets, "board_json", assets.board_json.__wrapped__)  # past its cache
    monkeypatch.setattr(assets, "list_assets", assets.list_assets.__wrapped__)
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url, locale="es-AR") as board:
        expect(board.page.locator("nav a")).to_contain_text(["Game", "Reglas"])
        board.open("settings")
        board.page.get_by_label("Language").select_option("Português (Brasil)")
        expect(board.page.locator("nav a")).to_contain_text(["Jogo", "Regras"])


def test_the_command_that_the_page_gives_pairs_with_a_folder_of_its_own(browser, tmp_path):
    proxy = {"X-Forwarded-For": "192.0.2.1"}
    with (
        Sim(tmp_path / "my games") as sim,
        BoardPage(browser, f"{sim.url}/", extra_http_headers=proxy) as board,
    ):
        note = board.page.locator("#view-game .unpaired")
        expect(note).to_be_visible()
        board.press("Pair this phone")
        advice = board.page.locator("#pairing-command").inner_text()
        _, *command = shlex.split(re.search("“(.*)”", advice)[1])
        assert command == ["pair", "--state-dir", str(tmp_path / "my games")]
        key = re.search(r"#pair=\w+", trouble(*command).stdout)[0]
        board.page.goto(f"{sim.url}/{key}")
        expect(note).to_be_hidden()
        expect(board.page.locator("#pairing")).to_be_hidden()


def test_undo_says_which_state_it_saw(browser, tmp_path):
    with VirtualTable(tmp_path) as table, BoardPage(browser, table.url) as board:
        moved = ("position red=T5,H blue=T20,H turn=red", "pop 3", "lift T5", "place T8", "wait 1s")
        events = table.act(*moved)["events"]
        board.expect_sentence("Blue")
        with board.page.expect_request("**/api/takeback") as asked:
            board.page.click("#undo")
        assert asked.value.post_data_json == {"events": events}

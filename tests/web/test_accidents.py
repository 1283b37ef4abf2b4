"""Takebacks, resumed games and the page's pop, over HTTP."""

import json

import pytest

from support.browser_table import VirtualTable
from support.situations import WON

FIRST_GAME = [
    "position red=T5,H,H,H blue=T20,H,H,H turn=red",
    *["pop 3", "lift T5", "place T8", "wait 1s", "pop 2", "wait 1s"],
]
SECOND_GAME = ["position red=T20,H,H,H blue=T8,H,H,H turn=blue", "pop 1", "wait 1s"]
TIDIED = ["lift T8", "place RH4", "lift T20", "place BH4", "pop 4", "wait 1s"]
SWAP = ["lift T8", "lift T20", "place T8 red", "place T20 blue", "wait 1s"]


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act(*FIRST_GAME)
        yield table


def current_games(table):
    return [game["game"] for game in table.get("games")["games"] if game["current"]]


def test_a_takeback_says_what_it_would_reverse_and_when_it_cannot(table):
    assert table.act(*TIDIED)["takes_back"] == "game"
    state = json.loads(table.post("takeback").text)
    assert (state["die"], state["place"], state["takes_back"]) == (2, ["T20", "T8"], "move")
    assert current_games(table) == [1]
    assert json.loads(table.post("takeback").text)["takes_back"] is None
    again = table.post("takeback")
    assert (again.status, again.text) == (409, "there is nothing to take back\n")
    steps = [(step["kind"], "taken_back" in step) for step in table.get("moves")["steps"]]
    assert steps[1:] == [
        ("moved", True),
        ("rolled", False),
        ("resumed", False),
        ("takeback", False),
    ]


def test_a_resumed_game_asks_for_its_own_colours_and_keeps_its_number(table):
    table.act(*SECOND_GAME)
    state = json.loads(table.post("games/1/resume").text)
    assert (state["turn"], state["die"], state["lift"]) == ("blue", 2, ["T20", "T8"])
    table.act(*SWAP, "powercut", "poweron", "wait 1s", "lift T20", "place T22", "wait 1s")
    assert (current_games(table), table.get("games")["total"]) == ([1], 2)
    assert table.get("games/1")["position"] == "red=T8,H,H,H blue=T22,H,H,H turn=red"
    assert json.loads(table.post("games/2/resume").text)["die"] == 1


def test_resuming_the_game_on_the_board_changes_nothing(table):
    events = table.state()["events"]
    assert json.loads(table.post("games/1/resume").text)["events"] == events
    table.post("new-game")
    assert json.loads(table.post("games/1/resume").text)["phase"] == "move"


def test_only_an_unfinished_game_that_exists_can_be_resumed(table):
    table.act(WON)
    assert [table.post(f"games/{n}/resume").status for n in (2, 3, "x")] == [409, 404, 400]
    assert table.state()["phase"] == "over"


@pytest.mark.parametrize("button", ["heal button", "stick button empty", "stick button full"])
def test_the_page_pops_whatever_the_button_does(table, button):
    table.act("lift T20", "place T22", button, "wait 61s", "die 5")
    assert table.post("pop").status == 200
    table.act("expect phase=move die=5")


def test_the_pages_pop_only_wakes_a_sleeping_board_as_the_dome_does(table):
    before = table.act("lift T20", "place T22", "wait 1h")
    after = json.loads(table.post("pop").text)
    assert (before["asleep"], after["asleep"]) == (True, False)
    assert after["events"] == before["events"]
    assert json.loads(table.post("pop").text)["events"] > before["events"]


def test_a_pop_does_not_put_away_a_game_that_has_just_been_resumed(table):
    table.act("setup red blue", "wait 1s")
    assert json.loads(table.post("games/1/resume").text)["ready"] == []
    state = table.act("pop", "wait 2s")
    assert (state["phase"], state["place"], current_games(table)) == ("move", ["T20", "T8"], [1])
    # Whoever has thought again touches a peg, and the Homes count once more.
    assert table.act("lift RH1", "place RH1", "wait 1s")["ready"] == ["red", "blue"]


@pytest.mark.parametrize("afterwards", ["wait 1s", "setup red blue"])
def test_resuming_a_walkover_brings_back_those_who_left(table, afterwards):
    left = table.act("lift T20", "lift BH1", "lift BH2", "lift BH3", "wait 6s", "hold 3.2s")
    assert left["phase"] == "over"
    table.act(afterwards)
    state = json.loads(table.post("games/1/resume").text)
    assert (state["phase"], list(state["pegs"])) == ("move", ["red", "blue"])


def test_a_won_games_story_ends_with_its_win(table):
    table.act(WON, "abandon")
    assert table.get("games/2")["steps"][-1].get("place") == 1


def test_the_simulator_names_the_pegs_that_are_swapped(tmp_path):
    with VirtualTable(tmp_path, simulator=True) as table:
        assert table.act(*FIRST_GAME)["sim"]["swapped"] == []
        state = table.act("lift T8", "lift T20", "place T8 blue", "place T20 red")
        assert state["sim"]["swapped"] == ["T8", "T20"]

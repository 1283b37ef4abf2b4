"""Who plays now, who plays next, and whose each deed is."""

import json

import pytest

from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.store.folder import STATISTICS_NAME

FACING = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
CAPTURE = ["pop 3", "lift T8", "place BH4", "lift T5", "place T8", "wait 1s"]
TWO_MORE_POPS = ["pop 1", "wait 1s", "pop 2", "lift T8", "place T10", "wait 1s"]
RESTART = ["powercut", "poweron", "wait 1s"]


@pytest.fixture
def table(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act("set names.red=Ana", FACING, *CAPTURE)
        yield table


def statistics(table):
    while (tally := table.get("statistics"))["counted"] < tally["games"]:
        pass
    return tally


def records(table, *fields):
    return {
        player["name"] or player["computer"] or player["colour"]: tuple(map(player.get, fields))
        for player in statistics(table)["players"]
    }


def seats(state):
    return state["names"], state["computers"]


def test_the_next_games_players_stay_out_of_this_one_even_after_a_restart(table):
    assert table.post("next-game", {"names.red": "Carlos", "computers.blue": "easy"}).status == 200
    assert seats(table.act(*RESTART)) == ({"red": "Ana"}, {})
    assert records(table, "captures") == {"Ana": (1,), "blue": (0,)}
    state = table.act("setup red blue", "wait 1s", "pop 3")
    assert seats(state) == ({"red": "Carlos"}, {"blue": "easy"})


def test_a_change_of_seat_is_for_this_game_alone_and_outlives_a_restart(table):
    assert table.post("seats", {"names.red": "Carlos"}).status == 200
    state = table.act(*RESTART)
    assert (state["names"], state["settings"]["names.red"]) == ({"red": "Carlos"}, "Ana")


@pytest.mark.parametrize("route", ["seats", "settings"])
def test_what_a_player_did_stays_theirs(table, route):
    table.post(route, {"names.red": "Carlos"})
    table.act(*TWO_MORE_POPS)
    found = records(table, "games", "captures", "faces")
    assert found["Ana"] == (1, 1, [0, 0, 1, 0, 0, 0])
    assert found["Carlos"] == (1, 0, [0, 1, 0, 0, 0, 0])
    game = table.get("games/1")
    assert [player["name"] for player in game["played_by"]] == ["Ana", "Carlos", None]
    for steps in (game["steps"], table.get("moves")["steps"]):
        assert [step["name"] for step in steps if step["kind"] == "moved"] == ["Ana", "Carlos"]


def test_a_player_who_is_named_late_or_spelt_again_is_one_player(table):
    table.act(*TWO_MORE_POPS)
    table.post("seats", {"names.red": "ANA", "names.blue": "Bia"})
    assert records(table, "games", "captured") == {"ANA": (1, 0), "Bia": (1, 1)}


def test_a_computer_that_takes_over_gets_none_of_a_persons_deeds(table):
    table.post("seats", {"computers.red": "strong"})
    assert records(table, "captures") == {"Ana": (1,), "strong": (0,), "blue": (0,)}


def test_only_a_colour_that_is_playing_can_change_its_player(table):
    refusal = table.post("seats", {"names.blue": "Bia", "names.green": "Gil"})
    assert (refusal.status, refusal.headers["Trouble-Refusal"]) == (409, "seat_not_playing")
    assert table.post("seats", {"rules.overshoot": "bounce"}).status == 400
    assert table.post("next-game", {"lights.hints": "none"}).status == 400
    assert table.state()["names"] == {"red": "Ana"}
    table.post("new-game")
    assert table.post("seats", {"names.red": "Bia"}).status == 409


def test_each_change_of_the_configuration_takes_its_seat_in_a_resumed_game(tmp_path):
    store_games(tmp_path, [random_game(0)[:20]])
    for level in ("easy", "strong", "easy"):
        config = with_words(Config(), {"computers.blue": level})
        with VirtualTable(tmp_path, config=config) as table:
            assert table.state()["computers"] == {"blue": level}


def test_two_who_share_a_name_in_one_game_are_two_and_otherwise_one(tmp_path):
    names = [{"red": "Zé", "blue": "zé"}, {"red": "Ana", "blue": "zé"}, {"red": "ANA"}]
    store_games(tmp_path, [random_game(0, names=each) for each in names])
    with VirtualTable(tmp_path) as table:
        assert records(table, "games") == {"Zé": (1,), "zé": (2,), "Ana": (2,), "blue": (1,)}


def test_what_another_method_counted_is_counted_again(tmp_path):
    store_games(tmp_path, [random_game(0, names={"red": "Zé", "blue": "zé"})] * 2)
    with VirtualTable(tmp_path) as table:
        right = statistics(table)
    cache = json.loads((tmp_path / STATISTICS_NAME).read_bytes())
    del cache["method"], cache["shared_names"], cache["players"]["name Zé"]
    (tmp_path / STATISTICS_NAME).write_text(json.dumps(cache))
    with VirtualTable(tmp_path) as table:
        assert statistics(table) == right

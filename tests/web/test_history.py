"""The move list, past games and statistics."""

import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from support.browser_games import random_game, store_games
from support.browser_table import VirtualTable
from support.chaos import Chaos
from support.page import prefer
from support.situations import NO_SENSORS
from support.stores import save, table_on
from troubleboard.game import events
from troubleboard.players import review
from troubleboard.rules import CLASSIC, COLOURS, legal_moves, parse_position
from troubleboard.store.folder import STATISTICS_NAME
from troubleboard.store.games import StoredGames, open_stored_games
from troubleboard.store.schema import FILE_NAME
from troubleboard.web import statistics
from troubleboard.web.statistics import Statistics

FACING = "position red=T5,T1,H,H blue=T8,H,H,H turn=red"
CAPTURE = ["lift T8", "place BH4", "lift T5", "place T8", "wait 1s"]
PUT_BACK = ["lift T8", "place T5", "lift BH4", "place T8", "wait 1s"]
GAMES = [random_game(seed, names={"red": "Ana"}, computers={"blue": "easy"}) for seed in range(12)]


def count(folder, counter=None):
    with open_stored_games(folder) as history:
        counter = counter or Statistics(folder)
        while (tally := counter.count(history))["counted"] < tally["games"]:
            pass
        return tally


def damage(folder, game, number=3):
    with closing(sqlite3.connect(folder / FILE_NAME)) as sql, sql:
        sql.execute("UPDATE events SET event = '?' WHERE game = ? AND number = ?", (game, number))


def test_undone_and_retracted_captures_are_listed_but_not_counted(tmp_path):
    with VirtualTable(tmp_path) as table:

        def captures():
            players = table.get("statistics")["players"]
            return {p["colour"]: (p["captures"], p["captured"]) for p in players}

        assert table.get("moves") == {"steps": []}
        table.act(FACING, "pop 3", *CAPTURE)
        assert captures() == {"red": (1, 0), "blue": (0, 1)}
        assert "taken_back" not in table.get("moves")["steps"][1]
        table.act(*PUT_BACK, *CAPTURE, "pop 2", "wait 1s", "undo", *PUT_BACK)
        table.act("lift T1", "place T4", "wait 1s")
        assert captures() == {"red": (0, 0), "blue": (0, 0)}
        steps = table.get("moves")["steps"]
        assert [(step["kind"], step.get("taken_back", False)) for step in steps] == [
            *[("started", False), ("moved", True), ("retracted", False), ("moved", True)],
            *[("passed", False), ("undone", False), ("moved", False)],
        ]
        move = {"from": "T1", "to": "T4", "captures": None}
        assert steps[-1] == {"kind": "moved", "colour": "red", "die": 3, "move": move}
        table.act(FACING, "pop 4")
        assert [step["kind"] for step in table.get("moves")["steps"]] == ["started", "rolled"]


def test_a_choice_in_light_is_one_step_that_is_counted_and_reviewed(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act(NO_SENSORS, "position red=T3,T9 blue=F4,T12 turn=red", "pop 3", "wait 1s")
        table.act("choose T9", "wait 4s", "takeback", "wait 3s", "choose T3", "wait 4s")
        table.act("pop 4", "wait 9s")
        game, players = table.get("games/latest"), table.get("statistics")["players"]
    assert game["in_light"] == ["red", "blue"]
    kinds = [step["kind"] for step in game["steps"]]
    assert kinds == ["started", "moved", "takeback", "moved", "moved"]
    assert {p["colour"]: (p["wins"], p["captures"]) for p in players} == {
        "blue": (1, 0),
        "red": (0, 0),
    }
    assert [(item["step"], item["why"]) for item in game["mattered"]] == [(3, "capture")]


def test_games_come_in_pages_and_a_damaged_one_spoils_no_other(tmp_path):
    store_games(tmp_path, GAMES)
    damage(tmp_path, 2)
    with VirtualTable(tmp_path) as table:
        assert [game["game"] for game in table.get("games")["games"]] == list(range(12, 2, -1))
        damaged, first = table.get("games?before=3")["games"]
        assert (damaged, first["names"]) == ({"game": 2, "damaged": True}, {"red": "Ana"})
        assert table.get("games?before=0") == {"total": 12, "games": []}
        refused = {"games/2": 503, "games/13": 404, "games/0": 404, "games/%C2%B2": 400}
        for path, status in (refused | {"games?before=" + "9" * 5000: 400}).items():
            assert table.request(f"/api/{path}").status == status
    assert [player.games for player in count(tmp_path)["players"]] == [11, 11]


def test_a_game_that_was_cut_back_says_so_and_is_given_for_resuming(tmp_path):
    store_games(tmp_path, GAMES[:3])
    damage(tmp_path, 1, number=30)
    damage(tmp_path, 2, number=1)
    with VirtualTable(tmp_path) as table:
        whole, _, cut = table.get("games")["games"]
        assert ("damaged_from" in whole, whole["unfinished"], whole["current"]) == (
            False,
            False,
            True,
        )
        assert (cut["damaged_from"], cut["unfinished"], cut["current"]) == (30, True, False)
        assert table.get("games/1")["damaged_from"] == 30

        for word, status in {"x": 400, "4": 404, "2": 503}.items():
            assert table.post(f"games/{word}/resume").status == status
        assert table.post("games/1/resume").status == 200
        assert table.view().history[:29] == tuple(GAMES[0][:29])
        assert table.view().history[29:] == (events.Resumed(),)


def test_the_latest_game_is_the_current_one(tmp_path):
    save(tmp_path, [*GAMES[0][:20], *GAMES[1], events.Reopened(tuple(GAMES[0][:20]))])
    with VirtualTable(tmp_path) as table:
        latest = table.get("games/latest")
        assert (latest["game"], latest["current"]) == (1, True)
        table.act(FACING)
        assert table.get("games/1")["current"] is False
        assert table.get("games/latest")["game"] == 3


@pytest.mark.parametrize(("resumed", "asked_every"), [(2, 1), (0, 2), (0, 4)])
def test_the_statistics_follow_an_old_game_that_goes_on(tmp_path, resumed, asked_every):
    games = [game[:40] for game in GAMES[:4]]
    store_games(tmp_path, games)
    counter, game = Statistics(tmp_path), GAMES[resumed]
    count(tmp_path, counter)
    reopened = [events.Reopened(tuple(game[:40])), events.Restored()]
    steps = [reopened, game[40:60], game[60:], GAMES[4][:40], GAMES[5][:40]]
    for number, changes in enumerate(steps, 1):
        save(tmp_path, changes)
        games[resumed] += changes if number in (2, 3) else []
        games += [changes] if number > 3 else []
        if number % asked_every == 0:
            (plain := tmp_path / f"plain {number}").mkdir()
            store_games(plain, games)
            assert count(tmp_path, counter) == count(tmp_path) == count(plain)


def test_each_move_that_mattered_points_at_a_step_that_had_a_better_move(tmp_path):
    store_games(tmp_path, [GAMES[1], GAMES[1][:-1]])
    with VirtualTable(tmp_path) as table:
        game = table.get("games/1")
        assert table.get("games/latest")["mattered"] == []
    assert game["steps"][-1]["place"] == 1
    assert game["mattered"]
    for item in game["mattered"]:
        before, step = game["steps"][item["step"] - 1 : item["step"] + 1]
        pegs = " ".join(f"{colour}={','.join(pegs)}" for colour, pegs in before["pegs"].items())
        position = parse_position(f"{pegs} turn={step['colour']}")
        legal = [move.as_json() for move in legal_moves(position, step["die"], CLASSIC)]
        assert item["best"] in legal
        assert item["best"] != step["move"]


def test_the_statistics_add_up_to_the_events(tmp_path):
    store_games(tmp_path, GAMES)
    players = count(tmp_path)["players"]
    happened = [event for game in GAMES for event in game]
    for colour, player in zip(
        ("red", "blue"), sorted(players, key=lambda p: not p.name), strict=True
    ):
        own = [event for event in happened if getattr(event, "colour", None) == colour]
        faces = Counter(event.die for event in own if isinstance(event, events.Rolled))
        assert player.faces == [faces[face] for face in range(1, 7)]
        assert player.captures == sum(bool(e.move.captures) for e in own if hasattr(e, "move"))
        assert player.wins == sum(game[-1].colour == colour for game in GAMES)
    assert {(p.name, p.computer, p.games) for p in players} == {
        ("Ana", None, 12),
        (None, "easy", 12),
    }


def test_a_long_history_is_counted_in_parts_and_only_once(tmp_path, monkeypatch):
    store_games(tmp_path, GAMES)
    monkeypatch.setattr(statistics, "_WORK_SECONDS", 0)
    with open_stored_games(tmp_path) as history:
        assert Statistics(tmp_path).count(history)["counted"] == 1
    whole = count(tmp_path)

    read, record = [], StoredGames.game
    monkeypatch.setattr(StoredGames, "game", lambda self, n: read.append(n) or record(self, n))
    assert count(tmp_path) == whole
    assert read == [11, 12]


def test_resuming_a_game_counts_only_that_one_again(tmp_path, monkeypatch):
    store_games(tmp_path, [GAMES[0][:40], *GAMES[1:]])
    count(tmp_path)
    monkeypatch.setattr(statistics, "_WORK_SECONDS", 0)
    save(tmp_path, [events.Reopened(tuple(GAMES[0][:40])), events.Restored(), *GAMES[0][40:]])
    with open_stored_games(tmp_path) as history:
        after_resuming = Statistics(tmp_path).count(history)
    (plain := tmp_path / "plain").mkdir()
    store_games(plain, GAMES)
    assert after_resuming == count(plain)


def test_statistics_that_follow_any_play_are_those_of_a_fresh_count(tmp_path):
    table, counter = table_on(tmp_path / "live"), Statistics(tmp_path)
    random, chaos = Random(1), Chaos(table, Random(1))
    for _ in range(60):
        chaos.act()
        prefer(table, {f"names.{random.choice(COLOURS)}": random.choice(["", "Ana", "Bia"])})
        followed = count(tmp_path / "live", counter)["players"]
        fresh = count(tmp_path / "live", Statistics(tmp_path / "nowhere"))["players"]
        assert sorted(map(repr, followed)) == sorted(map(repr, fresh))


@pytest.mark.parametrize("mishap", ["a damaged cache", "a shorter store", "another store"])
def test_the_statistics_start_over_after(tmp_path, mishap):
    games = {"a shorter store": GAMES[:1], "another store": GAMES[4:9]}.get(mishap, GAMES[:4])
    store_games(tmp_path, GAMES[:4])
    count(tmp_path)
    (tmp_path / FILE_NAME).unlink()
    store_games(tmp_path, games)
    if mishap == "a damaged cache":
        (tmp_path / STATISTICS_NAME).write_bytes(b'{"counted": \xff')
    (fresh := tmp_path / "fresh").mkdir()
    store_games(fresh, games)
    assert count(tmp_path) == count(fresh)


def test_each_way_for_a_game_to_stand_has_its_own_outcome(tmp_path):
    store_games(tmp_path, [GAMES[0], GAMES[1][:20], [*GAMES[1][:20], events.Left("blue")]])
    with VirtualTable(tmp_path) as table:
        table.act(FACING)
        games = table.get("games")["games"]
    assert [game["outcome"] for game in games] == ["playing", "walkover", "abandoned", "won"]
    assert games[1]["winner"] == {"colour": "red", "name": "Ana", "computer": None}


def test_a_win_that_was_undone_earns_no_place(tmp_path):
    store_games(tmp_path, [[*GAMES[0], events.Undone()]])
    with VirtualTable(tmp_path) as table:
        step = table.get("games/1")["steps"][-2]
    assert (step["taken_back"], "place" in step) == (True, False)


def test_a_tie_in_the_roll_off_is_named_until_the_next_pop(tmp_path):
    with VirtualTable(tmp_path) as table:
        table.act("setup red green blue", "wait 1s")
        ties = [table.act(f"pop {die}", "wait 1s")["tied"] for die in (5, 5, 2, 1, 3)]
        assert ties == [[], [], ["red", "green"], [], []]
        assert [step.get("tied", []) for step in table.get("moves")["steps"][1:]] == ties


@pytest.mark.parametrize(
    ("pegs", "die", "made", "best", "why"),
    [
        ("red=T5,T1,H,H blue=T8,H,H,H", 3, "T1", "T5", "capture"),
        ("red=T26,T1,H,H blue=T20,H,H,H", 3, "T1", "T26", "lane"),
        ("red=T18,T1,H,H blue=T16,H,H,H", 5, "T1", "T18", "safety"),
        ("red=T3,H,H,H blue=T15,H,H,H", 6, "T3", "RH", "entry"),
        ("red=T3,T1,H,H blue=T15,H,H,H", 1, "T1", "T3", "position"),
    ],
)
def test_a_better_move_is_better_for_a_reason(pegs, die, made, best, why):
    position = parse_position(f"{pegs} turn=red")
    moves = {move.source: move for move in legal_moves(position, die, CLASSIC)}
    assert review.why_better((position, die, moves[made], CLASSIC), moves[best]) == why

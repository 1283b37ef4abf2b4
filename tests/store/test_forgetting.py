"""Deleting games and renaming players, in the store and in every copy of it."""

import shutil
from contextlib import closing

import pytest

from support.browser_games import random_game
from support.stores import histories, resumed, zeroed
from troubleboard.game.events import Seated
from troubleboard.store import forgetting
from troubleboard.store.forgetting import ChangedError
from troubleboard.store.reader import check_whole, open_reader
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference

NAMES = ["Anabela", "Bernardo", "Cecilia"]
GAMES = [random_game(n, names={"red": name})[:30] for n, name in enumerate(NAMES)]


def started(number):
    return f"2025-03-0{number}T15:30:00+00:00"


def play(folder, games, memory=None, first=1):
    with closing(Store(folder)) as store:
        entries = [Entry(started(n), e) for n, game in enumerate(games, first) for e in game]
        store.write(entries, memory or store.memory)


@pytest.fixture
def folder(tmp_path):
    """It has every kind of file that can hold a game."""
    play(tmp_path, GAMES, Memory(set_aside=tuple(GAMES[1]), series=((), ())))
    resumed(tmp_path)  # That takes a snapshot.
    for name in "replaced-1", "snapshot.old", "damaged-1":
        shutil.copy(tmp_path / FILE_NAME, tmp_path / f"{FILE_NAME}.{name}")
    with (tmp_path / f"{FILE_NAME}.damaged-1").open("r+b") as damaged:
        damaged.write(b"rubbish")
    for name in "crash-1.txt", "statistics.json", "..transfer.sqlite3.x":
        (tmp_path / name).write_text(" ".join(NAMES))
    assert len(holding(tmp_path, "Bernardo")) == 8
    return tmp_path


def holding(folder, text):
    return [path.name for path in folder.iterdir() if text.encode() in path.read_bytes()]


def is_whole(path):
    with open_reader(path) as reader:
        return check_whole(reader.sql, path) is None


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_deleted_game_is_in_no_file_and_the_others_are_whole(folder, number):
    forgetting.delete_game(folder, number, started(number))
    assert holding(folder, NAMES[number - 1]) == holding(folder, started(number)) == []
    others = [game for n, game in enumerate(GAMES, 1) if n != number]
    assert histories(folder) == others
    assert is_whole(folder / FILE_NAME)
    assert is_whole(folder / f"{FILE_NAME}.replaced-1")
    assert resumed(folder) == ([] if number == 3 else GAMES[2])

    play(folder, [new := random_game(9)], first=4)
    assert histories(folder) == [*others, new]
    zeroed(7)(folder)
    assert histories(folder) == [*others, new], "a new snapshot guards them"
    assert holding(folder, NAMES[number - 1]) == []


def test_a_damaged_copy_that_lacks_the_game_is_left_for_salvage(folder):
    play(folder, [random_game(9)[:9]], first=4)
    forgetting.delete_game(folder, 4, started(4))
    assert (folder / f"{FILE_NAME}.damaged-1").exists()


def test_the_same_request_twice_deletes_one_game(folder):
    forgetting.delete_game(folder, 1, started(1))
    for number, at in (1, started(1)), (1, None), (3, started(3)), (0, None):
        with pytest.raises(ChangedError):
            forgetting.delete_game(folder, number, at)
    assert histories(folder) == GAMES[1:]


def test_what_only_the_snapshot_had_of_the_other_games_is_not_lost_with_it(tmp_path):
    play(tmp_path, games := [random_game(1), random_game(2), GAMES[2]])
    assert (tmp_path / SNAPSHOT_NAME).exists()
    zeroed(8)(tmp_path)
    forgetting.delete_game(tmp_path, 3, started(3))
    assert histories(tmp_path) == games[:2]
    assert holding(tmp_path, NAMES[2]) == []


def test_deleting_all_keeps_only_the_settings(folder):
    play(folder, [], Memory(preferences=(dim := {"lights.brightness": Preference("0.2", "0.5")})))
    forgetting.delete_all_games(folder)
    assert [holding(folder, name) for name in NAMES] == [[]] * 3
    with closing(Store(folder)) as store:
        assert (store.history, store.memory.preferences) == ((), dim)
    play(folder, GAMES[:1])
    assert histories(folder) == GAMES[:1]


def seatings(folder):
    return [e.names for game in histories(folder) for e in game if isinstance(e, Seated)]


def test_a_renamed_player_has_the_new_name_everywhere(folder):
    seat = {"names.blue": Preference("Bernardo", "")}
    play(folder, [], Memory(preferences=seat, set_aside=tuple(GAMES[1])))
    forgetting.rename_player(folder, "BERNARDO", "Anabela")
    assert [names["red"] for names in seatings(folder)] == ["Anabela", "Anabela", "Cecilia"]
    assert holding(folder, "Bernardo") == [f"{FILE_NAME}.damaged-1"]
    assert is_whole(folder / FILE_NAME)
    with closing(Store(folder)) as store:
        assert store.memory.preferences["names.blue"].value == "Anabela"
    with pytest.raises(ChangedError):
        forgetting.rename_player(folder, "Bernardo", "Bo")


def test_two_who_differ_by_capitals_and_have_met_are_renamed_apart(tmp_path):
    play(tmp_path, [random_game(1, names={"red": "Jo", "blue": "JO"})[:5]])
    forgetting.rename_player(tmp_path, "JO", "Joana")
    assert seatings(tmp_path) == [{"red": "Jo", "blue": "Joana"}]

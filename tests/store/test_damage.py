"""Damage with no snapshot to help: what is lost, what is said, and that play goes on."""

from contextlib import closing
from random import Random

import pytest

from support.browser_games import random_game, store_games
from support.stores import AT, PAGE, histories, overwrite, resumed, save, sql, table_on, zeroed
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory

TURN = "position red=T5,H,H,H blue=T20,H,H,H turn=red\npop 3\nlift T5\nplace T8\nwait 1s\n"
PLAYED = [random_game(seed) for seed in range(3)]
GAMES = [game[:100] for game in PLAYED]


def by_sql(statement):
    return lambda folder: sql(folder, statement)


NOISE = overwrite(lambda data: Random(0).randbytes(len(data)))
LOST, UNROLLED = "phase=setup", "phase=pop turn=red red=T5,H,H,H"
UNMOVED, WHOLE = "phase=move die=3 red=T5,H,H,H", "turn=blue red=T8,H,H,H"
DAMAGE = {
    "noise": (NOISE, LOST),
    "truncated": (overwrite(lambda data: data[:5000]), LOST),
    "zeroed events": (zeroed(2), LOST),
    "bad text": (overwrite(lambda data: data.replace(b"rolled", b"r\xffll\xfed")), UNROLLED),
    "another die": (overwrite(lambda data: data.replace(b'"die":3', b'"die":2')), UNROLLED),
    "bad json": (by_sql("UPDATE events SET event = '{' WHERE number = 2"), UNROLLED),
    "lost event": (by_sql("DELETE FROM events WHERE number = 2"), UNROLLED),
    "lost last event": (by_sql("DELETE FROM events WHERE number = 3"), UNMOVED),
    "moved last event": (by_sql("UPDATE events SET game = 3 WHERE number = 3"), UNMOVED),
    "added event": (
        by_sql("""INSERT INTO events VALUES (1, 4, '', '{"event":"undone"}', 0)"""),
        WHOLE,
    ),
    "no table": (by_sql("DROP TABLE memory"), WHOLE),
    "no head": (by_sql("DELETE FROM head"), WHOLE),
    "no list of games": (by_sql("DELETE FROM games"), WHOLE),
    "another fault": (
        by_sql("""REPLACE INTO memory VALUES ('faults', '[{"holes":["T1"]}]')"""),
        WHOLE,
    ),
    "another program's": (by_sql("PRAGMA application_id = 7"), WHOLE),
    "schema": (overwrite(lambda data: data.replace(b"TABLE games", b"T\xc1BLE games")), WHOLE),
    "zeroed first page": (zeroed(1), LOST),
    "emptied": (overwrite(lambda data: b""), LOST),
}


@pytest.mark.parametrize(("damage", "left"), DAMAGE.values(), ids=DAMAGE)
def test_the_board_starts_with_what_is_left_and_the_file_is_kept(tmp_path, caplog, damage, left):
    folder = tmp_path / "games, #1 ? ação"
    table_on(folder).play(f"{TURN}powercut")
    earlier = folder / f"{FILE_NAME}.damaged-1"
    earlier.write_text("an earlier one")
    damage(folder)
    damaged = (folder / FILE_NAME).read_bytes()
    table = table_on(folder)
    table.play(f"expect {left} faults=-")
    assert "The store is damaged" in caplog.text
    caplog.clear()
    table.play(f"{TURN}powercut\npoweron\nexpect red=T8,H,H,H")
    assert "damaged" not in caplog.text
    assert (folder / f"{FILE_NAME}.damaged-2").read_bytes() == damaged
    assert earlier.read_text() == "an earlier one"


@pytest.mark.posix
@pytest.mark.parametrize(
    "mishap", [NOISE, lambda folder: (folder / FILE_NAME).unlink(), DAMAGE["lost event"][0]]
)
def test_a_store_damaged_in_mid_game_is_given_the_whole_game_again(tmp_path, mishap):
    table = table_on(tmp_path)
    table.play(f"{TURN}ignore T1")
    mishap(tmp_path)
    table.play("pop 1\nlift T20\nplace T21\nwait 1s\npowercut\npoweron")
    table.play("expect red=T8,H,H,H blue=T21,H,H,H faults=T1")
    assert [len(game) for game in histories(tmp_path)] == [5]


@pytest.fixture
def three_games(tmp_path):
    store_games(tmp_path, GAMES)
    return tmp_path


def test_a_game_that_was_cut_back_goes_on_and_still_says_so(three_games, caplog):
    sql(three_games, "UPDATE events SET at = 'x' WHERE game = 3 AND number = 50")
    assert resumed(three_games) == GAMES[2][:49]
    assert "game 3 was cut back to before event 50" in caplog.text
    save(three_games, GAMES[2][49:])
    assert histories(three_games) == GAMES
    with open_stored_games(three_games) as stored:
        said = [stored.game(number).summary().get("damaged_from") for number in (1, 2, 3)]
    assert said == [None, None, 50]


def test_a_wholly_lost_game_keeps_its_number_and_no_other_is_resumed(three_games, caplog):
    sql(three_games, "DELETE FROM events WHERE game = 3")
    assert resumed(three_games) == []
    assert "game 3 is damaged" in caplog.text
    save(three_games, GAMES[0])
    assert histories(three_games) == [*GAMES[:2], [], GAMES[0]]


def test_a_bad_page_costs_only_the_game_on_that_page(three_games):
    data = (three_games / FILE_NAME).read_bytes()
    [(crc,)] = sql(three_games, "SELECT checksum FROM events WHERE game = 2 AND number = 50")
    zeroed(data.index(crc.to_bytes(4)) // PAGE + 1)(three_games)
    assert resumed(three_games) == GAMES[2]
    first, second, third = histories(three_games)
    assert first == GAMES[0]
    assert second == GAMES[1][: min(len(second), 49)]
    assert third == GAMES[2]


def test_a_write_that_would_land_on_the_current_game_is_noticed(tmp_path):
    save(tmp_path, GAMES[0][:15])
    # Bytes 5 and 6 of a page say where its rows begin. SQLite adds the next one just before that.
    start = PAGE + 5
    overwrite(lambda data: data[:start] + (PAGE - 200).to_bytes(2) + data[start + 2 :])(tmp_path)
    save(tmp_path, GAMES[0][15:16])
    assert histories(tmp_path) == [GAMES[0][:16]]


def test_a_header_that_forbids_writing_is_damage(three_games):
    overwrite(lambda data: data[:18] + b"\3" + data[19:])(three_games)
    save(three_games, PLAYED[2][100:110])
    assert histories(three_games) == [*GAMES[:2], PLAYED[2][:110]]


def test_a_file_swapped_in_mid_game_loses_neither_its_games_nor_that_one(three_games):
    save(three_games / "other", GAMES[0][:10])
    with closing(Store(three_games)) as store:
        (three_games / "other" / FILE_NAME).replace(three_games / FILE_NAME)
        store.write([Entry(AT, PLAYED[2][100])], Memory())
    assert histories(three_games) == [GAMES[0][:10], PLAYED[2][:101]]


def test_a_users_own_index_and_vacuum_are_not_damage(three_games, caplog):
    sql(three_games, "CREATE INDEX by_time ON events (at)")
    sql(three_games, "VACUUM")
    save(three_games, PLAYED[2][100:110])
    assert resumed(three_games) == PLAYED[2][:110]
    assert caplog.text == ""

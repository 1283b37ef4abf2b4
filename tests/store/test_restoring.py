"""A backup is put in the store's place while a game is being played."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from support.browser_games import random_game
from support.stores import histories, save, table_on
from troubleboard.store import store
from troubleboard.store.schema import FILE_NAME

FIRST_TURN = "position red=T5,H,H,H blue=T20,H,H,H turn=red\npop 1\nlift T5\nplace T6\nwait 1s"
SECOND_TURN = "pop 2\nlift T20\nplace T22\nwait 1s"


def other_games(folder):
    for seed in range(3):
        save(folder, random_game(seed))


def as_many_writes(folder):
    """SQLite's own change counter is then the same, and so cannot tell the files apart."""
    table_on(folder).play(f"{FIRST_TURN.replace('T20', 'T15')}\npowercut")


def format_1(folder):
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("fixtures") / "format-1.sqlite3", folder / FILE_NAME)


def by_sqlite(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as live:
        old.backup(live)


def assert_all_is_kept(table, folder, backed_up, caplog):
    table.play(f"{SECOND_TURN}\nexpect faults=-\npowercut\npoweron")
    table.play("expect red=T6,H,H,H blue=T22,H,H,H\npowercut")
    assert histories(folder) == [*backed_up, list(table.stage.daemon.table.view.history)]
    assert "The store was replaced" in caplog.text
    assert "damaged" not in caplog.text
    assert list(folder.glob("*damaged*")) == []


@pytest.mark.parametrize("make_backup", [other_games, as_many_writes, format_1])
@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.move, by_sqlite])
def test_the_game_on_the_board_is_added_to_it(tmp_path, caplog, make_backup, restore):
    backup, live = tmp_path / "backup", tmp_path / "live"
    make_backup(backup)
    backed_up, table = histories(backup), table_on(live)
    table.play(FIRST_TURN)
    restore(backup / FILE_NAME, live / FILE_NAME)
    assert_all_is_kept(table, live, backed_up, caplog)


def test_an_earlier_copy_of_this_game_is_brought_up_to_date(tmp_path, caplog):
    table, (position, _, rest) = table_on(tmp_path), FIRST_TURN.partition("\n")
    table.play(position)
    backup = (tmp_path / FILE_NAME).read_bytes()
    table.play(rest)
    (tmp_path / FILE_NAME).write_bytes(backup)
    assert_all_is_kept(table, tmp_path, [], caplog)


def test_a_write_that_had_failed_is_not_taken_to_be_in_the_backup(tmp_path, caplog, monkeypatch):
    backup, live = tmp_path / "backup", tmp_path / "live"
    for seed in range(9):
        save(backup, random_game(seed)[:5])
    table = table_on(live)
    table.play(FIRST_TURN.partition("\nlift")[0])
    with monkeypatch.context() as failing:
        failing.setattr(store, "append", lambda *_: (tmp_path / "no such file").read_text())
        table.play("lift T5\nplace T6\nwait 1s\nexpect faults=storage")
    shutil.copyfile(backup / FILE_NAME, live / FILE_NAME)
    assert_all_is_kept(table, live, histories(backup), caplog)

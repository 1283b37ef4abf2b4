import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from support.browser_games import random_game
from support.page import prefer, report_of
from support.stores import read_only, resumed, save, table_on
from troubleboard.sim.script.replay import Replay
from troubleboard.store.errors import StoreError
from troubleboard.store.folder import LOCK_NAME
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.store import Store
from troubleboard.store.writing import transaction

TURN = "position red=T5,H,H,H blue=T20,H,H,H turn=red\npop 3\nlift T5\nplace T8\nwait 1s\n"


@pytest.fixture
def played(tmp_path):
    folder = tmp_path / "games, #1 ? ação"
    table_on(folder).play(f"{TURN}powercut")
    return folder


def test_commits_are_fully_synchronous(tmp_path):
    save(tmp_path, [])
    with transaction(tmp_path / FILE_NAME) as reader:
        assert reader.sql.execute("PRAGMA synchronous").fetchone() == (3,)
        assert reader.sql.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_start_up_does_not_grow_with_the_store(tmp_path, monkeypatch):
    def steps_of_sqlite(games):
        save(tmp_path / str(games), random_game(0)[:10] * games)
        resumed(tmp_path / str(games))  # This takes the first snapshot.
        steps, connect = [], sqlite3.connect

        def counting(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_progress_handler(lambda: steps.append(1), 1)
            return connection

        with monkeypatch.context() as patched:
            patched.setattr(sqlite3, "connect", counting)
            assert len(resumed(tmp_path / str(games))) == 10
        return len(steps)

    assert 0 < steps_of_sqlite(200) <= steps_of_sqlite(4) + 10


def test_a_damaged_lock_file_is_no_obstacle(played):
    (played / LOCK_NAME).write_text("rubbish")
    table_on(played).play("pop 1\nexpect red=T8,H,H,H faults=-")


def test_a_second_daemon_is_refused_until_the_first_lets_go(played):
    with closing(Store(played)), pytest.raises(StoreError, match="another troubleboard"):
        Store(played)
    with closing(Store(played)) as store:
        assert len(store.history) == 3


def test_a_folder_that_cannot_be_made_is_a_fault_until_it_can(tmp_path):
    (tmp_path / "disk").write_text("not a folder")
    table = table_on(tmp_path / "disk" / "state")
    table.play("place RH1\nplace RH2\nplace RH3\nplace RH4")
    table.play("place BH1\nplace BH2\nplace BH3\nplace BH4\npop 3\nexpect die=3 faults=storage")
    (tmp_path / "disk").unlink()
    table.play("wait 1s\npop 5\nexpect faults=-\npowercut\npoweron\nexpect phase=pop turn=blue")


def test_a_store_that_opens_late_gives_back_its_game_and_settings(tmp_path):
    disk, away = tmp_path / "disk", tmp_path / "away"
    table = table_on(disk / "state")
    table.play(f"{TURN}ignore T1")
    prefer(table, {"names.red": "Ana"})
    table.play("powercut")
    disk.rename(away)
    disk.write_text("not mounted yet")
    table.play("poweron\nexpect phase=setup faults=storage")
    disk.unlink()
    away.rename(disk)
    prefer(table, {"lights.hints": "none"})
    for script in ("wait 1s\npop 2", "powercut\npoweron"):
        state = table.play(f"{script}\nexpect turn=blue die=2 red=T8,H,H,H faults=T1 alarms=0")
        assert (state["settings"]["names.red"], state["settings"]["lights.hints"]) == (
            "Ana",
            "none",
        )
        assert Replay().play(report_of(table))["die"] == 2


@pytest.mark.posix
def test_a_read_only_store_resumes_its_game_and_catches_up_when_it_can():
    with TemporaryDirectory() as name:
        table = table_on(Path(name))
        table.play(f"{TURN}powercut")
        with read_only(Path(name)):
            table.play("poweron\npop 2\nexpect red=T8,H,H,H die=2 faults=storage")
        table.play("lift T20\nplace T22\nwait 1s\nexpect faults=-\npowercut\npoweron")
        table.play("expect blue=T22,H,H,H turn=red\npowercut")


def test_a_preference_lasts_until_the_configuration_changes_its_mind():
    table = Replay()
    prefer(table, {"lights.brightness": "0.2", "lights.hints": "none"})
    settings = table.play("powercut\nset lights.hints=coach\npoweron")["settings"]
    assert (settings["lights.brightness"], settings["lights.hints"]) == ("0.2", "coach")
    assert table.play("set brightness=0.5")["settings"]["lights.brightness"] == "0.5"

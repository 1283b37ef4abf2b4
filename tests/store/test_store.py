import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from support.page import prefer, report_of
from support.stores import table_on
from troubleboard.sim.replay import Replay
from troubleboard.store.database import FILE_NAME, StoreError
from troubleboard.store.games import open_stored_games
from troubleboard.store.store import LOCK_NAME, Store

FIXTURES = Path(__file__).parent / "fixtures"
TURN = "position red=T5,H,H,H blue=T20,H,H,H turn=red\npop 3\nlift T5\nplace T8\nwait 1s\n"


def sql(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def played(tmp_path):
    folder = tmp_path / "games, #1 ? ação"
    table_on(folder).play(f"{TURN}powercut")
    return folder


def test_the_first_format_opens_whole(tmp_path):
    shutil.copy(FIXTURES / "format-1.sqlite3", tmp_path / FILE_NAME)
    with open_stored_games(tmp_path) as history:
        records = [history.game(number) for number in range(1, len(history) + 1)]
    kinds = {type(entry.event).__name__.lower() for record in records for entry in record.entries}
    assert kinds == {
        *("started", "seated", "rolled", "chose", "moved", "retracted"),
        *("undone", "restored", "left", "joined", "abandoned"),
    }
    assert [(len(r.entries), r.games[-1].places) for r in records] == [
        (195, ("blue",)),
        (12, ()),
        (5, ()),
    ]
    table = table_on(tmp_path)
    table.stage.board.stand(["T8", "RH1", "RH2", "RH3", "BH1", "BH2", "BH3", "BH4"])
    state = table.play("wait 1s\nexpect place=T5")
    assert (state["phase"], state["turn"], state["die"]) == ("move", "red", 3)
    assert state["pegs"] == {"red": ["T5", "H", "H", "H"], "blue": ["T8", "H", "H", "H"]}
    assert (state["names"], state["rules"]["overshoot"]) == ({"red": "João"}, "bounce")
    assert (state["faults"], state["settings"]["lights.brightness"]) == (["T12", "BH"], "0.25")
    assert list(tmp_path.glob("*damaged*")) == []


def test_commits_are_fully_synchronous(tmp_path):
    with closing(Store(tmp_path)) as store:
        assert store._connected()._sql.execute("PRAGMA synchronous").fetchone()[0] >= 2


def overwrite(folder, change):
    path = folder / FILE_NAME
    path.write_bytes(change(path.read_bytes()))


DAMAGE = {
    "noise": lambda folder: overwrite(folder, lambda data: Random(0).randbytes(len(data))),
    "truncated": lambda folder: overwrite(folder, lambda data: data[:5000]),
    "zeroed pages": lambda folder: overwrite(folder, lambda data: data[:4096] + bytes(8192)),
    "bad text": lambda folder: overwrite(
        folder, lambda data: data.replace(b"rolled", b"r\xffll\xfed")
    ),
    "no table": lambda folder: sql(folder, "DROP TABLE memory"),
    "bad json": lambda folder: sql(folder, "UPDATE events SET event = '{' WHERE number = 2"),
    "lost event": lambda folder: sql(folder, "DELETE FROM events WHERE number = 2"),
    "bad die": lambda folder: sql(
        folder, """UPDATE events SET event = replace(event, ':3', ':9')"""
    ),
    "bad choice": lambda folder: sql(
        folder,
        """UPDATE events SET event = '{"event":"chose","move":["T1","T2",null]}' WHERE number=3""",
    ),
    "fault across Homes": lambda folder: sql(
        folder, """REPLACE INTO memory VALUES ('faults', '[{"holes": ["T1", "T2"]}]')"""
    ),
    "bad fault": lambda folder: sql(
        folder, """REPLACE INTO memory VALUES ('faults', '[{"holes": ["T99"]}]')"""
    ),
    "another program's": lambda folder: sql(folder, "PRAGMA application_id = 7"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_store_is_moved_aside_and_the_board_starts(played, damage):
    earlier = played / f"{FILE_NAME}.damaged-1"
    earlier.write_text("an earlier one")
    damage(played)
    damaged = (played / FILE_NAME).read_bytes()
    table = table_on(played)
    table.play("expect phase=setup faults=-")
    table.play(f"{TURN}powercut\npoweron\nexpect red=T8,H,H,H")
    assert (played / f"{FILE_NAME}.damaged-2").read_bytes() == damaged
    assert earlier.read_text() == "an earlier one"


@pytest.mark.posix
@pytest.mark.parametrize("mishap", [DAMAGE["noise"], lambda folder: (folder / FILE_NAME).unlink()])
def test_a_store_lost_in_mid_game_is_begun_again_with_the_whole_game(tmp_path, mishap):
    table = table_on(tmp_path)
    table.play(f"{TURN}ignore T1")
    mishap(tmp_path)
    table.play("pop 1\nlift T20\nplace T21\nwait 1s\npowercut\npoweron")
    table.play("expect red=T8,H,H,H blue=T21,H,H,H faults=T1")


def test_a_damaged_lock_file_is_no_obstacle(played):
    (played / LOCK_NAME).write_text("rubbish")
    table_on(played).play("pop 1\nexpect red=T8,H,H,H faults=-")


def test_a_newer_store_is_left_untouched(played):
    sql(played, "PRAGMA user_version = 2")
    newer = (played / FILE_NAME).read_bytes()
    with pytest.raises(StoreError, match=r"newer troubleboard.*Upgrade"):
        Store(played)
    with pytest.raises(StoreError, match="newer troubleboard"), open_stored_games(played):
        pass
    assert (played / FILE_NAME).read_bytes() == newer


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
    @contextmanager
    def read_only(folder):
        paths, user = [folder, *folder.iterdir()], os.geteuid()
        for path in paths:
            path.chmod(0o555)
        os.seteuid(user or 65534)  # Root may write anywhere.
        try:
            yield
        finally:
            os.seteuid(user)
            for path in paths:
                path.chmod(0o755)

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

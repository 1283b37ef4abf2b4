"""Every released format opens, format 1 migrates, and a newer one is refused."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import pytest

from support.stores import histories, read_only, resumed, sql, table_on, zeroed
from troubleboard.game import events
from troubleboard.store.errors import StoreError
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME
from troubleboard.store.store import Store

FIXTURES = Path(__file__).parent / "fixtures"
LAST_PAGES_ROW_COUNT = 7 * 4096 + 4


def copy_fixture(folder, version):
    return Path(shutil.copy(FIXTURES / f"format-{version}.sqlite3", folder / FILE_NAME))


def test_the_first_format_opens_whole(tmp_path):
    copy_fixture(tmp_path, 1)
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
    state = table.play("wait 1s\nexpect lift=T8,BH place=T5,T8,BH")  # A capture is being undone.
    assert (state["phase"], state["turn"], state["die"]) == ("move", "red", 3)
    assert state["pegs"] == {"red": ["T5", "H", "H", "H"], "blue": ["T8", "H", "H", "H"]}
    assert (state["names"], state["rules"]["overshoot"]) == ({"red": "João"}, "bounce")
    assert (state["faults"], state["settings"]["lights.brightness"]) == (["T12", "BH"], "0.25")
    assert list(tmp_path.glob("*damaged*")) == []


def test_the_second_format_opens_whole(tmp_path, caplog):
    before = copy_fixture(tmp_path, 2).read_bytes()
    games = histories(tmp_path)
    kinds = {type(event) for game in games for event in game}
    assert kinds == set(get_args(events.Event)) - {events.InLight}
    assert [len(game) for game in games] == [195, 17, 4, 2]
    with open_stored_games(tmp_path) as stored:
        assert [stored.game(n).damaged_from for n in (1, 2, 3, 4)] == [0, 0, 5, 0]
    with closing(Store(tmp_path)) as store:
        assert (list(store.history), list(store.memory.set_aside)) == (games[1], games[3])
        assert store.memory.preferences["names.red"].value == "João"
    assert caplog.text == ""
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_the_third_format_opens_whole(tmp_path, caplog):
    copy_fixture(tmp_path, 3)
    with open_stored_games(tmp_path) as stored:
        first, second = (stored.game(number).summary() for number in (1, 2))
    assert first["in_light"] == ["red", "blue"]
    assert first["position"] == "red=T17,T5 blue=H,H turn=blue"
    assert second["in_light"] == ["blue"]
    assert second["position"] == "red=H,H,H,H blue=T14,H,H,H turn=blue"
    with closing(Store(tmp_path)) as store:
        assert store.memory.reseated == {"green"}
    assert caplog.text == ""


def test_format_2_becomes_format_3_at_the_first_write_and_keeps_every_game(tmp_path, caplog):
    copy_fixture(tmp_path, 2)
    games = histories(tmp_path)
    with closing(Store(tmp_path)) as store:
        store.write([Entry.now(events.InLight(("red",)))], store.memory)
    games[1].append(events.InLight(("red",)))
    assert histories(tmp_path) == games
    assert sql(tmp_path, "PRAGMA user_version") == [(3,)]
    assert caplog.text == ""


@pytest.mark.posix
def test_format_1_is_migrated_by_the_daemon_alone_and_keeps_its_rows_and_mode(tmp_path, caplog):
    path = copy_fixture(tmp_path, 1)
    path.chmod(0o640)
    before, rows = path.read_bytes(), sql(tmp_path, "SELECT * FROM events")
    games = histories(tmp_path)
    assert path.read_bytes() == before
    assert resumed(tmp_path) == games[-1]
    assert sql(tmp_path, "PRAGMA user_version") == [(3,)]
    assert sql(tmp_path, "SELECT game, number, at, event FROM events") == rows
    assert caplog.text == ""
    assert {file.name for file in tmp_path.iterdir()} == {"daemon.lock", FILE_NAME, SNAPSHOT_NAME}
    assert path.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / SNAPSHOT_NAME).stat().st_mode & 0o777 == 0o640


@pytest.mark.posix
def test_format_1_on_a_read_only_disk_resumes_and_migrates_when_it_can():
    with TemporaryDirectory() as name:
        folder = Path(name)
        before = copy_fixture(folder, 1).read_bytes()
        with read_only(folder):
            games, store = histories(folder), Store(folder)
            assert list(store.history) == games[-1]
        assert (folder / FILE_NAME).read_bytes() == before
        with closing(store):
            store.write([Entry.now(events.Restored())], store.memory)
        assert histories(folder) == [*games[:-1], [*games[-1], events.Restored()]]


def test_format_1_with_rows_gone_from_a_page_is_kept_and_named(tmp_path, caplog):
    path = copy_fixture(tmp_path, 1)
    data = bytearray(path.read_bytes())
    data[LAST_PAGES_ROW_COUNT] -= 1
    path.write_bytes(data)
    assert (len(resumed(tmp_path)), "damaged" in caplog.text) == (4, True)
    assert (tmp_path / f"{FILE_NAME}.damaged-1").read_bytes() == data


@pytest.mark.parametrize("page", range(4, 8))
def test_format_1_with_a_bad_page_loses_only_the_rest_of_that_game(tmp_path, caplog, page):
    copy_fixture(tmp_path, 1)
    games = histories(tmp_path)
    zeroed(page)(tmp_path)
    assert resumed(tmp_path) == games[-1]
    assert "The store is damaged" in caplog.text
    first, *others = histories(tmp_path)
    assert first == games[0][: min(len(first), 194)]
    assert others == games[1:]


def test_format_1_waits_for_room_to_migrate(tmp_path, monkeypatch, caplog):
    before, usage = copy_fixture(tmp_path, 1).read_bytes(), shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=len(before)))
    assert len(resumed(tmp_path)) == 5
    assert ("no room" in caplog.text, (tmp_path / FILE_NAME).read_bytes()) == (True, before)


@pytest.mark.parametrize("game", [1, 2, 3])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET event = '{' WHERE",
        "DELETE FROM events WHERE",
        """UPDATE events SET event = '{"event":"left","colour":"yellow"}' WHERE""",
    ],
)
def test_format_1_with_a_damaged_game_migrates_with_the_others_whole(tmp_path, game, damage):
    copy_fixture(tmp_path, 1)
    games = histories(tmp_path)
    sql(tmp_path, f"{damage} game = {game} AND number = 4")
    del games[game - 1][3:]
    assert (resumed(tmp_path), histories(tmp_path)) == (games[-1], games)
    with open_stored_games(tmp_path) as stored:
        assert stored.game(game).summary()["damaged_from"] == 4


@pytest.mark.parametrize("version", [4, 6, 99, 999])
@pytest.mark.parametrize("change", ["SELECT 1", "DROP TABLE head"])
def test_a_newer_store_is_left_untouched(tmp_path, version, change):
    path = copy_fixture(tmp_path, 2)
    sql(tmp_path, change)
    sql(tmp_path, f"PRAGMA user_version = {version}")
    newer = path.read_bytes()
    with pytest.raises(StoreError, match=r"newer troubleboard.*Upgrade"):
        Store(tmp_path)
    with pytest.raises(StoreError, match="newer troubleboard"), open_stored_games(tmp_path):
        pass
    assert path.read_bytes() == newer


def test_format_1_opens_whatever_lower_number_it_carries(tmp_path):
    copy_fixture(tmp_path, 1)
    games = histories(tmp_path)
    sql(tmp_path, "PRAGMA user_version = 0")
    assert resumed(tmp_path) == games[-1]
    assert histories(tmp_path) == games

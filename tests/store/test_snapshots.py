"""When a snapshot is taken, what it saves, and whose games it must leave alone."""

import os
import shutil
import threading
from contextlib import closing
from random import Random

import pytest

from support.browser_games import random_game, store_games
from support.stores import AT, histories, overwrite, resumed, save, sql, table_on, zeroed
from troubleboard.game.events import Abandoned
from troubleboard.store import snapshots
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference

A, B, C, D = ([*random_game(seed)[:60], Abandoned()] for seed in range(4))
MEMORY = Memory(preferences={"names.red": Preference("Ana", "")})
RED_WINS = "position red=F4,F3,F2,T27 blue=T9,H,H,H turn=red\npop 1\nlift T27\nplace RF1\nwait 1s"

EMPTIED = overwrite(lambda data: b"")
DAMAGE = {
    "emptied": EMPTIED,
    "noise": overwrite(lambda data: Random(0).randbytes(len(data))),
    "zeroed header": overwrite(lambda data: bytes(100) + data[100:]),
    "cut in its header": overwrite(lambda data: data[:50]),
    "cut in half": overwrite(lambda data: data[: len(data) // 2]),
    "cut by a byte": overwrite(lambda data: data[:-1]),
    "other dice": overwrite(lambda data: data.replace(b'"die":3', b'"die":2')),
} | {f"zeroed page {page}": zeroed(page) for page in range(1, 9)}


def write(store, changes):
    store.write([Entry(AT, change) for change in changes], store.memory)


def in_snapshot(folder):
    """The games that would be left if the file were lost."""
    copy = shutil.copytree(folder, folder / "copy", ignore=shutil.ignore_patterns("copy"))
    EMPTIED(copy)
    games = histories(copy)
    shutil.rmtree(copy)
    return games


def wait_for_snapshot(store):
    for job in store._snapshots._jobs:
        job.result(timeout=30)


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_no_game_that_had_ended_is_lost(tmp_path, damage, is_running):
    save(tmp_path, [*A, *B], MEMORY)
    if not is_running:
        damage(tmp_path)
        assert histories(tmp_path) == [A, B]
    with closing(Store(tmp_path)) as store:
        if is_running:
            damage(tmp_path)
        assert store.memory == MEMORY
        write(store, C[:5])
    assert histories(tmp_path) == [A, B, C[:5]]


def test_a_win_is_followed_by_a_snapshot_and_a_move_is_not(tmp_path):
    table = table_on(tmp_path)
    table.play("position red=T5,H blue=T9,H turn=red\npop 1\nlift T5\nplace T6\nwait 1s\npowercut")
    assert not (tmp_path / SNAPSHOT_NAME).exists()
    table.play(f"poweron\n{RED_WINS}\nexpect phase=over\npowercut")
    assert in_snapshot(tmp_path) == histories(tmp_path)


@pytest.mark.parametrize("has_older_snapshot", [False, True])
def test_games_that_no_snapshot_has_get_one_after_the_start(
    tmp_path, monkeypatch, has_older_snapshot
):
    monkeypatch.setattr(snapshots, "_SECONDS_FOR_FIRST_FRAME", 600)
    save(tmp_path, A)
    if not has_older_snapshot:
        (tmp_path / SNAPSHOT_NAME).unlink()
    store_games(tmp_path, [B, C[:5]])
    files = {file.name: file.read_bytes() for file in tmp_path.glob("*games*")}
    with closing(Store(tmp_path)):
        assert {file.name: file.read_bytes() for file in tmp_path.glob("*games*")} == files
    assert in_snapshot(tmp_path)[:2] == [A, B]


def test_a_game_that_may_have_gone_on_since_the_snapshot_says_so(tmp_path, caplog):
    save(tmp_path, [*A, *B[:20]])
    save(tmp_path, B[20:30])
    EMPTIED(tmp_path)
    assert resumed(tmp_path) == B[:20]
    assert "game 2 was cut back to before event 21" in caplog.text
    with open_stored_games(tmp_path) as stored:
        assert [stored.game(number).damaged_from for number in (1, 2)] == [0, 21]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET at = 'x' WHERE game = 1 AND number = 9",
        "DELETE FROM events WHERE game = 1 AND number = 61",
        "DELETE FROM games WHERE game = 1",
    ],
)
def test_a_damaged_file_is_repaired_and_never_replaces_the_snapshot(tmp_path, damage):
    save(tmp_path, [*A, *B])
    good = (tmp_path / SNAPSHOT_NAME).read_bytes()
    sql(tmp_path, damage)
    with closing(Store(tmp_path)) as store:
        write(store, C)
        wait_for_snapshot(store)
        assert (tmp_path / SNAPSHOT_NAME).read_bytes() == good
        write(store, D[:5])
    assert (tmp_path / f"{FILE_NAME}.damaged-1").exists()
    assert in_snapshot(tmp_path)[:3] == [A, B, C]


def test_a_damaged_snapshot_costs_nothing_and_is_replaced(tmp_path):
    save(tmp_path, [*A, *B])
    (tmp_path / SNAPSHOT_NAME).write_bytes(b"rubbish" * 1000)
    assert resumed(tmp_path) == B
    assert in_snapshot(tmp_path) == [A, B]


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("backed_up", [[], [A], [A, B[:9]], [C], [C, D, A], [A, C, D]])
def test_deleted_or_replaced_games_do_not_come_back(tmp_path, backed_up, is_running):
    def restore():
        (live / FILE_NAME).unlink()
        if backed_up:
            shutil.copy(backup / FILE_NAME, live)

    backup, live = tmp_path / "backup", tmp_path / "live"
    for game in backed_up:
        save(backup, game)
    save(live, [*A, *B])
    save(live, D[:3])
    if not is_running:
        restore()
        assert histories(live) == backed_up
    with closing(Store(live)) as store:
        if is_running:
            restore()
        write(store, D[3:5] if is_running else D[:5])
    assert histories(live) == [*backed_up, D[:5]]
    assert (live / f"{SNAPSHOT_NAME}.old").exists()
    EMPTIED(live)
    resumed(live)
    assert histories(live)[: len(backed_up)] == backed_up
    assert B not in histories(live)


def test_a_damaged_backup_is_not_mended_with_another_historys_games(tmp_path):
    store_games(tmp_path, [C, D, C])
    save(live := tmp_path / "live", [*A, *B])
    sql(tmp_path, "DELETE FROM events WHERE game = 2")
    sql(tmp_path, "DELETE FROM head")
    shutil.copy(tmp_path / FILE_NAME, live)
    assert resumed(live) == C
    assert histories(live) == [C, [], C]


@pytest.mark.parametrize("mishap", ["no room", "a folder in its place"])
def test_a_snapshot_that_fails_is_no_fault(tmp_path, monkeypatch, caplog, mishap):
    save(tmp_path, [])
    if mishap == "no room":
        usage = shutil.disk_usage(tmp_path)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=100_000))
    else:
        (tmp_path / SNAPSHOT_NAME).mkdir()
    table_on(tmp_path).play(f"{RED_WINS}\nwait 5s\nexpect phase=over faults=-\npowercut")
    assert "Cannot take a snapshot" in caplog.text
    assert list(tmp_path.glob(".*")) == []


def test_writes_go_on_in_the_middle_of_a_snapshot(tmp_path, monkeypatch):
    is_stuck, may_go_on, fsync = threading.Event(), threading.Event(), os.fsync

    def slow_fsync(descriptor):
        is_stuck.set()
        may_go_on.wait(30)
        fsync(descriptor)

    with closing(Store(tmp_path)) as store:
        monkeypatch.setattr(snapshots, "_PAGES_PER_STEP", 2)
        monkeypatch.setattr(os, "fsync", slow_fsync)
        write(store, A)
        assert is_stuck.wait(30)
        write(store, B[:5])
        assert not (tmp_path / SNAPSHOT_NAME).exists()
        may_go_on.set()
    assert in_snapshot(tmp_path) == [A, B[:5]]


def test_closing_gives_up_a_snapshot_that_takes_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr("troubleboard.store.store._SECONDS_FOR_LAST_SNAPSHOT", 0)
    with closing(Store(tmp_path)) as store:
        monkeypatch.setattr(os, "fsync", lambda _: store._snapshots._give_up.wait(30))
        write(store, A)
    assert {file.name for file in tmp_path.iterdir()} == {"daemon.lock", FILE_NAME}

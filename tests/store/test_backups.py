"""`trouble backup` and `trouble restore`."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from support.browser_games import random_game, store_games
from support.fake_pi_system import trouble
from support.stores import histories, resumed, save, sql, table_on, zeroed
from troubleboard.config import calibration
from troubleboard.game.events import Seated, Started
from troubleboard.layout.wiring import REFERENCE
from troubleboard.referee.faults import SensorFault
from troubleboard.store import backups, rows
from troubleboard.store.schema import FILE_NAME, FORMAT
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference
from troubleboard.web.pairing import add_phone, issue_key

OURS = [random_game(1, names={"red": "Ana"}), random_game(2)[:40]]
THEIRS = [random_game(3)]
WIRING = replace(REFERENCE, lights=REFERENCE.lights[::-1])
DIM = {"lights.brightness": Preference("0.2", "0.5")}


@pytest.fixture
def backup(tmp_path):
    store_games(folder := tmp_path / "ours", OURS)
    save(folder, [], Memory(preferences=DIM))
    (folder / calibration.FILE_NAME).write_bytes(calibration.encoded(WIRING))
    keys = [issue_key(folder), add_phone(folder, "")]
    said = trouble("backup", file := tmp_path / "ours.backup", "--state-dir", folder).output
    assert said == f"2 games backed up in {file}.\n"
    assert not [key for key in keys if key.encode() in file.read_bytes()]
    return file


@pytest.fixture
def theirs(tmp_path):
    save(folder := tmp_path / "theirs", THEIRS[0], Memory(faults=(SensorFault(("T5",)),)))
    return folder


def restore(file, folder):
    return trouble("restore", file, "--state-dir", folder)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def memory(folder):
    with closing(Store(folder)) as store:
        return store.memory


def edit(file, *statements):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.create_function("checksum", -1, rows.checksum)
        for statement in statements:
            connection.execute(statement)


def test_an_empty_board_gets_the_games_the_settings_and_the_calibration(backup, tmp_path):
    before = backup.read_bytes()
    assert restore(backup, new := tmp_path / "new").output == f"2 games restored to {new}.\n"
    assert histories(new) == OURS
    assert resumed(new) == OURS[1]
    assert memory(new).preferences == DIM
    assert calibration.calibrated_wiring(new) == WIRING
    assert backup.read_bytes() == before


def test_what_is_replaced_is_kept_and_can_be_restored_in_turn(backup, theirs):
    kept = Path(restore(backup, theirs).output.partition("kept as ")[2].strip())
    assert histories(theirs) == OURS
    assert memory(theirs).faults == (SensorFault(("T5",)),), "they are the hardware's"
    assert restore(kept, theirs).exit_code == 0
    assert histories(theirs) == THEIRS
    assert not (theirs / calibration.FILE_NAME).exists()
    assert [each.games for each in backups.replaced_in(theirs)] == [2, 1]


def test_a_backup_with_no_calibration_leaves_the_boards_own(backup, theirs, tmp_path):
    trouble("backup", file := tmp_path / "theirs.backup", "--state-dir", theirs)
    restore(file, tmp_path / "ours")
    assert calibration.calibrated_wiring(tmp_path / "ours") == WIRING


@pytest.mark.parametrize("number", [2, 3])
def test_a_plain_copy_of_a_released_store_is_a_backup(tmp_path, number):
    file = Path(__file__).with_name("fixtures") / f"format-{number}.sqlite3"
    (tmp_path / FILE_NAME).write_bytes(file.read_bytes())
    assert restore(file, tmp_path / "new").exit_code == 0
    assert histories(tmp_path / "new") == histories(tmp_path) != []


def bytes_changed(change):
    return lambda file: file.write_bytes(change(file.read_bytes()))


def edited(*statements):
    return lambda file: edit(file, *statements)


def calibrated_as(text):
    return edited(
        f"UPDATE calibration SET file = CAST('{text}' AS BLOB), checksum = checksum('{text}')"
    )


FLAWS = {
    "half": (bytes_changed(lambda data: data[: len(data) // 2]), "cut short"),
    "a page short": (bytes_changed(lambda data: data[:-4096]), "cut short"),
    "a byte short": (bytes_changed(lambda data: data[:-1]), "cut short"),
    "only a header": (bytes_changed(lambda data: data[:100]), "cut short"),
    "a changed name": (bytes_changed(lambda data: data.replace(b"Ana", b"Bia")), "damaged"),
    "a changed light": (bytes_changed(lambda data: data.replace(b"P2 P1", b"P1 P2")), "damaged"),
    "a lost event": (edited("DELETE FROM events WHERE game = 1 AND number = 9"), "damaged"),
    "an unknown event": (
        edited(
            "UPDATE events SET event = '{}', checksum = checksum(game, number, at, '{}') "
            "WHERE game = 1 AND number = 9"
        ),
        "damaged",
    ),
    "endless games": (
        edited(
            "UPDATE head SET last_game = 999999999, "
            "checksum = checksum(999999999, current_game, revision, 0)"
        ),
        "damaged",
    ),
    "no calibration in it": (calibrated_as("[]"), "damaged"),
    "empty": (bytes_changed(lambda _: b""), "not a backup"),
    "a photograph": (bytes_changed(lambda _: b"\xff\xd8\xff" * 9999), "not a backup"),
    "another program's": (edited("PRAGMA application_id = 7"), "not a backup"),
    "a trigger": (
        edited("CREATE TRIGGER t AFTER INSERT ON head BEGIN DELETE FROM events; END"),
        "not a backup",
    ),
    "newer": (edited(f"PRAGMA user_version = {FORMAT + 1}"), "newer troubleboard"),
    "a newer calibration": (calibrated_as('{"format": 2}'), "newer troubleboard"),
    "oversized": (lambda file: os.truncate(file, backups.LARGEST + 1), "over 1 GiB"),
}


def test_a_flawed_file_is_refused_and_changes_nothing(backup, theirs):
    sound, before = backup.read_bytes(), files(theirs)
    for flaw, (spoil, words) in FLAWS.items():
        backup.write_bytes(sound)
        spoil(backup)
        result = restore(backup, theirs)
        assert result.exit_code == 2, flaw
        assert words in result.output, flaw
        assert files(theirs) == before, flaw


def test_no_code_no_folder_and_no_current_limit_comes_in(tmp_path, monkeypatch):
    (tmp_path / "intruder.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    smuggled = {
        "computers.blue": Preference("intruder:choose", "human"),
        "lights.theme": Preference("/etc", "default"),
        "lights.budget_ma": Preference("5000", "900"),
    }
    game = [
        Started("red=T5,H,H,H blue=T20,T9,H,H turn=blue", "", rolloff=False),
        Seated(computers={"blue": "intruder:choose"}),
    ]
    save(tmp_path / "old", game, Memory(preferences=smuggled | DIM))
    restore(tmp_path / "old" / FILE_NAME, new := tmp_path / "new")
    assert memory(new).preferences == DIM
    with closing((table := table_on(new)).stage):
        table.stage.board.stand({"T5", "T20", "T9", "RH2", "RH3", "RH4", "BH3", "BH4"})
        assert table.play("wait 10s")["events"] > 3, "blue has popped and chosen"
    assert not (tmp_path / "ran").exists()


def test_a_damaged_store_gives_a_whole_backup_with_its_snapshots_help(tmp_path):
    save(folder := tmp_path / "old", [*OURS[0], *THEIRS[0]])
    zeroed(9)(folder)
    assert sql(folder, "PRAGMA application_id")
    trouble("backup", tmp_path / "file", "--state-dir", folder)
    assert restore(tmp_path / "file", tmp_path / "new").exit_code == 0
    assert histories(tmp_path / "new") == [OURS[0], THEIRS[0]]


def test_a_backup_ends_though_the_game_writes_between_all_its_steps(tmp_path, monkeypatch):
    store_games(tmp_path, OURS[:1])
    monkeypatch.setattr(backups, "_PAGES_PER_STEP", 2)
    played, copy = iter(THEIRS[0]), backups._copy

    class Playing:
        def __init__(self, connection):
            self._connection = connection

        def backup(self, target, progress=None, **steps):
            def play(*how_far):
                store_games(tmp_path, [[next(played)]])
                progress(*how_far)

            self._connection.backup(target, progress=progress and play, **steps)

    monkeypatch.setattr(backups, "_copy", lambda store, target: copy(Playing(store), target))
    backups.write_backup(tmp_path, file := tmp_path / "elsewhere" / "file")
    restore(file, tmp_path / "new")
    assert histories(tmp_path / "new") == histories(tmp_path)
    assert len(histories(tmp_path)[1]) >= 3


@pytest.mark.parametrize(
    "target", ["notes.txt", f"theirs/{FILE_NAME}", f"theirs/{FILE_NAME}.snapshot"]
)
def test_a_backup_replaces_only_a_backup(theirs, tmp_path, target):
    (tmp_path / "notes.txt").write_text("mine")
    before = files(theirs)
    assert trouble("backup", tmp_path / target, "--state-dir", theirs).exit_code == 2
    assert (files(theirs), (tmp_path / "notes.txt").read_text()) == (before, "mine")
    for _ in range(2):
        assert trouble("backup", tmp_path / "b", "--state-dir", theirs).exit_code == 0


def test_a_daemon_with_no_page_is_not_restored_under(backup, theirs):
    with closing(Store(theirs)):
        assert "Stop it first" in restore(backup, theirs).output
    assert histories(theirs) == THEIRS

"""Backing up, restoring and forgetting, on a board that is playing."""

import json
import socket
import sqlite3
from dataclasses import replace

import pytest

from support.browser_games import random_game, store_games
from support.fake_pi_system import trouble
from support.fake_running_board import STRING, RunningBoard
from support.process import Sim
from support.stores import histories
from troubleboard.config import calibration
from troubleboard.layout.wiring import REFERENCE
from troubleboard.rules.holes import HOME_HOLES
from troubleboard.store import backups
from troubleboard.store.store import Store
from troubleboard.table.commands import StartFrom

GAMES = [random_game(1, names={"red": "Ana"}), random_game(2, names={"red": "Anna"})]
A_BACKUP = {"Content-Type": backups.CONTENT_TYPE}
PEGS = {"T5", *HOME_HOLES["red"][1:], *HOME_HOLES["blue"]}


@pytest.fixture
def board(tmp_path):
    store_games(tmp_path / "board", GAMES)
    with RunningBoard(tmp_path / "board", strip=REFERENCE.lights) as board:
        board.chips.stand(PEGS)
        board.wait(100)
        board.send(StartFrom("red=T5,H,H,H blue=H,H,H,H turn=red"))
        board.wait(500)
        board.pop()
        board.wait(500)
        yield board


def backup_of(folder, lights):
    store_games(folder, GAMES[:1])
    wiring = replace(REFERENCE, lights=lights)
    (folder / calibration.FILE_NAME).write_bytes(calibration.encoded(wiring))
    backups.write_backup(folder, folder / "backup")
    return (folder / "backup").read_bytes()


def records(board):
    return {
        each["name"]: each["games"] for each in board.get("statistics")["players"] if each["name"]
    }


def plays_on(board, before):
    board.wait(500)
    after = board.state()
    return all(
        after[field] == before[field] for field in ("pegs", "die", "moves", "lift", "faults")
    )


def test_a_backup_in_mid_game_brings_that_moment_back(board):
    before = board.state()
    backup = board.request("/api/backup")
    assert backup.headers["Content-Disposition"].endswith('.backup"')
    board.post("new-game")
    board.post("settings", {"lights.brightness": 0.1})
    answer = board.request("/api/restore", backup.body, A_BACKUP)
    assert json.loads(answer.text) == {"games": 3, "calibration_left_out": False}
    assert plays_on(board, before)
    assert board.state()["settings"]["lights.brightness"] == "0.5"

    [kept] = board.get("replaced")["replaced"]
    assert board.post(f"replaced/{kept['number']}/restore").status == 200
    assert board.state()["settings"]["lights.brightness"] == "0.1"
    assert [each["number"] for each in board.get("replaced")["replaced"]] == [2]
    assert not list(board.folder.glob(".*")), "no transfer is left"


def test_a_restored_calibration_is_used_at_once(tmp_path):
    with RunningBoard(tmp_path / "board") as board:
        board.request("/api/restore", backup_of(tmp_path / "other", STRING), A_BACKUP)
        board.wait(500)
        assert board.chips.lights().keys() == board.state()["glow"].keys() != set()
        assert board.get("calibration")["lights"] == list(STRING)


def test_a_calibration_that_the_board_could_not_start_with_is_left_out(board, tmp_path):
    answer = board.request("/api/restore", backup_of(tmp_path, REFERENCE.lights * 2), A_BACKUP)
    assert json.loads(answer.text) == {"games": 1, "calibration_left_out": True}
    assert not (board.folder / calibration.FILE_NAME).exists()


def test_a_refused_restore_does_not_even_stop_the_game(board):
    backup, daemon = board.request("/api/backup").body, board.runner.daemon
    for body, flaw in (backup[:-5000], "damaged"), (b"hello", "foreign"):
        answer = board.request("/api/restore", body, A_BACKUP)
        assert (answer.status, answer.headers["Trouble-Refusal"]) == (400, f"backup_{flaw}")
    too_long = A_BACKUP | {"Content-Length": str(backups.LARGEST + 1)}
    assert board.request("/api/restore", b"", too_long).status == 413
    assert board.request("/api/restore", backup, {"Content-Type": "text/plain"}).status == 415
    with socket.create_connection(("127.0.0.1", board.port)) as phone:
        head = ["POST /api/restore HTTP/1.1", "Host: localhost", f"Content-Length: {len(backup)}"]
        head += [f"Content-Type: {backups.CONTENT_TYPE}", "", ""]
        phone.sendall("\r\n".join(head).encode() + backup[:9000])
    assert board.request("/api/backup").body == backup
    assert board.runner.daemon is daemon
    assert board.get("replaced")["replaced"] == []


def test_the_game_goes_on_when_others_are_deleted_and_merged(board):
    before = board.state()
    assert records(board) == {"Ana": 1, "Anna": 1}
    assert board.post("players/rename", {"from": "Anna", "to": " ana "}).status == 200
    assert records(board) == {"Ana": 2}
    started = board.get("games/1")["started"]
    assert board.post("games/1/delete", {"started": "then"}).status == 409
    assert board.post("games/1/delete", {"started": started}).status == 200
    assert records(board) == {"ana": 1}
    assert plays_on(board, before)
    assert board.get("games/latest")["game"] == 2

    assert board.post("games/delete").status == 400
    assert board.post("games/delete", {"confirm": True}).status == 200
    assert (board.get("games")["total"], records(board)) == (0, {})
    assert board.state()["phase"] == "setup"


def test_the_page_has_the_change_before_the_next_scan(board, monkeypatch):
    monkeypatch.setattr(board, "wait", lambda duration: None)
    assert board.post("games/delete", {"confirm": True}).status == 200
    assert board.runner.page.state()["phase"] == "setup"


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\u202eb"])
def test_a_new_name_follows_the_rules_for_names(board, name):
    assert board.post("players/rename", {"from": "Ana", "to": name}).status == 400


def test_moves_that_are_not_saved_are_not_put_at_risk(board, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(Store, "write", fail)
    board.post("new-game")
    assert "not saved" in board.post("games/delete", {"confirm": True}).text
    assert len(histories(board.folder)) == 3


def test_the_commands_reach_a_real_process_in_mid_game(tmp_path):
    store_games(tmp_path / "old", GAMES)
    with Sim(folder := tmp_path / "sim", "--host=0.0.0.0", "--set=web.private=yes") as sim:
        sim.get("access")
        trouble("backup", tmp_path / "file", "--state-dir", tmp_path / "old")
        assert (
            "2 games restored"
            in trouble("restore", tmp_path / "file", "--state-dir", folder).output
        )
        assert histories(folder) == GAMES
        assert '"Anna"' in trouble("report", "--state-dir", folder).output

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.fake_pi_system import trouble
from support.page import report_of
from support.process import Sim
from support.stores import resumed, sql
from troubleboard.cli import _common, main
from troubleboard.sim.script.replay import Replay

FIXTURE = Path(__file__).parent.parent / "store/fixtures/format-1.sqlite3"


@pytest.fixture(autouse=True)
def _no_board_of_the_developers_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(_common, "SERVICE_STATE_DIR", tmp_path / "no service")
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path)


@pytest.fixture
def games(tmp_path):
    shutil.copy(FIXTURE, tmp_path / "games.sqlite3")
    return lambda *arguments: trouble("games", "--state-dir", tmp_path, *arguments)


def test_games_are_listed_with_their_result(games):
    lines = games().stdout.splitlines()
    assert [line.split("  ")[-1] for line in lines] == [
        "red, blue: blue won",
        "red (no name, then strong computer), green, blue, yellow: no winner",
        "red ('João'), blue: no winner yet",
    ]
    assert [game["game"] for game in json.loads(games("--json").stdout)] == [1, 2, 3]


def test_a_game_is_exported_as_text_and_json(games):
    told = [line[10:] for line in games(3).stdout.splitlines()[1:]]
    assert told[1:] == ["red is 'João'", "red pops 3", "red moves T5 to T8, capturing blue", "undo"]
    moved = json.loads(games(3, "--json").stdout)["events"][3]
    assert moved["move"] == {"from": "T5", "to": "T8", "captures": "blue"}
    assert moved["position"] == "red=T8,H,H,H blue=H,H,H,H turn=blue"


def test_a_damaged_game_is_named_and_listed_with_the_others(games, tmp_path):
    sql(tmp_path, "UPDATE events SET event = '?' WHERE (game, number) IN (VALUES (1, 1), (2, 4))")
    result = games()
    assert [line.split(": ")[-1] for line in result.stdout.splitlines()] == [
        "no winner (damaged from event 4)",
        "no winner yet",
    ]
    assert "Game 1 cannot be read" in result.stderr
    result = games(2, "--json")
    assert json.loads(result.stdout)["damaged_from"] == 4
    assert "game 2 was cut back to before event 4" in result.stderr


def test_a_damaged_header_is_named_and_hides_no_game(games, tmp_path):
    listed = games().stdout
    resumed(tmp_path)
    sql(tmp_path, "PRAGMA application_id = 7")
    assert games().stdout == listed
    assert "is damaged" in games().stderr


def test_a_name_that_the_output_cannot_spell_is_escaped(games, tmp_path):
    result = CliRunner("cp1251").invoke(main, ["games", "3", "--state-dir", str(tmp_path)])
    assert (result.exit_code, "red is 'Jo\\xe3o'" in result.stdout) == (0, True)


def test_a_wrong_number_or_folder_is_explained(games, tmp_path):
    assert "use 1 to 3" in games(9).stderr
    assert "has no games" in trouble("games", "--state-dir", tmp_path / "none").stdout
    assert not (tmp_path / "none").exists()
    (tmp_path / "games.sqlite3").write_text("not a store, though long enough to look like one" * 9)
    assert "is damaged" in games().stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.usefixtures("games")
def test_an_output_that_fails_is_not_blamed_on_the_store(tmp_path):
    def complaint_with(output):
        command = [sys.executable, "-m", "troubleboard", "games", "--state-dir", tmp_path]
        return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True).stderr

    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as unread, Path("/dev/full").open("w") as full:
        assert complaint_with(unread) == ""
        assert complaint_with(full).startswith("Error: cannot write the output: its disk is full")


def test_a_report_from_a_running_process_replays_to_its_state(tmp_path):
    with Sim(tmp_path) as sim:
        sim.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\npop 3\nlift T5\nplace BH4")
        state = sim.wait_for(lambda state: state["lift"])
        assert trouble("report", "--port", sim.port, "-o", tmp_path / "report.txt").exit_code == 0
    result = trouble("replay", tmp_path / "report.txt")
    assert (result.exit_code, result.stderr) == (0, "The replay matched the report.\n")
    assert json.loads(result.stdout)["roles"] == state["roles"]


def test_the_simulator_plays_a_report_on_screen_and_then_goes_on(tmp_path):
    table = Replay()
    table.play("wait 1h\nposition red=T5,H,H,H blue=T20,H,H,H turn=red\npop 3\nlift T5")
    with Sim(tmp_path) as sim:
        state = sim.play(report_of(table))
        assert (state["sim"]["hand"], "T8" in state["pixels"]) == (["red"], True)
        sim.play("place T8")
        assert sim.wait_for(lambda state: state["turn"] == "blue")["faults"] == []


@pytest.mark.parametrize("options", [(), ("--sim",), ("--state-dir", "sim")])
def test_a_report_finds_the_board_by_its_folder(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    with socket.socket() as unheard, Sim(tmp_path / "sim") as sim:
        unheard.bind(("127.0.0.1", 0))
        (tmp_path / "config.toml").write_text(f"[web]\nport = {unheard.getsockname()[1]}")
        monkeypatch.setattr(_common, "default_config_file", lambda: tmp_path / "config.toml")
        sim.play("position red=T5,H blue=T8,H turn=red")
        report = trouble("report", *options).stdout
    assert Replay().play(report)["pegs"]["red"] == ["T5", "H"]


def test_a_report_is_not_taken_from_another_board_than_the_one_named(tmp_path):
    with Sim(tmp_path / "other") as sim:
        result = trouble("report", "--state-dir", tmp_path / "mine", "--port", sim.port)
    assert result.exit_code == 1
    assert "does not use" in result.stderr


def test_a_report_with_no_daemon_says_what_to_do():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = trouble("report", "--port", unheard.getsockname()[1])
    assert result.exit_code == 1
    assert "no board answers" in result.stderr


@pytest.mark.parametrize("host", ["my board", "127..1"])
def test_a_report_names_a_host_that_is_no_address(tmp_path, monkeypatch, host):
    (tmp_path / "config.toml").write_text(f'[web]\nhost = "{host}"')
    monkeypatch.setattr(_common, "default_config_file", lambda: tmp_path / "config.toml")
    result = trouble("report")
    assert (result.exit_code, f"web.host cannot be '{host}'" in result.stderr) == (2, True)

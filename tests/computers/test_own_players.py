"""A maker's `module:function`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support.browser_table import VirtualTable
from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pi_process import trouble_on
from support.fake_pi_system import trouble
from support.process import Sim, eventually
from troubleboard.api.report import write_report
from troubleboard.computers import own_players
from troubleboard.config.settings import Computers, Config
from troubleboard.host.host import Host
from troubleboard.sim.script.replay import Replay
from troubleboard.sim.simulator.live import Simulator
from troubleboard.store.store import Store

SOURCE = """
import os, pathlib, random, sys
from troubleboard.rules import Move, legal_moves

pathlib.Path(__file__).with_name("imported").write_text(str(os.getpid()))
text = "no function"

def last(position, die, rules):
    print("thinking")
    return legal_moves(position, die, rules)[-1]

def any_move(position, die, rules):
    return random.choice(legal_moves(position, die, rules))

def hangs(position, die, rules):
    pathlib.Path(__file__).with_name("hanging").touch()
    while True:
        pass

def moody(position, die, rules):
    match die:
        case 1: raise KeyError("oops")
        case 2: return Move("T0", "T1")
        case 3: hangs(position, die, rules)
        case 4: os._exit(3)
        case 5: sys.exit()
    return last(position, die, rules)

def raises(position, die, rules):
    return {}["oops"]

def spells(position, die, rules):
    return str(last(position, die, rules))
"""
# `normal` moves the leading peg, and `last` the other.
GAME = "position red=T10,T1,H,H blue=T20,H,H,H turn=red"


@pytest.fixture(autouse=True)
def _in_the_makers_folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own_players, "THINKING_SECONDS", 0.5)


def has_ended(pid):
    with suppress(OSError):
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    return True


def source_of_move(table, die):
    table.play(f"{GAME}\ndie {die}\nwait 4s")
    (move,) = table.state["moves"]
    return move["from"]


def test_each_failure_is_named_normal_moves_and_the_player_is_asked_again(table, caplog):
    table.set("computers.red=mine:moody")
    for die, words in [
        (1, "raised KeyError in mine.py, line 22 ('oops')"),
        (2, "returned Move('T0', 'T1', None), which is none of T10-T12 T1-T3"),
        (3, "did not answer within 0.5 s"),
        (4, "has ended its process"),
        (5, "raised SystemExit"),
    ]:
        caplog.clear()
        assert source_of_move(table, die) == "T10"
        (line,) = caplog.messages
        assert line.startswith(f"mine:moody {words}")
        assert line.endswith("; red plays normal for this move")
    assert source_of_move(table, 6) == "RH"
    assert table.state["computers"] == {"red": "mine:moody"}


def test_it_is_found_beside_the_configuration_and_a_hang_outlives_nothing(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text('[computers]\nred = "mine:hangs"')
    monkeypatch.chdir("/")
    with Sim(tmp_path / "state", "--config", tmp_path / "config.toml", "--no-auto-move") as sim:
        sim.play(f"set computer_pause=0\n{GAME}\ndie 6")
        sim.wait_for(lambda _: (tmp_path / "hanging").exists())
        assert sim.play("lift T20\nwait 100ms")["full"].count("T20") == 0
        sim.process.kill()
        player = int((tmp_path / "imported").read_text())
        try:
            eventually(lambda: has_ended(player))
        finally:
            with suppress(OSError):
                os.kill(player, signal.SIGTERM)


def test_a_match_is_repeatable_and_its_json_is_clean():
    command = [sys.executable, "-m", "troubleboard", "match", "mine:last", "mine:any_move"]
    first, second = (
        subprocess.run([*command, "--games=20", "--json"], capture_output=True) for _ in range(2)
    )
    assert [player["failures"] for player in json.loads(first.stdout)["players"]] == [0, 0]
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("raises", 'in raises\n    return {}["oops"]'),
        ("hangs", "did not answer"),
        ("spells", "returned the str 'RH-T0', which is not a Move; return one of legal_moves("),
    ],
)
def test_a_match_ends_at_a_players_failure_and_has_no_result(function, words):
    result = trouble("match", f"mine:{function}", "normal", "--games=5")
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
    assert "The roll was: red=H,H,H,H" in result.stderr


@pytest.mark.parametrize(
    ("player", "words"),
    [
        ("mien:last", "No module named 'mien'); put mien.py in this folder"),
        ("mine:lats", "has no attribute 'lats'); did you mean mine:last?"),
        ("mine:typo", "name one of its functions: mine:any_move, mine:hangs"),
        ("mine:text", "is no function"),
        ("needy:choose", "No module named 'no_such'); mend needy.py, line 1"),
        ("./mine.py:last", "no folder and no .py; try mine:last"),
        ("mine.py", "no folder and no .py; try mine:choose"),
        ("mine", "strong, or module:function"),
    ],
)
def test_a_player_that_does_not_load_is_one_line(tmp_path, player, words):
    (tmp_path / "game.txt").touch()
    (tmp_path / "needy.py").write_text("import no_such")
    result = trouble("replay", "game.txt", f"--computer=red={player}")
    (line,) = result.output.splitlines()
    assert (result.exit_code, words in line) == (2, True), line


def test_no_request_can_seat_one(tmp_path):
    with VirtualTable(tmp_path / "state") as table:
        table.act(GAME)
        for route in ("settings", "next-game", "seats"):
            response = table.post(route, {"computers.red": "mine:last"})
            assert (response.status, "cannot be seated" in response.text) == (400, True)
    simulator = Simulator(Host(Config(), real_time=True), tmp_path / "state", 0, 0)
    with pytest.raises(ValueError, match="cannot be seated"):
        simulator.play(b"set computers.red=mine:last").result(0)
    simulator.close()
    assert not (tmp_path / "imported").exists()


def test_a_store_or_a_report_that_names_one_runs_nothing(tmp_path, caplog):
    config = Config(computers=Computers(red="mine:last"))
    table = Replay(config, open_store=lambda: Store(tmp_path / "state"))
    table.play(GAME)
    daemon = table.stage.daemon
    report = write_report(daemon.recorder.recording(daemon.now), daemon.table.view)
    table.stage.close()
    (tmp_path / "imported").unlink()
    assert "mine:last computer" in trouble("games", "--state-dir", tmp_path / "state").output

    state = Replay().play(f"{report}powercut\npoweron\ndie 2\nwait 4s")
    assert (state["computers"], state["moves"][0]["from"]) == ({"red": "mine:last"}, "T10")
    assert "mine:last is not named by --computer" in caplog.text
    assert not (tmp_path / "imported").exists()


def test_a_seat_that_the_family_took_goes_back_to_it_at_the_next_start(tmp_path):
    config = Config(computers=Computers(red="mine:last"))
    with VirtualTable(tmp_path / "state", config=config) as table:
        table.act(GAME)
        assert table.post("settings", {"computers.red": "human"}).status == 200
        state = table.act("powercut", "poweron")
        assert (state["computers"], state["settings"]["computers.red"]) == ({}, "mine:last")
        table.stage.host.own_players.close()


@needs_pi_drivers
def test_a_player_that_is_slow_to_load_is_not_taken_for_a_slow_disk(tmp_path):
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(2)\nchoose = print")
    options = ("--port=0", "--state-dir=state", "--computer=red=slow:choose", "--set=slow_save=2s")
    log = tmp_path / "output"
    with trouble_on(FakePi(), tmp_path, "run", *options) as (process, _):
        eventually(lambda: "The page is at" in log.read_text())
        process.terminate()
        assert process.wait(20) == 0
    assert "fault" not in log.read_text()

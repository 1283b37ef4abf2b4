import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import msgspec
import pytest
from click.testing import CliRunner

import troubleboard
from support.chaos import Chaos
from support.family import Family
from support.page import prefer, report_of, send
from troubleboard.build import this_build
from troubleboard.cli import main
from troubleboard.daemon import recorder
from troubleboard.daemon.recorder import COMMANDS_A_STRETCH, STRETCHES_KEPT
from troubleboard.game import events
from troubleboard.rules import HOLES, parse_position
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.replay import Replay
from troubleboard.table.commands import PlayOn, Trust

SCENARIOS = sorted((Path(__file__).parent.parent / "scenarios").glob("*.txt"))
POSITION = "position red=T5,T9,T15,H blue=T20,T22,H,H turn=red"
# A replay draws its lights at the report's own moment, and the board at its last frame's. What
# the voice has said already is no part of a recording.
LIGHTS = {"pixels": None, "glow": None, "pips": None, "said": None}


def assert_the_report_replays(table):
    """The state is the same, and so is everything that the table remembers."""
    report, replay = report_of(table), Replay(seed=99)
    assert replay.play(report) | LIGHTS == table.stage.state() | LIGHTS, report
    played, replayed = (each.stage.daemon.table for each in (table, replay))
    assert msgspec.to_builtins(replayed, order="sorted") == msgspec.to_builtins(
        played, order="sorted"
    )


def trouble_replay(script):
    return CliRunner().invoke(main, ["replay", "-"], input=script)


@pytest.mark.parametrize("script", SCENARIOS, ids=lambda path: path.name)
def test_a_report_replays_to_the_same_state_at_every_expectation(script):
    table = Replay()
    for line in script.read_text().splitlines():
        table.play(line)
        if line.startswith("expect"):
            assert_the_report_replays(table)


@pytest.mark.parametrize("seed", range(9))
def test_any_game_gives_a_report_that_replays(seed, monkeypatch, thorough):
    """Stretches are short here, so that reports begin at every kind of moment."""
    monkeypatch.setattr(recorder, "COMMANDS_A_STRETCH", 7 + seed * 11)
    for game in range(40 if thorough else 1):
        random, table = Random(f"{seed} {game}"), Replay(seed=seed)
        chaos = Chaos(table, random, light=seed >= 6)
        for _ in range(120):
            chaos.act()
            if random.random() < 0.2:
                assert_the_report_replays(table)


def test_a_report_of_a_long_game_starts_in_the_middle(monkeypatch):
    monkeypatch.setattr(recorder, "COMMANDS_A_STRETCH", 300)
    table = Replay()
    table.play("set times.settle=200ms\nsetup red green blue yellow")
    family = Family(table, Random(3), ["red", "green", "blue", "yellow"])
    family.roll_off()
    family.play_to_a_win()
    assert '"moved"' in report_of(table)
    assert_the_report_replays(table)


@pytest.mark.parametrize("seed", range(10))
def test_a_report_of_random_fumbling_replays(seed):
    random, table = Random(seed), Replay(seed=seed)
    table.play("position red=T5,T9,H,H blue=T8,T11,H,H turn=red")
    for _ in range(60):
        pegs = table.stage.pegs.on_board
        action = random.choice(
            [f"lift {random.choice(sorted(pegs) or HOLES)}"]
            + [f"place {random.choice(HOLES[4:15] + HOLES[28:32])}"] * 2
            + ["pop", "pop", "undo", "hold 3.1s", "unplug\nreplug"]
        )
        table.play(f"pace {random.choice([0, 35, 150, 400, 2000])}ms\n{action}")
    table.play("wait 100ms")
    assert_the_report_replays(table)


@pytest.mark.parametrize("renames", range(1, 5))
def test_a_rename_with_a_computer_at_the_table_replays(renames):
    table = Replay()
    table.play(f"set computers.red=easy\n{POSITION}")
    for number in range(renames):
        prefer(table, {"names.blue": f"Ana {number}"})
    assert len(table.play("die 1\nwait 4s")["moves"]) == 1
    assert_the_report_replays(table)


def test_a_scan_that_comes_late_at_a_computers_pop_replays():
    table = Replay()
    table.play(f"set computers.red=normal\n{POSITION}\ndie 1")
    pop_at = table.stage.daemon.table.next_computer_pop()
    table.advance(pop_at - table.stage.now - 10)
    table.stage.now += 20
    assert table.play("wait 1s")["die"] == 1
    assert table.stage.daemon.table.view.last_at.rolled == pop_at + 20
    assert_the_report_replays(table)


def test_a_game_of_any_length_replays():
    position = "red=H,H,H,H blue=H,H,H,H turn=red"
    passes = [events.Rolled("red", 1), events.Rolled("blue", 1)] * 12_000
    table = Replay()
    history = [events.Started(position, "", rolloff=False), *passes]
    table.stage.start_afresh(Pegs.standing(parse_position(position)), history)
    table.play("pop 6")
    assert Replay().play(report_of(table))["events"] == 24_002


def test_a_report_after_a_start_with_the_cable_out_holds_the_game():
    table = Replay()
    table.play(f"{POSITION}\npop 3\npowercut\nunplug\npoweron\nexpect die=3 faults=link")
    assert "red=T15,T9,T5,H" in report_of(table).splitlines()[-1]
    assert_the_report_replays(table)


def test_playing_on_from_the_page_is_recorded():
    table = Replay()
    table.play("position red=F4,F3,F2,T27 green=T9,H,H,H blue=T3,H,H,H turn=red")
    table.play("pop 1\nlift T27\nplace RF1\nwait 4s")
    send(table, PlayOn())
    assert table.play("wait 1s")["roller"] == "green"
    assert_the_report_replays(table)


@pytest.mark.parametrize("ending", ["wait 1s", "wait 1s\nunplug", "wait 1s\npress\nwait 1s"])
def test_play_goes_on_from_the_end_of_a_report(ending):
    table = Replay()
    table.play(f"set computers.blue=normal\nwait 2h\n{POSITION}\npop 3\nlift T5\n{ending}")
    replay = Replay()
    replay.play(f"{report_of(table)}replug\nplace T8\ndie 1\nwait 5s\npowercut\npoweron")
    state = replay.play("expect red=T15,T9,T8,H turn=blue die=1 faults=- alarms=0")
    assert (len(state["moves"]), replay.stage.pegs.on_board["T8"]) == (1, "red")


def test_the_record_is_bounded_whatever_goes_on():
    table, most = Replay(), STRETCHES_KEPT * COMMANDS_A_STRETCH
    table.play("position red=T5,H,H,H blue=T20,H,H,H turn=red\nlift T5\nchatter T1\nchatter T2")
    table.play("chatter T3\nchatter T4\nwait 5min")
    assert most - COMMANDS_A_STRETCH <= len(table.stage.daemon.recorder) <= most
    table.play("unplug")
    for _ in range(most + 500):
        send(table, Trust("T9"))
    assert len(table.stage.daemon.recorder) <= most


def test_a_long_hold_does_not_push_the_game_out_of_the_record():
    table = Replay()
    table.play(POSITION)
    before = len(table.stage.daemon.recorder)
    table.play("hold 1min")
    assert len(table.stage.daemon.recorder) < before + 20


def a_report():
    table = Replay()
    table.play(f"{POSITION}\npop 3\nlift T5")
    return report_of(table)


def test_only_a_report_that_matched_is_said_to():
    assert trouble_replay(a_report()).stderr == "The replay matched the report.\n"
    assert trouble_replay(f"{POSITION}\nexpect turn=red").stderr == ""
    result = trouble_replay(a_report().replace("expect phase=move", "expect phase=pop"))
    assert result.exit_code == 1
    assert "matched" not in result.stderr


@pytest.mark.parametrize(
    ("line", "writer"), [("build 0.0.9+0badf00d", "the build '0.0.9+0badf00d'"), ("", "an earlier")]
)
def test_another_builds_report_is_refused_with_both_names(line, writer):
    result = trouble_replay(a_report().replace(f"build {this_build()}", line))
    assert result.exit_code == 2
    assert f"was written by {writer}" in result.stderr
    assert this_build() in result.stderr


def test_a_build_is_named_by_its_source_wherever_that_lies(tmp_path):
    def build_of_the_copy():
        command = [sys.executable, "-m", "troubleboard", "--version"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()[-1]

    copy = shutil.copytree(Path(troubleboard.__file__).parent, tmp_path / "troubleboard")
    assert build_of_the_copy() == this_build()
    source = copy / "table/table.py"
    source.write_text(source.read_text().replace("darkened_at", "dark_since"))
    assert build_of_the_copy() != this_build()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("\nend ", "\n# end ", "show is out of place"),
        ("\ndie 3", "", "has no die"),
        ('"lifted":["T5"]', '"lifted":["T55"]', "is damaged"),
        ('"command":"tick"', '"command":"tock"', "is damaged"),
        ('"stay",true,[6]', '"stay",true,[9]', "is damaged"),
        ('"darkened_at"', '"dark_since"', "other fields"),
        ('"lifted"', '"raised"', "unknown field"),
        ("\ntable ", "\n# table ", "out of place"),
    ],
)
def test_a_damaged_report_is_refused_in_one_line(old, new, words):
    result = trouble_replay(a_report().replace(old, new))
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, words in message, "fetch a new report" in message) == (2, True, True)


def test_a_report_that_is_cut_short_is_refused():
    table = Replay()
    table.play(POSITION)
    result = trouble_replay(report_of(table).partition("\nend ")[0])
    assert (result.exit_code, "cut short" in result.stderr) == (2, True)


def test_a_report_does_not_give_away_the_roll_of_a_pop_that_waits():
    def report_with_a_waiting(die):
        table = Replay()
        table.play(f"{POSITION}\npop 3\nwait 1s\nlift T5\npop {die}")
        report = report_of(table)
        table.play(f"place T8\nwait 1s\nexpect turn=blue die={die}")
        assert_the_report_replays(table)
        return report

    assert report_with_a_waiting(1) == report_with_a_waiting(5)

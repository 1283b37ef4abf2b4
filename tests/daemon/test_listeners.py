import os
import re
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from support.process import Sim
from support.stores import threaded_table
from troubleboard.daemon import delivery
from troubleboard.game import events
from troubleboard.sim.script.replay import Replay
from troubleboard.table.listener import Listener
from troubleboard.table.notices import Happened

TESTS = Path(__file__).parent.parent
POSITION = "position red=T5,H,H,H blue=T20,H,H,H turn=red"
A_TURN = "pop 3\nlift T5\nplace T8\nwait 1s\nexpect red=T8,H,H,H turn=blue"


class Collector(Listener):
    hears = (Happened,)
    may_wait = True

    def __init__(self, before_each=lambda: None):
        self.events, self._before_each = [], before_each

    def hear(self, notice, view):
        self._before_each()
        self.events.append(notice.event)


class SlowLamp(Listener):
    calls = 0

    def __init__(self, trouble):
        self._trouble = trouble

    def see(self, view, now):
        self.calls += 1
        self._trouble()
        return now


def fail(*_):
    raise RuntimeError("out of order")


def test_a_listener_that_raises_is_logged_once_and_stops_neither_the_game_nor_others(caplog):
    table, collector, broken = Replay(), Collector(), Collector(fail)
    broken.flush = broken.close = fail
    table.play(POSITION)
    table.stage.daemon.listeners.add(broken)
    table.stage.daemon.listeners.add(collector)
    table.play(f"{A_TURN}\npowercut")
    assert [type(event) for event in collector.events] == [events.Rolled, events.Moved]
    assert caplog.text.count("Collector failed. The game goes on.") == 1
    assert "out of order" in caplog.text


def test_lights_that_raise_are_logged_once_and_come_back(caplog):
    table = Replay()
    table.play(POSITION)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("troubleboard.lights.listener.assign_roles", fail)
        assert "T8" not in table.play(A_TURN)["pixels"]
    assert "T8" in table.play("wait 1s")["pixels"]
    assert caplog.text.count("LightsListener failed") == 1


def test_a_listener_that_stalls_is_logged_delays_nothing_and_costs_little(caplog, monkeypatch):
    monkeypatch.setattr(delivery, "MOST_WAITING", 3)
    may_go_on = threading.Event()
    collector = Collector(lambda: may_go_on.wait(30))
    with threaded_table() as table:
        table.play(f"set times.slow_save=0\n{POSITION}")
        table.stage.daemon.listeners.add(collector)
        table.play(A_TURN + "\nset names.red=Ana\nset names.red=Bo" * 20)
        assert "Collector has stalled" not in caplog.text
        table.play("wait 5s")
        assert (caplog.text.count("Collector has stalled"), collector.events) == (1, [])
        may_go_on.set()
        give_up_at = time.monotonic() + 30
        while "Collector has caught up" not in caplog.text and time.monotonic() < give_up_at:
            table.play("wait 50ms")
    assert "Collector has caught up" in caplog.text
    assert events.Rolled("red", 3) in collector.events
    assert len(collector.events) < 20


def test_a_slow_listener_to_the_view_is_logged_and_left_out_for_a_while(caplog, monkeypatch):
    seconds = [0]
    monkeypatch.setattr(delivery, "monotonic", lambda: seconds[0])
    lamp = SlowLamp(lambda: seconds.append(seconds.pop() + 2))
    with threaded_table() as table:
        table.play(f"set times.slow_save=0\n{POSITION}")
        table.stage.daemon.listeners.add(lamp)
        table.play(A_TURN)
        assert lamp.calls == 2
        table.play("wait 21s")
    assert (lamp.calls, caplog.text.count("SlowLamp held the scans up for 2.0 s")) == (3, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's small pipes")
def test_a_log_that_nobody_reads_does_not_stop_the_game(tmp_path):
    import fcntl

    with Sim(tmp_path, stderr=subprocess.PIPE) as sim:
        fcntl.fcntl(sim.process.stderr, fcntl.F_SETPIPE_SZ, os.sysconf("SC_PAGESIZE"))
        sim.play(f"{POSITION}\npace 0\n" + "lift T1\n" * 3000 + "pace 150ms\npop 3")
        assert sim.wait_for(lambda state: state["die"])["die"] == 3


@pytest.mark.parametrize("name", ["captures", "holds", "computers"])
def test_reading_the_state_draws_nothing_and_changes_nothing(name):
    lines = (TESTS / f"scenarios/{name}.txt").read_text().splitlines()
    watched, unwatched = Replay(), Replay()
    watched.stage.on_show = lambda state: None
    for line in (each for given in lines for each in (given, "wait 20ms")):
        if not line.startswith("expect"):
            assert watched.play(f"{line}\nshow\nshow") == unwatched.play(line)
    watched.advance(5000)
    strip = watched.stage.board.strip()
    assert (watched.stage.state() and watched.stage.board.strip()) == strip


def test_the_command_and_the_listener_of_the_manual_work():
    manual = (TESTS.parent / "docs/architecture.md").read_text(encoding="utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)) + MANUAL_AT_WORK
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=TESTS, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["red captures blue", "[] []"], done.stderr


MANUAL_AT_WORK = """
from support.page import report_of, send
from troubleboard.sim.script.replay import Replay

table = Replay()
table.play("position red=T5,H,H,H blue=T8,H,H,H turn=red\\nignore T1\\nignore T2")
table.stage.daemon.listeners.add(CaptureListener())
table.play("pop 3\\nlift T8\\nplace BH4\\nlift T5\\nplace T8\\nwait 1s")
send(table, TrustAll())
print(table.play("powercut\\npoweron\\nignore T3")["faults"][1:], end=" ")
send(table, TrustAll())
print(Replay().play(report_of(table))["faults"])
"""

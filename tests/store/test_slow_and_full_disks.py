import logging
import sqlite3
import sys
import threading
from contextlib import closing
from unittest.mock import patch

import pytest

from support.process import Sim
from support.stores import threaded_table
from troubleboard.sim.script.replay import Replay
from troubleboard.store.games import open_stored_games
from troubleboard.store.listener import StoreListener
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.store import Store

POSITION = "position red=T5,H,H,H blue=T20,H,H,H turn=red"


class StallingListener(StoreListener):
    """Each write takes `stall` virtual milliseconds, and has only what was there when it began."""

    stall = 0

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._waiting, self._writing_since = [], None

    def hear(self, *heard):
        self._waiting.append(heard)

    def flush(self):
        if not self.stall:
            self._begin_writing()
            super().flush()

    def work(self, now):
        if self._writing_since is not None and now >= self._writing_since + self.stall:
            super().flush()
            self._writing_since = None
        if self._waiting and self._writing_since is None:
            self._begin_writing()
            self._writing_since = now

    def _begin_writing(self):
        while self._waiting:
            super().hear(*self._waiting.pop(0))


def stalling_table(stall):
    store, made = Store(None), []

    def listener(*arguments):
        made.append(StallingListener(*arguments))
        return made[-1]

    with patch("troubleboard.host.host.StoreListener", listener):
        table = Replay(open_store=lambda: store)
        table.play(POSITION)
    store_listener, advance = made[-1], table.advance
    store_listener.stall = stall

    def advance_with_the_disk(time):
        for _ in range(time // 10):
            advance(10)
            store_listener.work(table.stage.now)

    table.advance = advance_with_the_disk
    return table, store


def test_a_roll_is_not_shown_until_it_is_on_disk(caplog):
    caplog.set_level(logging.INFO)
    table, store = stalling_table(2000)
    state = table.play("pop 3\nwait 1500ms\nexpect phase=pop die=- T8=- faults=-")
    assert (state["rolling"], state["pips"], len(store.history)) == (True, 7, 1)
    assert len(table.stage.daemon.table.view.history) == 1
    assert "pops 3" not in caplog.text
    assert table.play("wait 600ms\nexpect phase=move die=3 T8=target")["pips"] == 3
    assert "pops 3" in caplog.text


def test_a_two_second_stall_loses_no_lift_landing_or_pop():
    table, store = stalling_table(2000)
    for step in range(5):
        table.play(f"pop 1\nlift T{5 + step}\nplace T{6 + step}\nwait 400ms\nexpect faults=-")
        table.play(f"pop 1\nlift T{20 + step}\nplace T{21 + step}\nwait 400ms\nexpect faults=-")
    table.play("wait 4s\nexpect red=T10,H,H,H blue=T25,H,H,H turn=red alarms=0 faults=-")
    assert len(store.history) == 21


def test_a_longer_stall_is_a_fault_and_play_goes_on():
    table, _ = stalling_table(5000)
    table.play("pop 3\nwait 3s\nexpect die=3 faults=storage\nlift T5\nplace T8\nwait 500ms")
    table.play("expect turn=blue faults=storage\nwait 7s\nexpect faults=-")


def test_the_scan_loop_never_waits_for_the_writing_thread():
    store, may_write = Store(None), threading.Event()
    write = store.write
    store.write = lambda *batch: (may_write.wait(30), write(*batch))
    with threaded_table(store) as table:
        table.play("\n".join(f"place {home}H{n}" for home in "RB" for n in range(1, 5)))
        table.play("pop 3\nwait 4s\npop 5\nexpect phase=pop turn=blue faults=storage")
        assert store.history == ()
        may_write.set()
    assert len(store.history) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's prlimit")
def test_a_full_disk_is_a_fault_and_saving_catches_up(tmp_path):
    import resource

    with Sim(tmp_path) as sim:
        sim.play(POSITION)
        room = resource.prlimit(sim.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(sim.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
        sim.play("pop 3\nlift T5\nplace T8")
        assert sim.wait_for(lambda state: state["turn"] == "blue")["faults"] == ["storage"]
        resource.prlimit(sim.process.pid, resource.RLIMIT_FSIZE, room)
        sim.wait_for(lambda state: not state["faults"])
    with open_stored_games(tmp_path) as history:
        assert str(history.game(1).games[-1].position) == "red=T8,H,H,H blue=T20,H,H,H turn=blue"


def test_a_setting_is_on_disk_by_the_time_that_it_is_answered(tmp_path):
    """A reader's lock holds the write back, as a slow card would."""
    path = tmp_path / FILE_NAME
    with Sim(tmp_path) as sim, closing(sqlite3.connect(path, check_same_thread=False)) as reader:
        sim.post("settings", {"names.red": "Ana"})
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM memory").fetchall()
        letting_go = threading.Timer(0.3, reader.rollback)
        letting_go.start()
        sim.post("settings", {"names.red": "Bia"})
        sim.process.kill()
        letting_go.join()
    with closing(Store(tmp_path)) as store:
        assert store.memory.preferences["names.red"].value == "Bia"

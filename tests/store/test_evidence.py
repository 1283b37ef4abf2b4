"""When the referee's evidence is written, and that it comes back from a real file."""

import pytest

from troubleboard.sim.script.replay import Replay
from troubleboard.store.store import Store

OWED = "position red=T5,T12,H,H blue=T20,H,H,H turn=red\npop 3\nwait 1s"


@pytest.fixture
def writes(monkeypatch):
    """How many events each write has had."""
    counts, write = [], Store.write

    def counted(store, entries, memory):
        counts.append(len(entries))
        write(store, entries, memory)

    monkeypatch.setattr(Store, "write", counted)
    return counts


def test_a_known_swap_outlives_a_power_cut_on_disk(tmp_path):
    table = Replay(open_store=lambda: Store(tmp_path))
    table.play(f"{OWED}\nlift T20\nplace T8 blue\nlift T5\nplace T20 red\npowercut\npoweron")
    table.play("wait 2s\nexpect phase=move lift=T8,T20")
    table.stage.close()


def test_a_spill_is_written_to_its_last_peg_although_one_of_them_could_move():
    table = Replay()
    table.play(f"{OWED}\nlift T5\nlift T20\nlift BH1\npowercut\nplace BH1 red\npoweron")
    table.play("wait 6s\nexpect lift=BH")


def test_an_ordinary_move_is_still_one_write(writes):
    table = Replay()
    table.play(OWED)
    writes.clear()
    table.play("lift T5\nwait 5s\nplace T6\nlift T6\nplace T7\nlift T7\nplace T8\nwait 1min")
    assert writes == [1]


@pytest.mark.parametrize("mess", ["", "lift T20", "lift T5\nlift T20\nplace T5\nplace T20"])
def test_nothing_is_written_while_nobody_plays(writes, mess):
    table = Replay()
    table.play(f"{OWED}\n{mess}\nchatter T1\nwait 20s")
    writes.clear()
    table.play("wait 20s\nunplug\nwait 1min\nreplug\nwait 2s\npowercut\npoweron\nwait 20s")
    assert writes == []


def test_the_evidence_is_not_written_in_the_step_that_lights_a_lift(writes):
    table = Replay()
    table.play(OWED)
    writes.clear()
    stage = table.stage
    stage.board.set_peg("T20", False)
    while "T20" in stage.board.lights():
        stage.step(stage.now + 10)
    assert writes == []
    stage.step(stage.now + 10)
    assert writes == [0]

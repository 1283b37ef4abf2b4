import threading
import time

import pytest

from support.page import prefer, report_of
from troubleboard import players
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.host.host import Host
from troubleboard.rules import DEFAULT, parse_position
from troubleboard.sim.script.replay import Replay
from troubleboard.sim.simulator import robot_hand
from troubleboard.sim.simulator.live import Simulator

POSITION = "red=T5,T15,H,H blue=T8,H,H,H turn=red"


def test_the_coach_dims_every_move_but_the_best():
    (best, other) = (ranked.move for ranked in players.rank(parse_position(POSITION), 3, DEFAULT))
    plain = Replay().play(f"position {POSITION}\npop 3\nwait 1s")
    coached = Replay().play(f"set hints=coach\nposition {POSITION}\npop 3\nwait 1s")
    assert (plain["best"], plain["chances"]) == (None, {})
    assert coached["best"] == best.as_json()
    assert coached["roles"] == plain["roles"]
    assert sum(coached["chances"].values()) == pytest.approx(1, abs=0.001)
    for hole in best[:2]:
        assert coached["pixels"][hole] == plain["pixels"][hole]
    for hole in other[:2]:
        assert sum(coached["pixels"][hole]) < sum(plain["pixels"][hole]) / 2


def test_a_seat_changes_hands_in_mid_roll():
    table = Replay()
    assert len(table.play(f"position {POSITION}\npop 3\nwait 1s")["moves"]) == 2
    prefer(table, {"computers.red": "normal"})
    assert table.play("wait 100ms")["moves"] == [{"from": "T5", "to": "T8", "captures": "blue"}]
    prefer(table, {"computers.red": "human"})
    assert len(table.play("wait 100ms")["moves"]) == 2


def test_the_next_games_names_do_not_take_the_last_win():
    table = Replay()
    table.play("set names.red=Bea\nposition red=F4,F3,F2,T27 green=T3,H,H,H blue=T8,H,H,H turn=red")
    table.play("pop 1\nlift T27\nplace RF1\nwait 4s")
    assert table.play("set names.red=Cy names.blue=Di")["names"] == {"red": "Bea"}
    playing_on = table.play("pop 1\nset names.red=Ed names.green=Flo")
    assert playing_on["names"] == {"red": "Bea", "green": "Flo"}
    next_game = table.play("setup red blue\npop 1")
    assert (next_game["names"]["red"], next_game["names"]["blue"]) == ("Ed", "Di")


@pytest.mark.parametrize("mishap", ["", "ignore T9"])
def test_computers_play_a_whole_game_with_the_simulators_hand(mishap):
    table = Replay(seed=4)
    table.play("set computers.red=easy computers.green=normal computers.blue=strong")
    state = table.play(f"setup red green blue\n{mishap}\npop")
    while state["phase"] != "over" and table.stage.now < 5 * 3_600_000:
        if robot_hand.is_needed(table.stage):
            for wait in robot_hand.make_the_move(table.stage):
                table.advance(max(wait, 0))
        state = table.play("wait 1s")
    assert (state["phase"], state["alarms"]) == ("over", 0)
    assert Replay().play(report_of(table))["places"] == state["places"]


def test_scans_go_on_while_the_computer_thinks(tmp_path, monkeypatch):
    may_answer, choose = threading.Event(), players.choose
    monkeypatch.setattr(players, "choose", lambda *ask: may_answer.wait(30) and choose(*ask))
    simulator = Simulator(
        Host(with_words(Config(), {"computers.red": "normal"}), real_time=True), tmp_path, 1, 0
    )
    clock = iter(range(0, 10**7, 10))

    def until(future):
        while not future.done():
            simulator.step(next(clock))
            simulator.mailbox.serve(time.monotonic() + 0.001)
        return future.result()

    def state():
        return until(simulator.mailbox.call(simulator.page.state))

    try:
        until(simulator.play(f"position {POSITION}\npop 3\nlift T15\nwait 1s".encode()))
        assert (state()["moves"], "T15" in state()["full"]) == ([], False)
        may_answer.set()
        until(simulator.play(b"place T15"))
        while state()["turn"] == "red":
            pass
        assert state()["sim"]["pegs"].get("T8") == "red"
    finally:
        may_answer.set()
        simulator.close()

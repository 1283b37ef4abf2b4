"""However long a script whose lines take no time, the scans go on."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.page import report_of
from support.process import eventually
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import Daemon
from troubleboard.host.host import Host
from troubleboard.sim.script.parsing import ScriptError, parse_script
from troubleboard.sim.script.replay import Replay
from troubleboard.sim.script.rig import Rig
from troubleboard.sim.script.stage import Stage
from troubleboard.sim.simulator.live import Simulator
from troubleboard.store.forgetting import delete_all_games


class Bench:
    def __init__(self, simulator, monkeypatch):
        self.simulator, self._monkeypatch = simulator, monkeypatch
        self.now = 0

    def calls_a_step(self, owner, method):
        calls, original = Counter(), getattr(owner, method)

        def counted(*arguments):
            calls[self.now] += 1
            return original(*arguments)

        self._monkeypatch.setattr(owner, method, counted)
        return calls

    def step(self):
        self.simulator.mailbox.serve(until=0)
        self.now += 10
        self.simulator.step(self.now)

    def play(self, script):
        answer = self.simulator.play(script.encode())
        while not answer.done() and self.now < 10_000:
            self.step()
        return answer.result(timeout=0)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    with closing(Simulator(Host(Config(), real_time=True), tmp_path, 0, 0)) as simulator:
        yield Bench(simulator, monkeypatch)


@pytest.mark.parametrize(
    "line", ["set brightness=0.3", "rules classic", "expect alarms=0", "wait 0", "lift T1", "undo"]
)
def test_a_request_is_played_whole_and_a_little_at_a_time(bench, line):
    played = bench.calls_a_step(Stage, "perform")
    state = bench.play("pace 0\n" + f"{line}\n" * 200 + "set names.red=Last")
    assert (played.total(), state["settings"]["names.red"]) == (202, "Last")
    assert 5 <= max(played.values()) <= 20


@pytest.mark.parametrize("line", ["# a caption", "expect alarms=7", "set load_pin=17"])
def test_so_is_a_script_on_screen_whose_lines_may_fail(bench, line):
    played = bench.calls_a_step(Stage, "perform")
    bench.simulator.put_on(parse_script(f"{line}\n".encode() * 200), loop=False)
    for _ in range(50):
        bench.step()
    assert played.total() == 200
    assert max(played.values()) <= 20


def test_one_daemon_starts_in_a_step(bench):
    started = bench.calls_a_step(Rig, "power_on")
    bench.play("pace 0\n" + "powercut\npoweron\n" * 5)
    assert list(started.values()) == [1] * 5


def test_a_recording_of_one_moment_is_spread_out_too(bench):
    table = Replay()
    table.play("ignore T1\ntrust T1\n" * 100)
    report = report_of(table)
    handled = bench.calls_a_step(Daemon, "handle")
    bench.play(report)
    assert handled.total() >= 200
    assert max(handled.values()) <= 25


def test_a_script_is_parsed_with_no_help_from_the_loop(bench):
    answer = bench.simulator.play(b"set brightness=0.3\n" * 200 + b"jump")
    with pytest.raises(ScriptError, match="line 201"):
        answer.result(timeout=0)


def test_the_page_has_the_change_of_a_recess_before_the_next_step(bench, tmp_path):
    simulator = bench.simulator
    bench.play("position red=T5,H,H,H blue=H,H,H,H turn=red")
    eventually(lambda: bench.step() or simulator.page.state()["phase"] == "pop")

    def forget():
        with simulator.backstage.recess.taken():
            delete_all_games(tmp_path)

    with ThreadPoolExecutor() as pool:
        job = pool.submit(forget)
        while not job.done():
            simulator.mailbox.serve(until=time.monotonic() + 0.001)
    assert (job.exception(), simulator.page.state()["phase"]) == (None, "setup")


def test_the_computer_finishes_its_capture_wherever_a_restart_falls(tmp_path, monkeypatch):
    def started(folder):
        simulator = Simulator(Host(Config(), real_time=True), folder, 0, 0)
        return closing(simulator), Bench(simulator, monkeypatch)

    def until(bench, condition):
        while not condition(state := bench.simulator.page.state()):
            assert state["sim"]["hand"] == []
            assert bench.now < 300_000, state
            bench.step()
            time.sleep(0.001)  # The store and the computer have threads of their own.
        return state

    def pegs_in(*holes):
        return lambda state: {"T5", "T8", "BH4"} & state["sim"]["pegs"].keys() == set(holes)

    for number, cut in enumerate([pegs_in("T5"), pegs_in("T5", "BH4"), pegs_in("BH4")]):
        closed, bench = started(folder := tmp_path / str(number))
        with closed:
            position = "position red=T5,H,H,H blue=T8,H,H,H turn=red"
            bench.play(f"{position}\ndie 3\nset computers.red=easy times.computer_pause=0")
            until(bench, cut)
        closed, bench = started(folder)
        with closed:
            bench.step()
            state = until(bench, lambda state: state["turn"] == "blue")
        assert (state["pegs"]["red"][0], state["sim"]["swapped"]) == ("T8", [])
        assert Counter(state["sim"]["pegs"].values()) == {"red": 4, "blue": 4}

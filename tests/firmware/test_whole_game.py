"""Whole games: the real firmware, a pty, pyserial and the daemon, checked against the model."""

import subprocess
import sys
import time
from random import Random

import pytest

from support import model
from support.fake_pico import MICROPYTHON, FakePico
from support.hands import board_of, home_holes, move_lines
from support.pico_bench import damaging, pico_bench
from troubleboard.api.state import describe
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.game import events
from troubleboard.host.host import Host
from troubleboard.layout.wiring import REFERENCE
from troubleboard.lights.frame import lit_pixels
from troubleboard.sim.script.rig import Dice
from troubleboard.store.store import Store

pytestmark = pytest.mark.posix

PLAYERS = ["red", "blue"]
OPENING = [6, 6, 2, 6, 1, 1, 2]  # red enters, and captures blue's peg at T15 on its way round
BOOT_NOISE = b"\0\xff\xfeMPY: soft reboot\r\nMicroPython v1.29.0\r\n>>> scan 0 0 \x03"
MODEM_PROBE = b"AT\r~\0x\xf0~\x03AT+GCAP\r"


class Table:
    def __init__(self, bench, settle):
        self.bench, self.pico, self.dice, self.rolls = bench, bench.pico, Dice(0), []
        self.pegs = {hole: colour for colour in PLAYERS for hole in home_holes(colour)}
        self.board, self.turn, self.settle, self.captures = {}, "red", settle, 0
        bench.chips.stand(self.pegs)
        words = {"times.double_pop": "50ms", "times.tumble": "0ms", "times.settle": f"{settle}ms"}
        config = with_words(Config(), words)
        host = Host(config)
        self.daemon = host.start(bench.board, Store(None), self.dice, bench.now)
        self.lights = host.lights
        self.wait(100)

    def state(self):
        return describe(self.daemon.table.view, lit_pixels(REFERENCE.lights, self.lights.frame))

    def wait(self, duration):
        for _ in range(duration // 10):
            self.bench.advance(10)
            self.daemon.step(self.bench.now)

    def wait_until(self, look):
        for _ in range(200):
            if look(self.state()):
                return
            self.wait(10)
        pytest.fail(f"two seconds on, the state is {self.state()}")

    def press(self):
        self.bench.chips.press()
        self.wait(50)
        self.bench.chips.release()
        self.wait(40)

    def pop(self, die):
        self.dice.loaded = die
        self.rolls.append(die)
        self.press()
        self.wait_until(lambda _: self.rolled() == self.rolls)

    def rolled(self):
        return [
            event.die
            for event in self.daemon.table.view.history
            if isinstance(event, events.Rolled)
        ]

    def play(self, mishap=lambda: None):
        random, opening = Random(4), [*OPENING]
        self.pop(5)
        self.pop(2)
        while not model.has_finished(self.board, "red"):
            die = opening.pop(0) if opening else self._helpful_die(random)
            self.pop(die)
            if moves := sorted(model.moves(self.board, self.turn, die), key=self._rank):
                self._move(random, moves[-1], mishap)
            self.turn = model.next_turn(self.board, PLAYERS, self.turn, die)
        state = self.state()
        assert (state["phase"], state["places"], state["faults"]) == ("over", ["red"], [])
        assert self.rolled() == self.rolls
        assert self.captures
        assert not any(isinstance(event, events.Undone) for event in self.daemon.table.view.history)

    def _rank(self, move):
        source, _, victim = move
        return bool(victim), int(source[1:]) if source[0] == "T" else -1

    def _helpful_die(self, random):
        """Red goes round with one peg at a time, and blue dawdles."""
        if self.turn == "blue":
            return random.randint(1, 5)
        on_track = [hole for hole, colour in self.board.items() if colour == "red" and "T" in hole]
        for die in range(6, 0, -1):
            if any(move[0] in on_track for move in model.moves(self.board, "red", die)):
                return die
        return 6

    def _move(self, random, move, mishap):
        for index, line in enumerate(move_lines(random, self.pegs, self.turn, move)):
            verb, hole, *colour = line.split()
            self.bench.chips.set_peg(hole, verb == "place")
            self.pegs.pop(hole, None)
            self.pegs |= dict.fromkeys([hole], *colour) if colour else {}
            self.wait(120 if move[2] else 20)
            if index == 0:
                mishap()
                assert board_of(self.state()) == self.board
        self.captures += bool(move[2])
        self.board = model.moved(self.board, self.turn, move)
        self.wait(self.settle)
        self.wait_until(lambda state: board_of(state) == self.board)


def test_a_whole_game(tmp_path, thorough):
    with pico_bench(tmp_path, virtual=not thorough) as bench:
        table = Table(bench, settle=50)
        table.play()
        state = table.state()
        assert state["alarms"] == 0
        bench.scans(30)
        assert {h: list(p) for h, p in bench.chips.lights().items() if h in state["pixels"]} == (
            state["pixels"]
        )
        assert (bench.pico.boots, bool(state["pixels"])) == (1, True)


def test_cpython_can_stand_in_for_micropython(tmp_path):
    with pico_bench(tmp_path, micropython=None) as bench:
        table = Table(bench, settle=50)
        table.pop(5)
        assert table.state()["phase"] == "rolloff"


@pytest.mark.skipif(not MICROPYTHON, reason="needs micropython on PATH: see .ci/micropython.sh")
def test_the_interpreter_is_micropython_with_a_picos_heap(tmp_path):
    with pico_bench(tmp_path) as bench:
        assert 10_000 < bench.pico.heap_in_use() < 60_000


def test_a_whole_game_through_noise_resets_and_pulled_cables(tmp_path):
    with pico_bench(tmp_path) as bench:
        pico, table = bench.pico, Table(bench, settle=50)
        pico.to_host, pico.to_pico = damaging(1, 0.001), damaging(2, 0.001)

        def pull_the_cable():
            pico.pull_out()
            table.press()
            table.wait_until(lambda state: state["faults"] == ["link"])
            pico.plug_in(f"tty{pico.boots}")

        def reset_with_the_button_down():
            bench.chips.press()
            table.wait(50)
            pico.reset(keep_port=True)
            bench.chips.release()

        mishaps = [pull_the_cable, pico.reset, reset_with_the_button_down] * 2

        def mishap():
            if mishaps:
                mishaps.pop()()
                pico.inject(to_host=BOOT_NOISE, to_pico=MODEM_PROBE)
                table.wait(280)
                table.wait_until(lambda state: state["faults"] == [])

        table.play(mishap)
        assert pico.boots == 7
        assert min(pico.to_host.count, pico.to_pico.count) > 20


def test_the_last_thing_that_a_dying_pico_saw_is_not_a_move_or_a_pop(tmp_path):
    with pico_bench(tmp_path) as bench:
        table = Table(bench, settle=Config().times.settle)
        for die in (5, 2, 6):
            table.pop(die)
        history = table.daemon.table.view.history
        bench.chips.stand({*table.pegs, "T0"} - {"RH1"})
        table.wait(20)
        bench.pico.is_hung = True
        bench.chips.stand(table.pegs)
        table.press()
        table.wait(3000)
        assert (bench.pico.boots, table.state()["faults"]) == (2, [])
        assert table.daemon.table.view.history == history


def test_trouble_run_plays_in_real_time_and_leaves_the_board_dark(tmp_path):
    def eventually(look, meanwhile=lambda: time.sleep(0.01)):
        give_up_at = time.monotonic() + 30
        while not look():
            assert time.monotonic() < give_up_at, log.read_text()
            meanwhile()

    def pop():
        for act in (pico.chips.press, pico.chips.release):
            act()
            time.sleep(0.1)

    log, config = tmp_path / "log", tmp_path / "config.toml"
    config.write_text("")
    with FakePico(tmp_path) as pico, log.open("w") as output:
        pico.chips.stand([hole for colour in PLAYERS for hole in home_holes(colour)])
        options = ["--port", "0", "--state-dir", tmp_path / "state", "--config", config]
        options += ["--board", "pico", "--device", pico.device]
        command = [sys.executable, "-m", "troubleboard", "run", *options]
        with subprocess.Popen(command, stdout=output, stderr=output) as daemon:
            try:
                eventually(lambda: "RH1" in pico.chips.lights())
                eventually(lambda: "red pop" in log.read_text().lower(), pop)
                daemon.terminate()
                assert daemon.wait(30) == 0
            finally:
                daemon.kill()
        eventually(lambda: pico.chips.lights() == {})

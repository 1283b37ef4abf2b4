"""A first revision under `trouble run`, before its owner has named it and after."""

from contextlib import closing, contextmanager
from random import Random
from unittest.mock import patch

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pico import FakePico
from support.hands import home_holes
from support.pico_bench import GpioBench, PicoBench
from troubleboard.boards.opening import open_board
from troubleboard.config.file import with_toml
from troubleboard.config.settings import Config
from troubleboard.host.runner import Runner
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import CIRCUIT_BOARDS, FIRST_REVISION, signature_name
from troubleboard.rules import HOLES
from troubleboard.store.store import Store

# Yellow's are at the far end of the strip.
PEGS = {*home_holes("red"), *home_holes("yellow")}
UPGRADE_STEP = 'set wiring.name = "rev1"'


def configured(keys=""):
    return with_toml(Config(), f"sound.volume = 0\n{keys}".encode())


class Table:
    def __init__(self, bench, runner):
        self.bench, self.runner, self.chips = bench, runner, bench.chips

    def wait(self, duration):
        for _ in range(duration // 10):
            self.bench.advance(10)
            self.runner.step(self.bench.now)

    @property
    def state(self):
        return self.runner.page.state()

    @property
    def full(self):
        return self.runner.daemon.table.view.full


@contextmanager
def table_at(bench, config):
    bench.chips.stand(PEGS)
    runner = Runner(lambda: (bench.board, Store(None), config), lambda: bench.now)
    with closing(bench.board), closing(runner):
        yield Table(bench, runner)


@contextmanager
def on_a_pi(folder, config):
    bench = GpioBench()
    bench.board.close()
    pi = FakePi(wired_as=config.board, wiring=FIRST_REVISION, clock=lambda: bench.now)
    with pi.installed(folder):
        bench.chips, bench.board = pi.emulated, open_board(config.board, config.wiring)
        with table_at(bench, config) as table:
            yield table


@contextmanager
def on_a_pico(folder, config):
    with (
        FakePico(folder, FIRST_REVISION, virtual=True) as pico,
        patch("serial.tools.list_ports.comports", pico.comports),
        table_at(PicoBench(pico, config.wiring), config) as table,
    ):
        yield table


each_board = pytest.mark.parametrize(
    ("plugged", "keys"),
    [
        *(
            pytest.param(on_a_pi, f"board.sensor_kind = '{kind}'", marks=needs_pi_drivers, id=kind)
            for kind in ("74hc165", "mcp23017", "matrix")
        ),
        pytest.param(on_a_pico, "", marks=pytest.mark.posix, id="pico"),
    ],
)


@each_board
@pytest.mark.parametrize("is_late", [False, True], ids=["at the start", "plugged in late"])
def test_unnamed_it_is_not_read_and_the_log_has_the_step(tmp_path, caplog, plugged, keys, is_late):
    with plugged(tmp_path, configured(keys)) as table:
        if is_late:
            table.chips.unplug()
            table.wait(300)
            table.chips.replug()
        table.wait(1000)
        assert table.state["faults"] == ["link"]
        assert table.state["link_cause"] == "other"
        assert not table.full
        assert set(table.chips.lights()) == set(PIPS)
    assert caplog.text.count(UPGRADE_STEP) == 1


@each_board
def test_named_it_plays(tmp_path, caplog, plugged, keys):
    with plugged(tmp_path, configured(f"{keys}\nwiring.name = 'rev1'")) as table:
        table.wait(600)
        assert table.state["faults"] == []
        assert table.full == PEGS
        assert set(table.chips.lights()) - set(PIPS) == PEGS
    assert UPGRADE_STEP not in caplog.text


@needs_pi_drivers
@pytest.mark.parametrize("keys", ["wiring.full_level = 0", "wiring.lights = 'T1'"])
def test_keys_that_left_the_sensors_to_the_default_get_the_step_too(tmp_path, caplog, keys):
    with on_a_pi(tmp_path, configured(keys)) as table:
        table.wait(200)
        assert table.state["faults"] == ["link"]
    assert caplog.text.count(UPGRADE_STEP) == 1


def test_no_stuck_input_or_slipped_clock_makes_one_revision_pass_for_the_other():
    random, ones = Random(0), (1 << 72) - 1
    for name, wiring in CIRCUIT_BOARDS.items():
        bench = GpioBench(wiring)
        for _ in range(50):
            bench.chips.stand(random.sample(HOLES, random.randrange(len(HOLES))))
            bits = int.from_bytes(bench.scans(10)[0].chain)
            flipped = [bits ^ 1 << place for place in range(72)]
            early = [(bits << slip | (1 << slip) - 1) & ones for slip in range(1, 72)]
            cut = [bits >> kept << kept for kept in range(72)]
            cut += [bits | (1 << kept) - 1 for kept in range(72)]
            scans = (each.to_bytes(9) for each in (*flipped, *early, *cut, bits >> 1))
            assert set(map(signature_name, scans)) == {name, None}
        bench.board.close()

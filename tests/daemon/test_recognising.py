"""Telling the revisions apart by their signatures, as `trouble run` does, on a virtual clock."""

import logging
from contextlib import closing, contextmanager
from itertools import cycle
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from support.fake_pi import FakePi, needs_pi_drivers
from support.fake_pico import FakePico
from support.hands import home_holes
from support.pico_bench import GpioBench, PicoBench
from troubleboard.boards.board import Scan
from troubleboard.boards.opening import open_board
from troubleboard.config.file import with_toml
from troubleboard.config.settings import BoardSettings, Config
from troubleboard.daemon.report import write_report
from troubleboard.daemon.runner import Runner
from troubleboard.layout import signatures
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.signatures import STEADY_SCANS, signature_name
from troubleboard.layout.wiring import ASSUMED, NAMED_WIRINGS, REFERENCE, SECOND_REVISION
from troubleboard.rules import HOLES
from troubleboard.sim.pins import board_on
from troubleboard.sim.replay import Replay
from troubleboard.store.store import Store

# Yellow's are at the far end of the strip.
PEGS = {*home_holes("red"), *home_holes("yellow")}
REV1_SCAN, REV2_SCAN = map(bytes.fromhex, ("fffffffefffffffeff", "fffefffffffefffeff"))
ADVICE = 'set name = "rev2" under [wiring]'


@pytest.fixture(autouse=True)
def _log_all(caplog):
    caplog.set_level(logging.INFO)


class Table:
    def __init__(self, bench, toml=""):
        self.bench, self.faults_seen = bench, set()
        config = with_toml(Config(), f"sound.volume = 0\n{toml}".encode())
        self.runner = Runner(bench.board, Store(None), config, lambda: bench.now)

    def wait(self, duration):
        for _ in range(duration // 10):
            self.bench.advance(10)
            self.runner.step(self.bench.now)
            self.faults_seen.update(self.runner.daemon.table.view.faults)

    @property
    def full(self):
        return self.runner.daemon.table.view.full

    @property
    def faults(self):
        return self.runner.page.state()["faults"]

    def assert_it_plays(self, wiring):
        """The pegs are read, and of the holes' pixels all of theirs are lit, and no other."""
        self.bench.chips.stand(PEGS)
        self.wait(600)
        assert (self.full, self.faults) == (PEGS, [])
        assert set(self.runner.page.state()["pixels"]) - set(PIPS) == PEGS
        named = zip(wiring.lights, self.bench.chips.strip(), strict=True)
        assert all(any(pixel) == (name in PEGS) for name, pixel in named if name in HOLES)


@contextmanager
def table_at(bench, toml=""):
    table = Table(bench, toml)
    with closing(bench.board), closing(table.runner):
        yield table


def bench_for(wiring):
    """The chips are `wiring`'s, and the board is opened with no wiring configured."""
    bench = GpioBench(wiring)
    bench.board.close()
    bench.board = board_on(bench.chips.cable, BoardSettings(), ASSUMED)
    return bench


def scripted(scans):
    """A bench whose board gives these scans over and over, and whose strip cannot be refitted."""
    bench, scans = GpioBench(), cycle(scans)
    bench.board.close()
    bench.board = SimpleNamespace(
        scan=lambda now: Scan(next(scans)),
        link_cause="cable",
        show=lambda pixels: None,
        fit_strip=lambda wiring: pytest.fail("the wiring was switched"),
        close=lambda: None,
    )
    return bench


@needs_pi_drivers
@pytest.mark.parametrize("is_late", [False, True], ids=["at the start", "late"])
@pytest.mark.parametrize(("model", "driver"), [(4, "spi"), (4, "pwm"), (5, "pwm")])
def test_a_second_revision_just_works_on_a_pi(tmp_path, caplog, model, driver, is_late):
    bench, settings = GpioBench(), BoardSettings(light_driver=driver)
    bench.board.close()
    pi = FakePi(model, True, wired_as=settings, wiring=SECOND_REVISION, clock=lambda: bench.now)
    with pi.installed(tmp_path):
        bench.chips, bench.board = pi.emulated, open_board(settings, ASSUMED)
        with table_at(bench) as table:
            if is_late:
                bench.chips.unplug()
                table.wait(500)
                bench.chips.replug()
            table.assert_it_plays(SECOND_REVISION)
        assert bool(table.faults_seen) == is_late
        assert (bench.chips.lights(), pi.handles) == ({}, [])
    assert caplog.messages.count("The board is a rev2, with 127 pixels") == 1


@pytest.mark.posix
@pytest.mark.parametrize("late", ["nothing", "board", "pico"])
def test_a_second_revision_just_works_on_a_pico(tmp_path, late):
    with (
        FakePico(tmp_path, SECOND_REVISION, virtual=True, plugged=late != "pico") as pico,
        patch("serial.tools.list_ports.comports", pico.comports),
        table_at(PicoBench(pico, ASSUMED)) as table,
    ):
        if late == "board":
            pico.chips.unplug()
        table.wait(400)
        pico.chips.replug()
        if late == "pico":
            pico.plug_in()
        table.wait(300)
        table.assert_it_plays(SECOND_REVISION)
        pico.reset()
        table.assert_it_plays(SECOND_REVISION)


def test_pegs_may_move_and_sensors_chatter_meanwhile():
    bench = bench_for(SECOND_REVISION)
    bench.chips.chatter("T5")
    with table_at(bench) as table:
        table.wait(10 * STEADY_SCANS + 10)
        assert not table.runner.daemon.table.referee.senses.is_blind


def test_one_revision_may_be_swapped_for_the_other():
    bench = scripted([REV2_SCAN] * 50 + [REV1_SCAN] * 50)
    fitted = []
    bench.board.fit_strip = fitted.append
    with table_at(bench) as table:
        table.wait(1000)
        assert (fitted, table.faults) == ([SECOND_REVISION, REFERENCE], [])


def test_a_first_revision_is_never_looked_into():
    with (
        patch.object(signatures, "signature_name", side_effect=AssertionError),
        table_at(bench_for(REFERENCE)) as table,
    ):
        table.assert_it_plays(REFERENCE)
        assert table.faults_seen == set()


@pytest.mark.parametrize("breaker", [REV1_SCAN, bytes(9), b"\xff" * 9, None])
def test_a_run_that_is_broken_switches_nothing_and_shows_no_peg(breaker):
    with_a_peg = b"\x7f" + REV2_SCAN[1:]
    with table_at(scripted([*[with_a_peg] * (STEADY_SCANS - 1), breaker])) as table:
        for _ in range(4 * STEADY_SCANS):
            table.wait(10)
            assert not table.full
        assert table.faults == ["link"] or breaker == REV1_SCAN


def test_a_board_that_has_been_read_gets_the_fault_as_soon_as_ever():
    with table_at(scripted([REV1_SCAN] + [REV2_SCAN] * 20)) as table:
        table.wait(70)
        assert table.faults == ["link"]


@pytest.mark.posix
def test_the_last_scan_of_a_dying_pico_is_no_steady_run(tmp_path, caplog):
    with (
        FakePico(tmp_path, SECOND_REVISION, virtual=True) as pico,
        table_at(PicoBench(pico, ASSUMED)) as table,
    ):
        table.wait(60)
        pico.is_hung = True
        table.wait(1000)
    assert "rev2" not in caplog.text


def test_no_stuck_input_or_slipped_clock_makes_one_revision_pass_for_the_other():
    random, ones = Random(0), (1 << 72) - 1
    for name, wiring in NAMED_WIRINGS.items():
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


@pytest.mark.parametrize("is_late", [False, True], ids=["at the start", "late"])
@pytest.mark.parametrize("key", ["name = 'rev1'", "full_level = 0"])
def test_a_configured_wiring_is_kept_and_the_log_has_the_remedy(caplog, key, is_late):
    with table_at(scripted([None] * 20 * is_late + [REV2_SCAN] * 500), f"wiring.{key}") as table:
        table.wait(2000)
        assert table.faults == ["link"]
    assert (caplog.text.count(ADVICE), "trouble calibrate" in caplog.text) == (1, False)


def test_a_second_revision_that_loses_its_cable_gets_the_usual_advice(caplog):
    with table_at(bench_for(SECOND_REVISION)) as table:
        table.wait(400)
        table.bench.chips.unplug()
        table.wait(100)
    assert "every input reads low" in caplog.text


def test_only_a_chain_is_recognised(caplog):
    with table_at(scripted([REV2_SCAN]), "board.sensor_kind = 'mcp23017'") as table:
        table.wait(1000)
        assert table.faults == ["link"]
    assert "rev2" not in caplog.text


@needs_pi_drivers
def test_a_driver_that_cannot_light_so_many_pixels_is_explained(tmp_path, caplog):
    bench, settings = GpioBench(), BoardSettings(pixel_order="GRBW")
    bench.board.close()
    with FakePi(wired_as=settings, wiring=SECOND_REVISION).installed(tmp_path):
        bench.board = open_board(settings, ASSUMED)
        with table_at(bench) as table:
            table.wait(1000)
            assert table.faults == ["link"]
    assert caplog.text.count("the board is a rev2, but the spi light driver sends at most") == 1


@pytest.mark.parametrize("wiring", [ASSUMED, SECOND_REVISION])
def test_a_recording_of_a_recognised_board_replays_on_either(wiring):
    with table_at(bench_for(SECOND_REVISION)) as table:
        table.assert_it_plays(SECOND_REVISION)
        table.bench.chips.set_peg("T5", True)
        table.wait(200)
        daemon = table.runner.daemon
        report = write_report(daemon.recorder.recording(daemon.now), daemon.table.view)
    replay = Replay(Config(wiring=wiring))
    replay.play(report)
    assert replay.stage.daemon.table.view.full == {*PEGS, "T5"}


def test_the_named_wirings_differ_only_in_signature_and_lights():
    """A board is opened once, and only its strip is refitted."""
    assert {(w.scan_bytes, w.hole_bytes) for w in NAMED_WIRINGS.values()} == {(9, 8)}


def test_a_wrong_wiring_is_not_called_a_loose_cable():
    with table_at(bench_for(SECOND_REVISION), "wiring.name = 'rev1'") as table:
        table.wait(1000)
        assert table.runner.page.state()["link_cause"] == "other"
        table.bench.chips.unplug()
        table.wait(100)
        assert table.runner.page.state()["link_cause"] == "cable"

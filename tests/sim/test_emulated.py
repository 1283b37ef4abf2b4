import gc
import re
import tracemalloc
from pathlib import Path
from random import Random

import pytest
from gpiozero import Device

from troubleboard.boards.board import BoardError, Scan
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE, TIED_HIGH, TIED_LOW, UNUSED, Wiring
from troubleboard.rules.holes import HOLES
from troubleboard.sim.emulated import REAL_SENSOR_PERIODS_MS, EmulatedBoard

FRAME = [(index + 1, 9, 200) for index in range(len(REFERENCE.lights))]


class Bench:
    def __init__(self, wiring=REFERENCE, **options):
        self.now = 0
        self.wiring = wiring
        self.emulated = EmulatedBoard(lambda: self.now, wiring, **options)
        self.board = self.emulated.open()

    def read(self, after=0):
        self.now += after
        return self.wiring.read(self.board.scan(self.now).chain)

    def button(self, *waits):
        levels = []
        for wait in waits:
            self.now += wait
            levels.append(self.emulated.cable.is_button_grounded())
        return levels

    def delays(self):
        for hole in HOLES:
            self.emulated.set_peg(hole, True)
        seen = [self.read(), *(self.read(after=1) for _ in range(80))]
        return [next(ms for ms, full in enumerate(seen) if hole in full) for hole in HOLES]


@pytest.fixture
def bench():
    return Bench()


@pytest.mark.parametrize("period", [50, 80])
def test_each_sensor_samples_on_its_own_seeded_phase(period):
    delays = Bench(sensor_period=period).delays()
    assert 1 <= min(delays) < period - 10 < max(delays) <= period
    assert len(set(delays)) > 25
    assert delays == Bench(sensor_period=period).delays()
    assert delays != Bench(sensor_period=period, seed=1).delays()


def test_each_sensor_can_have_a_seeded_period_of_its_own():
    def periods(seed):
        """A peg that changes just as it is sampled shows a whole period later."""
        bench = Bench(sensor_period=REAL_SENSOR_PERIODS_MS, seed=seed)
        samples = {hole: [] for hole in HOLES}
        for _ in range(3 * 75 + 1):
            full = bench.read(after=1)
            for hole in HOLES:
                if (hole in full) == (hole in bench.emulated.pegs):
                    samples[hole].append(bench.now)
                    bench.emulated.set_peg(hole, hole not in full)
        assert all(at[3] - at[2] == at[2] - at[1] for at in samples.values())
        return [at[2] - at[1] for at in samples.values()]

    drawn = [periods(seed) for seed in range(6)]
    assert set().union(*drawn) == set(range(27, 76))
    assert drawn[0] == periods(0) != drawn[1]


@pytest.mark.parametrize("period", [50, (50, 50)])
def test_a_seed_keeps_the_phases_and_the_bounce_that_it_was_released_with(period):
    bench = Bench(sensor_period=period, seed=3)
    assert bench.delays()[:6] == [15, 37, 34, 8, 23, 38]
    bench.emulated.press()
    assert bench.button(0, 1, 1, 1, 1, 1) == [1, 1, 0, 1, 0, 1]


def test_a_touch_between_two_samples_is_never_seen(bench):
    bench.emulated.set_peg("T3", True)
    while not bench.read(after=1):
        pass
    bench.emulated.set_peg("T3", False)
    assert bench.emulated.pegs == set()
    assert bench.read(after=49) == {"T3"}
    bench.emulated.set_peg("T3", True)
    assert bench.emulated.is_quiet()
    assert bench.read(after=1) == {"T3"}


def test_a_scan_unpacks_as_a_tuple(bench):
    chain, presses, held = bench.board.scan(bench.now)
    assert (REFERENCE.read(chain), presses, held) == (set(), (), None)


def test_sensors_sample_even_while_nobody_scans(bench):
    bench.emulated.set_peg("T3", True)
    bench.now += 50
    bench.emulated.set_peg("T3", False)
    assert bench.read() == {"T3"}
    assert bench.read(after=50) == set()


@pytest.mark.parametrize("seed", range(24))
def test_any_wiring_reads_and_lights(seed):
    random = Random(seed)
    sensors = [*HOLES, TIED_LOW, TIED_HIGH, *[UNUSED] * random.randrange(20)]
    lights = [*REFERENCE.lights, *[UNUSED] * random.randrange(9)]
    random.shuffle(sensors)
    random.shuffle(lights)
    wiring = Wiring((*sensors, *[TIED_HIGH] * random.randrange(17)), tuple(lights), seed % 2)
    order = random.choice(["GRB", "RGB", "GRBW", "RGBW"])
    bench = Bench(wiring, settings=BoardSettings(pixel_order=order))
    for _ in range(3):
        pegs = set(random.sample(HOLES, 16))
        frame = [tuple(random.choices((0, 0, 77, 255), k=3)) for _ in lights]
        bench.emulated.stand(pegs)
        bench.board.show(frame)
        assert bench.read(after=10) == pegs
        assert bench.emulated.strip() == frame
        assert bench.emulated.lights() == {
            name: pixel
            for name, pixel in zip(lights, frame, strict=True)
            if name != UNUSED and pixel != (0, 0, 0)
        }


def test_the_strip_and_the_chain_share_a_bus(bench):
    cable = bench.emulated.cable
    cable.set_shift_load(False)
    cable.set_shift_load(True)
    bench.board.show(FRAME)
    assert cable.transfer(bytes(9), 500_000) == b"\xff" * 9
    assert bench.emulated.strip() == FRAME
    cable.transfer(b"\xaa" * 9, 500_000)
    bench.now += 1
    assert bench.emulated.strip() == [(255, 255, 255), *FRAME[1:]]


def test_a_stuck_sensor_ignores_pegs_until_it_is_healed(bench):
    bench.emulated.stand(["T1"])
    bench.emulated.stick("T1", False)
    bench.emulated.stick("T2", True)
    assert bench.read() == {"T2"}
    bench.emulated.heal("T1")
    bench.emulated.heal("T2")
    assert bench.read() == {"T1"}


def test_chatter_flips_every_100_ms(bench):
    bench.emulated.chatter("T1")
    assert [bool(bench.read(after)) for after in (0, 99, 1, 99, 1)] == [1, 1, 0, 0, 1]
    bench.emulated.heal("T1")
    assert bench.read() == set()


@pytest.mark.parametrize("down", [True, False])
def test_a_stuck_button_ignores_the_finger_until_it_is_healed(bench, down):
    bench.emulated.stick("button", down)
    for work in (bench.emulated.press, bench.emulated.release):
        work()
        assert bench.button(0, 1, 1, 1, 1, 1, 100) == [down] * 7
    if not down:
        bench.emulated.press()
    assert bench.button(100) == [down]
    assert bench.emulated.is_quiet()
    bench.emulated.heal("button")
    assert bench.button(0) == [not down]
    assert not bench.emulated.is_quiet()


def test_a_chattering_button_flips_every_100_ms_whatever_the_finger_does(bench):
    bench.emulated.chatter("button")
    bench.emulated.press()
    assert bench.button(0, 99, 1, 99, 1, 100) == [1, 1, 0, 0, 1, 0]
    bench.emulated.heal("button")
    assert bench.button(0, 100, 100) == [1, 1, 1]
    assert bench.emulated.is_quiet()


@pytest.mark.parametrize(("full_level", "seen"), [(0, {"T1", "T2", "T3"}), (1, set())])
def test_low_wins_on_bridged_outputs(full_level, seen):
    bench = Bench(Wiring(REFERENCE.sensors, REFERENCE.lights, full_level))
    bench.emulated.stand(["T1"])
    bench.emulated.bridge("T2", "T3")
    bench.emulated.bridge("T1", "T2")
    assert bench.read() == seen
    bench.emulated.heal("T1")
    assert bench.read() == {"T1"}


def test_the_cable_comes_out_and_goes_back(bench):
    bench.board.show(FRAME)
    bench.emulated.unplug()
    bench.emulated.set_peg("T5", True)
    bench.emulated.press()
    bench.board.show(FRAME)
    assert [bench.read(after=50), bench.read(after=50)] == [None, None]
    assert bench.board.scan(bench.now) == Scan(bytes(9))
    bench.emulated.replug()
    assert bench.read() == {"T5"}
    assert bench.emulated.lights() == {}
    bench.board.show(FRAME)
    assert bench.emulated.strip() == FRAME


def test_the_chips_outlive_a_power_cut_and_the_dead_board_cannot_reach_them(bench):
    bench.emulated.stand(["T5"])
    bench.board.show(FRAME)
    bench.emulated.power_off()
    assert bench.emulated.lights() == {}
    bench.emulated.press()
    bench.now += 100
    dead, bench.board = bench.board, bench.emulated.open()
    bench.board.show(FRAME)
    dead.close()
    assert [bench.read(after=10) for _ in range(5)] == [{"T5"}] * 5
    assert bench.board.scan(bench.now).held is None
    assert bench.emulated.strip() == FRAME


def test_a_power_cut_leaves_an_unplugged_cable_unplugged(bench):
    bench.emulated.unplug()
    bench.emulated.power_off()
    bench.board = bench.emulated.open()
    assert bench.read() is None


@pytest.mark.parametrize(
    ("action", "quiet_later"),
    [
        (("set_peg", "T1", True), True),
        (("press",), True),
        (("chatter", "T1"), False),
        (("stick", "button", True), True),
        (("chatter", "button"), False),
    ],
)
def test_the_board_is_quiet_once_nothing_is_about_to_change(bench, action, quiet_later):
    assert bench.emulated.is_quiet()
    getattr(bench.emulated, action[0])(*action[1:])
    assert not bench.emulated.is_quiet()
    bench.now += 50
    assert bench.emulated.is_quiet() == quiet_later


def test_boards_coexist_and_leave_gpiozero_s_default_alone(bench):
    other = Bench()
    other.emulated.stand(["T1"])
    other.board.show(FRAME)
    assert (bench.read(), other.read()) == (set(), {"T1"})
    assert bench.emulated.lights() == {}
    assert Device.pin_factory is None


def test_scanning_keeps_no_history(bench):
    gc.collect()
    tracemalloc.start()
    for _ in range(1000):
        bench.read(after=10)
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 30_000


def test_mistakes_are_named(bench):
    with pytest.raises(ValueError, match="'T28' is not a hole"):
        bench.emulated.set_peg("T28", True)
    with pytest.raises(ValueError, match=r"shortest period first, as in \(27, 75\)"):
        Bench(sensor_period=(75, 27))
    with pytest.raises(BoardError, match=r"GPIO17 is taken by board\.load_pin"):
        Bench(settings=BoardSettings(load_pin=17))


def test_the_example_in_the_manual_passes():
    page = (Path(__file__).parents[2] / "docs/emulator.md").read_text(encoding="utf-8")
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    example["test_a_peg_is_read_and_lit"]()

"""What the daemon relies on, shown for the GPIO board and the serial board alike."""

from contextlib import ExitStack
from itertools import pairwise

import pytest

from support.pico_bench import GpioBench, PicoBench, pico_bench, presses
from troubleboard.config.times import STUCK_BUTTON_MS
from troubleboard.layout.wiring import REFERENCE, TIED_HIGH, UNUSED, Wiring
from troubleboard.rules.holes import HOLES

LONG = Wiring(
    sensors=(*reversed(HOLES), *[UNUSED] * 188, *[TIED_HIGH] * 8),
    lights=(*HOLES, *[UNUSED] * 196),
    full_level=1,
)


@pytest.fixture(params=["gpio", pytest.param("pico", marks=pytest.mark.posix)])
def open_bench(request, tmp_path):
    with ExitStack() as stack:

        def open_bench(wiring=REFERENCE, order="GRB"):
            if request.param == "pico":
                return stack.enter_context(pico_bench(tmp_path, wiring, order))
            # The spi driver refuses so long a strip.
            bench = GpioBench(wiring, order, "pwm" if wiring is LONG else "spi")
            stack.callback(bench.board.close)
            return bench

        yield open_bench


@pytest.fixture
def bench(open_bench):
    return open_bench()


@pytest.mark.parametrize("wiring", [REFERENCE, LONG], ids=["reference", "longest"])
def test_each_hole_is_read_as_itself(open_bench, wiring):
    bench = open_bench(wiring)
    for hole in HOLES:
        bench.chips.stand([hole])
        assert wiring.read(bench.scans(10)[-1].chain) == {hole}


def test_a_still_board_gives_its_chain_on_every_scan(bench):
    assert {scan.chain for scan in bench.scans(1500)} == {bytes.fromhex("fffefffffffefffeff")}


@pytest.mark.parametrize("every", [10, 50], ids=["awake", "asleep"])
def test_each_bouncing_press_is_told_once_with_its_length(bench, every):
    for length in (100, 150, 600, 100, 100):
        [measured] = presses(bench.press(length, 150, every))
        assert abs(measured - length) <= every + 15


def test_a_spike_is_no_press(bench):
    scans = bench.press(10, 200)
    assert {(scan.presses, scan.held) for scan in scans} == {((), None)}


def test_a_hold_grows_evenly_and_measures_three_seconds(bench):
    scans = bench.press(3000)
    held = [scan.held for scan in scans if scan.held is not None]
    [length] = presses(scans)
    assert all(0 <= later - earlier <= 20 for earlier, later in pairwise(held))
    assert 2940 <= held[-1] <= length
    assert 3000 <= length <= 3030
    assert scans[-1].held is None


@pytest.mark.parametrize(
    ("wiring", "order"),
    [(REFERENCE, "GRB"), (REFERENCE, "RGB"), (REFERENCE, "GRBW"), (LONG, "RGBW")]
    + [(REFERENCE, order) for order in ("BGR", "BRG", "GBR", "RBG")],
)
def test_a_frame_reaches_the_strip(open_bench, wiring, order):
    bench = open_bench(wiring, order)
    frame = [(n % 7, n % 11, n % 13) for n in range(len(wiring.lights))]
    bench.board.show(frame)
    bench.scans(20)
    assert bench.chips.strip() == frame


def test_the_strip_can_be_shortened_and_lengthened_while_the_board_is_open(bench):
    bench.board.show([(1, 2, 3)] * 127)
    bench.scans(40)
    for pixels in (5, 127):
        bench.board.resize_strip(pixels)
        bench.board.show([(4, 5, 6)] * pixels)
        assert bench.scans(40)[-1].chain
        assert bench.chips.strip() == [(4, 5, 6)] * pixels + [(0, 0, 0)] * (127 - pixels)


def test_the_last_of_many_frames_is_the_one_left_showing(bench):
    for level in range(40):
        bench.board.show([(level, 0, 1)] * 127)
    bench.scans(40)
    assert bench.chips.strip() == [(39, 0, 1)] * 127


def test_a_pulled_ribbon_is_not_believed_and_mends_itself(bench):
    bench.chips.stand(["T3"])
    bench.chips.unplug()
    assert {REFERENCE.read(scan.chain) for scan in bench.press()} == {None}
    bench.chips.replug()
    scans = bench.scans(100)
    assert REFERENCE.read(scans[-1].chain) == {"T3"}
    assert presses(scans) == []


def test_closing_turns_the_lights_off(bench):
    bench.board.show([(5, 5, 5)] * 127)
    bench.scans(20)
    bench.board.close()
    bench.wait(4000)
    assert bench.chips.lights() == {}


def test_a_button_that_is_down_from_the_start_shows_only_as_stuck(bench):
    bench.chips.press()
    if isinstance(bench, PicoBench):
        bench.pico.reset(keep_port=True)
    else:
        bench.board = bench.chips.open()
    assert {scan.held for scan in bench.scans(59_000, every=100)} == {None}
    first = next(scan.held for scan in bench.scans(3000, every=100) if scan.held)
    assert first >= STUCK_BUTTON_MS
    bench.chips.release()
    scans = bench.scans(300)
    assert (presses(scans), scans[-1].held) == ([], None)

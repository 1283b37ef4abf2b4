import pytest

from troubleboard.boards.gpio.button import Debouncer
from troubleboard.sim.emulated import EmulatedBoard


def scans_of_a_press(length, period, phase, seed):
    now = 0
    emulated = EmulatedBoard(lambda: now, seed=seed)
    board = emulated.open()
    scans = []
    for now in range(100 + length + 150):
        emulated.press() if 100 <= now < 100 + length else emulated.release()
        if now % period == phase:
            scans.append(board.scan(now))
    return scans


def presses_in(levels, down_at_first=False):
    """`levels` has a character for each scan, 10 ms apart: # for down."""
    debouncer = Debouncer(down_at_first)
    return [
        length
        for index, level in enumerate(levels)
        for length in debouncer.poll(level == "#", index * 10)
    ]


@pytest.mark.parametrize("length", [40, 80, 83, 3000])
def test_a_press_never_measures_short(length):
    for seed in range(30):
        scans = scans_of_a_press(length, period=10, phase=seed % 10, seed=seed)
        (measured,) = [press for scan in scans for press in scan.presses]
        held = [scan.held for scan in scans if scan.held is not None]
        assert length <= measured <= length + 30
        assert held == sorted(held)
        assert held[-1] == measured
        assert scans[-1].held is None


def test_slow_scans_miss_no_pop():
    for phase in range(50):
        scans = scans_of_a_press(80, period=50, phase=phase, seed=phase)
        assert sum(len(scan.presses) for scan in scans) == 1


@pytest.mark.parametrize("stall", range(10, 80, 10))
@pytest.mark.parametrize("begins", range(50, 180, 10))
def test_a_stall_shorter_than_a_pop_does_not_lose_it(begins, stall):
    debouncer = Debouncer(down=False)
    scans = [now for now in range(0, 400, 10) if not begins <= now < begins + stall]
    assert sum(len(debouncer.poll(100 <= now < 180, now)) for now in scans) == 1


@pytest.mark.parametrize(
    ("levels", "count"),
    [
        ("..#....", 0),
        ("..##....", 0),
        (".#.#.#....", 0),
        (".####.####...", 1),
        (".###...###...", 2),
    ],
)
def test_a_level_counts_once_it_has_lasted_20_ms(levels, count):
    assert len(presses_in(levels)) == count


def test_a_button_that_is_down_from_the_start_is_no_press():
    assert presses_in("########....", down_at_first=True) == []
    assert len(presses_in("####....####....", down_at_first=True)) == 1


def test_a_long_gap_between_scans_is_no_part_of_a_press():
    debouncer = Debouncer(down=False)
    debouncer.poll(False, 0)
    for now in (60_000, 60_010, 60_020):
        debouncer.poll(True, now)
    assert debouncer.held(60_020) == 35

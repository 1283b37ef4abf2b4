"""The dome alone: presses in, gestures out."""

import pytest

from troubleboard.config.times import FOREVER, STUCK_BUTTON_MS, Times
from troubleboard.table.dome import HOLD_BEGINS_MS, Dome, Gesture

TIMES = Times()


def release(dome, length, now, sleeps_at=FOREVER):
    return dome.release(length, sleeps_at, TIMES, now)


@pytest.mark.parametrize(
    ("length", "gestures"),
    [
        (80, [Gesture.POP]),
        (2999, [Gesture.POP]),
        (3000, [Gesture.HOLD]),
        (10_000, [Gesture.HOLD, Gesture.LONG_HOLD]),
    ],
)
def test_a_press_is_a_pop_or_holds(length, gestures):
    assert release(Dome(), length, now=20_000) == gestures


def test_each_hold_is_told_once_as_it_is_reached():
    dome = Dome()
    told = [dome.press(length, FOREVER, TIMES, length) for length in (0, 3000, 4000, 10_000)]
    assert told == [[], [Gesture.HOLD], [], [Gesture.LONG_HOLD]]
    assert release(dome, 11_000, now=11_000) == []
    assert dome.held_since is None


def test_it_wants_the_time_when_a_press_stops_being_a_quick_pop():
    dome = Dome()
    assert dome.deadline(TIMES, 0) == FOREVER
    dome.press(10, FOREVER, TIMES, 1010)
    assert dome.deadline(TIMES, 1010) == dome.holds_from == 1000 + HOLD_BEGINS_MS


def test_a_press_on_a_sleeping_board_only_wakes_it():
    dome = Dome()
    assert dome.press(0, 500, TIMES, 1000) == []
    assert release(dome, 11_000, now=12_000) == [Gesture.WAKING]
    assert release(dome, 80, now=13_000) == [Gesture.POP]


def test_a_press_whose_end_was_missed_does_nothing():
    dome = Dome()
    dome.press(3000, FOREVER, TIMES, 3000)
    dome.let_go(3500)
    assert release(dome, 80, now=5000) == [Gesture.POP]


def test_a_stuck_button_is_faulty_until_it_has_been_up_for_a_while():
    dome = Dome()
    dome.press(0, FOREVER, TIMES, 0)
    dome.check_health(TIMES, STUCK_BUTTON_MS)
    assert dome.is_faulty
    assert dome.held_since is None
    assert release(dome, 70_000, now=70_000) == [Gesture.UNTRUSTED]
    assert dome.deadline(TIMES, 70_000) == 70_000 + TIMES.chatter_recovery
    dome.check_health(TIMES, 70_000 + TIMES.chatter_recovery)
    assert release(dome, 80, now=90_000) == [Gesture.POP]


def test_a_chattering_button_falls_silent():
    dome = Dome()
    told = [release(dome, 20, now) for now in range(100, 900, 100)]
    assert told == [[Gesture.POP]] * 4 + [[]] * 4
    assert dome.is_faulty

"""The dome, a small machine that turns presses into pops and holds.

A press is a pop if it ends before the first hold. One that begins on a sleeping board only wakes
it. A button that chatters, or stays down, is faulty until it has been calm for a while.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final, TypeVar

from msgspec import Struct

from troubleboard.config.times import FOREVER, NEVER, STUCK_BUTTON_MS, Times
from troubleboard.referee.senses import CHATTER_CHANGES

# A press this long is no longer a quick pop, and the pips begin to fill.
HOLD_BEGINS_MS: Final = 300

_T = TypeVar("_T")


class Gesture(Enum):
    POP = auto()
    HOLD = auto()
    LONG_HOLD = auto()
    WAKING = auto()  # a press that only woke the board has ended
    UNTRUSTED = auto()  # a press of a faulty button has ended


HOLDS: Final = (Gesture.HOLD, Gesture.LONG_HOLD)


def holds_within(length: int, times: Times) -> int:
    """How many of HOLDS a press of this length has reached."""
    return 2 if length >= times.long_hold else int(length >= times.hold)


class Offers(Struct, frozen=True):
    """How the dome alone chooses: things are shown in turn, and a pop takes the one on show."""

    since: int
    each_ms: int

    def shown(self, things: Sequence[_T], at: int) -> _T | None:
        return things[(at - self.since) // self.each_ms % len(things)] if at >= self.since else None

    def next_at(self, now: int) -> int:
        return max(self.since, now + self.each_ms - (now - self.since) % self.each_ms)


class Dome(Struct):
    is_faulty: bool = False
    # When it last chattered or was stuck. People will try it meanwhile, and that must not count.
    failed_at: int = NEVER
    down_since: int | None = None
    holds_reached: int = 0
    is_waking: bool = False
    # When each of the last few presses began, as long as they came too quickly to be pops.
    presses: tuple[int, ...] = ()

    @property
    def held_since(self) -> int | None:
        """When the press under way began, if it is believed."""
        return None if self.is_faulty else self.down_since

    def offers_at(self, now: int) -> int:
        """The time whose offer is on show. It stands still while the dome is down."""
        return now if self.held_since is None else self.held_since

    @property
    def holds_from(self) -> int:
        return FOREVER if self.held_since is None else self.held_since + HOLD_BEGINS_MS

    def deadline(self, times: Times, now: int) -> int:
        if self.down_since is None and not self.is_faulty:
            return FOREVER
        due = (self.holds_from, self._health_changes_at(times))
        return min([time for time in due if time > now], default=FOREVER)

    def press(self, length: int, sleeps_at: int, times: Times, now: int) -> list[Gesture]:
        """It has been down this long. The lights were to go out at `sleeps_at`."""
        if self.down_since is None:
            self.is_waking = now - length >= sleeps_at
            self.is_faulty |= length >= STUCK_BUTTON_MS  # It was down before the board started.
        self.down_since, before = now - length, self.holds_reached
        self.holds_reached = max(before, holds_within(length, times))
        return [] if self.is_faulty or self.is_waking else [*HOLDS[before : self.holds_reached]]

    def release(self, length: int, sleeps_at: int, times: Times, now: int) -> list[Gesture]:
        gestures = self.press(length, sleeps_at, times, now)
        self._watch_for_chatter(now - length, times, now)
        if self.is_faulty:
            if len(self.presses) == 1:  # Answering chatter would flood the log.
                gestures.append(Gesture.UNTRUSTED)
        elif self.is_waking:
            gestures.append(Gesture.WAKING)
        elif not self.holds_reached:
            gestures.append(Gesture.POP)
        self.let_go(now)
        return gestures

    def let_go(self, now: int) -> None:
        """It is up, and nothing more comes of its press."""
        if self.down_since is not None and now >= self.down_since + STUCK_BUTTON_MS:
            self.failed_at = now
        self.down_since, self.holds_reached, self.is_waking = None, 0, False

    def check_health(self, times: Times, now: int) -> None:
        if now >= self._health_changes_at(times):
            self.is_faulty = not self.is_faulty

    def _watch_for_chatter(self, began: int, times: Times, now: int) -> None:
        most = CHATTER_CHANGES // 2
        is_quick = self.presses and began < self.presses[-1] + times.double_pop
        self.presses = (*self.presses, began)[-most:] if is_quick else (began,)
        if len(self.presses) == most and now <= self.presses[0] + times.chatter_window:
            self.is_faulty, self.failed_at = True, now

    def _health_changes_at(self, times: Times) -> int:
        """When the fault will appear or clear, if the button stays as it is."""
        if self.down_since is None:
            return self.failed_at + times.chatter_recovery if self.is_faulty else FOREVER
        return FOREVER if self.is_faulty else self.down_since + STUCK_BUTTON_MS

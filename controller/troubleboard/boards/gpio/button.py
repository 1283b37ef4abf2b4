"""Turns the polled level of a bouncing button into timed presses."""

from typing import Final

from troubleboard.config.times import STUCK_BUTTON_MS

STEADY: Final = 20

# A press can begin one 10 ms scan and 5 ms of bounce before it is first seen. Counting that in
# means that a hold of exactly three seconds never measures less.
_UNSEEN: Final = 15


class Debouncer:
    """Believes a level once it has lasted STEADY ms.

    A button that is down at the start is no press, and shows as held only once it counts as stuck.
    """

    def __init__(self, down: bool) -> None:
        self._down = down
        self._pressed_at: int | None = None
        self._changed_at: int | None = None
        self._polled_at: int | None = None
        self._changed_unwatched = False
        self._first_polled_at = 0

    def poll(self, down: bool, now: int) -> tuple[int, ...]:
        """Take one reading, and return the length of the press that it ends, if any."""
        ended: tuple[int, ...] = ()
        if self._polled_at is None:
            self._first_polled_at = now
        is_late = self._polled_at is not None and now - self._polled_at > STEADY
        if self._changed_at is not None:
            if down != self._down:
                if now - self._changed_at >= STEADY:
                    ended = self._believe(self._changed_at)
            elif is_late or self._changed_unwatched:
                # A late scan may miss either end of a press, and cannot tell the rest from a spike.
                ended = self._believe(self._changed_at)
            else:
                self._changed_at = None
        if down != self._down and self._changed_at is None:
            self._changed_at, self._changed_unwatched = now, is_late
        self._polled_at = now
        return ended

    def held(self, now: int) -> int | None:
        """The length so far of the press under way. It stops growing once a release is seen."""
        if self._pressed_at is None:
            down_for = now - self._first_polled_at
            return down_for if self._down and down_for >= STUCK_BUTTON_MS else None
        return (now if self._changed_at is None else self._changed_at) - self._pressed_at

    def _believe(self, changed_at: int) -> tuple[int, ...]:
        pressed_at = self._pressed_at
        self._down = not self._down
        self._changed_at = None
        self._pressed_at = changed_at - _UNSEEN if self._down else None
        return () if pressed_at is None else (changed_at - pressed_at,)

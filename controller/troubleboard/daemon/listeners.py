"""Handing on what the table tells, so that no listener can stop the game."""

import logging
from collections.abc import Sequence
from time import monotonic
from typing import Final, Protocol

from troubleboard.daemon.delivery import DirectDelivery, Listener, ThreadedDelivery
from troubleboard.referee.moments import FOREVER, NEVER
from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View

_SLOW_SECONDS: Final = 0.5
# A view's listener that fails or is slow twice running is left out for a second, and for so many
# times as long as it took. That leaves most of the time to the scans.
_REST_MS: Final = 1000
_REST_FACTOR: Final = 10

_log = logging.getLogger(__name__)


class ViewListener(Protocol):
    """It runs in the loop's own thread, and so must never wait. Others are `Listener`s."""

    def see(self, view: View, now: int) -> int:
        """Called for each new view, and by the time that it last returned."""


class Listeners:
    """Without `real_time` there are no threads, so a run on a virtual clock is repeatable."""

    def __init__(self, real_time: bool) -> None:
        self._real_time = real_time
        self._deliveries: list[DirectDelivery | ThreadedDelivery] = []
        self._busy: set[ThreadedDelivery] = set()
        self._view_listeners: dict[ViewListener, int] = {}  # each with the end of its rest
        self._troubled: set[ViewListener] = set()
        self._shown: View | None = None
        self._next_show = NEVER

    @property
    def next_show(self) -> int:
        return self._next_show

    def add(self, listener: Listener) -> None:
        has_thread = self._real_time and not listener.is_instant
        self._deliveries.append((ThreadedDelivery if has_thread else DirectDelivery)(listener))

    def add_for_view(self, listener: ViewListener) -> None:
        self._view_listeners[listener] = self._next_show = NEVER

    def tell(self, told: Sequence[Notice | Request], view: View, now: int) -> None:
        for delivery in self._deliveries:
            if wanted := [each for each in told if isinstance(each, delivery.listener.hears)]:
                delivery.post(wanted, view, now)
                if isinstance(delivery, ThreadedDelivery):
                    self._busy.add(delivery)

    def show(self, view: View, now: int) -> None:
        if view is self._shown and now < self._next_show:
            return
        self._shown, self._next_show = view, FOREVER
        for listener, rests_until in self._view_listeners.items():
            due = rests_until if now < rests_until else self._show_to(listener, view, now)
            self._next_show = min(self._next_show, due)
        if self._busy:
            self._busy = {delivery for delivery in self._busy if delivery.is_busy(now)}

    def close(self, finish: bool = True) -> None:
        """Without `finish`, what has not been heard is dropped, as in a power cut."""
        for delivery in self._deliveries:
            delivery.close(finish)

    def _show_to(self, listener: ViewListener, view: View, now: int) -> int:
        began, failure = monotonic(), None
        try:
            due = listener.see(view, now)
        except Exception as error:
            due, failure = now, error
        took = monotonic() - began if self._real_time else 0
        if failure is None and took < _SLOW_SECONDS:
            self._troubled.discard(listener)
        elif listener in self._troubled:
            due = self._view_listeners[listener] = (
                now + _REST_MS + round(took * 1000 * _REST_FACTOR)
            )
        else:
            # Once is only logged: the whole computer may have paused, through no fault of its own.
            self._troubled.add(listener)
            trouble = "failed" if failure else f"held the scans up for {took:.1f} s"
            _log.error(
                "%s %s. The game goes on.", type(listener).__name__, trouble, exc_info=failure
            )
        return due

"""Handing notices and views to the listeners, so that none of them can stop the game."""

import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Final

from troubleboard.config.times import FOREVER, NEVER
from troubleboard.table.listener import Listener
from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View

STALL_MS: Final = 5000
MOST_WAITING: Final = 1000

_CLOSING_SECONDS: Final = 1.0
_SLOW_SECONDS: Final = 0.5
# A listener that fails or is slow to see twice running is left out for a second, and for so many
# times as long as it took. That leaves most of the time to the scans.
_REST_MS: Final = 1000
_REST_FACTOR: Final = 10

_log = logging.getLogger(__name__)


class Listeners:
    """Serves the listeners in the order of adding. Without `real_time` there are no threads."""

    def __init__(self, real_time: bool) -> None:
        self._real_time = real_time
        self._deliveries: list[_Delivery] = []
        self._drawn: View | None = None
        self._next_due = NEVER

    @property
    def deadline(self) -> int:
        """When a listener that does more than draw next wants to see the view."""
        waiting = (each.due for each in self._deliveries if not each.listener.only_draws)
        return min(waiting, default=FOREVER)

    def add(self, *listeners: Listener) -> None:
        for listener in listeners:
            kind = _ThreadedDelivery if self._real_time and listener.may_wait else _Delivery
            self._deliveries.append(kind(listener, self._real_time))
        self._next_due = NEVER

    def tell(self, told: Sequence[Notice | Request], view: View, now: int) -> None:
        for delivery in self._deliveries:
            if wanted := [each for each in told if isinstance(each, delivery.listener.hears)]:
                delivery.tell(wanted, view, now)

    def show(self, view: View, now: int, draws: bool = True) -> None:
        """Show the view to whoever is due. Those that draw see it whenever anyone does."""
        if view is self._drawn and now < self._next_due:
            return
        for delivery in self._deliveries:
            if delivery.listener.only_draws:
                if draws:
                    delivery.show(view, now)
            elif view is not delivery.shown or now >= delivery.due:
                delivery.show(view, now)
        if draws:
            self._drawn, self._next_due = view, min([each.due for each in self._deliveries])

    def close(self, finish: bool = True) -> None:
        """Close each listener. Without `finish`, what it has yet to hear is dropped."""
        for delivery in self._deliveries:
            delivery.close(finish)


class _Delivery:
    """Calls one listener. Exceptions go no further, and the first of a run is logged."""

    def __init__(self, listener: Listener, real_time: bool) -> None:
        self.listener, self._name, self._real_time = listener, type(listener).__name__, real_time
        self.shown: View | None = None
        self.due = self._rests_until = NEVER
        self._fails_to_hear = self._fails_to_see = False

    def tell(self, notices: Sequence[Notice | Request], view: View, now: int) -> None:
        self._hear(notices, view)
        self._flush()

    def show(self, view: View, now: int) -> None:
        self.shown = view
        if now < self._rests_until:
            return
        began, failure = monotonic(), None
        try:
            self.due = self.listener.see(view, now)
        except Exception as error:
            self.due, failure = now, error
        took = monotonic() - began if self._real_time else 0
        if failure is None and took < _SLOW_SECONDS:
            self._fails_to_see = False
        elif self._fails_to_see:
            self.due = self._rests_until = now + _REST_MS + round(took * 1000 * _REST_FACTOR)
        else:
            # Once is only logged: the whole computer may have paused, through no fault of its own.
            self._fails_to_see = True
            trouble = "failed" if failure else f"held the scans up for {took:.1f} s"
            _log.error("%s %s. The game goes on.", self._name, trouble, exc_info=failure)

    def close(self, finish: bool) -> None:
        try:
            self.listener.close()
        except Exception:
            self._log_failure()

    def _hear(self, notices: Sequence[Notice | Request], view: View) -> None:
        for notice in notices:
            try:
                self.listener.hear(notice, view)
                self._fails_to_hear = False
            except Exception:
                self._log_failure()

    def _flush(self) -> float | None:
        try:
            return self.listener.flush()
        except Exception:
            self._log_failure()
            return None

    def _log_failure(self) -> None:
        if not self._fails_to_hear:
            _log.exception("%s failed. The game goes on.", self._name)
        self._fails_to_hear = True


class _Closing(Enum):
    FINISH = auto()
    DROP = auto()


_Post = tuple[Sequence[Notice | Request], View] | _Closing


class _ThreadedDelivery(_Delivery):
    """Posts notices to a thread of the listener's own, which sends back a receipt for each."""

    def __init__(self, listener: Listener, real_time: bool) -> None:
        super().__init__(listener, real_time)
        self._posts: Queue[_Post] = Queue()
        self._receipts: deque[None] = deque()
        self._posted_at: deque[int] = deque()  # for each post that has no receipt yet
        self._is_stalled = False
        self._thread = Thread(target=self._run, name=self._name, daemon=True)
        if listener.is_essential:
            self._thread.start()

    def tell(self, notices: Sequence[Notice | Request], view: View, now: int) -> None:
        if self._thread.ident is None:
            self._thread.start()  # Only now, so that a listener with nothing to hear costs nothing.
        if self.listener.is_essential or self._posts.qsize() < MOST_WAITING:
            self._posted_at.append(now)
            self._posts.put((notices, view))
            self.due = now

    def show(self, view: View, now: int) -> None:
        """Log a stall, or its end. A listener that may wait sees no view."""
        while self._receipts:
            self._receipts.popleft()
            self._posted_at.popleft()
        is_stalled = bool(self._posted_at) and now >= self._posted_at[0] + STALL_MS
        if is_stalled != self._is_stalled:
            self._is_stalled = is_stalled
            news = "has stalled. The game goes on." if is_stalled else "has caught up."
            _log.warning("%s %s", self._name, news)
        self.shown, self.due = view, now if self._posted_at else FOREVER

    def close(self, finish: bool) -> None:
        if self._thread.ident is None:
            super().close(finish)
            return
        self._posts.put(_Closing.FINISH if finish else _Closing.DROP)
        self._thread.join(None if self.listener.is_essential else _CLOSING_SECONDS)

    def _run(self) -> None:
        patience = self._flush()
        while _Closing.DROP not in (posts := self._waiting_posts(patience)):
            for post in posts:
                if not isinstance(post, _Closing):
                    self._hear(*post)
            patience = self._flush()
            if _Closing.FINISH in posts:
                break
            self._receipts.extend([None] * len(posts))
        super().close(finish=True)

    def _waiting_posts(self, patience: float | None) -> list[_Post]:
        posts = []
        with suppress(Empty):
            posts.append(self._posts.get(timeout=patience))
            while True:
                posts.append(self._posts.get_nowait())
        return posts

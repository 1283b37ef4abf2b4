"""A listener to notices, and the two ways in which notices reach one."""

import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Final, Protocol

from troubleboard.config.times import FOREVER, NEVER
from troubleboard.table.listener import Listener
from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View

STALL_MS: Final = 5000
MOST_WAITING: Final = 1000

_CLOSING_SECONDS: Final = 1.0

_log = logging.getLogger(__name__)


class DirectDelivery:
    """In the caller's thread. Exceptions go no further, and the first of a run is logged."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._is_failing = False

    def post(self, notices: Sequence[Notice | Request], view: View, now: int) -> None:
        self.hear(notices, view)
        self.flush()

    def hear(self, notices: Sequence[Notice | Request], view: View) -> None:
        for notice in notices:
            try:
                self.listener.hear(notice, view)
                self._is_failing = False
            except Exception:
                self._log_failure()

    def flush(self) -> float | None:
        try:
            return self.listener.flush()
        except Exception:
            self._log_failure()
            return None

    def close(self, finish: bool) -> None:
        try:
            self.listener.close()
        except Exception:
            self._log_failure()

    def _log_failure(self) -> None:
        if not self._is_failing:
            _log.exception("%s failed. The game goes on.", type(self.listener).__name__)
        self._is_failing = True


class _Closing(Enum):
    FINISH = auto()
    DROP = auto()


_Post = tuple[Sequence[Notice | Request], View] | _Closing


class ThreadedDelivery:
    """Posts go to the listener's thread by one queue, and receipts come back by another."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self._posts: Queue[_Post] = Queue()
        self._receipts: deque[None] = deque()
        self._posted_at: deque[int] = deque()  # for each post that has no receipt yet
        self._is_stalled = False
        self._name = type(listener).__name__
        self._thread = Thread(target=self._run, name=self._name, daemon=True)
        if listener.is_essential:
            self._thread.start()

    def post(self, notices: Sequence[Notice | Request], view: View, now: int) -> None:
        if self._thread.ident is None:
            self._thread.start()  # Only now, so that a listener with nothing to hear costs nothing.
        if self.listener.is_essential or self._posts.qsize() < MOST_WAITING:
            self._posted_at.append(now)
            self._posts.put((notices, view))

    def is_busy(self, now: int) -> bool:
        """Whether a post is still unheard. A stall, and its end, are logged from here."""
        while self._receipts:
            self._receipts.popleft()
            self._posted_at.popleft()
        is_stalled = bool(self._posted_at) and now >= self._posted_at[0] + STALL_MS
        if is_stalled != self._is_stalled:
            self._is_stalled = is_stalled
            news = "has stalled. The game goes on." if is_stalled else "has caught up."
            _log.warning("%s %s", self._name, news)
        return bool(self._posted_at)

    def close(self, finish: bool) -> None:
        if self._thread.ident is None:
            DirectDelivery(self.listener).close(finish)
            return
        self._posts.put(_Closing.FINISH if finish else _Closing.DROP)
        self._thread.join(None if self.listener.is_essential else _CLOSING_SECONDS)

    def _run(self) -> None:
        direct = DirectDelivery(self.listener)
        patience = direct.flush()
        while _Closing.DROP not in (posts := self._waiting_posts(patience)):
            for post in posts:
                if not isinstance(post, _Closing):
                    direct.hear(*post)
            patience = direct.flush()
            if _Closing.FINISH in posts:
                break
            self._receipts.extend([None] * len(posts))
        direct.close(finish=True)

    def _waiting_posts(self, patience: float | None) -> list[_Post]:
        posts = []
        with suppress(Empty):
            posts.append(self._posts.get(timeout=patience))
            while True:
                posts.append(self._posts.get_nowait())
        return posts


_SLOW_SECONDS: Final = 0.5
# A view's listener that fails or is slow twice running is left out for a second, and for so many
# times as long as it took. That leaves most of the time to the scans.
_REST_MS: Final = 1000
_REST_FACTOR: Final = 10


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
        has_thread = self._real_time and listener.may_wait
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

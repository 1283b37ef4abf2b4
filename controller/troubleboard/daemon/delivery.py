"""A listener to notices, and the two ways in which notices reach one."""

import logging
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, Queue
from threading import Thread
from typing import ClassVar, Final

from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View

STALL_MS: Final = 5000
MOST_WAITING: Final = 1000

_CLOSING_SECONDS: Final = 1.0

_log = logging.getLogger(__name__)


class Listener:
    """In real time it has a thread of its own, so it may wait for a disk or a network."""

    hears: ClassVar[tuple[type[Notice | Request], ...]] = (Notice,)
    # An essential listener misses nothing however far behind it is, and shutdown waits for it.
    is_essential: ClassVar[bool] = False
    # An instant one never waits, and so is called in the loop's own thread.
    is_instant: ClassVar[bool] = False

    def hear(self, notice: Notice | Request, view: View) -> None:
        raise NotImplementedError

    def flush(self) -> float | None:
        """Called when nothing more is waiting. It may return the seconds until its next call."""
        return None

    def close(self) -> None:
        """Called last, in the thread that has made every other call."""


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

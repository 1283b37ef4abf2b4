"""A recess: the daemon stops and lets go of the store and the board, while the page stays up.

The game resumes from the state folder, as it does after a power cut. So whatever is done to that
folder meanwhile needs no part in the table.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from threading import Lock
from typing import Final

from troubleboard.api.remote import Remote, UnavailableError
from troubleboard.daemon.loop import Mailbox
from troubleboard.referee.faults import Outage

_GLANCE_SECONDS: Final = 0.1
_CLOSING_SECONDS: Final = 5


class Recess:
    """`stop` and `start` are called in the loop's thread, which must not step while `is_on`.

    `start` must show the page its game, since whoever took the recess may look before any step.
    """

    def __init__(
        self, stop: Callable[[], None], start: Callable[[], None], page: Remote, mailbox: Mailbox
    ) -> None:
        self.is_on = self.is_closing = False
        self._stop, self._start, self._page, self._mailbox = stop, start, page, mailbox
        self._taken = Lock()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Stop the game for this block, from a thread that may wait. Raises UnavailableError."""
        if not self._taken.acquire(blocking=False):
            raise UnavailableError.in_recess()
        try:
            self._have_done(self._begin)
            try:
                yield
            finally:
                self._have_done(self._end)
        finally:
            self._taken.release()

    def close(self) -> None:
        """The loop has ended. Whoever has the board gets a moment to put its lights out."""
        self.is_closing = True
        self._taken.acquire(timeout=_CLOSING_SECONDS)

    def _begin(self) -> None:
        if Outage.STORAGE in self._page.view().faults:
            raise UnavailableError("the game on the board is not saved", "check the card or disk")
        self._stop()
        self.is_on = True

    def _end(self) -> None:
        self.is_on = False
        self._start()

    def _have_done(self, job: Callable[[], None]) -> None:
        done = self._mailbox.call(job)
        while wait([done], _GLANCE_SECONDS).not_done:
            if self.is_closing:
                raise UnavailableError.no_answer()
        done.result()

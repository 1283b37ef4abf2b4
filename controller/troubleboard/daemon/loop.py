"""Stepping in real time, and doing what other threads ask for between the steps."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from troubleboard.daemon.scanner import SCAN_MS

_T = TypeVar("_T")


class Mailbox:
    """The queue by which other threads ask the loop for something, and get an answer."""

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], None]] = deque()

    def call(self, job: Callable[[], _T]) -> "Future[_T]":
        """From any thread: have the loop run a short job between two steps."""
        future: Future[_T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        self._jobs.append(run)
        return future

    def serve(self, until: float) -> None:
        """From the loop: do waiting jobs, at least one, and sleep until that monotonic time.

        A job that comes meanwhile waits for the next step. Waiting on a queue would cost twice the
        processor time, and Python 3.11's SimpleQueue can wait for ever after a signal.
        """
        while self._jobs:
            self._jobs.popleft()()
            if time.monotonic() >= until:
                return
        if (left := until - time.monotonic()) > 0:
            time.sleep(left)


def monotonic_ms() -> int:
    """The time on the scans' own grid, so that a recording replays on the same ticks."""
    return time.monotonic_ns() // (SCAN_MS * 1_000_000) * SCAN_MS


class Loop:
    """Calls `step` with the time, and again after as many milliseconds as that returns."""

    def __init__(self, step: Callable[[int], int], mailbox: Mailbox) -> None:
        self._step = step
        self._mailbox = mailbox
        self._is_stopping = False

    def stop(self) -> None:
        """End `run`. This is safe from a signal handler, and from any thread."""
        self._is_stopping = True

    def run(self) -> None:
        while not self._is_stopping:
            now = monotonic_ms()
            self._mailbox.serve(until=(now + self._step(now)) / 1000)

"""The board behind a Raspberry Pi Pico, on a USB serial port."""

import logging
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Final

from troubleboard.boards.board import BoardError, Scan
from troubleboard.boards.pico.link import VERSION, Link
from troubleboard.boards.pico.port import UDEV_SECONDS, AbsentError, Port
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE, Wiring
from troubleboard.lights.frame import Pixel
from troubleboard.referee.faults import LinkCause

_RETRY_MS: Final = 250
_ANSWER_MS: Final = 2000
_CLOSE_SECONDS: Final = 0.5
_SLOWEST_RATE: Final = 200
_REPLUG: Final = "unplug the Pico and plug it in again"

_log = logging.getLogger(__name__)


class PicoBoard:
    """Only `scan` keeps the link alive, so it must be called at least twice a second.

    `problem` says why there is no chain, once that is known.
    """

    def __init__(self, settings: BoardSettings, wiring: Wiring, quiet: bool = False) -> None:
        self.problem: BoardError | None = None
        self.link_cause: LinkCause = "other"
        # The protocol has no empty chain, so with no sensors one byte is read and ignored.
        self._link = Link(wiring.scan_bytes or 1, len(wiring.lights), settings.pixel_order)
        self._port = Port(settings.device)
        self._quiet = quiet
        self._tried_at: int | None = None
        self._answered_at: int | None = None
        self._logged: str | None = None
        self._was_slow = False

    def scan(self, now: int) -> Scan:
        data = self._port.read()
        if data is None:
            self._reconnect(now)
            self.link_cause = "cable" if isinstance(self.problem, AbsentError) else "other"
            return Scan(None)
        scan = self._link.scan(data, now)
        self._port.write(self._link.due())
        self.link_cause = "other" if self._link.version in (None, VERSION) else "firmware"
        if scan.chain is not None or self._answered_at is None:
            self._answered_at = now
        if scan.chain is not None:
            self._note(None)
            self._note_rate()
        elif self.link_cause == "firmware":
            cause = (
                f"the Pico at {self._port.name} speaks protocol {self._link.version}, and this "
                f"troubleboard speaks {VERSION}"
            )
            self._note(BoardError(cause, "run `trouble flash`"))
        elif now - self._answered_at >= _ANSWER_MS:
            cause = f"{self._port.name} does not answer as the troubleboard firmware"
            self._note(BoardError(cause, f"run `trouble flash`, or {_REPLUG}"))
        return scan

    def show(self, pixels: Sequence[Pixel]) -> None:
        self._link.show(pixels)
        if self._answered_at is not None:
            self._port.write(self._link.due())

    def resize_strip(self, pixels: int) -> None:
        self._link.resize_strip(pixels)

    def close(self) -> None:
        self._port.write(self._link.farewell())
        self._port.close(_CLOSE_SECONDS)

    def _reconnect(self, now: int) -> None:
        self._link.end_session()
        self._link.version = self._answered_at = None
        if self._port.problem:
            self._note(self._port.problem)
        if self._tried_at is None or now - self._tried_at >= _RETRY_MS:
            self._tried_at = now
            self._port.open(self._link.serial_number)

    def _note(self, problem: BoardError | None) -> None:
        self.problem = problem
        if problem:
            self._say(logging.WARNING, f"Waiting for the Pico: {problem}")
        else:
            self._say(logging.INFO, f"The Pico answers at {self._port.name}")

    def _say(self, level: int, news: str) -> None:
        if news != self._logged and not self._quiet:
            self._logged = news
            _log.log(level, "%s", news)

    def _note_rate(self) -> None:
        if 0 < self._link.rate < _SLOWEST_RATE and not self._was_slow:
            self._was_slow = True
            _log.warning("The Pico scans only %d times a second", self._link.rate)


def diagnose(settings: BoardSettings) -> BoardError | None:
    """What is wrong, unless a Pico with matching firmware answers."""
    with closing(PicoBoard(settings, REFERENCE, quiet=True)) as board:
        give_up_at = time.monotonic() + UDEV_SECONDS + 2 * _ANSWER_MS / 1000
        while (now := time.monotonic()) < give_up_at:
            if board.scan(int(now * 1000)).chain is not None or board.problem:
                return board.problem
            time.sleep(0.01)
    return BoardError("the Pico's port does not open or stay open", _REPLUG)

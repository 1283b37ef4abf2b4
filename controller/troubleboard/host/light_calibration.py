"""Calibrating a running board's lights for the page: one pixel is lit, and somebody names it."""

import dataclasses
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.api.remote import Remote
from troubleboard.boards.board import Scan
from troubleboard.boards.strip_length import most_pixels
from troubleboard.config.calibration import FILE_NAME, calibrated_wiring, encoded
from troubleboard.files import save
from troubleboard.host.host import Host
from troubleboard.layout.light_order import LightOrder
from troubleboard.lights.frame import BLACK, POINTER

PATIENCE_MS: Final = 20_000

_RESEND_MS: Final = 1000


class Progress(Struct, frozen=True):
    """How the calibration stands. docs/http.md describes the fields."""

    lights: Sequence[str] = ()
    pixel: int | None = None
    most_pixels: int = 0
    unsaved: bool = False
    unavailable: str | None = None


class LightCalibration:
    """It outlives one calibration, and keeps what was named and not saved, to carry on from.

    Other threads use only `call` and `save_file`.
    """

    def __init__(self, host: Host, page: Remote) -> None:
        self._host, self._page = host, page
        self._asked_at = self._sent_at = 0
        self._is_asked = False
        self.forget()

    def forget(self) -> None:
        """Go back to the order that is in use."""
        config = self._host.config
        self.order = LightOrder(list(config.wiring.lights), most_pixels(config.board))

    def call(self, job: Callable[["LightCalibration"], object]) -> "Future[Progress]":
        """Have the loop do a job, and answer with the progress after it."""

        def run(_: object) -> Progress:
            job(self)
            wiring, names = self._host.config.wiring, tuple(self.order.names)
            return Progress(
                names,
                self.order.pixel if self.is_running else None,
                self.order.most_pixels,
                names != wiring.lights,
                "lights_are_configured" if "lights" in wiring.stated else None,
            )

        return self._page.call(run)

    @property
    def is_running(self) -> bool:
        return self._host.is_lent_to(self._step)

    def start(self, carry_on: bool) -> None:
        if not carry_on:
            self.order.names.clear()
        if not self.is_running:
            self._host.lend(self._step, self.order.most_pixels)
        self.go_on()

    def go_on(self) -> None:
        """Light the pixel that is asked about, and wait PATIENCE_MS more for the browser."""
        self._is_asked = True

    def stop(self) -> None:
        if self.is_running:
            if not self.order.lights:
                self.forget()
            self._host.take_back()

    def save_file(self, folder: Path, lights: tuple[str, ...]) -> None:
        """Put these lights in the saved calibration. Raises OSError and CalibrationError."""
        saved = calibrated_wiring(folder, otherwise=self._host.config.for_tools.wiring)
        save(folder / FILE_NAME, encoded(dataclasses.replace(saved, lights=lights)))

    def adopt(self, lights: tuple[str, ...]) -> None:
        """End the calibration, and play on with these lights."""
        config = self._host.config
        self._host.config = replace(
            config, wiring=dataclasses.replace(config.wiring, lights=lights)
        )
        self.forget()
        self._host.take_back()

    def _step(self, scan: Scan, now: int) -> None:
        if self._is_asked:
            self._asked_at = now
        if now >= self._asked_at + PATIENCE_MS:
            self.stop()
        elif self._is_asked or now >= self._sent_at + _RESEND_MS:
            self._is_asked, self._sent_at = False, now
            pixels, lit = range(self.order.most_pixels), self.order.pixel
            self._host.lender.board.show([POINTER if at == lit else BLACK for at in pixels])

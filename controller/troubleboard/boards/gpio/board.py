"""The board on a GPIO header: the same class over a Pi's pins and over the emulator's."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Protocol

from troubleboard.boards.board import BoardError, Scan, failure_explained
from troubleboard.boards.gpio.button import Debouncer
from troubleboard.boards.gpio.header import GpioHeader
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.settings import NO_SENSORS, BoardSettings, SettingError
from troubleboard.errors import reason
from troubleboard.layout.wiring import Wiring
from troubleboard.lights.frame import BLACK, Pixel, wire_levels
from troubleboard.referee.faults import LinkCause

_log = logging.getLogger(__name__)


class NeoPixels(Protocol):
    """What Adafruit's two NeoPixel classes have in common."""

    # The bytes that `show` sends. Setting pixels one at a time would take a fifth of a step.
    _post_brightness_buffer: bytearray

    def show(self) -> None: ...

    def resize(self, count: int) -> None: ...

    def deinit(self) -> None: ...


class GpioBoard:
    """Sensors of any kind, a polled button and a strip. It owns `header` and `pixels`.

    The back ends share no error class (OSError, RuntimeError, lgpio.error), so once the board is
    open any exception from them counts as a lost link.
    """

    def __init__(self, header: GpioHeader, pixels: NeoPixels, wiring: Wiring) -> None:
        self.problem: BoardError | None = None
        self.link_cause: LinkCause = "cable"
        self._pixels = pixels
        self._devices = ExitStack()
        self._devices.callback(header.close)
        self._devices.callback(pixels.deinit)
        try:
            self._open_inputs(header)
        except BoardError:
            self.close()
            raise
        self._wiring, self._pixel_count = wiring, len(wiring.lights)
        self._scan_bytes = 0 if header.settings.sensor_kind == NO_SENSORS else wiring.scan_bytes
        self._pixel_order = header.settings.pixel_order
        self._frame_owed = False

    def scan(self, now: int) -> Scan:
        try:
            if self._frame_owed:
                self._pixels.show()
                self._frame_owed = False
            down = not self._button.state
        except Exception as error:
            self._note_failure(error)
            self._debouncer = Debouncer(down=True)
            return Scan(None)
        presses = self._debouncer.poll(down, now)
        return Scan(self._read_sensors(), presses, self._debouncer.held(now))

    def show(self, pixels: Sequence[Pixel]) -> None:
        if len(pixels) != self._pixel_count:
            raise ValueError(f"a frame needs {self._pixel_count} pixels, not {len(pixels)}")
        self._pixels._post_brightness_buffer[:] = wire_levels(pixels, self._pixel_order)
        try:
            self._pixels.show()
        except Exception as error:
            self._note_failure(error)
            self._frame_owed = True

    def resize_strip(self, pixels: int) -> None:
        self.show([BLACK] * self._pixel_count)
        self._pixels.resize(pixels)
        self._pixel_count = pixels

    def close(self) -> None:
        with suppress(Exception):
            self._devices.close()

    def _open_inputs(self, header: GpioHeader) -> None:
        settings = header.settings
        failure = f"the sensor kind {settings.sensor_kind} does not start"
        with failure_explained(failure, "check its wiring, and board.sensor_options"):
            self._sensors = sensor_kind(settings.sensor_kind)(header)
            self._devices.callback(self._sensors.close)
            self._button = header.input(settings.button_pin, "button_pin")
            self._debouncer = Debouncer(not self._button.state)

    def _read_sensors(self) -> bytes | None:
        try:
            chain = bytes(self._sensors.read())
            if len(chain) != self._scan_bytes:
                chain = self._fitted(chain)
        except Exception as error:
            self._note_failure(error)
            return None
        self.problem = None
        return chain

    def _fitted(self, chain: bytes) -> bytes:
        """Past its last input every kind reads high, as a chain does. So one wiring suits all."""
        if len(chain) < self._wiring.hole_bytes:
            self.link_cause = "other"
            raise BoardError(
                f"the sensors give {8 * len(chain)} inputs, and the wiring has holes beyond those",
                "check board.sensor_kind and board.mcp_chips, or run `trouble calibrate`",
            )
        return chain[: self._scan_bytes].ljust(self._scan_bytes, b"\xff")

    def _note_failure(self, error: Exception) -> None:
        if self.problem is None:
            _log.warning("the board does not answer: %s", reason(error))
        self.problem = error if isinstance(error, BoardError) else BoardError(reason(error))


def check_pins(settings: BoardSettings) -> None:
    """Raise BoardError if two jobs are given the same pin."""
    try:
        settings.check_pins()
    except SettingError as error:
        raise BoardError(error.cause, error.remedy) from None

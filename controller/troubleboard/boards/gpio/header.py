"""The pins and buses that a board has taken, through gpiozero."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter_ns
from typing import Any, Final

from gpiozero import SPI, Factory, InputDevice, OutputDevice, SPISoftwareFallback

from troubleboard.boards.board import BoardError, failure_explained
from troubleboard.boards.sensors.interface import Pin
from troubleboard.config.settings import BoardSettings
from troubleboard.errors import reason

CHAIN_DEVICE: Final = 1
CHECK_SPI: Final = "check that config.txt has dtparam=spi=on, and no overlay that takes SPI0"
_CHAIN_HERTZ: Final = 500_000


class GpioHeader:
    """It owns `pins`. It hands out bare pins, since a device's layers are too dear for a scan."""

    def __init__(
        self, pins: Factory, open_i2c: Callable[[], Any], settings: BoardSettings, scan_bytes: int
    ) -> None:
        self.settings, self.scan_bytes = settings, scan_bytes
        self._pins, self._open_i2c = pins, open_i2c
        self._taken = ExitStack()
        self._taken.callback(pins.close)

    def output(self, gpio: int, setting: str = "sensor_options") -> Pin:
        return self._claim(OutputDevice, gpio, setting, active_high=False)

    def input(self, gpio: int, setting: str = "sensor_options") -> Pin:
        return self._claim(InputDevice, gpio, setting, pull_up=True)

    def spi(self) -> SPI:
        try:
            with warnings.catch_warnings():
                # Software SPI samples after the clock edge, which loses the chain's first bit.
                warnings.simplefilter("error", SPISoftwareFallback)
                spi = self._taken.enter_context(self._pins.spi(port=0, device=CHAIN_DEVICE))
            spi.clock_mode = 0
            spi.rate = _CHAIN_HERTZ
        except Exception as error:
            cause = error.__context__ if isinstance(error, SPISoftwareFallback) else None
            raise BoardError(
                f"/dev/spidev0.{CHAIN_DEVICE} does not open ({reason(cause or error)})", CHECK_SPI
            ) from error
        return spi

    def i2c(self) -> Any:
        bus = self._open_i2c()
        self._taken.callback(bus.deinit)
        return bus

    def pause(self, microseconds: int) -> None:
        """A sleep would last far longer, and would hand the interpreter to another thread."""
        until = perf_counter_ns() + 1000 * microseconds
        while perf_counter_ns() < until:
            pass

    def close(self) -> None:
        self._taken.close()

    def _claim(self, kind: type[Any], gpio: int, setting: str, **how: bool) -> Pin:
        with failure_explained(
            f"GPIO{gpio} cannot be claimed",
            "stop whatever uses it, such as another `trouble run`, "
            f"or set board.{setting} to another pin",
        ):
            pin: Pin = self._taken.enter_context(kind(gpio, pin_factory=self._pins, **how)).pin
        return pin

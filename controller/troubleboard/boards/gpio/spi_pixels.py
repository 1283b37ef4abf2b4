"""Adafruit's NeoPixels over SPI, with a longer reset and a faster encoder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Final

from troubleboard.boards.board import BoardError
from troubleboard.config.settings import BoardSettings
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.layout.wiring import Wiring

# Newer WS2812B latch only after 280 µs; the library's default is 80.
_RESET_SECONDS: Final = 300e-6
_TRANSFER_BYTES: Final = 4096
_RESET_BYTES: Final = 2 * 240


def most_pixels(settings: BoardSettings) -> int:
    """A frame must fit in one SPI transfer: the strip would latch in the gap between two."""
    if settings.kind != "gpio" or settings.light_driver != "spi":
        return MOST_PIXELS
    return min(MOST_PIXELS, (_TRANSFER_BYTES - _RESET_BYTES) // (8 * len(settings.pixel_order)))


def check_strip(settings: BoardSettings, wiring: Wiring) -> None:
    """Raise BoardError if the strip is too long for its driver."""
    if len(wiring.lights) > most_pixels(settings):
        raise BoardError(
            f"the spi light driver sends at most {most_pixels(settings)} pixels",
            "shorten the strip, or set board.light_driver=pwm",
        )


@contextmanager
def _without_platform_detection() -> Iterator[None]:
    """Stand in for two Blinka classes that `neopixel_spi` imports only to annotate with.

    Importing the real ones probes the machine, and raises on some that the simulator must run on.
    """
    names = {"busio": "SPI", "digitalio": "DigitalInOut"}
    absent = [module for module in names if module not in sys.modules]
    for module in absent:
        sys.modules[module] = ModuleType(module)
        setattr(sys.modules[module], names[module], object)
    try:
        yield
    finally:
        for module in absent:
            del sys.modules[module]


with _without_platform_detection():
    from neopixel_spi import NeoPixel_SPI


@cache
def _pulse_tables(bit0: int, bit1: int) -> list[bytes]:
    """For each bit of a level, from the top one down: the pulse that each level gives."""
    pulses = (bit0, bit1)
    return [bytes(pulses[level >> bit & 1] for level in range(256)) for bit in range(7, -1, -1)]


class SpiPixels(NeoPixel_SPI):  # type: ignore[misc]
    """`bus` is Blinka's `board.SPI()`, or anything with its lock, configure and write methods."""

    def __init__(self, bus: object, count: int, settings: BoardSettings) -> None:
        self._pulse_tables = _pulse_tables(settings.spi_bit0, settings.spi_bit1)
        super().__init__(
            bus,
            count,
            auto_write=False,
            pixel_order=settings.pixel_order,
            reset_time=_RESET_SECONDS,
            bit0=settings.spi_bit0,
            bit1=settings.spi_bit1,
        )

    def _transmogrify(self, buffer: bytearray) -> None:
        for offset, table in enumerate(self._pulse_tables):
            self._spibuf[offset::8] = buffer.translate(table)

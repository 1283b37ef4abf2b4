"""Adafruit's NeoPixels over SPI, with a longer reset and a faster encoder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType
from typing import Final

from troubleboard.config.settings import BoardSettings

# Newer WS2812B latch only after 280 µs; the library's default is 80.
_RESET_SECONDS: Final = 300e-6
_BIT1: Final = 0xF0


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
def _pulse_tables(bit0: int) -> list[bytes]:
    """For each bit of a level, from the top one down: the pulse that each level gives."""
    pulses = (bit0, _BIT1)
    return [bytes(pulses[level >> bit & 1] for level in range(256)) for bit in range(7, -1, -1)]


class SpiPixels(NeoPixel_SPI):  # type: ignore[misc]
    """`bus` is Blinka's `board.SPI()`, or anything with its lock, configure and write methods."""

    def __init__(self, bus: object, count: int, settings: BoardSettings) -> None:
        self._pulse_tables = _pulse_tables(settings.spi_bit0)
        super().__init__(
            bus,
            count,
            auto_write=False,
            pixel_order=settings.pixel_order,
            reset_time=_RESET_SECONDS,
            bit0=settings.spi_bit0,
            bit1=_BIT1,
        )

    def _transmogrify(self, buffer: bytearray) -> None:
        for offset, table in enumerate(self._pulse_tables):
            self._spibuf[offset::8] = buffer.translate(table)

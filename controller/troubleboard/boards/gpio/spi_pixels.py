"""Adafruit's NeoPixels over SPI, with a longer reset and a faster encoder."""

from functools import cache
from typing import Final

from adafruit_pixelbuf import PixelBuf

from troubleboard.boards.machine import without_platform_detection
from troubleboard.config.settings import BoardSettings

with without_platform_detection():
    from neopixel_spi import NeoPixel_SPI

# Newer WS2812B latch only after 280 µs; the library's default is 80.
_RESET_SECONDS: Final = 300e-6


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

    def resize(self, count: int) -> None:
        PixelBuf.__init__(self, count, byteorder=self.byteorder)
        self._spibuf = bytearray(8 * count * self.bpp)

    def _transmogrify(self, buffer: bytearray) -> None:
        for offset, table in enumerate(self._pulse_tables):
            self._spibuf[offset::8] = buffer.translate(table)

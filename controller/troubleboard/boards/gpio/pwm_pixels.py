"""Adafruit's NeoPixels on a pin of their own, turned off in full before the pin is let go.

Importing this loads the drivers.
"""

import time
from typing import Final

from adafruit_pixelbuf import PixelBuf
from neopixel import NeoPixel

_BYTE_SECONDS: Final = 10e-6
_LATCH_SECONDS: Final = 1e-3


class PwmPixels(NeoPixel):  # type: ignore[misc]
    def resize(self, count: int) -> None:
        """Make a new buffer. Up to the Pi 4, Blinka sees a new length only in a new object."""
        PixelBuf.__init__(self, count, byteorder=self.byteorder)

    def deinit(self) -> None:
        """A Pi 5's `show` returns while the frame is still going out, and `deinit` cuts it off."""
        self.fill(0)
        self.show()
        time.sleep(len(self) * self.bpp * _BYTE_SECONDS + _LATCH_SECONDS)
        self.pin.deinit()

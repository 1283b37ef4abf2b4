"""A WS2812B or SK6812 strip, which knows only how long its data line is high and low."""

import re
from collections.abc import Iterator
from functools import cache
from math import ceil
from typing import Final

from msgspec import Struct

from troubleboard.lights.frame import Pixel
from troubleboard.sim.emulated.chips import Clock

_RESET_SECONDS: Final = 280e-6
_SHORTEST_ONE_SECONDS: Final = 550e-9
_IRREGULAR: Final = b"?"


class LatchedPixels(Struct, frozen=True):
    """What a strip showed at one moment. It is decoded only if somebody looks."""

    bits: bytes
    order: str

    def __iter__(self) -> Iterator[Pixel]:
        step = len(self.order)
        levels = int(self.bits or b"0", 2).to_bytes(len(self.bits) // 8)
        channels = [levels[self.order.index(name) :: step] for name in "RGB"]
        if "W" in self.order:
            white = levels[self.order.index("W") :: step]
            channels = [
                bytes(min(255, own + added) for own, added in zip(channel, white, strict=True))
                for channel in channels
            ]
        red, green, blue = channels
        return zip(red, green, blue, strict=True)


class Strip:
    """Takes each high pulse as a bit, and shows the bits once the line has rested low."""

    def __init__(self, clock: Clock, count: int, order: str) -> None:
        self._clock = clock
        self._order = order
        self._bit_count = count * len(order) * 8
        self.lose_power()

    def lose_power(self) -> None:
        self._latched = b"0" * self._bit_count
        self._bits = b""
        self._heard_at = 0

    def hear(self, data: bytes, hertz: int) -> None:
        """Follow the line while SPI sends `data`, top bit first."""
        if not self._bits and not any(data):
            return
        self._latch_if_rested()
        rest = bytes(ceil(_RESET_SECONDS * hertz / 8))
        for index, burst in enumerate(data.split(rest)):
            if index:
                self._latch()
            if pulses := burst.strip(b"\0"):
                self._bits += _decode(pulses, hertz)
                self._heard_at = self._clock()

    def pixels(self) -> list[Pixel]:
        return list(self.latched_pixels())

    def latched_pixels(self) -> LatchedPixels:
        self._latch_if_rested()
        return LatchedPixels(self._latched, self._order)

    def _latch_if_rested(self) -> None:
        if self._bits and self._clock() > self._heard_at:
            self._latch()

    def _latch(self) -> None:
        """Pixels that got all of their bits change, and the rest keep their colours."""
        step = len(self._order) * 8
        size = min(self._bit_count, len(self._bits) // step * step)
        self._latched = self._bits[:size] + self._latched[size:]
        self._bits = b""


def _decode(data: bytes, hertz: int) -> bytes:
    """An ASCII 0 or 1 for each high pulse."""
    bits = data.translate(_one_pulse_a_byte(hertz))
    if _IRREGULAR not in bits:
        return bits
    line = f"{int.from_bytes(data, 'big'):b}"
    return b"".join(_bit(len(pulse), hertz) for pulse in re.findall("1+", line))


@cache
def _one_pulse_a_byte(hertz: int) -> bytes:
    """A translation table for the usual case, in which each byte starts high and ends low."""
    widths = {0xFF00 >> width & 0xFF: width for width in range(1, 8)}
    return b"".join(
        _bit(widths[byte], hertz) if byte in widths else _IRREGULAR for byte in range(256)
    )


def _bit(width: int, hertz: int) -> bytes:
    return b"1" if width / hertz >= _SHORTEST_ONE_SECONDS else b"0"

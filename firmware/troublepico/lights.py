"""The strip: the host's frames within the current limit, or the "no host" pattern."""

from machine import Pin
from neopixel import NeoPixel

from troublepico import wiring

MOST_PIXELS = 256
_COLOURS = (b"GRB", b"RGB", b"BGR", b"BRG", b"GBR", b"RBG")
ORDERS = [colours + white for colours in _COLOURS for white in (b"", b"W")]

# Nanoseconds high and low for a 0, and then for a 1. A WS2812B-V5 can take MicroPython's own 0,
# which is high for 400, for a 1: the strip would then turn white, past the limit on its current.
_TIMING = (300, 950, 700, 600)
_IDLE_MA = 1
_WALK_PIXELS = 7
_AMBER_RED = 40
_AMBER_GREEN = 14


class Lights:
    def __init__(self) -> None:
        self._pin = Pin(wiring.LIGHTS_PIN, Pin.OUT, value=0)
        # A strip with its own supply keeps its last frame through a reset, however long it is.
        self._order = b"GRB"
        self._strip = self._new_strip(MOST_PIXELS, 4)
        self.fit(_WALK_PIXELS, b"GRB")

    def fit(self, count: int, order: bytes) -> None:
        if (count, order) != (self._strip.n, self._order):
            self.clear()
            self._order = order
            self._strip = self._new_strip(count, len(order))

    def show(self, levels: bytes) -> None:
        """Takes the bytes as they go on the wire. Raises ValueError unless they fill the strip."""
        buffer = self._strip.buf
        if len(levels) != len(buffer):
            raise ValueError
        allowed = max(wiring.LIGHTS_MA - _IDLE_MA * self._strip.n, 0) * 3 * 255 // wiring.PIXEL_MA
        wanted = sum(levels)
        if wanted <= allowed:
            buffer[:] = levels
        else:
            for index in range(len(levels)):
                buffer[index] = levels[index] * allowed // wanted
        self._strip.write()

    def clear(self) -> None:
        self.show(bytes(len(self._strip.buf)))

    def show_no_host(self, step: int) -> None:
        """One amber light that walks along the first pixels: on the circuit boards, the pips."""
        levels = bytearray(len(self._strip.buf))
        if levels:
            at = step % min(_WALK_PIXELS, self._strip.n) * len(self._order)
            levels[at + self._order.find(b"R")] = _AMBER_RED
            levels[at + self._order.find(b"G")] = _AMBER_GREEN
        self.show(bytes(levels))

    def _new_strip(self, count: int, channels: int) -> NeoPixel:
        # The library takes a tuple, though its stubs know only its two presets.
        return NeoPixel(self._pin, count, bpp=channels, timing=_TIMING)  # type: ignore[arg-type]

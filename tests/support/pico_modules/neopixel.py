"""MicroPython's `neopixel`, as far as the firmware uses it."""

from binascii import hexlify

import bench

_LIGHTS = 7
# The real `write` allocates nothing, so this one must not need a large block of the heap.
_BYTES_AT_ONCE = 128


class NeoPixel:
    def __init__(self, pin, n, bpp=3):
        self.pin, self.n, self.buf = pin, n, bytearray(n * bpp)

    def write(self):
        if self.pin.number == _LIGHTS and self.pin.is_driving():
            bench.send_part("light -")
            for at in range(0, len(self.buf), _BYTES_AT_ONCE):
                bench.send_part(hexlify(self.buf[at : at + _BYTES_AT_ONCE]).decode())
            bench.ask("", 1)

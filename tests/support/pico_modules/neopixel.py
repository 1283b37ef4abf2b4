"""MicroPython's `neopixel`, as far as the firmware uses it."""

from binascii import hexlify

import bench

_LIGHTS = 7
# The real `write` allocates nothing, so this one must not need a large block of the heap.
_BYTES_AT_ONCE = 128
_MICROPYTHONS_TIMING = (400, 850, 800, 450)
# What a WS2812B-V5 allows, in nanoseconds: high and low for a 0, and then for a 1.
_ALLOWED = ((220, 380), (580, 1000), (580, 1000), (580, 1000))


class NeoPixel:
    def __init__(self, pin, n, bpp=3, timing=_MICROPYTHONS_TIMING):
        for index, (least, most) in enumerate(_ALLOWED):
            assert least <= timing[index] <= most, f"a pixel may misread {timing}"
        self.pin, self.n, self.buf = pin, n, bytearray(n * bpp)

    def write(self):
        if self.pin.number == _LIGHTS and self.pin.is_driving():
            bench.send_part("light -")
            for at in range(0, len(self.buf), _BYTES_AT_ONCE):
                bench.send_part(hexlify(self.buf[at : at + _BYTES_AT_ONCE]).decode())
            bench.ask("", 1)

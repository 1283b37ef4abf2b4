import subprocess
import sys

import pytest

from troubleboard.boards.gpio.spi_pixels import NeoPixel_SPI, SpiPixels
from troubleboard.config.settings import BoardSettings
from troubleboard.sim.emulated.cable import CableSpi


class Recorder:
    def transfer(self, mosi, hertz):
        self.mosi, self.hertz = mosi, hertz


@pytest.mark.parametrize("order", ["GRB", "RGBW"])
@pytest.mark.parametrize(("bit0", "bit1"), [(0x80, 0xF0), (0xC0, 0xF8)])
def test_the_table_gives_the_same_bytes_as_the_stock_class(order, bit0, bit1):
    ours, stock = Recorder(), Recorder()
    for pixels in (
        SpiPixels(
            CableSpi(ours), 256, BoardSettings(pixel_order=order, spi_bit0=bit0, spi_bit1=bit1)
        ),
        NeoPixel_SPI(
            CableSpi(stock), 256, pixel_order=order, bit0=bit0, bit1=bit1, auto_write=False
        ),
    ):
        pixels[:] = [(level, 255 - level, level ^ 0x55) for level in range(256)]
        pixels.show()
    assert len(ours.mosi.strip(b"\0")) == 256 * len(order) * 8
    assert ours.mosi.strip(b"\0") == stock.mosi.strip(b"\0")
    rest = len(ours.mosi) - len(ours.mosi.rstrip(b"\0"))
    assert rest * 8 / ours.hertz > 280e-6


def test_the_emulator_needs_neither_posix_nor_platform_detection():
    program = """
import subprocess, sys  # first, because on POSIX the standard library itself needs fcntl
for name in "fcntl termios pwd grp resource sysv_ipc adafruit_blinka Adafruit_PureIO".split():
    sys.modules[name] = None
from troubleboard.sim.emulated import EmulatedBoard
emulated = EmulatedBoard(lambda: 0)
emulated.open().show([(1, 2, 3)] * 127)
print(emulated.lights()["T0"], "busio" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.strip() == "(1, 2, 3) False"

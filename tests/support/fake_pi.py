"""A Raspberry Pi in which only the lowest layer is fake, with the emulated chips on its header.

    with FakePi(model=5).installed(tmp_path) as pi:
        board = open_pi_board(BoardSettings(), REFERENCE)
        pi.emulated.set_peg("T0", True)

gpiozero, Blinka and both NeoPixel classes are the real ones. `fake_pi_process` runs a whole
`trouble` command on such a Pi.
"""

import errno
import os
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from support import fake_pi_modules as fakes
from troubleboard.boards import machine
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import REFERENCE, Wiring
from troubleboard.sim.emulated import EmulatedBoard

needs_pi_drivers = pytest.mark.skipif(
    sys.platform != "linux" or int(version("adafruit-blinka").partition(".")[0]) < 10,
    reason="a Pi's drivers need Linux and Blinka 10, which on a new Python may need a compiler",
)

CLOCK_NOTE = "run/troubleboard/firmware-config"

# A Pi 5's driver returns with this much of a frame still in the PIO's queue.
_PIO_QUEUE_BYTES = 64
_BYTE_SECONDS = 10e-6

_MODELS = {
    3: SimpleNamespace(
        compatible=b"raspberrypi,3-model-b-plus\0brcm,bcm2837\0",
        revision=0xA020D3,
        blinka="RASPBERRY_PI_3B_PLUS",
        chips={0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"},
        devices=("gpiomem",),
    ),
    4: SimpleNamespace(
        compatible=b"raspberrypi,4-model-b\0brcm,bcm2711\0",
        revision=0xC03111,
        blinka="RASPBERRY_PI_4B",
        chips={0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"},
        devices=("gpiomem",),
    ),
    5: SimpleNamespace(
        compatible=b"raspberrypi,5-model-b\0brcm,bcm2712\0",
        revision=0xC04170,
        blinka="RASPBERRY_PI_5",
        chips={0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d517c00", 11: "pinctrl-rp1"},
        devices=("pio0",),
    ),
}

# These look at the machine, or bind a fake, when they are imported.
_IMPORTED_AFRESH = (
    *("gpiozero.pins.local", "gpiozero.pins.lgpio", "gpiozero.pins.rpigpio"),
    *("adafruit_blinka", "board", "busio", "digitalio", "microcontroller", "neopixel"),
    "troubleboard.boards.gpio.pwm_pixels",
    *("RPi", "gpiod", "lgpio", "neopixel_write", "spidev"),
)


def _monotonic_ms():
    return time.monotonic_ns() // 1_000_000


@dataclass
class FakePi:
    """`absent` names modules and /dev entries; `forbidden` and `broken` name /dev entries.

    `clock_note` is what trouble-clock.service left at boot.
    """

    model: int = 4
    root: bool = False
    absent: Collection[str] = ()
    forbidden: Collection[str] = ()
    broken: Collection[str] = ()
    busy_pins: Collection[int] = ()
    wired_as: BoardSettings = field(default_factory=BoardSettings)
    clock: Callable[[], int] = _monotonic_ms
    wiring: Wiring = REFERENCE
    pwm_failure: str = ""
    spi_buffer: int = 4096
    clock_note: str = "core_freq=500\ncore_freq_min=500\n"

    @contextmanager
    def installed(self, directory: Path):
        model = _MODELS[self.model]
        self.files = directory
        self.chips = model.chips
        self.header_chip = next(n for n, label in self.chips.items() if "pinctrl" in label)
        self.handles, self._written_at = [], 0
        self.lock = threading.Lock()
        self.emulated = EmulatedBoard(self.clock, self.wiring, self.wired_as)
        self._cut_frame, self._queued_seconds = b"", 0
        self._write_files(model)
        with ExitStack() as undo:
            for replacement in self._replacements(model, undo):
                undo.enter_context(replacement)
            yield self

    def write_pin(self, pin, level):
        with self.lock:
            self.emulated.cable.write_pin(pin, bool(level))
            self._written_at = time.perf_counter_ns()

    def read_pin(self, pin, pulled_up):
        with self.lock:
            self.emulated.cable.pause((time.perf_counter_ns() - self._written_at) // 1000)
            return int(pulled_up and not self.emulated.cable.is_grounded(pin))

    def transfer(self, data, device, hertz, mode):
        if device in self.broken:
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        if mode != 0 or hertz > 10_000_000:
            return bytes(len(data))
        if self.wired_as.light_driver == "pwm":
            data = bytes(len(data))
        with self.lock:
            return self.emulated.cable.transfer(data, hertz)

    def pulse(self, pin, levels):
        """Send bytes to the strip with a WS2812's timing, as the pwm driver's hardware does."""
        if self.pwm_failure:
            raise RuntimeError(self.pwm_failure)
        if (self.wired_as.light_driver, self.wired_as.pwm_pin) == ("pwm", pin):
            before = b"".join(
                bytes((green, red, blue)) for red, green, blue in self.emulated.strip()
            )
            self._send_levels(levels)
            if self.model == 5:
                self._cut_frame = bytes(levels[:-_PIO_QUEUE_BYTES]) + before[-_PIO_QUEUE_BYTES:]
                self._queued_seconds = _PIO_QUEUE_BYTES * _BYTE_SECONDS

    def let_go_of_pwm_pin(self):
        """If the last frame is still going out, the pixels at the strip's end never get theirs."""
        if self._queued_seconds > 0:
            self._send_levels(self._cut_frame)

    def _sleep(self, seconds, sleep=time.sleep):
        sleep(seconds)
        self._queued_seconds -= seconds

    def _send_levels(self, levels):
        bits = "".join(f"{level:08b}" for level in levels).encode()
        line = bits.translate(bytes.maketrans(b"01", b"\xc0\xf8")) + bytes(240)
        with self.lock:
            self.emulated.cable.transfer(line, 6_400_000)

    def _write_files(self, model):
        tree = self.files / "proc/device-tree"
        tree.mkdir(parents=True, exist_ok=True)
        (tree / "compatible").write_bytes(model.compatible)
        (self.files / "run/troubleboard").mkdir(parents=True)
        (self.files / CLOCK_NOTE).write_text(self.clock_note)
        (spidev := self.files / "sys/module/spidev/parameters").mkdir(parents=True)
        (spidev / "bufsiz").write_text(f"{self.spi_buffer}\n")
        (self.files / "dev").mkdir()
        gpiochips = (f"gpiochip{number}" for number in self.chips)
        for name in ("spidev0.0", "spidev0.1", "i2c-1", *gpiochips, *model.devices):
            if name not in self.absent:
                (self.files / "dev" / name).touch()

    def _replacements(self, model, undo):
        """Each patch is in force before the next one's target is imported."""
        undo.callback(_swap_modules, _swap_modules(self._modules()))
        yield patch.dict(os.environ, BLINKA_FORCEBOARD=model.blinka, BLINKA_FORCECHIP="BCM2XXX")
        yield patch.object(machine, "ROOT", self.files)
        user = SimpleNamespace(
            R_OK=os.R_OK,
            W_OK=os.W_OK,
            geteuid=lambda: 0 if self.root else 1000,
            access=lambda path, mode: path.name not in self.forbidden,
        )
        yield patch.object(machine, "os", user)
        yield patch("gpiozero.pins.local.get_pi_revision", lambda: model.revision)
        # A closed SPI device takes this lock when it is collected, perhaps while the next board is
        # being opened under it. A real process opens only one.
        yield patch("gpiozero.pins.local.LocalPiFactory._res_lock", threading.RLock())
        if self.model == 5:
            yield patch("time.sleep", self._sleep)
        kernel = fakes.SpiKernel(self)
        yield patch.multiple("Adafruit_PureIO.spi", os=kernel, ioctl=kernel.ioctl)
        self.i2c = i2c = fakes.I2cKernel(self)
        yield patch.multiple("Adafruit_PureIO.smbus", open=i2c.open, ioctl=i2c.ioctl, create=True)
        if "gpiod" not in self.absent:
            yield patch(
                "adafruit_blinka.microcontroller.generic_linux.raspberry_pi_pin._chip_paths",
                lambda: [Path(f"/dev/gpiochip{number}") for number in self.chips],
            )

    def _modules(self):
        rpi_gpio = fakes.RpiGpio(self)
        modules = {
            "lgpio": fakes.Lgpio(self),
            "RPi": SimpleNamespace(GPIO=rpi_gpio),
            "RPi.GPIO": rpi_gpio,
            "spidev": fakes.spidev(self),
            "gpiod": fakes.gpiod(self),
            "neopixel_write": fakes.neopixel_write(self),
        }
        return {name: None if name in self.absent else fake for name, fake in modules.items()}


def _swap_modules(incoming):
    """Take out every module that is imported afresh, put in `incoming`, and return the old ones."""
    prefixes = tuple(f"{name}." for name in _IMPORTED_AFRESH)
    names = [name for name in sys.modules if f"{name}.".startswith(prefixes)]
    outgoing = {name: sys.modules.pop(name) for name in names}
    for name in names:
        parent, _, child = name.rpartition(".")
        if parent in sys.modules:
            vars(sys.modules[parent]).pop(child, None)
    sys.modules.update(incoming)
    return outgoing

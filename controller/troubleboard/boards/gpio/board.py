"""The board on a GPIO header: the same class over a Pi's pins and over the emulator's."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress, count
from operator import ne
from typing import Final, Protocol

from gpiozero import SPI, Factory, InputDevice, OutputDevice, SPISoftwareFallback

from troubleboard.boards.board import BoardError, Scan
from troubleboard.boards.gpio.button import Debouncer
from troubleboard.config.errors import SettingError
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import Wiring
from troubleboard.lights.frame import Pixel

CHAIN_DEVICE: Final = 1
CHECK_SPI: Final = "check that config.txt has dtparam=spi=on, and no overlay that takes SPI0"
_CHAIN_HERTZ: Final = 500_000

_log = logging.getLogger(__name__)


class NeoPixels(Protocol):
    """What Adafruit's two NeoPixel classes have in common."""

    @property
    def bpp(self) -> int: ...

    def __setitem__(self, index: int, colour: tuple[int, ...]) -> None: ...

    def show(self) -> None: ...

    def deinit(self) -> None: ...


class GpioBoard:
    """A 74HC165 chain on SPI, a polled button and a strip. It owns `pins` and `pixels`.

    The back ends share no error class (OSError, RuntimeError, lgpio.error), so once the board is
    open any exception from them counts as a lost link.
    """

    def __init__(
        self, pins: Factory, pixels: NeoPixels, settings: BoardSettings, wiring: Wiring
    ) -> None:
        self._devices = ExitStack()
        self._devices.callback(pins.close)
        self._devices.callback(pixels.deinit)
        try:
            self._spi = self._devices.enter_context(_chain_bus(pins))
            with _claiming("load_pin", settings.load_pin):
                self._load = self._devices.enter_context(
                    OutputDevice(settings.load_pin, active_high=False, pin_factory=pins)
                )
            with _claiming("button_pin", settings.button_pin):
                self._button = self._devices.enter_context(
                    InputDevice(settings.button_pin, pull_up=True, pin_factory=pins)
                )
                self._debouncer = Debouncer(self._button.is_active)
        except BoardError:
            self.close()
            raise
        # The devices own the pins, but their layers are too dear for every scan.
        self._load_pin, self._button_pin = self._load.pin, self._button.pin
        # Only zeros go out, because a hand-wired strip may be listening to MOSI. They are a tuple,
        # because spidev writes its answer over a list.
        self._zeros = (0,) * wiring.scan_bytes
        self._pixels = pixels
        self._white = (0,) * (pixels.bpp - 3)
        self._frame: list[Pixel] = [(0, 0, 0)] * len(wiring.lights)
        self._frame_owed = False
        self._failing = False

    def scan(self, now: int) -> Scan:
        try:
            if self._frame_owed:
                self._pixels.show()
                self._frame_owed = False
            self._load_pin.state = False
            self._load_pin.state = True
            chain = bytes(self._spi.transfer(self._zeros))
            down = not self._button_pin.state
        except Exception as error:
            self._note_failure(error)
            self._debouncer = Debouncer(down=True)
            return Scan(None)
        self._failing = False
        presses = self._debouncer.poll(down, now)
        return Scan(chain, presses, self._debouncer.held(now))

    def show(self, pixels: Sequence[Pixel]) -> None:
        frame = self._frame
        if len(pixels) != len(frame):
            raise ValueError(f"a frame needs {len(frame)} pixels, not {len(pixels)}")
        for index in compress(count(), map(ne, frame, pixels)):
            frame[index] = pixels[index]
            # An explicit white of 0 keeps the library from moving greys to an RGBW's white.
            self._pixels[index] = pixels[index] + self._white
        try:
            self._pixels.show()
        except Exception as error:
            self._note_failure(error)
            self._frame_owed = True

    def close(self) -> None:
        with suppress(Exception):
            self._devices.close()

    def _note_failure(self, error: Exception) -> None:
        if not self._failing:
            _log.warning("the board does not answer: %s", reason(error))
        self._failing = True


def check_pins(settings: BoardSettings) -> None:
    """Raise BoardError if two jobs are given the same pin."""
    try:
        settings.check_pins()
    except SettingError as error:
        raise BoardError(error.cause, error.remedy) from None


def reason(error: BaseException) -> str:
    """A library's own words for a failure, kept to one line."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _chain_bus(pins: Factory) -> SPI:
    try:
        with warnings.catch_warnings():
            # Software SPI samples after the clock edge, which loses the chain's first bit.
            warnings.simplefilter("error", SPISoftwareFallback)
            spi = pins.spi(port=0, device=CHAIN_DEVICE)
        spi.clock_mode = 0
        spi.rate = _CHAIN_HERTZ
    except Exception as error:
        cause = error.__context__ if isinstance(error, SPISoftwareFallback) else None
        raise BoardError(
            f"/dev/spidev0.{CHAIN_DEVICE} does not open ({reason(cause or error)})", CHECK_SPI
        ) from error
    return spi


@contextmanager
def _claiming(setting: str, pin: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise BoardError(
            f"GPIO{pin} cannot be claimed ({reason(error)})",
            "stop whatever uses it, such as another `trouble run`, "
            f"or set board.{setting} to another pin",
        ) from error

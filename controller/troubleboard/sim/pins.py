"""A header for gpiozero and an SPI bus for Adafruit's classes, both wired to a Cable."""

from collections.abc import Sequence
from typing import Any

from gpiozero import SPI, PinSetInput
from gpiozero.pins.mock import MockFactory, MockPin

from troubleboard.boards.board import Board
from troubleboard.boards.gpio.board import GpioBoard, check_pins
from troubleboard.boards.gpio.spi_pixels import SpiPixels, check_strip
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import Wiring
from troubleboard.sim.cable import Cable


def check_board(settings: BoardSettings, wiring: Wiring) -> None:
    """Raise BoardError for what every Pi would refuse."""
    check_pins(settings)
    check_strip(settings, wiring)


def board_on(cable: Cable, settings: BoardSettings, wiring: Wiring) -> Board:
    """The Pi's own board class. It may be set up otherwise than the chips are wired."""
    check_board(settings, wiring)
    pixels = SpiPixels(CableBus(cable), len(wiring.lights), settings)
    return GpioBoard(CablePins(cable, settings), pixels, settings, wiring)


class CablePins(MockFactory):  # type: ignore[misc]
    """Each factory has pins and reservations of its own, and none becomes gpiozero's default."""

    def __init__(self, cable: Cable, settings: BoardSettings) -> None:
        # Both are given so that GPIOZERO_MOCK_* in the environment change nothing.
        super().__init__(revision="c03111", pin_class=MockPin)
        self.cable = cable
        self.pin(settings.load_pin, pin_class=_LoadPin)
        self.pin(settings.button_pin, pin_class=_ButtonPin)

    def _get_spi_class(self, shared: bool, hardware: bool) -> type[SPI]:
        return _ByteSpi


class _LoadPin(MockPin):  # type: ignore[misc]
    """Unlike a stock MockPin, it keeps no list of its states, which would grow with every scan."""

    def _set_state(self, value: bool) -> None:
        if self._function != "output":
            raise PinSetInput(f"cannot set the state of {self!r}")
        self._state = value
        self._factory.cable.set_shift_load(value)


class _ButtonPin(MockPin):  # type: ignore[misc]
    def _get_state(self) -> bool:
        return self._pull == "up" and not self._factory.cable.is_button_grounded()


class _ByteSpi(SPI):  # type: ignore[misc]
    """Hardware SPI in mode 0. gpiozero's own mock toggles pins for every bit."""

    def __init__(self, pin_factory: CablePins, **pins: str) -> None:
        self._cable = pin_factory.cable
        self._hertz = 500_000
        self._closed = False
        super().__init__(pin_factory=pin_factory)
        pin_factory.reserve_pins(self, *pins.values())

    def transfer(self, data: Sequence[int]) -> list[int]:
        return list(self._cable.transfer(bytes(data), self._hertz))

    def close(self) -> None:
        self._closed = True

    @property
    def closed(self) -> bool:
        return self._closed

    def _get_clock_mode(self) -> int:
        return 0

    def _set_clock_mode(self, value: int) -> None:
        if value:
            super()._set_clock_mode(value)

    def _get_rate(self) -> int:
        return self._hertz

    def _set_rate(self, value: int) -> None:
        self._hertz = value


class CableBus:
    """The part of Blinka's `busio.SPI` that `NeoPixel_SPI` uses."""

    def __init__(self, cable: Cable) -> None:
        self._cable = cable
        self.frequency = 100_000

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        """There is one user, so nothing is locked."""

    def configure(self, baudrate: int, **mode: Any) -> None:
        self.frequency = baudrate

    def write(self, data: bytes) -> None:
        self._cable.transfer(bytes(data), self.frequency)

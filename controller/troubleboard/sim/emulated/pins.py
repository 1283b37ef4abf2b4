"""A header for gpiozero, and buses for Adafruit's classes, all wired to a Cable."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from gpiozero import SPI, PinSetInput
from gpiozero.pins.mock import MockFactory, MockPin
from gpiozero.pins.pi import PiBoardInfo

from troubleboard.boards.board import Board
from troubleboard.boards.gpio.board import GpioBoard, check_pins
from troubleboard.boards.gpio.header import GpioHeader
from troubleboard.boards.gpio.spi_pixels import SpiPixels
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import Wiring
from troubleboard.sim.emulated.cable import Cable, CableI2c, CableSpi
from troubleboard.sim.emulated.sensor_chips import chips_for

# Describing the header is a third of the work of switching an emulated board on.
_board_info = cache(PiBoardInfo.from_revision)


def check_board(settings: BoardSettings) -> None:
    """Raise BoardError for what every Pi would refuse, or what cannot be emulated."""
    check_pins(settings)
    chips_for(settings)


def board_on(cable: Cable, settings: BoardSettings, wiring: Wiring) -> Board:
    """The Pi's own board class. It may be set up otherwise than the chips are wired."""
    check_board(settings)
    pixels = SpiPixels(CableSpi(cable), len(wiring.lights), settings)
    header = _CableHeader(cable, settings, wiring.scan_bytes)
    return GpioBoard(header, pixels, wiring)


class _CableHeader(GpioHeader):
    def __init__(self, cable: Cable, settings: BoardSettings, scan_bytes: int) -> None:
        super().__init__(CablePins(cable), lambda: CableI2c(cable), settings, scan_bytes)
        self._cable = cable

    def pause(self, microseconds: int) -> None:
        self._cable.pause(microseconds)


class CablePins(MockFactory):  # type: ignore[misc]
    """Each factory has pins and reservations of its own, and none becomes gpiozero's default."""

    def __init__(self, cable: Cable) -> None:
        # Both are given so that GPIOZERO_MOCK_* in the environment change nothing.
        super().__init__(revision="c03111", pin_class=_WiredPin)
        self.cable = cable

    def _get_board_info(self) -> Any:
        return _board_info(self._get_revision())

    def _get_spi_class(self, shared: bool, hardware: bool) -> type[SPI]:
        return _ByteSpi


class _WiredPin(MockPin):  # type: ignore[misc]
    """Unlike a stock MockPin, it keeps no list of its states, which would grow with every scan."""

    def __init__(self, factory: CablePins, info: Any) -> None:
        self._cable, self._gpio = factory.cable, int(info.name.removeprefix("GPIO"))
        super().__init__(factory, info)

    def _get_state(self) -> bool:
        if self._function == "output":
            return self._state
        return self._pull == "up" and not self._cable.is_grounded(self._gpio)

    def _set_state(self, value: bool) -> None:
        if self._function != "output":
            raise PinSetInput(f"cannot set the state of {self!r}")
        self._state = value
        self._cable.write_pin(self._gpio, value)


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

"""A kind of sensors, what it may use of the computer, and its stand-in for the emulator."""

import errno
import os
from collections.abc import Callable
from typing import Any, ClassVar, Literal, Protocol

from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, Wiring, first_wrong_input


class Pin(Protocol):
    """A gpiozero pin."""

    state: bool


class Header(Protocol):
    """A Pi's pins and buses, or the emulator's. Whatever is taken is given back with the board."""

    settings: BoardSettings
    scan_bytes: int  # as many as the wiring names

    def output(self, gpio: int, setting: str = "sensor_options") -> Pin:
        """It starts high. `setting` is the one to change if the pin is taken."""

    def input(self, gpio: int, setting: str = "sensor_options") -> Pin:
        """It is pulled up."""

    def spi(self) -> Any:
        """A gpiozero SPI on CE1, in mode 0."""

    def i2c(self) -> Any:
        """Blinka's `busio.I2C` on GPIO2 and GPIO3."""

    def pause(self, microseconds: int) -> None:
        """Let a wire settle."""


class Chips:
    """What is on the far end of the wires, in the emulator. This one is connected to nothing.

    `levels` gives the inputs as `Sensors.read` should find them, but only as far as they are wired.
    """

    def __init__(self, levels: Callable[[], bytes], settings: BoardSettings) -> None:
        self.levels, self.settings = levels, settings

    def write_pin(self, gpio: int, level: bool) -> None:
        """The computer has set one of its outputs."""

    def is_grounded(self, gpio: int) -> bool:
        return False

    def spi_read(self, count: int) -> bytes:
        return bytes(count)

    def i2c_write(self, address: int, data: bytes) -> None:
        raise self.no_answer()

    def i2c_read(self, address: int, count: int) -> bytes:
        raise self.no_answer()

    def pause(self, microseconds: int) -> None:
        """So much time has passed within one scan."""

    def lose_power(self) -> None:
        """The cable has been pulled, or the power cut."""

    @staticmethod
    def no_answer() -> OSError:
        return OSError(errno.EIO, os.strerror(errno.EIO))


class Sensors:
    """A subclass is a kind, and an instance is that kind on an open board."""

    buses: ClassVar[tuple[Literal["spi", "i2c"], ...]] = ()
    has_pull_ups: ClassVar[bool] = True  # so that an input with nothing on it reads high
    notices_loss: ClassVar[bool] = False  # `read` raises while the cable is out
    emulated: ClassVar[type[Chips] | None] = None

    def __init__(self, header: Header) -> None:
        self.header = header

    def read(self) -> bytes:
        """A bit for each input, from the top of the first byte. Raising is the fault `link`."""
        raise NotImplementedError

    def close(self) -> None:
        """Let go of anything that did not come from the header."""

    @classmethod
    def input_name(cls, index: int) -> str:
        return f"input {index}"

    @classmethod
    def explain_bad_scan(cls, scan: bytes, wiring: Wiring) -> tuple[str, str]:
        """The likely cause of a scan that lacks the wiring signature, and its remedy."""
        index = first_wrong_input(scan, wiring)
        place = "the end of the chain" if index is None else cls.input_name(index)
        return (
            f"the wiring signature is wrong, first at {place}",
            "if the board is hand-wired, run `trouble calibrate`; otherwise check that input",
        )

    @classmethod
    def can_tell_a_loose_cable(cls, wiring: Wiring) -> bool:
        """With pull-ups a loose cable reads high, so only an input that is tied low shows it."""
        has_tied_high = TIED_HIGH in wiring.sensors and not cls.has_pull_ups
        return cls.notices_loss or TIED_LOW in wiring.sensors or has_tied_high


class NoSensors(Sensors):
    """The kind `none`, for a board that has only a button and lights. It takes no pin or bus."""

    emulated = Chips

    def read(self) -> bytes:
        return b""

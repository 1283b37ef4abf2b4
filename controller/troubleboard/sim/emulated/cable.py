"""The wires between a computer's header and the emulated chips."""

from typing import Any

from troubleboard.boards.sensors import Chips
from troubleboard.sim.emulated.chips import Button
from troubleboard.sim.emulated.strip import Strip


class Cable:
    """The sensors and the strip share one SPI bus, so every transfer reaches both."""

    def __init__(self, chips: Chips, button: Button, strip: Strip) -> None:
        self._chips = chips
        self._button, self._button_pin = button, chips.settings.button_pin
        self._strip = strip
        self.plugged = True

    def write_pin(self, gpio: int, level: bool) -> None:
        if self.plugged:
            self._chips.write_pin(gpio, level)

    def is_grounded(self, gpio: int) -> bool:
        if gpio == self._button_pin:
            return self.is_button_grounded()
        return self.plugged and self._chips.is_grounded(gpio)

    def set_shift_load(self, level: bool) -> None:
        self.write_pin(self._chips.settings.load_pin, level)

    def is_button_grounded(self) -> bool:
        return self.plugged and self._button.is_closed()

    def transfer(self, mosi: bytes, hertz: int) -> bytes:
        """Return what comes back on MISO. Left floating, it sinks to a Pi's weak pull-down."""
        if not self.plugged:
            return bytes(len(mosi))
        self._strip.hear(mosi, hertz)
        return self._chips.spi_read(len(mosi))

    def i2c_write(self, address: int, data: bytes) -> None:
        if not self.plugged:
            raise Chips.no_answer()
        self._chips.i2c_write(address, data)

    def i2c_read(self, address: int, count: int) -> bytes:
        if not self.plugged:
            raise Chips.no_answer()
        return self._chips.i2c_read(address, count)

    def pause(self, microseconds: int) -> None:
        self._chips.pause(microseconds)


class _Bus:
    def __init__(self, cable: Cable) -> None:
        self._cable = cable

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        """There is one user, so nothing is locked."""

    def deinit(self) -> None:
        """Nothing was opened."""


class CableSpi(_Bus):
    frequency = 100_000

    def configure(self, baudrate: int, **mode: Any) -> None:
        self.frequency = baudrate

    def write(self, data: bytes) -> None:
        self._cable.transfer(bytes(data), self.frequency)


class CableI2c(_Bus):
    def writeto(
        self, address: int, buffer: bytes, *, start: int = 0, end: int | None = None
    ) -> None:
        self._cable.i2c_write(address, bytes(buffer[start:end]))

    def readfrom_into(
        self, address: int, buffer: bytearray, *, start: int = 0, end: int | None = None
    ) -> None:
        buffer[start:end] = self._cable.i2c_read(address, len(buffer[start:end]))

    def writeto_then_readfrom(
        self,
        address: int,
        buffer_out: bytes,
        buffer_in: bytearray,
        *,
        out_start: int = 0,
        out_end: int | None = None,
        in_start: int = 0,
        in_end: int | None = None,
    ) -> None:
        self._cable.i2c_write(address, bytes(buffer_out[out_start:out_end]))
        self.readfrom_into(address, buffer_in, start=in_start, end=in_end)

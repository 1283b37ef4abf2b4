"""The parts of Blinka's `busio.SPI` and `busio.I2C` that drivers use, wired to a Cable."""

from typing import Any

from troubleboard.sim.cable import Cable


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

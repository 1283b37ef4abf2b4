"""What lies between the holes' sensors and the cable, for each kind of sensors."""

from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_
from typing import Final

from troubleboard.boards.sensors import Chips
from troubleboard.boards.sensors.kinds import SensorKindError, sensor_kind
from troubleboard.config.settings import BoardSettings

Levels = Callable[[], bytes]

_IODIR, _IPOL, _GPPU, _GPIO, _OLAT, _REGISTERS = 0x00, 0x02, 0x0C, 0x12, 0x14, 0x16
_COLUMN_RISES_IN_MICROSECONDS: Final = 15


class ShiftRegisterChips(Chips):
    """74HC165s in a row, with CLK INH tied low and the far end's serial input pulled up.

    While SH/LD is low the registers follow their inputs and ignore the clock. They keep what they
    held when it rises, and from then each clock shifts one bit out and a 1 in.
    """

    _held = b""  # What has yet to be shifted out. Ones follow it.
    _loading = False

    def write_pin(self, gpio: int, level: bool) -> None:
        if gpio == self.settings.load_pin:
            if self._loading and level:
                self._held = self.levels()
            self._loading = not level

    def spi_read(self, count: int) -> bytes:
        """What QH shows just before each of `count` bytes' worth of rising clock edges."""
        if self._loading:
            return (b"\xff" if self.levels()[0] & 0x80 else b"\x00") * count
        held, self._held = self._held, self._held[count:]
        return held[:count].ljust(count, b"\xff")


class Mcp23017Chip:
    """Its registers with IOCON.BANK at 0. An input that floats reads low, which is the worst."""

    def __init__(self, port_levels: Callable[[int], int]) -> None:
        self._port_levels = port_levels
        self.reset()

    def reset(self) -> None:
        self.registers = bytearray(_REGISTERS)
        self.registers[_IODIR : _IODIR + 2] = b"\xff\xff"
        self._pointer = 0

    def write(self, data: bytes) -> None:
        if data:
            self._pointer = data[0] % _REGISTERS
        for byte in data[1:]:
            register = self._next_register()
            self.registers[register + _OLAT - _GPIO if register & ~1 == _GPIO else register] = byte

    def read(self, count: int) -> bytes:
        return bytes([self._value(self._next_register()) for _ in range(count)])

    def _next_register(self) -> int:
        register, self._pointer = self._pointer, (self._pointer + 1) % _REGISTERS
        return register

    def _value(self, register: int) -> int:
        if register & ~1 != _GPIO:
            return self.registers[register]
        port = register & 1
        inputs, inverted = self.registers[_IODIR + port], self.registers[_IPOL + port]
        if inputs & 0x80:
            return 0  # With pin 7 as an input, a real chip corrupts a read only now and then.
        levels = self._port_levels(port) & self.registers[_GPPU + port]
        return (levels ^ inverted) & inputs | self.registers[_OLAT + port] & ~inputs


class Mcp23017Chips(Chips):
    """`present` has each chip that is on the bus, by its address."""

    def __init__(self, levels: Levels, settings: BoardSettings) -> None:
        super().__init__(levels, settings)
        self.present = {0x20 + number: self._chip(number) for number in range(settings.mcp_chips)}

    def i2c_write(self, address: int, data: bytes) -> None:
        self._at(address).write(data)

    def i2c_read(self, address: int, count: int) -> bytes:
        return self._at(address).read(count)

    def lose_power(self) -> None:
        for chip in self.present.values():
            chip.reset()

    def _at(self, address: int) -> Mcp23017Chip:
        if address not in self.present:
            raise self.no_answer()
        return self.present[address]

    def _chip(self, number: int) -> Mcp23017Chip:
        return Mcp23017Chip(lambda port: _seven_levels(self.levels(), 7 * (2 * number + port)))


@lru_cache(maxsize=64)
def _seven_levels(levels: bytes, first: int) -> int:
    """With input `first` as the lowest bit."""
    bits = "".join(f"{byte:08b}" for byte in levels).ljust(first + 7, "1")
    return int(bits[first : first + 7][::-1], 2)


class MatrixChips(Chips):
    """A closed reed pulls its column down to a low row. Its diode stops it doing anything else.

    A column that is let go takes a while to rise.
    """

    def __init__(self, levels: Levels, settings: BoardSettings) -> None:
        super().__init__(levels, settings)
        self._rows = {gpio: row for row, gpio in enumerate(settings.matrix_rows)}
        self._columns = {gpio: 0x80 >> at for at, gpio in enumerate(settings.matrix_columns)}
        self._held_low_by: dict[int, int] = {}
        self._low = self._waited = 0

    def write_pin(self, gpio: int, level: bool) -> None:
        if level:
            self._held_low_by.pop(gpio, None)
            self._waited = 0
        elif (row := self._rows.get(gpio)) is not None:
            self._held_low_by[gpio] = closed = self.levels().ljust(8, b"\xff")[row] ^ 0xFF
            self._low |= closed

    def is_grounded(self, gpio: int) -> bool:
        return bool(self._low & self._columns.get(gpio, 0))

    def pause(self, microseconds: int) -> None:
        self._waited += microseconds
        if self._waited >= _COLUMN_RISES_IN_MICROSECONDS:
            self._low = reduce(or_, self._held_low_by.values(), 0)


_BUILT_IN: Final = {"74hc165": ShiftRegisterChips, "mcp23017": Mcp23017Chips, "matrix": MatrixChips}


def chips_for(settings: BoardSettings) -> type[Chips]:
    """Raises SensorKindError."""
    name = settings.sensor_kind
    if chips := sensor_kind(name).emulated or _BUILT_IN.get(name):
        return chips
    raise SensorKindError(
        f"the sensor kind {name} has no emulated chips",
        "give it some (see docs/sensors.md), or add --set board.sensor_kind=74hc165",
    )

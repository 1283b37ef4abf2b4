"""MCP23017 port expanders on I²C, through Adafruit's driver.

GPA7 and GPB7 can corrupt SDA if they are inputs, so they are made outputs and each chip has 14.
"""

from typing import Final

from troubleboard.boards.board import BoardError
from troubleboard.boards.machine import without_platform_detection
from troubleboard.boards.sensors.interface import Header, Sensors
from troubleboard.errors import reason

with without_platform_detection():
    from adafruit_mcp230xx.mcp23017 import MCP23017

FIRST_ADDRESS: Final = 0x20

_PORT_INPUTS: Final = 7
_CHIP_INPUTS: Final = 2 * _PORT_INPUTS
_INPUT_PINS: Final = 0x7F7F
# Pin 0 of a port is its lowest bit, and the first of its inputs.
_IN_ORDER: Final = [int(f"{port & 0x7F:07b}"[::-1], 2) for port in range(256)]


class Mcp23017s(Sensors):
    buses = ("i2c",)
    notices_loss = True

    def __init__(self, header: Header) -> None:
        self._bus = header.i2c()
        self._addresses = range(FIRST_ADDRESS, FIRST_ADDRESS + header.settings.mcp_chips)
        self._ready: dict[int, MCP23017] = {}

    def read(self) -> bytes:
        bits = 0
        for address in self._addresses:
            port_b, port_a = divmod(self._read_ports(address), 256)
            bits = bits << _CHIP_INPUTS | _IN_ORDER[port_a] << _PORT_INPUTS | _IN_ORDER[port_b]
        inputs = _CHIP_INPUTS * len(self._addresses)
        padding = -inputs % 8
        return (bits << padding | (1 << padding) - 1).to_bytes((inputs + padding) // 8)

    @classmethod
    def input_name(cls, index: int) -> str:
        chip, pin = divmod(index, _CHIP_INPUTS)
        return f"chip {FIRST_ADDRESS + chip:#x} GP{'AB'[pin // _PORT_INPUTS]}{pin % _PORT_INPUTS}"

    def _read_ports(self, address: int) -> int:
        """A dip in its supply resets a chip. It still answers, but its inputs float like pegs."""
        try:
            for _attempt in range(2):
                chip = self._ready.pop(address, None) or self._set_up(address)
                ports: int = chip.gpio
                if chip.gppu == _INPUT_PINS:
                    self._ready[address] = chip
                    return ports
        except (OSError, ValueError) as error:
            raise BoardError(
                f"the MCP23017 at {address:#x} is lost ({reason(error)})",
                "check its 3.3 V, SDA, SCL, RESET and address pins, and board.mcp_chips",
            ) from None
        raise BoardError(
            f"the chip at {address:#x} does not keep its settings",
            "check that it is an MCP23017, with RESET tied to 3.3 V and 100 nF across its supply",
        )

    def _set_up(self, address: int) -> MCP23017:
        """The pull-ups come first, so that a reset at any later moment shows in them."""
        chip = MCP23017(self._bus, address, reset=True)
        chip.gppu = _INPUT_PINS
        chip.gpio = 0
        chip.iodir = _INPUT_PINS
        return chip

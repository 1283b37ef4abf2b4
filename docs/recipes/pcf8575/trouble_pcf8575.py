"""Four PCF8575 expanders. Each pin is weakly pulled up from power-on, so none needs setting up."""

from troubleboard.boards.sensors import BoardError, Chips, Header, Sensors

ADDRESSES = range(0x20, 0x24)


class EmulatedPcf8575s(Chips):
    def i2c_read(self, address: int, count: int) -> bytes:
        if address not in ADDRESSES:
            raise self.no_answer()
        first = 2 * ADDRESSES.index(address)
        return self.levels()[first : first + count].ljust(count, b"\xff")


class Pcf8575s(Sensors):
    buses = ("i2c",)
    notices_loss = True
    emulated = EmulatedPcf8575s

    def __init__(self, header: Header) -> None:
        self.bus = header.i2c()

    def read(self) -> bytes:
        scan, ports = b"", bytearray(2)
        for address in ADDRESSES:
            try:
                self.bus.readfrom_into(address, ports)
            except OSError:
                raise BoardError(f"the PCF8575 at {address:#x} is lost", "check it") from None
            scan += ports
        return scan

    @classmethod
    def input_name(cls, index: int) -> str:
        return f"chip {0x20 + index // 16:#x} P{index // 8 % 2}{7 - index % 8}"

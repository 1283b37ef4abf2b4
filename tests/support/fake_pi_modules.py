"""Stand-ins for the libraries that touch a Pi's hardware, each wired to a FakePi.

They refuse what the real ones refuse, so that a driver which misuses one fails here too.
"""

import ctypes
import errno
import os
import struct
from types import SimpleNamespace
from unittest.mock import MagicMock

_LGPIO_OUTPUT = 2
_SPI_MESSAGE, _SPI_MODE, _SPI_SPEED = 0, 1, 4
_I2C_SLAVE, _I2C_RDWR, _I2C_READ = 0x703, 0x707, 1


class Lgpio:
    class error(Exception):  # noqa: N801, N818
        def __str__(self):
            return repr(self.args[0])

    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128

    def __init__(self, pi):
        self._pi = pi
        self._modes = {}
        self._buses = {}

    def gpiochip_open(self, chip):
        if chip not in self._pi.chips or f"gpiochip{chip}" in self._pi.forbidden:
            raise self.error("can not open gpiochip")
        self._pi.handles.append(f"gpiochip{chip}")
        return chip

    def gpiochip_close(self, chip):
        self._pi.handles.remove(f"gpiochip{chip}")

    def gpio_get_chip_info(self, chip):
        return [0, 54, f"gpiochip{chip}", self._pi.chips[chip]]

    def gpio_claim_input(self, chip, pin, flags=0):
        self._claim(chip, pin, flags)

    def gpio_claim_output(self, chip, pin, level=0):
        self._claim(chip, pin, _LGPIO_OUTPUT)
        self._pi.write_pin(pin, level)

    def gpio_free(self, chip, pin):
        del self._modes[pin]

    def gpio_get_mode(self, chip, pin):
        return self._modes[pin]

    def gpio_read(self, chip, pin):
        return self._pi.read_pin(pin, pulled_up=bool(self._modes[pin] & self.SET_PULL_UP))

    def gpio_write(self, chip, pin, level):
        self._pi.write_pin(pin, level)

    def spi_open(self, port, device, hertz, mode):
        name = f"spidev{port}.{device}"
        if name in self._pi.broken:
            raise self.error("can not open SPI device")
        self._pi.handles.append(name)
        self._buses[device] = (name, hertz, mode)
        return device

    def spi_close(self, handle):
        self._pi.handles.remove(self._buses.pop(handle)[0])

    def spi_xfer(self, handle, data):
        try:
            return len(data), bytearray(self._pi.transfer(bytes(data), *self._buses[handle]))
        except OSError:
            raise self.error("spi xfer/read/write failed") from None

    def _claim(self, chip, pin, mode):
        if chip != self._pi.header_chip:
            raise self.error("bad GPIO number")
        if pin in self._pi.busy_pins:
            raise self.error("GPIO busy")
        self._modes[pin] = mode


class RpiGpio:
    OUT, IN, BCM = 0, 1, 11
    PUD_OFF, PUD_DOWN, PUD_UP = 20, 21, 22
    RISING, FALLING, BOTH = 31, 32, 33
    UNKNOWN, SERIAL, SPI, I2C, HARD_PWM = -1, 40, 41, 42, 43

    def __init__(self, pi):
        self._pi = pi
        self._numbering = None
        self._pins = {}

    def setmode(self, numbering):
        self._numbering = numbering

    def setwarnings(self, wanted):
        pass

    def setup(self, pin, direction, pull_up_down=PUD_OFF, initial=None):
        if self._numbering != self.BCM:
            raise RuntimeError("no pin numbering is set")
        self._pins[pin] = (direction, pull_up_down)
        if initial is not None:
            self.output(pin, initial)

    def gpio_function(self, pin):
        return self._pins[pin][0]

    def input(self, pin):
        return self._pi.read_pin(pin, pulled_up=self._pins[pin][1] == self.PUD_UP)

    def output(self, pin, level):
        if self.gpio_function(pin) != self.OUT:
            raise RuntimeError("the pin is not an output")
        self._pi.write_pin(pin, level)

    def cleanup(self, pin=None):
        self._pins = {} if pin is None else {n: v for n, v in self._pins.items() if n != pin}


def spidev(pi):
    class SpiDev:
        # A device keeps whatever mode its last user left.
        mode = 3
        max_speed_hz = 125_000_000
        name = None

        def open(self, port, device):
            if f"spidev{port}.{device}" in pi.broken:
                raise OSError(errno.ENXIO, os.strerror(errno.ENXIO))
            self.name = f"spidev{port}.{device}"
            pi.handles.append(self.name)

        def close(self):
            if self.name:
                pi.handles.remove(self.name)

        def xfer2(self, data):
            """Like the real one, it writes the answer over a list that it is given."""
            answer = data if isinstance(data, list) else list(data)
            answer[:] = pi.transfer(bytes(data), self.name, self.max_speed_hz, self.mode)
            return tuple(answer) if isinstance(data, tuple) else answer

    return SimpleNamespace(SpiDev=SpiDev)


class SpiKernel:
    """The `os` and `ioctl` that Adafruit_PureIO.spi sees. A device's name is its descriptor."""

    O_RDWR, environ = os.O_RDWR, os.environ

    def __init__(self, pi):
        self._pi = pi
        self._settings = {_SPI_MODE: 3, _SPI_SPEED: 125_000_000}
        self.path = SimpleNamespace(exists=lambda path: (pi.files / path.lstrip("/")).exists())

    def open(self, path, flags):
        return path.removeprefix("/dev/")

    def close(self, name):
        pass

    def ioctl(self, name, request, argument, is_read=False):
        number = request & 0xFF
        if number == _SPI_MESSAGE:
            address, _, length, hertz = struct.unpack_from("QQII", argument)
            if length > self._pi.spi_buffer:
                raise OSError(errno.EMSGSIZE, os.strerror(errno.EMSGSIZE))
            hertz = hertz or self._settings[_SPI_SPEED]
            data = ctypes.string_at(address, length)
            self._pi.transfer(data, name, hertz, self._settings[_SPI_MODE])
            self._pi.transfer(bytes(240), name, hertz, self._settings[_SPI_MODE])  # the gap
        elif is_read:
            argument[0] = self._settings.get(number, 0)
        else:
            self._settings[number] = int.from_bytes(argument, "little")


class I2cKernel:
    """The `open` and `ioctl` that Adafruit_PureIO.smbus sees. `bits` counts clocks on the wire."""

    def __init__(self, pi):
        self._pi, self._address, self.bits = pi, None, 0

    def open(self, path, mode, buffering):
        (self._pi.files / path.lstrip("/")).stat()
        self._pi.handles.append("i2c-1")
        return self

    def close(self):
        self._pi.handles.remove("i2c-1")

    def fileno(self):
        return self

    def write(self, data):
        self._send(self._address, bytes(data))
        self.bits += 1
        return len(data)

    def read(self, count):
        self.bits += 1
        return self._receive(self._address, count)

    def ioctl(self, device, request, argument):
        if request == _I2C_SLAVE:
            self._address = argument
            return
        assert request == _I2C_RDWR
        for message in argument.msgs[: argument.nmsgs]:
            if message.flags & _I2C_READ:
                ctypes.memmove(message.buf, self._receive(message.addr, message.len), message.len)
            else:
                self._send(message.addr, bytes(message.buf[: message.len]))
        self.bits += 1

    def _send(self, address, data):
        self._count_message(len(data))
        with self._pi.lock:
            self._pi.emulated.cable.i2c_write(address, data)

    def _receive(self, address, count):
        self._count_message(count)
        with self._pi.lock:
            return self._pi.emulated.cable.i2c_read(address, count)

    def _count_message(self, length):
        """A start, and nine clocks for the address and for each byte. The stop is the caller's."""
        self.bits += 1 + 9 * (1 + length)


def neopixel_write(pi):
    return SimpleNamespace(neopixel_write=lambda pin, levels: pi.pulse(pin._pin.id, levels))


def gpiod(pi):
    """Blinka finds the header's chip and claims the pwm pin with it, but sends nothing by it."""

    def open_chip(path):
        chip = MagicMock()
        label = pi.chips[int(path.removeprefix("/dev/gpiochip"))]
        chip.get_info.return_value = SimpleNamespace(label=label, num_lines=54)
        chip.request_lines.return_value.release = pi.let_go_of_pwm_pin
        return chip

    return MagicMock(__version__="2.5.0", Chip=open_chip)

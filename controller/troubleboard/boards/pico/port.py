"""Finding a Pico's serial port, and using it without ever waiting for it."""

import errno
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Final

from serial import Serial
from serial.tools import list_ports

from troubleboard.boards.board import BoardError

USB_ID: Final = (0x2E8A, 0x0005)

# USB ignores the rate, except that 1200 starts the Pico's boot loader.
_BAUD: Final = 115_200
_WRITE_SECONDS: Final = 1
_READ_BYTES: Final = 4096
_MOST_READS: Final = 8
_MOST_JOBS: Final = 8
_PLUG_IN: Final = (
    "plug it in with a USB cable that carries data; "
    "a new Pico needs MicroPython, and then `trouble flash`"
)


class AbsentError(BoardError):
    """No Pico is there, as far as can be told."""


def attached_picos() -> dict[str, str]:
    """The port of each Pico that runs MicroPython, and its serial number."""
    return {
        port.device: (port.serial_number or "").lower()
        for port in list_ports.comports()
        if (port.vid, port.pid) == USB_ID
    }


def connect(device: str, serial_number: str = "") -> Serial:
    """Open `device`, or else the only Pico. One already known by number is found under any name.

    Raises BoardError.
    """
    if device:
        try:
            return _open(device)
        except AbsentError:
            if not serial_number or not (moved := _ports_numbered(serial_number)):
                raise
            return _open(moved[0])
    ports = (_ports_numbered(serial_number) if serial_number else []) or sorted(attached_picos())
    if not ports:
        raise AbsentError("no Pico is connected", _PLUG_IN)
    if len(ports) > 1:
        raise BoardError(
            f"several Picos are connected ({', '.join(ports)})", "name one with --device"
        )
    return _open(ports[0])


def _ports_numbered(serial_number: str) -> list[str]:
    return [port for port, number in attached_picos().items() if number == serial_number]


def _open(device: str) -> Serial:
    try:
        return Serial(device, _BAUD, timeout=0, write_timeout=_WRITE_SECONDS, exclusive=True)
    except Exception as error:
        raise _explain(device, error) from error


def _explain(device: str, error: Exception) -> BoardError:
    # On Windows pyserial gives the cause only as text, and a port in use is "access denied".
    number, text = getattr(error, "errno", None), str(error)
    if number in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in text:
        return BoardError(
            f"{device} is in use",
            "stop the program that has it, such as another `trouble run`, "
            "the troubleboard service or Thonny",
        )
    if number in (errno.EACCES, errno.EPERM):
        return BoardError(
            f"this user may not use {device}",
            "run `sudo usermod -aG dialout $USER`, then log in again",
        )
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        return AbsentError(f"there is no Pico at {device}", _PLUG_IN)
    cause = f" ({os.strerror(number)})" if number else ""
    return BoardError(
        f"{device} does not open as a serial port{cause}",
        "name the Pico's port with --device, or unplug the Pico and plug it in again",
    )


class Port:
    """Opening, writing and closing can each hang on a stalled device, so a thread does them.

    A lost port raises SerialException, OSError or termios.error, which share no base class.
    `problem` says why the last attempt to open failed.
    """

    def __init__(self, device: str) -> None:
        self.name = device
        self.problem: BoardError | None = None
        self._device = device
        self._serial: Serial | None = None
        self._failed: Serial | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="pico", daemon=True)
        self._thread.start()

    def read(self) -> bytes | None:
        """What has arrived, or None while the port is not open."""
        serial = self._serial
        if serial is None:
            return None
        data = b""
        with suppress(Exception):
            for _ in range(_MOST_READS):
                if not (more := serial.read(_READ_BYTES)):
                    break
                data += more
            if serial is not self._failed:
                return data
        self._serial = None
        self._jobs.put(partial(_hang_up, serial))
        return None

    def open(self, serial_number: str) -> None:
        if self._jobs.empty():
            self._jobs.put(partial(self._open, serial_number))

    def write(self, data: bytes) -> None:
        if data and self._serial and self._jobs.qsize() < _MOST_JOBS:
            self._jobs.put(partial(self._write, self._serial, data))

    def wait(self, seconds: float) -> bool:
        """Whether all that was asked for got done in this time."""
        done = threading.Event()
        self._jobs.put(done.set)
        return done.wait(seconds)

    def close(self, seconds: float) -> None:
        self._jobs.put(self._close)
        self._jobs.put(None)
        self._thread.join(seconds)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _open(self, serial_number: str) -> None:
        if self._serial:
            return
        try:
            serial = connect(self._device, serial_number)
        except BoardError as error:
            self.problem = error
        except Exception as error:
            self.problem = BoardError(
                f"serial ports cannot be listed ({error!r})", "name one with --device"
            )
        else:
            self.name, self.problem, self._serial = str(serial.port), None, serial

    def _write(self, serial: Serial, data: bytes) -> None:
        try:
            if serial is not self._failed:
                serial.write(data)
        except Exception:
            self._failed = serial

    def _close(self) -> None:
        serial, self._serial = self._serial, None
        if serial:
            with suppress(Exception):
                serial.close()


def _hang_up(serial: Serial) -> None:
    """Unsent bytes go first: Linux would wait half a minute for a stalled device to take them."""
    with suppress(Exception):
        serial.reset_output_buffer()
    with suppress(Exception):
        serial.close()

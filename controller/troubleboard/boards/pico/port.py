"""Finding a Pico's serial port, and using it without ever waiting for it."""

import errno
import os
import stat
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Final

from serial import Serial
from serial.tools import list_ports

from troubleboard.boards.board import BoardError

USB_ID: Final = (0x2E8A, 0x0005)
UDEV_SECONDS = 10.0

_UDEV_IS_BUSY: Final = Path("/run/udev/queue")
_BUSY_UDEV_SECONDS: Final = 180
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
        return _open_after_udev(device)
    except Exception as error:
        raise _explain(device, error) from error


def _open_after_udev(device: str) -> Serial:
    """Linux makes a new port for root alone, and udev opens it to its group a moment later."""
    attempt = partial(
        Serial, device, _BAUD, timeout=0, write_timeout=_WRITE_SECONDS, exclusive=True
    )
    try:
        return attempt()
    except OSError as error:
        if error.errno != errno.EACCES:
            raise
    refused_at = time.monotonic()
    while _is_for_root_alone(device) and time.monotonic() - refused_at < _udev_patience():
        time.sleep(0.05)
    return attempt()


def _udev_patience() -> float:
    """At boot a port waits its turn behind every other device."""
    return _BUSY_UDEV_SECONDS if _UDEV_IS_BUSY.exists() else UDEV_SECONDS


def _is_for_root_alone(device: str) -> bool:
    try:
        mode = Path(device).stat().st_mode
    except OSError:
        return False
    is_new = stat.S_ISCHR(mode) and not mode & stat.S_IRWXG
    return is_new and not os.access(device, os.R_OK | os.W_OK)


def _explain(device: str, error: Exception) -> BoardError:
    # On Windows pyserial gives the cause only as text, and a port in use is "access denied".
    number, text = getattr(error, "errno", None), str(error)
    if number in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in text:
        return BoardError(
            f"{device} is in use",
            "stop the program that has it, such as another `trouble run`, "
            "the troubleboard service or Thonny; under sudo, the tools stop the service themselves",
        )
    if number == errno.EACCES and _is_for_root_alone(device):
        return BoardError(
            f"only root may use {device}",
            "use sudo, or copy systemd/70-troubleboard.rules to /etc/udev/rules.d",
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


class _WriteFailed:
    pass


_Outcome = Serial | BoardError | _WriteFailed


class Port:
    """Opening, writing and closing can each hang on a stalled device, so a thread does them.

    A lost port raises SerialException, OSError or termios.error, which share no base class.
    `problem` says why the last attempt to open failed, as of the last `read`.
    """

    def __init__(self, device: str) -> None:
        self.name = device
        self.problem: BoardError | None = None
        self._serial: Serial | None = None
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._outcomes: deque[_Outcome] = deque()
        self._worker = _PortWorker(device, self._outcomes.append)
        self._thread = threading.Thread(target=self._work, name="pico", daemon=True)
        self._thread.start()

    def read(self) -> bytes | None:
        """What has arrived, or None while the port is not open."""
        while self._outcomes:
            self._take(self._outcomes.popleft())
        if self._serial is None:
            return None
        data = b""
        with suppress(Exception):
            for _ in range(_MOST_READS):
                if not (more := self._serial.read(_READ_BYTES)):
                    break
                data += more
            return data
        self._give_up()
        return None

    def open(self, serial_number: str) -> None:
        if self._jobs.empty():
            self._jobs.put(partial(self._worker.open, serial_number))

    def write(self, data: bytes) -> None:
        if data and self._serial and self._jobs.qsize() < _MOST_JOBS:
            self._jobs.put(partial(self._worker.write, data))

    def wait(self, seconds: float) -> bool:
        """Whether all that was asked for got done in this time."""
        done = threading.Event()
        self._jobs.put(done.set)
        return done.wait(seconds)

    def close(self, seconds: float) -> None:
        self._serial = None
        self._jobs.put(self._worker.close)
        self._jobs.put(None)
        self._thread.join(seconds)

    def _take(self, outcome: _Outcome) -> None:
        if isinstance(outcome, BoardError):
            self.problem = outcome
        elif isinstance(outcome, _WriteFailed):
            self._give_up()
        else:
            self.name, self.problem, self._serial = str(outcome.port), None, outcome

    def _give_up(self) -> None:
        if self._serial:
            self._serial = None
            self._jobs.put(self._worker.hang_up)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()


class _PortWorker:
    """The calls that may hang. Only the port's own thread makes them."""

    def __init__(self, device: str, report: Callable[[_Outcome], None]) -> None:
        self._device, self._report = device, report
        self._serial: Serial | None = None
        self._has_failed = False

    def open(self, serial_number: str) -> None:
        if self._serial:
            return
        try:
            self._serial, self._has_failed = connect(self._device, serial_number), False
        except BoardError as error:
            self._report(error)
        except Exception as error:
            cause = f"serial ports cannot be listed ({error!r})"
            self._report(BoardError(cause, "name one with --device"))
        else:
            self._report(self._serial)

    def write(self, data: bytes) -> None:
        try:
            if self._serial and not self._has_failed:
                self._serial.write(data)
        except Exception:
            self._has_failed = True
            self._report(_WriteFailed())

    def hang_up(self) -> None:
        """Drop unsent bytes first, or Linux waits half a minute for a stalled device."""
        if self._serial:
            with suppress(Exception):
                self._serial.reset_output_buffer()
        self.close()

    def close(self) -> None:
        serial, self._serial = self._serial, None
        if serial:
            with suppress(Exception):
                serial.close()

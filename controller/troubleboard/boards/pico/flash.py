"""Putting the firmware on a Pico, through MicroPython's raw prompt."""

import io
import time
from collections.abc import Callable
from contextlib import closing, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from typing import Final

from mpremote.transport_serial import SerialTransport

from troubleboard.boards.board import BoardError
from troubleboard.boards.pico.board import diagnose
from troubleboard.boards.pico.port import attached_picos, connect
from troubleboard.build import shipped_folder
from troubleboard.config.settings import BoardSettings

# Before this, USB never polls as writable, so the firmware would never answer.
OLDEST_MICROPYTHON: Final = (1, 20)

_MAIN: Final = "main.py"
_PACKAGE: Final = "troublepico"
_RESTART_SECONDS = 10.0
_PROMPT_SECONDS = 1.0
_READ_SECONDS: Final = 5
_GET_MICROPYTHON: Final = "install the latest MicroPython from micropython.org on it"


def firmware_folder() -> Path:
    if ((folder := shipped_folder("firmware")) / _MAIN).is_file():
        return folder
    raise BoardError("this installation has no firmware", "install troubleboard again")


def flash_pico(device: str, say: Callable[[str], None]) -> None:
    """Copy the firmware, restart the Pico and see that it answers. Raises BoardError."""
    folder = firmware_folder()
    with closing(connect(device)) as serial:
        device = str(serial.port)
    picos = attached_picos()
    serial_number = picos.get(device) or picos.get(str(Path(device).resolve()), "")

    def find() -> str:
        with closing(connect(device, serial_number)) as serial:
            return str(serial.port)

    say(f"Flashing the Pico at {device}")
    pico = _at_prompt(find)
    try:
        _copy(folder, pico, say)
        with suppress(Exception):
            pico.exec_raw_no_follow("import machine; machine.reset()")
    except BoardError:
        raise
    except Exception as error:
        # mpremote passes on whatever pyserial, termios and its own parsers raise.
        cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
        raise BoardError(
            f"the firmware was not copied ({cause})",
            "check the cable and that the Pico has 50 kB free, and run `trouble flash` again",
        ) from error
    finally:
        _release(pico)
    say(f"The firmware is running at {_restarted(find)}")


def _at_prompt(find: Callable[[], str]) -> SerialTransport:
    """Firmware whose watchdog is running answers Ctrl-C with a reset, so this takes two tries."""
    give_up_at = time.monotonic() + _RESTART_SECONDS
    while time.monotonic() < give_up_at:
        pico = None
        try:
            # mpremote prints whatever it reads in place of a prompt.
            with redirect_stdout(io.StringIO()):
                pico = SerialTransport(find(), timeout=_PROMPT_SECONDS)
                pico.serial.write_timeout = _READ_SECONDS
                pico.enter_raw_repl(soft_reset=False, timeout_overall=_PROMPT_SECONDS)
            pico.serial.timeout = _READ_SECONDS
            return pico
        except Exception:
            _release(pico)
            time.sleep(0.1)
    raise BoardError(
        "the Pico gives no MicroPython prompt", f"unplug it and try again, or {_GET_MICROPYTHON}"
    )


def _check_micropython(pico: SerialTransport) -> None:
    pico.exec("import sys")
    version = tuple(pico.eval("sys.implementation.version[:2]"))
    if version < OLDEST_MICROPYTHON:
        found, needed = (".".join(map(str, each)) for each in (version, OLDEST_MICROPYTHON))
        raise BoardError(
            f"the Pico has MicroPython {found}, and the firmware needs {needed} or newer",
            _GET_MICROPYTHON,
        )
    _, failure = pico.exec_raw("import neopixel; from binascii import crc32")
    if failure:
        raise BoardError("the Pico's MicroPython lacks neopixel or crc32", _GET_MICROPYTHON)


def _copy(folder: Path, pico: SerialTransport, say: Callable[[str], None]) -> None:
    """main.py goes first and comes back last, so that half a firmware never runs."""
    _check_micropython(pico)
    pico.exec("import os")
    main = (folder / _MAIN).read_bytes()
    if pico.fs_exists(_MAIN):
        if _is_ours(pico.fs_readfile(_MAIN), main):
            pico.fs_rmfile(_MAIN)
        else:
            kept = next(name for n in count(1) if not pico.fs_exists(name := f"main_old{n}.py"))
            pico.exec(f"os.rename({_MAIN!r}, {kept!r})")
            say(f"The Pico's own {_MAIN} is kept on it as {kept}")
    if not pico.fs_exists(_PACKAGE):
        pico.fs_mkdir(_PACKAGE)
    for path in sorted((folder / _PACKAGE).glob("*.py")):
        _write(pico, f"{_PACKAGE}/{path.name}", path.read_bytes())
    _write(pico, f"{_PACKAGE}/{_MAIN}", main)
    pico.exec(f"os.rename('{_PACKAGE}/{_MAIN}', {_MAIN!r})")


def _is_ours(found: bytes, main: bytes) -> bool:
    return found.splitlines() == main.splitlines()


def _write(pico: SerialTransport, name: str, content: bytes) -> None:
    pico.fs_writefile(name, content)
    if pico.fs_readfile(name) != content:
        raise OSError(f"{name} reads back wrong")


def _restarted(find: Callable[[], str]) -> str:
    give_up_at = time.monotonic() + _RESTART_SECONDS
    while True:
        time.sleep(0.2)
        try:
            device = find()
            problem = diagnose(BoardSettings(kind="pico", device=device))
        except BoardError as error:
            problem = error
        if problem is None:
            return device
        if time.monotonic() >= give_up_at:
            raise BoardError(f"the firmware is copied, but {problem.cause}", problem.remedy)


def _release(pico: SerialTransport | None) -> None:
    """mpremote's own `close` raises on a port that has gone, and leaves it open."""
    if pico:
        with suppress(Exception):
            pico.serial.close()

"""What kind of computer this is, what its firmware says, and whether its devices may be used."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Final

from troubleboard.boards.board import BoardError

ROOT = Path("/")

_CAP_DAC_OVERRIDE: Final = 1 << 1
_CAP_SYS_RAWIO: Final = 1 << 17
_DEV_MEM: Final = _CAP_DAC_OVERRIDE | _CAP_SYS_RAWIO
_FIRMWARE_SECONDS: Final = 5
_ANNOTATIONS: Final = {"busio": ("SPI", "I2C"), "digitalio": ("DigitalInOut", "Direction", "Pull")}


def is_pi() -> bool:
    return "raspberrypi," in _compatible()


def require_pi() -> None:
    if not is_pi():
        raise BoardError(
            "this computer is not a Raspberry Pi", "to play without the board, use `trouble sim`"
        )


def is_pi_5() -> bool:
    """Whether this is a Pi 5, a Pi 500 or a Compute Module 5."""
    return chip() == "bcm2712"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def may_map_memory() -> bool:
    """Whether /dev/mem may be used: by root, or by a service that has its two capabilities."""
    held = re.search(r"^CapEff:\s*([0-9a-f]+)$", read_text("proc/self/status"), re.MULTILINE)
    return is_root() or (held is not None and int(held[1], 16) & _DEV_MEM == _DEV_MEM)


def chip() -> str:
    """The system on a chip, such as bcm2711."""
    found = re.search(r"brcm,(bcm[0-9]+)", _compatible())
    return found[1] if found else ""


def read_text(path: str) -> str:
    """A system file, or nothing if it cannot be read."""
    try:
        return (ROOT / path).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def gpiochips() -> list[int]:
    numbers = (path.name.removeprefix("gpiochip") for path in (ROOT / "dev").glob("gpiochip*"))
    return sorted(int(number) for number in numbers if number.isdecimal())


def require_device(name: str, group: str, if_missing: str) -> None:
    """Raise BoardError unless /dev/NAME can be read and written."""
    path = ROOT / "dev" / name
    if not path.exists():
        raise BoardError(f"/dev/{name} is missing", if_missing)
    if not os.access(path, os.R_OK | os.W_OK):
        raise BoardError(
            f"this user may not use /dev/{name}",
            f"run `sudo usermod -aG {group} $USER`, then log in again",
        )


def _compatible() -> str:
    return read_text("proc/device-tree/compatible")


def ask_firmware(*question: str) -> dict[str, int]:
    """The numbers in `vcgencmd`'s answer. Raises BoardError unless there are some."""
    command = ["vcgencmd", *question]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=_FIRMWARE_SECONDS)
    except FileNotFoundError:
        raise BoardError(
            "vcgencmd is not installed", "run `sudo apt install raspi-utils`"
        ) from None
    except (OSError, subprocess.TimeoutExpired):
        answer = {}
    else:
        answer = firmware_numbers(done.stdout)
    if not answer:
        remedy = f"run `{' '.join(command)}` to see why, and use an up-to-date Raspberry Pi OS"
        raise BoardError("vcgencmd does not answer", remedy if is_root() else "run this with sudo")
    return answer


def firmware_numbers(answer: str) -> dict[str, int]:
    """The `name=number` lines of what `vcgencmd` printed."""
    lines = re.findall(r"^(\w+)=(0x[0-9a-f]+|0|[1-9][0-9]*)$", answer, re.MULTILINE)
    return {name: int(number, 0) for name, number in lines}


@contextmanager
def without_platform_detection() -> Iterator[None]:
    """Stand in for the Blinka classes that the drivers import only to annotate with.

    Importing the real ones probes the machine, and raises on some that the simulator must run on.
    """
    absent = [module for module in _ANNOTATIONS if module not in sys.modules]
    for module in absent:
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update(dict.fromkeys(_ANNOTATIONS[module], object))
    try:
        yield
    finally:
        for module in absent:
            del sys.modules[module]

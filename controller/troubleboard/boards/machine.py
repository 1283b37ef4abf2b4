"""What kind of computer this is, and whether its devices may be used."""

import os
import re
from pathlib import Path
from typing import Final

from troubleboard.boards.board import BoardError

ROOT = Path("/")

_CAP_DAC_OVERRIDE: Final = 1 << 1
_CAP_SYS_RAWIO: Final = 1 << 17
_DEV_MEM: Final = _CAP_DAC_OVERRIDE | _CAP_SYS_RAWIO


def is_pi() -> bool:
    return "raspberrypi," in _compatible()


def require_pi() -> None:
    if not is_pi():
        raise BoardError(
            "this computer is not a Raspberry Pi", "to play without the board, use `trouble sim`"
        )


def is_pi_5() -> bool:
    """True for the Pi 500 and the Compute Module 5 as well."""
    return chip() == "bcm2712"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def may_map_memory() -> bool:
    """Root may, and so may a service that has been given the two capabilities for /dev/mem."""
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

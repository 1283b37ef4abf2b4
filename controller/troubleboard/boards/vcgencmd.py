"""Asking a Raspberry Pi's own firmware about its settings and its supply."""

import re
import subprocess
from typing import Final

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError

_PATIENCE_SECONDS: Final = 5


def ask(*question: str) -> dict[str, int]:
    """Raises BoardError unless there is an answer."""
    command = ["vcgencmd", *question]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=_PATIENCE_SECONDS)
    except FileNotFoundError:
        raise BoardError(
            "vcgencmd is not installed", "run `sudo apt install raspi-utils`"
        ) from None
    except (OSError, subprocess.TimeoutExpired):
        answer = {}
    else:
        answer = numbers_in(done.stdout)
    if not answer:
        remedy = f"run `{' '.join(command)}` to see why, and use an up-to-date Raspberry Pi OS"
        raise BoardError(
            "vcgencmd does not answer", remedy if machine.is_root() else "run this with sudo"
        )
    return answer


def numbers_in(answer: str) -> dict[str, int]:
    lines = re.findall(r"^(\w+)=(0x[0-9a-f]+|0|[1-9][0-9]*)$", answer, re.MULTILINE)
    return {name: int(number, 0) for name, number in lines}

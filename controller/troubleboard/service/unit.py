"""Sharing a machine with the installed service, which holds the board."""

import logging
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from troubleboard.boards import machine
from troubleboard.boards.board import BoardError

UNIT: Final = "trouble.service"
USER: Final = "troubleboard"

# A service that is failing may take the board at its next try, and may work once it is mended.
_MEANT_TO_RUN: Final = ("active", "activating", "reloading", "failed")

_log = logging.getLogger(__name__)


class HeldError(BoardError):
    """The service has the board, and this user cannot stop it."""


def is_installed() -> bool:
    return (machine.ROOT / "etc/systemd/system" / UNIT).exists()


def state() -> str:
    """As `systemctl is-active` has it."""
    return _systemctl("is-active").stdout.strip() if is_installed() else "absent"


@contextmanager
def paused() -> Iterator[None]:
    """Stop the service if it is meant to run, and start it again however the block ends."""
    was = state()
    if was not in _MEANT_TO_RUN:
        yield
        return
    if not machine.is_root():
        raise HeldError("the service holds the board", "run this with sudo")
    try:
        if (stop := _systemctl("stop")).returncode:
            raise HeldError(f"the service does not stop ({stop.stderr.strip()})", "reboot")
        yield
    finally:
        if _systemctl("start", "--no-block").returncode:
            _log.warning("The service did not start again: run `sudo systemctl start trouble`")


def _systemctl(*arguments: str) -> "subprocess.CompletedProcess[str]":
    command = ["systemctl", "--no-ask-password", *arguments, UNIT]
    try:
        # Its own session keeps a second Ctrl-C, or a hang-up, from cutting it short.
        return subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    except OSError as error:
        return subprocess.CompletedProcess(command, 1, "unknown", str(error))


@contextmanager
def interrupted_by_signals() -> Iterator[None]:
    """Treat SIGTERM and a hang-up as Ctrl-C, so that a dropped ssh link restarts the service."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

    def interrupt(number: int, frame: object) -> None:
        if number != signal.SIGTERM:
            signal.signal(number, signal.SIG_IGN)  # The shell and the kernel each send a hang-up.
        raise KeyboardInterrupt

    with ExitStack() as undo:
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, interrupt))
        yield

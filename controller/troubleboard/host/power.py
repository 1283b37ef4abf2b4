"""Shutting the Pi down, so that its plug can be pulled without harm to the card."""

import logging
import subprocess
import time
from typing import Final

from troubleboard.table.listener import Listener
from troubleboard.table.notices import ChoiceTaken, Notice, Request
from troubleboard.table.view import View

GOODBYE_SECONDS: Final = 2.0

_COMMAND: Final = ("systemctl", "poweroff")
_PATIENCE_SECONDS: Final = 20

_log = logging.getLogger(__name__)


class PowerListener(Listener):
    hears = (ChoiceTaken,)
    may_wait = True

    def hear(self, notice: Notice | Request, view: View) -> None:
        if notice == ChoiceTaken("off"):
            time.sleep(GOODBYE_SECONDS)
            power_off("the chooser")


def power_off(asker: str) -> str | None:
    """Shut the Pi down. If that fails, log and return what to tell people."""
    _log.info("shutting down, as %s asks", asker)
    if failure := _run_poweroff():
        message = f"cannot shut down: {failure}. Log in, and run: sudo poweroff"
        _log.warning("%s", message)
        return message
    return None


def _run_poweroff() -> str | None:
    """Ask systemd to shut down, and return the reason if it does not."""
    try:
        done = subprocess.run(
            _COMMAND, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        return "systemctl does not answer"
    except OSError as error:
        return f"systemctl cannot be run ({error.strerror})"
    if done.returncode == 0:
        return None
    complaint = " ".join(done.stderr.decode(errors="replace").split()).rstrip(".")
    return complaint or f"systemctl ended with status {done.returncode}"

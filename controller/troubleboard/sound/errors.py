"""Why something cannot be heard."""

import logging

from troubleboard.errors import ExplainedError

_log = logging.getLogger(__name__)


class SoundError(ExplainedError):
    """There is no speaker, or no engine. The game goes on."""


class Complaints:
    """Each cause is logged once."""

    def __init__(self) -> None:
        self._made: set[str] = set()

    def make(self, loss: str, error: SoundError) -> None:
        if error.cause not in self._made:
            self._made.add(error.cause)
            _log.warning("Playing without %s: %s", loss, error)


def last_words(stderr: bytes) -> str:
    """A program's own reason for failing."""
    return stderr.decode(errors="replace").strip().rpartition("\n")[2].rstrip(".")

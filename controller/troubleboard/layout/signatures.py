"""Telling the named wirings apart by their signatures."""

from collections.abc import Iterable
from typing import Final

from troubleboard.layout.wiring import signature_name

# At least 300 ms. A Pico that falls silent has its last scan repeated for 200 ms, and that one
# scan may be noise.
STEADY_SCANS: Final = 30


class SignatureRun:
    """Counts the scans in a row that carry one named wiring's signature, whatever the pegs do."""

    def __init__(self) -> None:
        self._name: str | None = None
        self._length = 0

    @property
    def is_undecided(self) -> bool:
        return self._name is not None and self._length < STEADY_SCANS

    @property
    def is_steady(self) -> bool:
        return self._name is not None and self._length >= STEADY_SCANS

    def add(self, chain: bytes | None) -> str | None:
        """The wiring's name, at the one scan that makes the run steady."""
        name = signature_name(chain)
        self._length = self._length + 1 if name == self._name else 1
        self._name = name
        return name if self._length == STEADY_SCANS else None


def steady_name(scans: Iterable[bytes | None]) -> str | None:
    return next(filter(None, map(SignatureRun().add, scans)), None)

"""Pairing by the dome: the die shows a code that only those at the table can see.

The code is shown on the borrowed board. It is no part of the table, and so no view, state, notice
or report can hold it.
"""

import secrets
from collections.abc import Sequence
from typing import Final, Literal

from troubleboard.boards.board import Scan
from troubleboard.daemon.daemon import Daemon
from troubleboard.host.host import Host
from troubleboard.layout.geometry import DIE_FACES, PIPS
from troubleboard.layout.wiring import UNUSED
from troubleboard.lights.frame import BLACK, POINTER, level_within_budget
from troubleboard.table.commands import CloseChooser

FACES: Final = 6
TRIES: Final = 3
PATIENCE_MS: Final = 60_000

# The die goes dark between two faces, or else the same face twice would look like one.
_DARK_MS: Final = 400
_RESEND_MS: Final = 1000

Outcome = Literal["going", "wrong", "paired", "ended"]


class DomePairing:
    """It pairs one phone at a time, which is known by its ticket. It is for the loop's thread."""

    def __init__(self, host: Host) -> None:
        self.tries = 0
        self._host = host
        self._ticket = ""
        self._code: list[int] = []
        self._place = self._ends_at = self._dark_until = self._sent_at = 0
        self._lit: int | None = None

    @property
    def face(self) -> int | None:
        """The face that is on show, 0 between two, or None while nobody pairs."""
        return self._lit or 0 if self._host.is_lent_to(self._step) else None

    def begin(self, daemon: Daemon) -> str | None:
        """A ticket, if the chooser is open. That closes it, so each attempt takes a hand."""
        view = daemon.table.view
        if not view.menu or view.held_since is not None:
            return None
        daemon.submit(CloseChooser())
        self._ticket, self.tries = secrets.token_urlsafe(16), TRIES
        self._code = [secrets.randbelow(len(DIE_FACES)) + 1 for _ in range(FACES)]
        self._ends_at, self._lit = daemon.now + PATIENCE_MS, None
        self._host.lend(self._step, len(self._host.config.wiring.lights))
        self._ask_for(0, daemon.now)
        return self._ticket

    def tap(self, ticket: str, faces: Sequence[int], now: int) -> Outcome:
        """Take the faces so far, and show the next. None is judged until all six have come."""
        is_ours = secrets.compare_digest(self._ticket.encode(), ticket.encode(errors="replace"))
        if not is_ours or self.face is None:
            return "ended"
        if len(faces) < FACES:
            if len(faces) != self._place:
                self._ask_for(len(faces), now)
            return "going"
        is_right = list(faces) == self._code
        self.tries -= 1
        if self.tries and not is_right:
            self._ask_for(0, now)
            return "wrong"
        self._host.take_back()
        return "paired" if is_right else "ended"

    def _ask_for(self, place: int, now: int) -> None:
        self._place, self._dark_until = place, now + _DARK_MS

    def _step(self, scan: Scan, now: int) -> None:
        face = self._code[self._place] if now >= self._dark_until else 0
        if scan.presses or now >= self._ends_at:
            self._host.take_back()
        elif face != self._lit or now >= self._sent_at + _RESEND_MS:
            self._lit, self._sent_at = face, now
            self._show(face)

    def _show(self, face: int) -> None:
        """Nothing else is lit, so a face can be counted even if the strip's order is wrong."""
        config = self._host.config
        lights = config.wiring.lights
        if set(PIPS) <= set(lights):
            names: Sequence[str] = DIE_FACES.get(face, ())
        else:
            names = [name for name in dict.fromkeys(lights) if name != UNUSED][:face]
        channels = 3 * sum(name in names for name in lights)
        level = level_within_budget(config.lights, len(lights), channels, POINTER[0])
        frame = [(level, level, level) if name in names else BLACK for name in lights]
        self._host.lender.board.show(frame)

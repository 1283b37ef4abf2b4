"""From the board's scans to commands: the wiring map, debouncing, and noticing a lost cable."""

from collections.abc import Callable
from typing import Final

from troubleboard.boards.board import Board
from troubleboard.config.times import Times
from troubleboard.layout.wiring import Wiring, signature_name
from troubleboard.referee.faults import LinkCause
from troubleboard.table.commands import ButtonHeld, ButtonReleased, LinkLost, Reading
from troubleboard.table.dome import HOLDS, holds_within
from troubleboard.table.table import Command

SCAN_MS: Final = 10
ASLEEP_SCAN_MS: Final = 50

# A bad scan is never believed, but one spike of noise is not yet a lost cable.
_LINK_PATIENCE_MS: Final = 60


class Scanner:
    """Turns scans into commands. `full` is the last reading that the table has had.

    While the link is lost, `explain` is given the first bad scan, and the first of each revision.
    """

    def __init__(
        self,
        board: Board,
        wiring: Wiring,
        full: frozenset[str],
        now: int,
        explain: Callable[[bytes], None],
    ) -> None:
        self._board, self._wiring, self._explain = board, wiring, explain
        self._explained: set[str | None] = set()
        self._chain: bytes | None = None
        self._raw: frozenset[str] | None = None  # None for a scan without the wiring signature
        self._full = full
        self._differs_since: dict[str, int] = {}
        self._is_blind = True
        self._link_lost_to: LinkCause | None = None
        self._good_scan_at = now
        self._presses: tuple[int, ...] = ()
        self._press_told: tuple[int, int] | None = None

    @property
    def is_debouncing(self) -> bool:
        return bool(self._differs_since)

    @property
    def is_busy(self) -> bool:
        """Whether time alone may bring a command, with no change on the board."""
        awaits_link = self._raw is None and not self._link_lost_to
        awaits_hold = self._press_told is not None and self._press_told[1] < len(HOLDS)
        return awaits_link or self.is_debouncing or awaits_hold

    @property
    def _link_cause(self) -> LinkCause:
        if self._chain is None:
            return self._board.link_cause
        return "other" if signature_name(self._chain) else "cable"

    def scan(self, now: int, times: Times) -> list[Command]:
        chain, presses, held = self._board.scan(now)
        has_changed = chain != self._chain
        if has_changed:
            self._chain = chain
            self._raw = None if chain is None else self._wiring.read(chain)
        if self._raw is None:
            return self._after_bad_scan(presses, now)
        self._good_scan_at = now
        commands: list[Command] = []
        if has_changed or self._differs_since:
            commands += self._read_holes(self._raw, times, now)
        if presses or held is not None or self._presses or self._press_told:
            commands += self._read_button(presses, held, times, now)
        return commands

    def _after_bad_scan(self, presses: tuple[int, ...], now: int) -> list[Command]:
        cause = self._link_cause
        if self._link_lost_to:
            self._explain_once()
            told, self._link_lost_to = self._link_lost_to, cause
            return [] if cause == told else [LinkLost(cause)]
        if now < self._good_scan_at + _LINK_PATIENCE_MS:
            # A cable coming out lets the button up too, so a press waits for the next good scan.
            self._presses += presses
            return []
        self._link_lost_to, self._is_blind = cause, True
        self._explained.clear()
        self._explain_once()
        self._presses, self._press_told, self._differs_since = (), None, {}
        return [LinkLost(cause)]

    def _explain_once(self) -> None:
        if self._chain and (revision := signature_name(self._chain)) not in self._explained:
            self._explained.add(revision)
            self._explain(self._chain)

    def _read_holes(self, raw: frozenset[str], times: Times, now: int) -> list[Command]:
        """Debounce the holes: a change counts once it has lasted, or after a blind spell."""
        changed = raw ^ self._full
        if not self._is_blind:
            since, self._differs_since = self._differs_since, {}
            for hole in changed:
                if now - (at := since.get(hole, now)) < times.debounce:
                    self._differs_since[hole] = at
            changed = changed.difference(self._differs_since)
            if not changed:
                return []
        self._is_blind, self._link_lost_to = False, None
        self._full ^= changed
        return [Reading(lifted=changed - raw, placed=changed & raw)]

    def _read_button(
        self, presses: tuple[int, ...], held: int | None, times: Times, now: int
    ) -> list[Command]:
        commands: list[Command] = [ButtonReleased(length) for length in self._presses + presses]
        told = None if commands else self._press_told
        # The table can work out a press's length, so it is told only what it could not.
        press = None if held is None else (now - held, holds_within(held, times))
        self._presses, self._press_told = (), press
        if press != told:
            commands.append(ButtonReleased() if held is None else ButtonHeld(held))
        return commands

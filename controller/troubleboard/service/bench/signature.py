"""Whether the sensor chain answers, and what a bad answer says about the wiring."""

from typing import Final

from troubleboard.boards.board import Board
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.layout.chain import explain_bad_scan
from troubleboard.layout.wiring import TIED_HIGH, TIED_LOW, Wiring
from troubleboard.service.bench.bench import Clock
from troubleboard.service.bench.prompt import Finding

_SCANS: Final = 60
_PATIENCE_MS: Final = 4000

SILENT: Final = Finding(
    "link", (), "the board does not answer", "check its cable, then run `trouble doctor`"
)


def sampled(board: Board, clock: Clock) -> list[bytes | None]:
    """Scans from the first that is answered, which takes a moment on a Pico; or none at all."""
    for _ in range(_PATIENCE_MS // SCAN_MS):
        if board.scan(clock.tick()).chain is not None:
            return [board.scan(clock.tick()).chain for _ in range(_SCANS)]
    return []


def has_signature(wiring: Wiring) -> bool:
    return TIED_HIGH in wiring.sensors or TIED_LOW in wiring.sensors


def link_fault(scans: list[bytes | None], wiring: Wiring) -> Finding | None:
    answers = [scan for scan in scans if scan is not None]
    if not answers:
        return SILENT
    good = sum(wiring.read(scan) is not None for scan in answers)
    if good:
        return unsteady_link(len(scans) - good) if good < len(scans) else None
    return Finding("link", (), *explain_bad_scan(answers[-1], wiring))


def unsteady_link(bad_scans: int) -> Finding:
    return Finding(
        "link",
        (),
        f"scans lost or without the wiring signature: {bad_scans}",
        "reseat the cable, keep it short, and check for a spare input that floats",
    )

"""Whether the sensors answer, and what a bad answer says about the wiring."""

from typing import Final

from troubleboard.boards.board import Board
from troubleboard.boards.sensors.kinds import explain_bad_scan
from troubleboard.config.settings import Config
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.layout.wiring import signature_name
from troubleboard.service.bench.bench import Clock
from troubleboard.service.bench.instruction import Finding

_SCANS: Final = 60
_PATIENCE_MS: Final = 4000

_SILENT: Final = Finding(
    "link", (), "the board does not answer", "check its cable, then run `trouble doctor`"
)


def sampled(board: Board, clock: Clock) -> list[bytes | None]:
    """Scans from the first that is answered, which takes a moment on a Pico; or none at all."""
    for _ in range(_PATIENCE_MS // SCAN_MS):
        if board.scan(clock.tick()).chain is not None:
            return [board.scan(clock.tick()).chain for _ in range(_SCANS)]
    return []


def silence(board: Board) -> Finding:
    """The finding for a board that gives no scan: in its own words, if it knows the remedy."""
    problem = board.problem
    return (
        Finding("link", (), problem.cause, problem.remedy)
        if problem and problem.remedy
        else _SILENT
    )


def link_fault(board: Board, scans: list[bytes | None], config: Config) -> Finding | None:
    answers, wiring = [scan for scan in scans if scan is not None], config.wiring
    if not answers:
        return silence(board)
    good = sum(wiring.read(scan) is not None for scan in answers)
    if good:
        return unsteady_link(len(scans) - good) if good < len(scans) else None
    # Another revision with a loose cable still shows its signature in most scans.
    signed = [scan for scan in answers if signature_name(scan)]
    telling = signed if len(signed) > len(answers) / 2 else answers
    return Finding("link", (), *explain_bad_scan(telling[-1], config))


def unsteady_link(bad_scans: int) -> Finding:
    return Finding(
        "link",
        (),
        f"scans lost or without the wiring signature: {bad_scans}",
        "reseat the cable, keep it short, and check for a spare input that floats",
    )

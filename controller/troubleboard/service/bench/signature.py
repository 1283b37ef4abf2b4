"""Whether the sensors answer, and what a bad answer says about the wiring."""

from typing import Final

from msgspec.structs import replace

from troubleboard.boards.board import Board
from troubleboard.boards.sensors.kinds import sensor_kind
from troubleboard.config.settings import Config
from troubleboard.config.wiring import explain_other_wiring
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.layout.signatures import steady_name
from troubleboard.layout.wiring import NAMED_WIRINGS, signature_name
from troubleboard.service.bench.bench import Clock
from troubleboard.service.bench.prompt import Finding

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


def recognised(board: Board, clock: Clock, config: Config) -> tuple[Config, list[bytes | None]]:
    """`config` with the wiring that the daemon would use, and some scans. Raises BoardError."""
    scans = sampled(board, clock)
    name = board_name(scans, config)
    if name and config.is_wiring_assumed and (wiring := NAMED_WIRINGS[name]) != config.wiring:
        board.fit_strip(wiring)
        return replace(config, wiring=wiring), sampled(board, clock)
    return config, scans


def board_name(scans: list[bytes | None], config: Config) -> str | None:
    """The named wiring whose signature a chain steadily carries."""
    return steady_name(scans) if config.board.is_chain else None


def silence(board: Board) -> Finding:
    """In the board's own words, if it knows what to do."""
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
    if name := board_name(scans, config):
        return Finding("link", (), *explain_other_wiring(name))
    # A loose cable on another revision breaks every run, and calibrating would not mend that.
    unsigned = sum(signature_name(scan) is None for scan in scans)
    if config.board.is_chain and 0 < unsigned < len(scans) / 2:
        return unsteady_link(unsigned)
    kind = sensor_kind(config.board.sensor_kind)
    return Finding("link", (), *kind.explain_bad_scan(answers[-1], wiring))


def unsteady_link(bad_scans: int) -> Finding:
    return Finding(
        "link",
        (),
        f"scans lost or without the wiring signature: {bad_scans}",
        "reseat the cable, keep it short, and check for a spare input that floats",
    )

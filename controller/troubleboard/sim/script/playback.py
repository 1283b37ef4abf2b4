"""Playing a recording: its commands go straight to the table, and the pegs only follow."""

from collections.abc import Callable, Iterator
from typing import Final

import msgspec

from troubleboard.api.report import RecordingError
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.recorder import Recording, TimedCommand
from troubleboard.referee.faults import Outage
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.script.pegs import Pegs
from troubleboard.table.view import View

# Nobody wants to watch a board that stood idle for a night. The table still gets the true times.
_LONGEST_PAUSE_MS: Final = 10_000


def play_back(
    recording: Recording,
    daemon: Daemon,
    board: EmulatedBoard,
    pegs: Pegs,
    set_clock: Callable[[int], None],
) -> Iterator[int]:
    """Give the daemon each command, yielding the pauses between. Raises RecordingError."""
    now = daemon.table.now
    for timed in recording.commands:
        yield min(timed.at - now, _LONGEST_PAUSE_MS)
        set_clock(now := timed.at)
        _handle(timed, daemon)
        _follow(daemon.table.view, board, pegs)
    yield min(recording.until - now, _LONGEST_PAUSE_MS)
    set_clock(recording.until)


def _follow(view: View, board: EmulatedBoard, pegs: Pegs) -> None:
    pegs.follow(view.full, view.owners)
    if Outage.LINK in view.faults:
        board.unplug()
    else:
        board.replug()


def _handle(timed: TimedCommand, daemon: Daemon) -> None:
    dice = list(timed.dice)

    def recorded_die() -> int:
        if not dice:
            raise ValueError(f"the pop at {timed.at} has no die")
        return dice.pop(0)

    try:
        daemon.handle(timed.command, recorded_die)
    except (ValueError, msgspec.ValidationError) as error:
        if timed.has_failed:
            raise  # It is the crash that the report was written for.
        raise RecordingError.damaged(error) from None

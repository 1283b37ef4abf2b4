"""Playing a recording: its commands go straight to the table, and the pegs only follow."""

from collections.abc import Callable, Iterator
from typing import Final

import msgspec

from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.recorder import Recording, TimedCommand
from troubleboard.daemon.report import RecordingError
from troubleboard.referee.faults import Outage
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.hands import Pegs

# Nobody wants to watch a board that stood idle for a night. The table still gets the true times.
_LONGEST_PAUSE_MS: Final = 10_000


def play_back(
    recording: Recording,
    daemon: Daemon,
    board: EmulatedBoard,
    pegs: Pegs,
    set_clock: Callable[[int], None],
) -> Iterator[int]:
    """Yields the pauses. Raises RecordingError."""
    now = daemon.table.now
    for at, timed in [
        *((timed.at, timed) for timed in recording.commands),
        (recording.until, None),
    ]:
        yield min(at - now, _LONGEST_PAUSE_MS)
        daemon.now = now = at
        set_clock(now)
        if timed:
            _handle(timed, daemon)
        view = daemon.table.view
        pegs.follow(view.full, view.owners)
        is_plugged = Outage.LINK not in view.faults
        if is_plugged != board.cable.plugged:
            (board.replug if is_plugged else board.unplug)()


def _handle(timed: TimedCommand, daemon: Daemon) -> None:
    dice = list(timed.dice)

    def recorded_die() -> int:
        if not dice:
            raise ValueError(f"the pop at {timed.at} has no die")
        return dice.pop(0)

    try:
        daemon.handle(timed.command, recorded_die)
    except (ValueError, msgspec.ValidationError) as error:
        raise RecordingError.damaged(error) from None

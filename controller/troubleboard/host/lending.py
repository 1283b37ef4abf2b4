"""Lending a running board to a service tool, while the game waits."""

from collections.abc import Callable, Sequence

from troubleboard.boards.board import Board, BoardError, Scan
from troubleboard.daemon.daemon import Daemon
from troubleboard.host.host import Host
from troubleboard.lights.frame import Pixel
from troubleboard.referee.faults import LinkCause
from troubleboard.table.commands import LightsOn

# It is given each scan and the time, in the loop's thread, and so must never wait.
Borrower = Callable[[Scan, int], None]


class Lender:
    """The board as the game has it. Only the loop's thread may use it.

    While it is lent, the game sees the pegs stand as they last did and the button up. Its frames
    go nowhere, and nothing that waits for a time happens, so no computer plays unseen.
    """

    def __init__(self, board: Board, host: Host, daemon: Callable[[], Daemon]) -> None:
        self._board, self._host, self._daemon = board, host, daemon
        self._borrower: Borrower | None = None
        self._chain: bytes | None = None

    def lend(self, borrower: Borrower, pixels: int) -> Callable[[Sequence[Pixel]], None]:
        """Pause the game, and return the way to show frames of this many pixels."""
        self._borrower, self._daemon().is_paused = borrower, True
        self._board.resize_strip(pixels)
        return self._board.show

    def take_back(self) -> None:
        """Let the game go on, with the lights that the host's configuration now has."""
        lights, daemon = self._host.config.wiring.lights, self._daemon()
        self._borrower, daemon.is_paused = None, False
        self._board.resize_strip(len(lights))
        self._host.lights.rewire(lights)
        daemon.submit(LightsOn())

    @property
    def problem(self) -> BoardError | None:
        return self._board.problem

    @property
    def link_cause(self) -> LinkCause:
        return self._board.link_cause

    def scan(self, now: int) -> Scan:
        scan = self._board.scan(now)
        if self._borrower:
            self._borrower(scan, now)
            return Scan(self._chain)
        self._chain = scan.chain
        return scan

    def show(self, pixels: Sequence[Pixel]) -> None:
        if not self._borrower:
            self._board.show(pixels)

    def resize_strip(self, pixels: int) -> None:
        self._board.resize_strip(pixels)

    def close(self) -> None:
        self._board.close()

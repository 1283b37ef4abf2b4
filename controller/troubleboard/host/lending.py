"""Lending a running board's lights and button, while the game waits."""

from collections.abc import Callable, Sequence

from troubleboard.boards.board import Board, BoardError, Scan
from troubleboard.lights.frame import Pixel
from troubleboard.referee.faults import LinkCause

# It is given each scan and the time, in the loop's thread, and so must never wait.
Borrower = Callable[[Scan, int], None]


class Lender:
    """The board as the game has it. Only the loop's thread may use it.

    While it has a borrower, the game sees the pegs stand as they last did and the button up, and
    its frames go nowhere. The borrower shows its own on `board`.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.borrower: Borrower | None = None
        self._chain: bytes | None = None

    @property
    def problem(self) -> BoardError | None:
        return self.board.problem

    @property
    def link_cause(self) -> LinkCause:
        return self.board.link_cause

    def scan(self, now: int) -> Scan:
        scan = self.board.scan(now)
        if self.borrower:
            self.borrower(scan, now)
            return Scan(self._chain)
        self._chain = scan.chain
        return scan

    def show(self, pixels: Sequence[Pixel]) -> None:
        if not self.borrower:
            self.board.show(pixels)

    def resize_strip(self, pixels: int) -> None:
        self.board.resize_strip(pixels)

    def close(self) -> None:
        self.board.close()

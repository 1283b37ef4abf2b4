"""A pop: whether it rolls, waits for a move under way, or is refused, and why."""

from enum import StrEnum, auto

from msgspec import Struct

from troubleboard.config.times import Times
from troubleboard.game.game import Game


class PopRefusal(StrEnum):
    WRONG_BOARD = auto()
    MOVE_OWED = auto()
    MOVE_UNFINISHED = auto()
    TOO_SOON = auto()
    CELEBRATING = auto()
    GAME_OVER = auto()
    HOLD_BEGAN = auto()
    ASLEEP = auto()
    BUTTON = auto()
    LINK = auto()
    PARTNER_LACKING = auto()


class Refusals(Struct, frozen=True):
    count: int = 0
    last: PopRefusal | None = None
    in_a_row: int = 0  # since the game last moved on

    def and_one_more(self, reason: PopRefusal) -> "Refusals":
        return Refusals(self.count + 1, reason, self.in_a_row + 1)

    def answered(self) -> "Refusals":
        return Refusals(self.count, self.last)


class WaitingPop(Struct, frozen=True):
    """Sensors report late, so a pop on a wrong picture waits a moment before it is refused.

    An early one, made while the board is about to be right, waits for longer. It has no die until
    it is accepted, or a report would show the roll to somebody who has yet to choose a move.
    """

    refuse_at: int
    is_early: bool = False

    def shows_fix_at(self, times: Times) -> int:
        return self._made_at(times) + times.fix_early_pop if self.is_early else self.refuse_at

    def lapses_at(self, times: Times) -> int:
        return self._made_at(times) + times.early_pop if self.is_early else self.refuse_at

    def _made_at(self, times: Times) -> int:
        return self.refuse_at - times.pop_grace


def refusal_on_a_right_board(game: Game, is_celebrating: bool) -> PopRefusal | None:
    if game.phase == "over" and is_celebrating:
        return PopRefusal.CELEBRATING
    if game.awaits_pop:
        return None
    return PopRefusal.GAME_OVER if game.phase == "over" else PopRefusal.MOVE_OWED

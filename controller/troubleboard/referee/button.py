"""The button: a press is a pop or a hold, and a hold means "the pegs are right"."""

from enum import IntEnum
from typing import Final

from msgspec import Struct

from troubleboard.config.times import Times
from troubleboard.game.events import Event
from troubleboard.referee.judgement import NEARLY_SET_UP, Judgement
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import PopRefusal, WaitingPop
from troubleboard.rules import Move

# A press this long is no longer a quick pop, and the pips begin to fill.
HOLD_BEGINS_MS: Final = 300


class Hold(IntEnum):
    SHORT = 1
    LONG = 2


class Button(Struct):
    held_since: int | None = None
    # The longest hold that the press under way has reached. Such a press never rolls.
    hold: Hold | None = None
    waiting_pop: WaitingPop | None = None
    refusals: int = 0
    last_refusal: PopRefusal | None = None
    # The press under way began on a sleeping board, and does nothing but wake it.
    is_waking: bool = False

    def reach_holds(self, length: int, times: Times) -> list[Hold]:
        """The holds that the press reaches with this length, and had not reached before."""
        reached = [hold for hold in holds_within(length, times) if hold > (self.hold or 0)]
        self.hold = max(reached, default=self.hold)
        return reached

    def let_go(self) -> None:
        self.held_since = self.hold = None
        self.is_waking = False


def holds_within(length: int, times: Times) -> list[Hold]:
    needs = {Hold.SHORT: times.hold, Hold.LONG: times.long_hold}
    return [hold for hold, needed in needs.items() if length >= needed]


class ShowFix(Struct, frozen=True):
    """Nothing is believed before the players have been shown what looks wrong."""


class BlameSensors(Struct, frozen=True):
    wrong: Difference


class ChangePlayers(Struct, frozen=True):
    events: tuple[Event, ...]


class ClaimMove(Struct, frozen=True):
    """Two failed sensors can hide a whole move. Its fix is shown, for a second hold to confirm."""

    move: Move


def meaning_of_hold(
    hold: Hold, judgement: Judgement, was_fix_shown: bool, was_told_to_move: bool
) -> ShowFix | BlameSensors | ChangePlayers | ClaimMove | None:
    """`was_told_to_move`: a pop on this very board was refused because a move is owed."""
    fix = judgement.fix
    if fix is None or judgement.is_packed_away:
        move = judgement.likeliest_unseen_move if was_told_to_move else None
        if move and (hold is Hold.LONG or judgement.could_begin_unseen(move)):
            return ClaimMove(move)
        return None
    setup = judgement.nearest_setup if hold is Hold.LONG else None
    if setup and setup.wrong > NEARLY_SET_UP:
        setup = None
    if setup and fix.picture.new_game:
        return BlameSensors(setup)
    if not was_fix_shown or judgement.is_cleared:
        return ShowFix()
    if changes := judgement.changes_of_players:
        return ChangePlayers(changes)
    if setup and setup.wrong < fix.wrong:
        return BlameSensors(setup)  # The game is being given up, and a pop will start the next.
    return BlameSensors(fix) if hold is Hold.LONG or (fix.wrong or fix.size) == 1 else None

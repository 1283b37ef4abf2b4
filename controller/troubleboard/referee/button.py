"""The button: a press is a pop or a hold, and a hold means "the pegs are right"."""

from enum import IntEnum

from msgspec import Struct

from troubleboard.config.times import Times
from troubleboard.game.events import Die, Event
from troubleboard.referee.judgement import NEARLY_SET_UP, Judgement
from troubleboard.referee.pictures import Difference


class Hold(IntEnum):
    SHORT = 1
    LONG = 2


class WaitingPop(Struct, frozen=True):
    """Sensors report late, so a pop on a wrong picture waits a moment before it is refused."""

    die: Die
    refuse_at: int


class Button(Struct):
    held_since: int | None = None
    # The longest hold that the press under way has reached. Such a press never rolls.
    hold: Hold | None = None
    waiting_pop: WaitingPop | None = None
    refusals: int = 0

    def reach_holds(self, length: int, times: Times) -> list[Hold]:
        """The holds that the press reaches with this length, and had not reached before."""
        reached = [hold for hold in holds_within(length, times) if hold > (self.hold or 0)]
        self.hold = max(reached, default=self.hold)
        return reached

    def let_go(self) -> None:
        self.held_since = self.hold = None


def holds_within(length: int, times: Times) -> list[Hold]:
    needs = {Hold.SHORT: times.hold, Hold.LONG: times.long_hold}
    return [hold for hold, needed in needs.items() if length >= needed]


class ShowFix(Struct, frozen=True):
    """Nothing is believed before the players have been shown what looks wrong."""


class BlameSensors(Struct, frozen=True):
    wrong: Difference


class ChangePlayers(Struct, frozen=True):
    events: tuple[Event, ...]


def meaning_of_hold(
    hold: Hold, judgement: Judgement, was_fix_shown: bool
) -> ShowFix | BlameSensors | ChangePlayers | None:
    fix = judgement.fix
    if fix is None:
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
    return BlameSensors(fix) if hold is Hold.LONG or fix.wrong == 1 else None

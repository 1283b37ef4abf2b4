"""A series: the games that the same people play at one sitting."""

from collections import Counter
from typing import Final

from troubleboard.game.game import Game
from troubleboard.rules import Colour
from troubleboard.rules.sides import Side

# The winners of each game before the one on the board. An unfinished game has none.
Series = tuple[Side, ...]

_LONGEST_BREAK_MS: Final = 30 * 60_000
_MOST_GAMES: Final = 100


def series_after(series: Series, last: Game | None, new: Game | None, break_ms: int) -> Series:
    """The series once `new` follows `last`, so long after its last pop."""
    # A reopened game that has been won is in the score already.
    if last is None or new is None or new.places or break_ms > _LONGEST_BREAK_MS:
        return ()
    if (last.position.colours, last.seating) != (new.position.colours, new.seating):
        return ()
    return (*series, last.winners if last.places else ())[-_MOST_GAMES:]


def score_of(series: Series, won: Game) -> Counter[Colour]:
    """How many games each player has won, with the one on the board."""
    return Counter(winner for winners in (won.winners, *series) for winner in winners)

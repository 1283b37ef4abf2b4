"""The referee's times: when things last happened, and the one table of what it waits for."""

from typing import Final, NamedTuple

from msgspec import Struct

from troubleboard.config.times import FOREVER, NEVER, Times
from troubleboard.referee.pops import WaitingPop

REFUSAL_SHOWN_MS: Final = 1000
DOUBT_IS_NEWS_MS: Final = 10_000


class LastTimes(Struct, frozen=True):
    changed: int = NEVER  # a sensor that is believed, or which ones are
    rolled: int = NEVER
    landed: int = NEVER  # a light peg
    moved: int = NEVER  # a move counted
    captured: int = NEVER
    won: int = NEVER
    refused: int = NEVER  # a pop
    held: int = NEVER  # a hold changed the game
    alarmed: int = NEVER  # a fix appeared
    reopened: int = NEVER  # an earlier game
    doubted: int = NEVER  # a peg began to pulse

    @property
    def is_just_reopened(self) -> bool:
        """Whether no peg has moved since."""
        return self.reopened != NEVER and self.changed <= self.reopened


class Deadlines(NamedTuple):
    """Each is due once `now` has reached it."""

    die_shows: int
    may_pop_again: int
    celebration_ends: int
    refusal_ends: int
    doubt_is_old: int
    picture_settles: int
    fix_if_wrong: int
    fix_if_missing: int
    fix_if_counting: int
    pop_shows_fix: int
    pop_lapses: int
    sensor_is_calm: int


def deadlines(last_at: LastTimes, pop: WaitingPop | None, calm_at: int, times: Times) -> Deadlines:
    return Deadlines(
        die_shows=last_at.rolled + times.tumble,
        may_pop_again=last_at.rolled + times.double_pop,
        celebration_ends=last_at.won + times.celebration,
        refusal_ends=last_at.refused + REFUSAL_SHOWN_MS,
        doubt_is_old=last_at.doubted + DOUBT_IS_NEWS_MS,
        picture_settles=last_at.changed + times.settle,
        fix_if_wrong=last_at.changed + times.fix_wrong,
        fix_if_missing=last_at.changed + times.fix_missing,
        fix_if_counting=last_at.changed + times.fix_counting,
        pop_shows_fix=pop.shows_fix_at(times) if pop else FOREVER,
        pop_lapses=pop.lapses_at(times) if pop else FOREVER,
        sensor_is_calm=calm_at,
    )

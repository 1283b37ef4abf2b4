"""Where every peg stands, and whose turn it is."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from troubleboard.rules.holes import (
    AT_HOME,
    COLOURS,
    FIRST_SLOT,
    PEGS_EACH,
    ROUTE,
    SEAT,
    Colour,
)

Pegs = tuple[int, ...]

SEATS_AFTER: Final = tuple(tuple((seat + n) % 4 for n in range(1, 5)) for seat in range(4))
TURN_COUNTS: Final = ("sixes", "misses")


class Position(NamedTuple):
    """`pegs` has one entry a seat: each peg's progress, furthest first; none for an empty seat.

    `sixes` and `misses` are what the player has popped so far in this turn: 6s in a row, and tries
    that found no move. Each stays 0 unless a house rule counts it.
    """

    pegs: tuple[Pegs, ...]
    turn: Colour
    sixes: int = 0
    misses: int = 0

    @classmethod
    def start(cls, colours: Iterable[Colour], pegs: int = PEGS_EACH) -> "Position":
        """Every peg at Home, and the first colour in turn order to pop."""
        playing = sorted(colours, key=COLOURS.index)
        return cls(tuple((AT_HOME,) * pegs if c in playing else () for c in COLOURS), playing[0])

    @property
    def colours(self) -> tuple[Colour, ...]:
        return tuple(colour for colour, pegs in zip(COLOURS, self.pegs, strict=True) if pegs)

    @property
    def pegs_each(self) -> int:
        return max(map(len, self.pegs))

    @property
    def unfinished(self) -> tuple[Colour, ...]:
        return tuple(colour for colour in self.colours if not self.has_finished(colour))

    @property
    def finished(self) -> tuple[Colour, ...]:
        return tuple(filter(self.has_finished, COLOURS))

    def has_finished(self, colour: Colour) -> bool:
        pegs = self.pegs[SEAT[colour]]
        return pegs[-1] >= FIRST_SLOT if pegs else False

    def is_on_the_track(self, colour: Colour) -> bool:
        return any(AT_HOME < peg < FIRST_SLOT for peg in self.pegs[SEAT[colour]])

    def at_home(self, colour: Colour) -> int:
        return self.pegs[SEAT[colour]].count(AT_HOME)

    def to_go(self, colour: Colour) -> int:
        """How many of its pegs have yet to reach Finish."""
        return sum(peg < FIRST_SLOT for peg in self.pegs[SEAT[colour]])

    def owners(self) -> dict[str, Colour]:
        """The colour in each full track hole and Finish slot."""
        return {
            ROUTE[colour][peg]: colour
            for colour, pegs in zip(COLOURS, self.pegs, strict=True)
            for peg in pegs
            if peg != AT_HOME
        }

    def peg_names(self, colour: Colour) -> list[str]:
        """A colour's pegs as the notation writes them: T5, F4, H."""
        holes = (ROUTE[colour][peg] for peg in self.pegs[SEAT[colour]])
        return [hole if hole[0] == "T" else hole[1:] for hole in holes]

    def with_pegs(self, colour: Colour, pegs: Pegs) -> "Position":
        seats = list(self.pegs)
        seats[SEAT[colour]] = pegs
        return self._replace(pegs=tuple(seats))

    def joined_by(self, colour: Colour) -> "Position":
        return self.with_pegs(colour, (AT_HOME,) * self.pegs_each)

    def with_turn(self, colour: Colour) -> "Position":
        """The same pegs, at the beginning of this colour's turn."""
        return Position(self.pegs, colour)

    def next_player(self) -> Colour:
        """The next colour clockwise that has yet to finish."""
        for seat in SEATS_AFTER[SEAT[self.turn]]:
            pegs = self.pegs[seat]
            if pegs and pegs[-1] < FIRST_SLOT:
                return COLOURS[seat]
        return self.turn

    def __str__(self) -> str:
        seats = (f"{colour}={','.join(self.peg_names(colour))}" for colour in self.colours)
        counts = (f"{name}={count}" for name in TURN_COUNTS if (count := getattr(self, name)))
        return " ".join((*seats, f"turn={self.turn}", *counts))

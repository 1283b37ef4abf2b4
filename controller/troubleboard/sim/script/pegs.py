"""The real colour of each peg, on the board and in the hand. No sensor can see it."""

from collections.abc import Collection, Mapping
from typing import Final

from msgspec import Struct

from troubleboard.rules import COLOURS, Colour, Position
from troubleboard.rules.holes import HOME_COLOUR, HOME_HOLES

_MOST_IN_HAND: Final = 16


class Carry(Struct):
    """One peg's part in a computer's move. `peg` is its colour while it is in the air."""

    source: str
    target: str
    peg: Colour | None = None


class Pegs(Struct):
    """Where the pegs are. `hand` has those that are lifted, oldest first, each with its hole."""

    on_board: dict[str, Colour] = {}
    hand: list[tuple[Colour, str]] = []
    computers_move: list[Carry] = []  # what is left of it

    @classmethod
    def standing(cls, position: Position, in_light: Collection[Colour] = ()) -> "Pegs":
        homes = {hole: c for c in COLOURS for hole in HOME_HOLES[c][: position.at_home(c)]}
        return cls({h: c for h, c in (position.owners() | homes).items() if c not in in_light})

    def follow(self, full: frozenset[str], owners: Mapping[str, Colour]) -> None:
        """Lift and place until these holes are full. A new peg has its owner's colour."""
        for hole in sorted(self.on_board.keys() - full):
            self.lift(hole)
        for hole in sorted(full - self.on_board.keys()):
            self.place(hole, None if self.hand else owners.get(hole))

    def home_hole(self, colour: Colour, full: bool) -> str | None:
        return next((hole for hole in HOME_HOLES[colour] if (hole in self.on_board) == full), None)

    def lift(self, hole: str) -> bool:
        if hole not in self.on_board:
            return False
        self.hand = [*self.hand, (self.on_board.pop(hole), hole)][-_MOST_IN_HAND:]
        return True

    def place(self, hole: str, colour: Colour | None) -> bool:
        """Fill a hole. With no colour named, the likeliest peg comes from the hand or the box."""
        if hole in self.on_board:
            return False
        home = HOME_COLOUR.get(hole)
        choices = [peg for peg in self.hand if colour in (None, peg[0])]
        peg = min(choices, key=lambda peg: (peg[0] != home, peg[1] == hole), default=None)
        if peg:
            self.hand.remove(peg)
        self.on_board[hole] = peg[0] if peg else colour or home or "red"
        return True

"""The pegs' colours, which no sensor sees, worked out from the order of lifts and landings.

A lifted peg goes into the air, and a peg that lands is one of those in the air. With two colours
up there, nobody can say which has landed, unless the hole itself expects one of them.
"""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.referee.senses import SENSOR_SKEW, Hole
from troubleboard.rules import Colour, Move
from troubleboard.rules.holes import HOME, HOME_COLOUR

# The colours that one peg may have. It is doubtful if there are several.
Peg = frozenset[Colour]

# A peg that was not seen to move. It gets the benefit of the doubt.
UNKNOWN: Final[Peg] = frozenset()

SPILL: Final = 3


class Landing(Struct, frozen=True):
    """`lit` is the colour of the hole's `place` light, if it had one."""

    hole: Hole
    at: int
    lit: Colour | None


class Colours(Struct, frozen=True):
    # Any other full hole has the colour of its Home, or that of the last accepted picture.
    pegs: dict[Hole, Peg] = {}
    air: tuple[Peg, ...] = ()
    # These are so recent that the lift which led to one of them may not have been reported yet.
    landings: tuple[Landing, ...] = ()
    # Whether SPILL pegs have been in the air at once, since the last accepted picture.
    is_spilt: bool = False

    @property
    def in_air(self) -> int:
        return len(self.air) - len(self.landings)

    @property
    def doubtful(self) -> frozenset[str]:
        return frozenset(hole for hole, peg in self.pegs.items() if len(peg) > 1)

    def after_changes(
        self,
        lifted: frozenset[str],
        placed: frozenset[str],
        accepted: Mapping[str, Colour],
        wanted: Mapping[str, Colour],
        now: int,
    ) -> "Colours":
        """`wanted` has the colour of each hole or Home whose `place` light was showing."""
        colours = self
        while (waiting := colours.landings) and (
            waiting[0].at < now - SENSOR_SKEW or any(each.hole in lifted for each in waiting)
        ):
            colours = colours._after_first_landing()
        pegs, air = dict(colours.pegs), list(colours.air)
        for hole in sorted(lifted):
            believed = HOME_COLOUR.get(hole) or accepted.get(hole)
            air.append(pegs.pop(hole, frozenset([believed]) if believed else UNKNOWN))
        landings = (Landing(h, now, wanted.get(_named(h))) for h in sorted(placed))
        return Colours(pegs, tuple(air), (*colours.landings, *landings), self.is_spilt)._spilt()

    def settled(self) -> "Colours":
        """What follows if no more lifts are on their way."""
        colours = self
        while colours.landings:
            colours = colours._after_first_landing()
        return colours

    def accepted(self, move: Move | None, mover: Colour | None) -> "Colours":
        """Once a picture is accepted, only doubts are worth remembering."""
        pegs = self.settled().pegs
        return Colours({h: p for h, p in pegs.items() if is_doubtful(h, p, move, mover)})

    def forgotten(self) -> "Colours":
        """For when a sensor turns out to have lied, or a person says that the pegs are right."""
        settled = self.settled()
        air = (UNKNOWN,) * len(settled.air)
        return Colours(dict.fromkeys(settled.pegs, UNKNOWN), air, (), self.is_spilt)

    def after_blind_spell(self, full: frozenset[str]) -> "Colours":
        return Colours(dict.fromkeys(full.difference(HOME_COLOUR), UNKNOWN), is_spilt=self.is_spilt)

    def with_missing(self, count: int) -> "Colours":
        """This many pegs are off the board, whether or not they were seen to leave it."""
        return replace(self, air=self.air + (UNKNOWN,) * (count - self.in_air))._spilt()

    def _spilt(self) -> "Colours":
        return replace(self, is_spilt=True) if self.in_air >= SPILL else self

    def _after_first_landing(self) -> "Colours":
        landing, air, pegs = self.landings[0], list(self.air), self.pegs
        expected = landing.lit or HOME_COLOUR.get(landing.hole)
        # Unless it is lit, a Home needs a peg that is sure to have its colour.
        fitting = [peg for peg in air if expected in peg and (landing.lit or len(peg) == 1)]
        fitting = fitting or [peg for peg in air if peg == UNKNOWN]
        if not air:
            # A peg from nowhere: some lift went unseen, so earlier landings may be misjudged too.
            pegs = dict.fromkeys(pegs, UNKNOWN)
        if expected and (fitting or not air):
            peg = frozenset([expected])
            if fitting:
                air.remove(min(fitting, key=len))
        else:
            peg = UNKNOWN if UNKNOWN in air else UNKNOWN.union(*air)
            air = [peg] * (len(air) - 1)
        return Colours(pegs | {landing.hole: peg}, tuple(air), self.landings[1:], self.is_spilt)


def is_doubtful(hole: str, peg: Peg, move: Move | None, mover: Colour | None) -> bool:
    """In a capture it is usual to hold both pegs, so each is taken to have landed rightly."""
    if move and move.captures and peg == {mover, move.captures}:
        return _named(hole) not in (move.target, HOME[move.captures])
    return len(peg) > 1


def _named(hole: str) -> str:
    """As a move or a fix names it: a Home's holes are all one."""
    return HOME[HOME_COLOUR[hole]] if hole in HOME_COLOUR else hole

"""Which pegs may be in each hole, and which are in the air. No sensor sees that.

A lifted peg goes into the air, and a peg that lands is one of those in the air. If they differ,
nobody can say which has landed: it may be any of them, and so may each of those that are left.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, reduce
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import replace

from troubleboard.referee.senses import Hole
from troubleboard.rules import COLOURS, Colour, Move
from troubleboard.rules.holes import HOME_COLOUR, PLACE, TRACK

# The origin of a peg that was not seen to leave any hole.
NOWHERE: Final = "nowhere"

SPILL: Final = 3

_ANY: Final = frozenset(COLOURS)

# Sensors sample on their own clocks, so a landing can be reported this long before its lift.
SENSOR_SKEW: Final = 80


class Peg(Struct, frozen=True, omit_defaults=True):
    """What may be true of one peg. It is doubtful if it may have several colours."""

    colours: Annotated[frozenset[Colour], Meta(min_length=1)]
    # The holes or Homes that it may have stood in, in the last picture that was accepted.
    origins: frozenset[str]
    # The colours that it is taken to have, so that no fix asks for it again.
    believed: frozenset[Colour] = frozenset()
    has_landed: bool = False  # since the last roll
    was_asked_for: bool = False  # by the `lift` light that it has just left

    @property
    def is_doubtful(self) -> bool:
        return len(self.colours) > 1

    @property
    def is_a_guess(self) -> bool:
        """Whether it is doubtful, and has not just been put where it was wanted."""
        return self.is_doubtful and not (self.believed and self.has_landed)

    def may_be_from(self, place: str) -> bool:
        return place in self.origins or NOWHERE in self.origins

    def or_else(self, other: "Peg") -> "Peg":
        return Peg(
            self.colours | other.colours,
            self.origins | other.origins,
            self.believed & other.believed,
            self.has_landed,
            self.was_asked_for or other.was_asked_for,
        )


class Cues(Struct, frozen=True):
    """What the game and the lights add to a lift or a landing. Places are holes or whole Homes."""

    playing: frozenset[Colour] = frozenset()
    asked: frozenset[str] = frozenset()  # the places with a `lift` light
    wanted: Mapping[str, Colour] = {}  # those with a `place` light
    # The pegs that have reason to leave a faulty place, which they would do unseen.
    hidden: Mapping[str, Colour] = {}
    captures: tuple[Move, ...] = ()  # those that may be made now
    was_dark: bool = False  # whether the board has been blind since it was last right
    # The holes whose pegs are not followed, each with the colour that it belongs to.
    unfollowed: Mapping[str, Colour] = {}


class Belief(Struct, frozen=True, omit_defaults=True):
    pegs: dict[Hole, Peg] = {}
    air: tuple[Peg, ...] = ()
    # What was in the air when a hold blamed sensors for it. It may be in a hand all the same.
    loose: Peg | None = None
    # Whether SPILL pegs have been in the air at once, since the last accepted picture.
    is_spilt: bool = False

    @property
    def doubtful(self) -> frozenset[str]:
        return frozenset(hole for hole, peg in self.pegs.items() if peg.is_doubtful)

    @property
    def touched(self) -> frozenset[str]:
        return frozenset(hole for hole, peg in self.pegs.items() if peg.has_landed)

    def changes_to(
        self, full: frozenset[str], faulty: frozenset[str]
    ) -> tuple[frozenset[str], frozenset[str]]:
        """The lifts and the landings after which it would agree with a reading."""
        differing = full.symmetric_difference(self.pegs) - faulty
        return differing - full, differing & full

    def after_lifts(self, holes: Iterable[str], cues: Cues) -> "Belief":
        """A peg that the lights asked for, and that the game has no use for, is laid aside."""
        pegs, air = self.pegs.copy(), self.air
        for hole in sorted(holes):
            peg, was_asked_for = pegs.pop(hole), PLACE[hole] in cues.asked
            is_laid_aside = was_asked_for and peg.colours.isdisjoint(cues.playing)
            if not is_laid_aside and hole not in cues.unfollowed:
                air += (Peg(peg.colours, peg.origins, peg.believed, was_asked_for=was_asked_for),)
        return Belief(pegs, air, self.loose, self.is_spilt)

    def after_landing(self, hole: str, cues: Cues) -> "Belief":
        if colour := cues.unfollowed.get(hole):
            return replace(self, pegs=self.pegs | {hole: _known(colour, hole)})
        belief = self._after_capture_in_the_dark(hole, cues) if cues.was_dark else self
        belief = belief._after_unseen_lift(hole, cues) if cues.hidden else belief
        if not belief.air and not belief.loose:
            return belief._after_landing_from_nowhere(hole, cues)
        peg = _any_of(*belief.air, belief.loose) if belief.loose else _any_of(*belief.air)
        air = (peg,) * (len(belief.air) - 1)
        wanted, believed = cues.wanted.get(PLACE[hole]), peg.believed
        if wanted and belief._may_be_obeying(peg, wanted, cues):
            believed = frozenset([wanted])
        landed = Peg(peg.colours | believed, peg.origins, believed, has_landed=True)
        return Belief(belief.pegs | {hole: landed}, air, self.loose, self.is_spilt)

    def after_accepting(self, owners: Mapping[str, Colour], sure: Collection[str] = ()) -> "Belief":
        """Every peg stands in these holes. Doubts are kept, but for those in `sure`."""
        pegs = {}
        for hole, colour in owners.items():
            old, peg = self.pegs.get(hole), _known(colour, hole)
            if old and old.is_doubtful and colour in old.colours and hole not in sure:
                peg = replace(old, origins=peg.origins, believed=old.believed & peg.colours)
            pegs[hole] = replace(peg, has_landed=True) if old and old.has_landed else peg
        return Belief(pegs, loose=self.loose)

    def after_roll(self, owners: Mapping[str, Colour]) -> "Belief":
        """A pop vouches for every peg. Only a guess still pulses, as a toddler may have popped."""
        pegs = {hole: _known(colour, hole) for hole, colour in owners.items()}
        return Belief(pegs | self._lasting_guesses(owners), loose=self.loose)

    def after_move(self, owners: Mapping[str, Colour]) -> "Belief":
        """People are playing on, so no peg is left in a hand."""
        return Belief(self.pegs | self._lasting_guesses(owners))

    def after_blaming(self) -> "Belief":
        """A hold has said that the pegs in the air stand on faulty sensors, which may be untrue."""
        loose = [*self.air, *filter(None, [self.loose])]
        return replace(self, loose=_any_of(*loose) if loose else None)

    def after_insisting(self, owners: Mapping[str, Colour]) -> "Belief":
        """A hold has said that these holes have these colours, against the evidence."""
        pegs = {hole: self.pegs[hole].or_else(_known(c, hole)) for hole, c in owners.items()}
        return replace(self, pegs=self.pegs | pegs)

    def after_the_dark(self, full: frozenset[str], faulty: frozenset[str], cues: Cues) -> "Belief":
        """Whatever has changed was lifted and placed by no light, in an order that nobody knows."""
        unlit = replace(cues, asked=frozenset(), wanted={}, was_dark=True)
        return Trail(self).after(*self.changes_to(full, faulty), unlit, now=0).belief

    def after_doubting(self, holes: Iterable[str]) -> "Belief":
        """These holes were filled in the dark, and so may hold any peg."""
        pegs = {hole: self.pegs[hole].or_else(Peg(_ANY, frozenset())) for hole in holes}
        return replace(self, pegs=self.pegs | pegs)

    def after_meddling(self, owners: Mapping[str, Colour]) -> "Belief":
        """Hands have been at the board in the dark, so a peg that seems in place may be any other.

        It is believed, so that it only pulses. One that is known to be wrong stays so.
        """
        unsure = {
            hole: Peg(_ANY, peg.origins, peg.colours, has_landed=True)
            for hole, peg in self.pegs.items()
            if peg.colours == {owners.get(hole)}
        }
        air = tuple(replace(peg, colours=_ANY) for peg in self.air)
        return replace(self, pegs=self.pegs | unsure, air=air)

    def _lasting_guesses(self, owners: Mapping[str, Colour]) -> dict[str, Peg]:
        """Once play has gone on, a guess only pulses, and no fix asks for it."""
        return {
            hole: Peg(peg.colours, peg.origins, believed=frozenset([owners[hole]]))
            for hole, peg in self.pegs.items()
            if peg.is_a_guess and hole in owners
        }

    def _may_be_obeying(self, peg: Peg, wanted: Colour, cues: Cues) -> bool:
        """Whether a peg on a `place` light is believed. One that is not is asked for next.

        The wanted peg may come from the box, unless it could be one that is still to be lifted.
        """
        waiting = (each for hole, each in self.pegs.items() if PLACE[hole] in cues.asked)
        is_waiting = any(wanted in each.colours for each in waiting)
        return wanted in peg.colours or peg.was_asked_for or not is_waiting

    def _after_capture_in_the_dark(self, hole: str, cues: Cues) -> "Belief":
        """A peg that seems to land in another's Home may have changed places with one of theirs."""
        colour = HOME_COLOUR.get(hole)
        if not colour or not self.air:
            return self
        in_hand, belief = _any_of(*self.air), self
        victims = {move.captures for move in cues.captures if move.source in in_hand.origins}
        if colour in victims or colour not in in_hand.colours:
            for other in TRACK:
                if other in self.pegs and colour in self.pegs[other].colours:
                    belief = belief.after_lifts([other], Cues()).after_landing(other, Cues())
        return belief

    def _after_unseen_lift(self, hole: str, cues: Cues) -> "Belief":
        """If the air cannot explain a landing, a hidden peg has been in it for a while."""
        expected = cues.wanted.get(PLACE[hole]) or HOME_COLOUR.get(hole)
        hidden = {place: c for place, c in cues.hidden.items() if c == expected}
        if self.air and (not hidden or expected in _any_of(*self.air).colours):
            return self
        hidden = hidden or dict(cues.hidden)
        peg = _any_of(*(_known(colour, place) for place, colour in hidden.items()))
        standing = {h: each for h, each in self.pegs.items() if h not in hidden}
        landed = {h: each.or_else(peg) for h, each in standing.items() if each.has_landed}
        air = (*self.air, _any_of(peg, *landed.values()))
        return replace(self, pegs=standing | landed, air=air)

    def _after_landing_from_nowhere(self, hole: str, cues: Cues) -> "Belief":
        """It is from the box, or from a stuck sensor, and gets the benefit of the doubt.

        So does a victim that seemed to be put back, which may be an attacker that left unseen.
        """
        expected = cues.wanted.get(PLACE[hole]) or HOME_COLOUR.get(hole)
        victims = self.touched.intersection(move.target for move in cues.captures)
        pegs = dict.fromkeys(victims, _from_nowhere(COLOURS))
        pegs[hole] = _from_nowhere([expected] if expected else COLOURS)
        return replace(self, pegs=self.pegs | pegs)


@cache
def _known(colour: Colour, place: str) -> Peg:
    return Peg(frozenset([colour]), frozenset([PLACE[place]]))


def _from_nowhere(colours: Iterable[Colour]) -> Peg:
    return Peg(frozenset(colours), frozenset([NOWHERE]), frozenset(colours), has_landed=True)


def _any_of(*pegs: Peg) -> Peg:
    return reduce(Peg.or_else, pegs)


class Landing(Struct, frozen=True):
    hole: Hole
    at: int
    cues: Cues
    before: Belief


class Trail(Struct, frozen=True):
    """A belief, with the landings so recent that their lifts may have yet to be reported."""

    belief: Belief = Belief()
    recent: tuple[Landing, ...] = ()

    def after(
        self, lifted: frozenset[str], placed: frozenset[str], cues: Cues, now: int
    ) -> "Trail":
        """Lifts count as coming before the recent landings, which are then judged again."""
        landings: list[tuple[str, int, Cues]] = []
        belief = self.belief
        for landing in reversed(self.recent):
            if landing.at < now - SENSOR_SKEW or landing.hole in lifted:
                break
            landings.insert(0, (landing.hole, landing.at, landing.cues))
            belief = landing.before
        belief, recent = belief.after_lifts(lifted, cues) if lifted else belief, []
        for hole, at, cues_then in landings + [(hole, now, cues) for hole in sorted(placed)]:
            recent.append(Landing(hole, at, cues_then, belief))
            belief = belief.after_landing(hole, cues_then)
        if len(belief.air) >= SPILL:
            belief = replace(belief, is_spilt=True)
        return Trail(belief, tuple(recent))

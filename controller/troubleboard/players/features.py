"""A position as the network sees it: which inputs are on, and which score is each colour's.

Seats are counted clockwise from the player who is to pop, so one network serves every colour. A
colour that has finished is as good as absent. An input may be listed twice, and then counts twice.
"""

from functools import lru_cache
from typing import Final

from troubleboard.rules import Colour, HouseRules, Position
from troubleboard.rules.holes import (
    AT_HOME,
    FIRST_SLOT,
    PEGS_EACH,
    SEAT,
    SEAT_SPACING,
    TRACK_LENGTH,
)

LANE_PATTERNS: Final = 1 << PEGS_EACH

# Each seat's block of inputs. Track and lane come twice, for either value of fill_in_order.
ON_TRACK: Final = 0
IN_LANE: Final = ON_TRACK + 2 * TRACK_LENGTH
WAITING: Final = IN_LANE + 2 * LANE_PATTERNS
# With fewer pegs each counts for more, so it has a second input: at Home, or on a track hole.
ONE_OF_FEW: Final = WAITING + PEGS_EACH + 1
IN_REACH_NOW: Final = ONE_OF_FEW + 1 + TRACK_LENGTH  # once for each roll that captures it this turn
IN_REACH_LATER: Final = IN_REACH_NOW + TRACK_LENGTH  # the same, for those who pop later
IN_REACH_AFTER_SIX: Final = IN_REACH_LATER + TRACK_LENGTH
SEAT_INPUTS: Final = IN_REACH_AFTER_SIX + TRACK_LENGTH

FIRST_RULE: Final = 4 * SEAT_INPUTS
INPUTS: Final = FIRST_RULE + 32  # with a few to spare

# A score for each seat, and then for each side of a game of partners.
SCORES: Final = 6

SIX_HOLES: Final = 0b111111


def score_of(colour: Colour, turn: Colour, rules: HouseRules) -> int:
    seat = (SEAT[colour] - SEAT[turn]) % 4
    return 4 + seat % 2 if rules.partners else seat


@lru_cache(maxsize=16)
def _rule_inputs(rules: HouseRules, pegs: int, sixes: int, misses: int) -> tuple[int, ...]:
    facts = (
        not rules.fill_in_order,  # One of these two is always on, and acts as the bias.
        rules.fill_in_order,
        rules.overshoot == "bounce",
        not rules.lane_jumps,
        *(face in rules.enter_on for face in range(1, 7)),
        *(pegs == count for count in range(1, PEGS_EACH)),
        rules.safe_start,
        *(rules.tries > 1 and misses >= count for count in range(3)),
        *(rules.three_sixes == "pass" and sixes >= count for count in range(3)),
        rules.partners,
    )
    return tuple(number for number, is_on in enumerate(facts, FIRST_RULE) if is_on)


def features(position: Position, rules: HouseRules) -> list[int]:
    """The player to pop must not have finished."""
    seats, turn, sixes, misses = position
    first = SEAT[turn]
    pegs_each = len(seats[first])
    inputs = [*_rule_inputs(rules, pegs_each, sixes, misses)]
    racers = []
    for seat, pegs in enumerate(seats[first:] + seats[:first]):
        if pegs and pegs[-1] < FIRST_SLOT:
            occupied = 0
            for peg in pegs:
                if peg != AT_HOME:
                    occupied |= 1 << peg
            racers.append((seat, pegs, occupied, pegs.count(AT_HOME)))
    in_order, sides = int(rules.fill_in_order), 2 if rules.partners else 4
    for seat, pegs, occupied, waiting in racers:
        block = seat * SEAT_INPUTS
        inputs.append(block + WAITING + waiting)
        inputs.append(block + IN_LANE + in_order * LANE_PATTERNS + (occupied >> FIRST_SLOT))
        for peg in pegs:
            if peg >= FIRST_SLOT:
                continue
            here = block + peg
            if pegs_each < PEGS_EACH:
                inputs.append(here + ONE_OF_FEW - AT_HOME)
            if peg == AT_HOME:
                continue
            inputs.append(here + ON_TRACK + in_order * TRACK_LENGTH)
            if peg == 0 and rules.safe_start:
                continue
            for rival, _, hunters, can_enter in racers:
                if (seat - rival) % sides == 0:
                    continue
                hole = (peg + (seat - rival) * SEAT_SPACING) % TRACK_LENGTH
                twelve_behind = hunters << 12 >> hole
                near = (twelve_behind >> 6 & SIX_HOLES).bit_count()
                far = (twelve_behind & SIX_HOLES).bit_count()
                if can_enter and hole == 0:
                    near += len(rules.enter_on)
                elif can_enter and hole <= 6:
                    far += 1
                if near:
                    inputs += [here + (IN_REACH_LATER if rival else IN_REACH_NOW)] * near
                if far:
                    inputs += [here + IN_REACH_AFTER_SIX] * far
    return inputs

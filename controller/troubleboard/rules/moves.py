"""Which moves a roll allows, and what they lead to."""

from typing import Final, NamedTuple, TypedDict

from troubleboard.rules.errors import IllegalMoveError, NotationError
from troubleboard.rules.holes import (
    AT_HOME,
    COLOURS,
    DEEPEST_SLOT,
    FIRST_SLOT,
    PROGRESS,
    ROUTE,
    SEAT,
    Colour,
)
from troubleboard.rules.house_rules import DEFAULT, HouseRules
from troubleboard.rules.position import Pegs, Position

POP_AGAIN: Final = 6

_FULL_LANE: Final = tuple(range(DEEPEST_SLOT, FIRST_SLOT - 1, -1))

MoveJson = TypedDict("MoveJson", {"from": str, "to": str, "captures": Colour | None})


class Move(NamedTuple):
    """`source` is a hole, or a whole Home (RH) for an entry."""

    source: str
    target: str
    captures: Colour | None = None

    def __str__(self) -> str:
        return f"{self.source}{'x' if self.captures else '-'}{self.target}"

    def as_json(self) -> MoveJson:
        return {"from": self.source, "to": self.target, "captures": self.captures}


# For each seat and track progress: every other seat, with its own progress in that same hole.
_RIVALS: Final = tuple(
    tuple(
        tuple((SEAT[rival], PROGRESS[rival][hole]) for rival in COLOURS if rival != colour)
        for hole in ROUTE[colour][:FIRST_SLOT]
    )
    for colour in COLOURS
)

# Skips NamedTuple's Python-level constructor, which is a quarter of the cost of a roll.
_make = tuple.__new__


def legal_moves(position: Position, die: int, rules: HouseRules = DEFAULT) -> list[Move]:
    """The moves of the player whose turn it is, furthest peg first. None means a pass."""
    if not 1 <= die <= 6:
        raise NotationError(f"the die cannot show {die}", "use 1 to 6")
    seats, colour, sixes, _ = position
    if sixes and is_third_six(position, die, rules):
        return []
    seat = SEAT[colour]
    own, route, rivals = seats[seat], ROUTE[colour], _RIVALS[seat]
    moves = []
    for peg in own:
        if peg != AT_HOME:
            target = peg + die
        elif die in rules.enter_on:
            target = 0
        else:
            break
        if target >= FIRST_SLOT:
            if slot := _slot_reached(own, peg, target, rules):
                moves.append(_make(Move, (route[peg], route[slot], None)))
        elif target not in own:
            victim, is_safe = None, False
            for rival, progress in rivals[target]:
                if progress in seats[rival]:
                    victim, is_safe = COLOURS[rival], progress == 0 and rules.safe_start
            if not is_safe:
                moves.append(_make(Move, (route[peg], route[target], victim)))
        if peg == AT_HOME:
            break
    return moves


def is_third_six(position: Position, die: int, rules: HouseRules) -> bool:
    """Whether this roll is lost, and the turn with it."""
    return die == POP_AGAIN and position.sixes == 2 and rules.three_sixes == "pass"


def _slot_reached(own: Pegs, peg: int, count: int, rules: HouseRules) -> int | None:
    slot = furthest = count
    if count > DEEPEST_SLOT:
        if rules.overshoot == "stay":
            return None
        slot, furthest = 2 * DEEPEST_SLOT - count, DEEPEST_SLOT
    if slot < FIRST_SLOT or slot in own:
        return None
    if rules.fill_in_order:
        deeper = DEEPEST_SLOT - slot
        if slot < peg or own[:deeper] != _FULL_LANE[:deeper]:
            return None
    if not rules.lane_jumps:
        nearest = max(FIRST_SLOT, min(peg, slot))
        if any(other != peg and nearest <= other <= furthest for other in own):
            return None
    return slot


def after(position: Position, die: int, move: Move | None, rules: HouseRules = DEFAULT) -> Position:
    """The position after one of `legal_moves`, or after a pass (None). It checks nothing."""
    _, colour, sixes, misses = position
    if move is not None:
        source, target, victim = move
        seats = list(position.pegs)
        progress, seat = PROGRESS[colour], SEAT[colour]
        seats[seat] = _shifted(seats[seat], progress[source], progress[target])
        if victim:
            rival = SEAT[victim]
            seats[rival] = _shifted(seats[rival], PROGRESS[victim][target], AT_HOME)
        misses = 0
        position = _make(Position, (tuple(seats), colour, sixes, misses))
    if die == POP_AGAIN:
        if not (position.has_finished(colour) or is_third_six(position, die, rules)):
            sixes = sixes + 1 if rules.three_sixes == "pass" else 0
            return _make(Position, (position.pegs, colour, sixes, misses))
    elif move is None and misses + 1 < rules.tries and _may_try_again(position):
        return _make(Position, (position.pegs, colour, 0, misses + 1))
    return _make(Position, (position.pegs, position.next_player(), 0, 0))


def _may_try_again(position: Position) -> bool:
    return not (position.is_on_the_track(position.turn) or position.has_finished(position.turn))


def play(position: Position, die: int, move: Move | None, rules: HouseRules = DEFAULT) -> Position:
    """Like `after`, but raises IllegalMoveError for what the rules forbid."""
    moves = legal_moves(position, die, rules)
    is_legal = move in moves if moves else move is None
    if not is_legal:
        choices = ", ".join(map(str, moves)) or "only a pass"
        raise IllegalMoveError(f"{move or 'a pass'} is illegal; a {die} allows {choices}")
    return after(position, die, move, rules)


def counted_holes(colour: Colour, move: Move, die: int) -> list[str]:
    """The holes that a player counts on the way, before the target."""
    peg = PROGRESS[colour][move.source]
    if peg == AT_HOME:
        return []
    counts = range(peg + 1, peg + die)
    return [ROUTE[colour][min(count, 2 * DEEPEST_SLOT - count)] for count in counts]


def _shifted(pegs: Pegs, source: int, target: int) -> Pegs:
    moved = list(pegs)
    moved[moved.index(source)] = target
    moved.sort(reverse=True)
    return tuple(moved)

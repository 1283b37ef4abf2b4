"""Why a roll has no move, and what a house rule has cost its player."""

from collections.abc import Mapping
from typing import Any, Final, Literal, NamedTuple, TypedDict

from troubleboard.rules.holes import AT_HOME, DEEPEST_SLOT, FIRST_SLOT, PROGRESS, SEAT
from troubleboard.rules.house_rules import HouseRules
from troubleboard.rules.moves import Move, MoveJson, is_third_six, legal_moves
from troubleboard.rules.position import Pegs, Position

Obstacle = Literal["home", "tooFar", "blocked", "several"]

# The options that can forbid a move, each with the value that does not.
_LENIENT: Final[Mapping[str, Any]] = {
    "safe_start": False,
    "fill_in_order": False,
    "lane_jumps": True,
}


class BarredJson(TypedDict):
    rule: str
    move: MoveJson | None


class Barred(NamedTuple):
    """`move` would be legal but for the option `rule`. With no move, the whole roll is lost."""

    rule: str
    move: Move | None = None

    def as_json(self) -> BarredJson:
        return {"rule": self.rule, "move": self.move.as_json() if self.move else None}


def barred_moves(position: Position, die: int, rules: HouseRules) -> list[Barred]:
    if is_third_six(position, die, rules):
        return [Barred("three_sixes")]
    legal = legal_moves(position, die, rules)
    return [
        Barred(option, move)
        for option, value in _LENIENT.items()
        if getattr(rules, option) != value
        for move in legal_moves(position, die, rules._replace(**{option: value}))
        if move not in legal
    ]


def why_no_move(position: Position, die: int, rules: HouseRules) -> Obstacle:
    """What stops every peg that another number would move, when no one house rule does."""
    progress, own = PROGRESS[position.turn], position.pegs[SEAT[position.turn]]
    moves = (move for face in range(1, 7) for move in legal_moves(position, face, rules))
    movable = {progress[move.source] for move in moves} - {AT_HOME}
    if not movable and AT_HOME in own and die not in rules.enter_on:
        return "home"
    obstacles = {_obstacle(peg, die, own, rules) for peg in movable}
    return obstacles.pop() if len(obstacles) == 1 else "several"


def _obstacle(peg: int, die: int, own: Pegs, rules: HouseRules) -> Obstacle:
    target = peg + die
    if target > DEEPEST_SLOT:
        target = 2 * DEEPEST_SLOT - target
        if rules.overshoot == "stay" or target < FIRST_SLOT or target == peg:
            return "tooFar"
    return "blocked" if target in own else "several"

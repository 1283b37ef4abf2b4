"""How each level of computer player picks its move."""

from typing import Final, Literal, Protocol

from troubleboard.players.coach import rank
from troubleboard.rules import HouseRules, Move, Position, after, legal_moves, side_of
from troubleboard.rules.holes import HOME

Level = Literal["easy", "normal", "strong"]

LEVELS: Final[tuple[Level, ...]] = ("easy", "normal", "strong")


class RandomSource(Protocol):
    """A `random.Random`, by the one method whose sequence Python promises never to change."""

    def random(self) -> float: ...


def choose(
    level: Level, position: Position, die: int, rules: HouseRules, random: RandomSource
) -> Move | None:
    """The move that `level` makes, or None for a pass. Only easy draws on `random`."""
    moves = legal_moves(position, die, rules)
    if len(moves) < 2:
        return moves[0] if moves else None
    if level == "strong":
        return rank(position, die, rules)[0].move
    for move in moves:
        if after(position, die, move, rules).has_finished(position.turn):
            return move
    side = side_of(position.turn, rules)
    moves = [move for move in moves if move.captures not in side] or moves
    if level == "easy":
        return moves[int(len(moves) * random.random())]
    home = HOME[position.turn]
    # Moves come furthest peg first, and max keeps the first of equals.
    return max(moves, key=lambda move: 2 if move.captures else move.source == home)

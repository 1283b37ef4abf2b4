"""Looking back over a game for the choices that cost the most."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple

from troubleboard.players.coach import rank
from troubleboard.rules import HouseRules, Move, Position, legal_moves, play, side_of
from troubleboard.rules.holes import HOME_COLOUR, LANE, TRACK

# Below one point, the evaluator's own error could be the whole difference.
NEGLIGIBLE_LOSS: Final = 0.01

Turn = tuple[Position, int, Move | None, HouseRules]
Reason = Literal["partner", "capture", "lane", "entry", "safety", "position"]


class Mistake(NamedTuple):
    """At `turns[index]`, `best` would have kept `loss` more of the mover's chance."""

    index: int  # type: ignore[assignment]  # hides tuple.index
    best: Move
    loss: float


def moves_that_mattered(turns: Sequence[Turn], most: int = 5) -> list[Mistake]:
    """The choices that gave up the most, biggest first. A turn is (position, die, move, rules)."""
    mistakes = []
    for index, (position, die, move, rules) in enumerate(turns):
        legal = legal_moves(position, die, rules)
        if len(legal) < 2 or move is None or move not in legal:
            continue
        ranked = rank(position, die, rules)
        loss = ranked[0].win - dict(ranked)[move]
        if loss >= NEGLIGIBLE_LOSS:
            mistakes.append(Mistake(index, ranked[0].move, loss))
    return sorted(mistakes, key=lambda mistake: -mistake.loss)[:most]


def why_better(turn: Turn, best: Move) -> Reason:
    """The plainest thing that `best` does, and that the move which was made does not."""
    position, die, made, rules = turn
    assert made is not None
    side = side_of(position.turn, rules)

    def reaches_lane(move: Move) -> bool:
        return move.source in TRACK and move.target in LANE[position.turn]

    def danger(move: Move) -> int:
        """How many pops of the opponents could then capture a peg of the mover's side."""
        result = play(position, die, move, rules)
        replies = (
            legal_moves(result.with_turn(colour), face, rules)
            for colour in result.unfinished
            if colour not in side
            for face in range(1, 7)
        )
        return sum(any(reply.captures in side for reply in each) for each in replies)

    if made.captures in side and best.captures not in side:
        return "partner"
    if best.captures and best.captures not in side and not made.captures:
        return "capture"
    if reaches_lane(best) and not reaches_lane(made):
        return "lane"
    if danger(best) < danger(made):
        return "safety"
    return "entry" if best.source in HOME_COLOUR else "position"

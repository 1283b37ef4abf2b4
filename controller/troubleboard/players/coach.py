"""Who is likely to win, and which move is best. Nothing here knows a roll before it is made."""

from math import exp
from typing import NamedTuple

from troubleboard.players.features import features, score_of
from troubleboard.players.network import shipped
from troubleboard.rules import (
    Colour,
    HouseRules,
    Move,
    Position,
    after,
    legal_moves,
    side_has_finished,
    side_of,
)


class Ranked(NamedTuple):
    """`win` is the chance, after the move, that the mover's side is the next to finish."""

    move: Move
    win: float


def rank(position: Position, die: int, rules: HouseRules) -> list[Ranked]:
    """The legal moves, best first."""
    mover = position.turn
    judged = []
    for move in legal_moves(position, die, rules):
        result = after(position, die, move, rules)
        wins = side_has_finished(result, mover, rules)
        judged.append((1.0 if wins else _before_pop(result, rules)[mover], wins, move))
    judged.sort(key=lambda entry: entry[:2], reverse=True)
    return [Ranked(move, win) for win, _, move in judged]


def chances(position: Position, rules: HouseRules, die: int | None = None) -> dict[Colour, float]:
    """Each unfinished colour's chance that its side finishes next, with any `die` rolled."""
    racing = position.unfinished
    if die is not None:
        ranked = rank(position, die, rules)
        mover = position.turn
        position = after(position, die, ranked[0].move if ranked else None, rules)
        if ranked and side_has_finished(position, mover, rules):
            return {colour: float(colour == mover) for colour in racing}
    estimates = _before_pop(position, rules)
    return {colour: estimates[colour] for colour in racing}


def _before_pop(position: Position, rules: HouseRules) -> dict[Colour, float]:
    """For every colour of a side that is still in the race."""
    if position.has_finished(position.turn):
        position = position.with_turn(position.next_player())
    numbers = {
        colour: score_of(colour, position.turn, rules)
        for racer in position.unfinished
        for colour in side_of(racer, rules)
    }
    sides = sorted(set(numbers.values()))
    if len(sides) < 2:
        return dict.fromkeys(numbers, 1.0)
    scores = shipped("duel" if len(numbers) == 2 else "crowd").scores(features(position, rules))
    total = sum(exp(scores[number]) for number in sides)
    return {colour: exp(scores[number]) / total for colour, number in numbers.items()}

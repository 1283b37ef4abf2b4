"""One game that the network plays against itself, by the package's own rules, and its lessons.

Before each pop the network looks at its best move for all six rolls. Their average is a target
with no luck in it. To carry news back faster, each target also takes a share, TRACE, of the
correction that the next position received.
"""

from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple

import numpy as np

from training.network import Floats, encoded, evaluate
from troubleboard.players.features import features, score_of
from troubleboard.rules import HouseRules, Position, after, legal_moves, side_has_finished, side_of
from troubleboard.rules.sides import racing_sides

TRACE: Final = 0.5
# A few random moves show the network the positions that people get into.
EXPLORATION: Final = 0.05
MOST_POPS: Final = 3000

Chances = Sequence[float]


class Lesson(NamedTuple):
    """A position, as `encoded` gives it, and each side's chance of winning from there."""

    position: list[int]
    target: Chances


class _Pop(NamedTuple):
    position: list[int]
    expected: Chances
    followed: Chances  # what the network thought of the position that came next
    trace: float


def play_a_game(
    weights: Floats, position: Position, rules: HouseRules, random: Random
) -> list[Lesson]:
    sides = racing_sides(position, rules)
    side_number = {colour: sides.index(side_of(colour, rules)) for colour in position.colours}
    scores = {turn: [score_of(side[0], turn, rules) for side in sides] for turn in side_number}

    def encode(position: Position) -> list[int]:
        return encoded(scores[position.turn], features(position, rules))

    pops: list[_Pop] = []
    seen = encode(position)
    for _ in range(MOST_POPS):
        mover, side = position.turn, side_number[position.turn]
        results = [_results(position, die, rules) for die in range(1, 7)]
        encodings = {
            result: encode(result)
            for result in dict.fromkeys(result for each in results for result in each)
            if not side_has_finished(result, mover, rules)
        }
        chances = dict(zip(encodings, _judged(weights, encodings, len(sides)), strict=True))
        won = [float(number == side) for number in range(len(sides))]
        judged = [[chances.get(result, won) for result in each] for each in results]
        best = [max(each, key=lambda chance: chance[side]) for each in judged]
        expected = [sum(column) / 6 for column in zip(*best, strict=True)]

        face = int(6 * random.random())
        pick = greedy = judged[face].index(best[face])
        if random.random() < EXPLORATION:
            pick = int(len(results[face]) * random.random())
        pops.append(_Pop(seen, expected, best[face], TRACE if pick == greedy else 0))
        position = results[face][pick]
        if position not in encodings:
            break
        seen = encodings[position]
    return _lessons(pops)


def _results(position: Position, die: int, rules: HouseRules) -> list[Position]:
    moves = legal_moves(position, die, rules)
    return [after(position, die, move, rules) for move in moves or (None,)]


def _judged(weights: Floats, encodings: dict[Position, list[int]], sides: int) -> list[Chances]:
    joined: list[int] = []
    for encoding in encodings.values():
        joined += encoding
    positions = np.fromiter(joined, np.int16, len(joined))
    chances: list[Chances] = evaluate(weights, positions, len(encodings), sides).tolist()
    return chances


def _lessons(pops: list[_Pop]) -> list[Lesson]:
    lessons, later = [], pops[-1].followed
    for position, expected, followed, trace in reversed(pops):
        columns = zip(expected, later, followed, strict=True)
        later = [chance + trace * (better - old) for chance, better, old in columns]
        if min(later) < 0:  # No chance could match it, so learning would run away.
            later = expected
        lessons.append(Lesson(position, later))
    return lessons

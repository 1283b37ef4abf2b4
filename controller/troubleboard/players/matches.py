"""Whole games between computer players, and how far their results can be trusted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import sqrt
from typing import Final, TypeVar

from troubleboard.players.levels import Level, RandomSource, choose
from troubleboard.rules import (
    COLOURS,
    DEFAULT,
    Colour,
    HouseRules,
    Move,
    Position,
    after,
    side_has_finished,
)

Z_95: Final = 1.96

Seat = Level | Callable[[Position, int, HouseRules], Move | None]
_T = TypeVar("_T")


def seating(levels: Sequence[_T], rules: HouseRules = DEFAULT) -> dict[Colour, _T]:
    """Clockwise from red. Two players sit opposite, or with partners take a side each."""
    if rules.partners and len(levels) == 2:
        levels = [*levels, *levels]
    return dict(zip(COLOURS[::2] if len(levels) == 2 else COLOURS, levels, strict=False))


def pops(
    seats: Mapping[Colour, Seat], first: Colour, rules: HouseRules, random: RandomSource
) -> Iterator[tuple[Position, int, Move | None]]:
    """Plays until someone wins, and yields each position with its roll and the move made."""
    position = Position.start(seats, rules.pegs).with_turn(first)
    while True:
        mover = position.turn
        die = 1 + int(6 * random.random())
        seat, roll = seats[mover], (position, die, rules)
        move = choose(seat, *roll, random) if isinstance(seat, str) else seat(*roll)
        yield position, die, move
        position = after(position, die, move, rules)
        if move and side_has_finished(position, mover, rules):
            return


def winners(
    seats: Mapping[Colour, Seat], games: int, rules: HouseRules, random: RandomSource
) -> Iterator[Colour]:
    """The colour that made each game's winning move. The seats take turns to go first."""
    colours = list(seats)
    for game in range(games):
        last_position, _, _ = list(pops(seats, colours[game % len(colours)], rules, random))[-1]
        yield last_position.turn


def confidence_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the true share of wins."""
    spread = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    middle, total = wins + Z_95**2 / 2, games + Z_95**2
    return max(0.0, (middle - spread) / total), min(1.0, (middle + spread) / total)

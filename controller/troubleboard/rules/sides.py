"""Who wins together. With partners a side is two opposite colours, and otherwise it is one."""

from collections.abc import Collection
from typing import Final

from troubleboard.rules.errors import NotationError
from troubleboard.rules.holes import COLOURS, Colour
from troubleboard.rules.house_rules import HouseRules
from troubleboard.rules.position import Position

Side = tuple[Colour, ...]

_PAIR: Final = {colour: COLOURS[seat % 2 :: 2] for seat, colour in enumerate(COLOURS)}


def side_of(colour: Colour, rules: HouseRules) -> Side:
    return _PAIR[colour] if rules.partners else (colour,)


def racing_sides(position: Position, rules: HouseRules) -> tuple[Side, ...]:
    """The sides that have a colour yet to finish."""
    return tuple(dict.fromkeys(side_of(colour, rules) for colour in position.unfinished))


def side_has_finished(position: Position, colour: Colour, rules: HouseRules) -> bool:
    """A partner that has left the game is not waited for."""
    if not position.has_finished(colour):
        return False
    return side_of(colour, rules) not in racing_sides(position, rules)


def lacking_colours(colours: Collection[Colour], rules: HouseRules) -> tuple[Colour, ...]:
    """Who else must be there before a game can begin."""
    return tuple(colour for colour in COLOURS if rules.partners and colour not in colours)


def check_colours(colours: Collection[Colour], rules: HouseRules) -> None:
    if lacking := lacking_colours(colours, rules):
        raise NotationError(
            f"partners needs all four colours, not {len(colours)}",
            f"add {' and '.join(lacking)}, or use partners=no",
        )

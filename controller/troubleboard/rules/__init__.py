"""The rules of Trouble, as a small library. See docs/rules.md."""

from troubleboard.rules.errors import IllegalMoveError, NotationError
from troubleboard.rules.holes import COLOURS, HOLES, Colour
from troubleboard.rules.house_rules import CLASSIC, DEFAULT, QUICK, HouseRules
from troubleboard.rules.moves import Move, after, legal_moves, play
from troubleboard.rules.notation import parse_position, parse_rules
from troubleboard.rules.position import Position
from troubleboard.rules.sides import side_has_finished, side_of

__all__ = [
    "CLASSIC",
    "COLOURS",
    "DEFAULT",
    "HOLES",
    "QUICK",
    "Colour",
    "HouseRules",
    "IllegalMoveError",
    "Move",
    "NotationError",
    "Position",
    "after",
    "legal_moves",
    "parse_position",
    "parse_rules",
    "play",
    "side_has_finished",
    "side_of",
]

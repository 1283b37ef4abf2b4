"""What a house rule has cost the player of a roll."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from troubleboard.rules.house_rules import HouseRules
from troubleboard.rules.moves import Move, is_third_six, legal_moves
from troubleboard.rules.position import Position

# The options that can forbid a move, each with the value that does not.
_LENIENT: Final[Mapping[str, Any]] = {
    "safe_start": False,
    "fill_in_order": False,
    "lane_jumps": True,
}


class Barred(NamedTuple):
    """`move` would be legal but for the option `rule`. With no move, the whole roll is lost."""

    rule: str
    move: Move | None = None

    def as_json(self) -> dict[str, object]:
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

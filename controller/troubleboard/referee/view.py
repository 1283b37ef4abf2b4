"""Everything that the referee has to show."""

from collections.abc import Mapping

from msgspec import Struct

from troubleboard.game.game import Game
from troubleboard.referee.pictures import Difference
from troubleboard.rules import Colour, Move


class Moments(Struct, frozen=True):
    """When the things last happened that the lights dwell on."""

    rolled: int
    captured: int
    won: int


class View(Struct, frozen=True):
    game: Game | None
    full: frozenset[str]
    owners: Mapping[str, Colour]
    fix: Difference | None
    unseen_places: Mapping[str, Colour]
    in_hand: Move | None
    victim: Colour | None
    disturbed: frozenset[str]
    to_check: frozenset[str]
    faults: tuple[str, ...]
    faulty_holes: frozenset[str]
    new_game: tuple[Colour, ...]
    alarms: int
    rolling: bool
    celebrating: bool
    held_since: int | None
    moments: Moments

"""Who sat where at each moment of a game, so that what a player did stays theirs."""

from collections.abc import Sequence
from typing import NamedTuple

from troubleboard.game.events import Computer, Event, Moved, Rolled
from troubleboard.game.game import Game
from troubleboard.rules import COLOURS, Colour


class Player(NamedTuple):
    colour: Colour
    name: str | None
    computer: Computer | None


Seating = dict[Colour, Player]


def seating_after_each(games: Sequence[Game]) -> list[Seating]:
    """Naming a nameless player, or changing only capitals, renames the same player throughout."""
    seatings: list[Seating] = []
    seated, seating = None, Seating()
    for game in reversed(games):
        if game.seating is not seated:
            seated = game.seating
            players = (Player(c, seated.names.get(c), seated.computers.get(c)) for c in COLOURS)
            seating = {p.colour: _known_later_as(p, seating.get(p.colour, p)) for p in players}
        seatings.append(seating)
    return seatings[::-1]


def everyone_who_played(history: Sequence[Event], games: Sequence[Game]) -> list[Player]:
    """Whoever took part in a roll or a move, or was the last to have a colour; by seat."""
    seatings = seating_after_each(games)
    acted: list[Player] = []
    last = Seating()
    for event, game, seating in zip(history, games, seatings, strict=True):
        last |= {colour: seating[colour] for colour in game.position.colours}
        if isinstance(event, Rolled | Moved):
            acted.append(seating[event.colour])
        if isinstance(event, Moved) and event.move.captures:
            acted.append(seating[event.move.captures])
    players = dict.fromkeys([*acted, *last.values()])
    return sorted(players, key=lambda player: COLOURS.index(player.colour))


def _known_later_as(player: Player, later: Player) -> Player:
    is_same_name = not player.name or player.name.casefold() == (later.name or "").casefold()
    return later if is_same_name and player.computer == later.computer else player

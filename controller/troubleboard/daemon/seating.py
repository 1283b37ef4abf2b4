"""From the settings for names and computers to a game's seating."""

from collections.abc import Mapping

from troubleboard.game.events import Seated
from troubleboard.players import LEVELS
from troubleboard.rules import COLOURS


def reseated(seating: Seated, words: Mapping[str, str]) -> Seated:
    """Apply whichever of `words` concern the seats, and leave the other seats as they are."""
    names, computers = dict(seating.names), dict(seating.computers)
    for colour in COLOURS:
        names[colour] = words.get(f"names.{colour}", names.get(colour, ""))
        player = words.get(f"computers.{colour}", computers.pop(colour, "human"))
        if player in LEVELS:
            computers[colour] = player
    return Seated({colour: name for colour, name in names.items() if name}, computers)

"""The hole that stands for each of the chooser's choices."""

from typing import Final

from troubleboard.rules.holes import COLOURS, LANE

# By Finish slot, from 1 to 4.
SEAT_PLAYERS: Final = ("human", "easy", "normal", "strong")

# None is a START or the mouth of a lane, where pegs gather. `off` has a side to itself.
TRACK_CHOICES: Final = {
    "takeback": "T3",
    "quick": "T9",
    "hints": "T11",
    "volume": "T16",
    "language": "T18",
    "off": "T24",
}

CHOICE_HOLES: Final = TRACK_CHOICES | {
    f"{colour}={player}": slot
    for colour in COLOURS
    for player, slot in zip(SEAT_PLAYERS, LANE[colour], strict=True)
}

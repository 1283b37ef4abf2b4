"""The hole that stands for each of the chooser's choices."""

from math import atan2, cos, sin
from typing import Final, NamedTuple

from troubleboard.layout.geometry import HOLE_PLACES, Point
from troubleboard.rules.holes import COLOURS, HOME_HOLES, LANE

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

# A board with no sensors has these too, since no Home can be filled or emptied.
DOME_CHOICES: Final = {"new": "T5"} | {f"{c}=nobody": HOME_HOLES[c][0] for c in COLOURS}

_ROBOT: Final = "M-3 -2.6H3V1.6H-3ZM0 -2.6V-4.2M-1.2 -1v.8M1.2 -1v.8"

# SVG paths, to be stroked, within 4.5 mm of their middle. A computer has one dot for each level.
DRAWINGS: Final = {
    "takeback": "M-3.5 -1.5H1A2.5 2.5 0 0 1 1 3.5H-2M-1 -4L-3.5 -1.5L-1 1",
    "quick": "M-4 -3L0 0L-4 3ZM.3 -3L4.3 0L.3 3Z",
    "hints": "M-1.3 2C-1.3 .5 -2.8 0 -2.8 -1.6A2.8 2.6 0 0 1 2.8 -1.6C2.8 0 1.3 .5 1.3 2ZM-1 3.8H1",
    "volume": "M-4 -1.4H-2L.6 -3.6V3.6L-2 1.4H-4ZM2.6 -2.2Q4.6 0 2.6 2.2",
    "language": "M-4 -3.2H4V1.8H0L-2.4 4V1.8H-4ZM-1.8 -.7H1.8",
    "off": "M0 -4V0M-2.2 -2.4A3.6 3.6 0 1 0 2.2 -2.4",
    "human": "M-1.7 -2.2a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0 -3.4 0M-3.2 4Q-3.2 1 0 1T3.2 4",
    "easy": f"{_ROBOT}M0 3.5v.5",
    "normal": f"{_ROBOT}M-1.1 3.5v.5M1.1 3.5v.5",
    "strong": f"{_ROBOT}M-2.2 3.5v.5M0 3.5v.5M2.2 3.5v.5",
}

_FROM_ITS_HOLE: Final = 18.5


class Mark(NamedTuple):
    drawing: str  # a key of DRAWINGS
    place: Point


def _mark(choice: str, hole: str) -> Mark:
    """Inside the track, or on the anticlockwise side of a Finish lane, away from its START."""
    x, y = HOLE_PLACES[hole]
    angle, player = atan2(y, x), choice.partition("=")[2]
    if player:
        x, y = x + _FROM_ITS_HOLE * sin(angle), y - _FROM_ITS_HOLE * cos(angle)
    else:
        x, y = x - _FROM_ITS_HOLE * cos(angle), y - _FROM_ITS_HOLE * sin(angle)
    return Mark(player or choice, Point(round(x, 2), round(y, 2)))


MARKS: Final = {choice: _mark(choice, hole) for choice, hole in CHOICE_HOLES.items()}

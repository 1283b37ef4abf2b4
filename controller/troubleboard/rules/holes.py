"""The colours, the 60 holes, and each colour's way round the board."""

from typing import Final, Literal

Colour = Literal["red", "green", "blue", "yellow"]

COLOURS: Final[tuple[Colour, ...]] = ("red", "green", "blue", "yellow")
SEAT: Final = {colour: seat for seat, colour in enumerate(COLOURS)}

PEGS_EACH: Final = 4  # at most; a Home and a Finish lane have this many holes
TRACK_LENGTH: Final = 28
SEAT_SPACING: Final = TRACK_LENGTH // len(COLOURS)

# A peg's progress is its distance from its own START.
AT_HOME: Final = -1
FIRST_SLOT: Final = TRACK_LENGTH
DEEPEST_SLOT: Final = FIRST_SLOT + PEGS_EACH - 1

TRACK: Final = tuple(f"T{number}" for number in range(TRACK_LENGTH))
HOME: Final = {colour: f"{colour[0].upper()}H" for colour in COLOURS}
HOME_HOLES: Final = {c: tuple(f"{HOME[c]}{n}" for n in range(1, 5)) for c in COLOURS}
LANE: Final = {c: tuple(f"{c[0].upper()}F{n}" for n in range(1, 5)) for c in COLOURS}
HOLES: Final = TRACK + tuple(hole for c in COLOURS for hole in HOME_HOLES[c] + LANE[c])

# The colour of each Home, by the name of the whole (RH) and of its holes (RH1).
HOME_COLOUR: Final = {name: c for c in COLOURS for name in (HOME[c], *HOME_HOLES[c])}

# As a move or a fix names each hole: a Home's holes are all one place.
PLACE: Final = {hole: hole for hole in HOLES} | {name: HOME[c] for name, c in HOME_COLOUR.items()}


def _route(colour: Colour) -> tuple[str, ...]:
    start = SEAT[colour] * SEAT_SPACING
    return (*TRACK[start:], *TRACK[:start], *LANE[colour], HOME[colour])


# Indexed by progress; the Home comes last so that AT_HOME finds it.
ROUTE: Final = {colour: _route(colour) for colour in COLOURS}
PROGRESS: Final = {
    colour: {hole: step for step, hole in enumerate(route)} | {HOME[colour]: AT_HOME}
    for colour, route in ROUTE.items()
}

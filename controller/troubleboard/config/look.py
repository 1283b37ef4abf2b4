"""The owner's settings for the lights."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from troubleboard.rules import COLOURS, Colour
from troubleboard.rules.holes import SEAT

Hints = Literal["none", "legal", "coach"]


class Look(Struct, frozen=True):
    brightness: Annotated[float, Meta(ge=0.02, le=1)] = 0.5
    gamma: Annotated[float, Meta(ge=1, le=3)] = 2.2
    budget_ma: Annotated[int, Meta(ge=150, le=5000)] = 900
    palette: Literal["standard", "colour-blind"] = "standard"
    hints: Hints = "legal"
    # The paint at each seat, clockwise from the one whose START is T0.
    colours: tuple[Colour, Colour, Colour, Colour] = (
        COLOURS[0],
        COLOURS[1],
        COLOURS[2],
        COLOURS[3],
    )

    def __post_init__(self) -> None:
        if len(set(self.colours)) != len(COLOURS):
            raise ValueError("colours must name red, green, blue and yellow once each")

    def paint(self, seat: Colour) -> Colour:
        return self.colours[SEAT[seat]]

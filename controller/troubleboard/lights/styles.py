"""What a theme says of the lights: colours and rhythms. Levels are as the eye sees them, 0 to 1."""

from collections.abc import Mapping
from colorsys import rgb_to_hsv
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

Tint = tuple[float, float, float]
ColourName = Literal["red", "green", "blue", "yellow", "white", "orange", "pink", "turquoise"]
Palette = Mapping[ColourName, Tint]

Role = Literal[
    "win",
    "lift",
    "place",
    "capture",
    "target",
    "movable",
    "choice",
    "path",
    "check",
    "fault",
    "turn",
    "light",
    "peg",
]
PassingLight = Literal["travelling", "trail", "cannot_move", "counted_out"]
Flourish = Literal["captured", "chase", "sparkle", "near_miss", "winning_hole", "countdown", "lap"]
DieLight = Literal[
    "waiting",
    "tumbling",
    "fresh",
    "six",
    "spent",
    "no_move",
    "refused",
    "hold",
    "long_hold",
    "no_link",
]
StyleName = Literal[Role, PassingLight, Flourish, DieLight]

# With the coach on, the moves that it would not make keep this much of their light. So do the
# choices that are neither selected nor in force.
NOT_BEST: Final = 0.55
DIMMED: Final = 0.5
MOST_FLASHES_A_SECOND: Final = 3

# The hue, in degrees, up to which each name holds.
_HUES: Final[Mapping[int, ColourName]] = {
    12: "red",
    42: "orange",
    70: "yellow",
    155: "green",
    195: "turquoise",
    265: "blue",
    345: "pink",
    360: "red",
}
_PALEST_COLOUR: Final = 0.25


@dataclass(frozen=True, slots=True, eq=False)
class Style:
    """A rhythm between two levels. `stagger` delays each next hole by that part of a period."""

    rhythm: tuple[float, ...]  # from the start of a period to its end, in equal steps
    period_ms: int
    low: float
    high: float
    colour: ColourName | None = None  # None: that of the player concerned
    for_nobody: ColourName = "white"  # the colour when no player is concerned
    stagger: float = 0
    rhythm_name: str = ""

    def level(self, phase: float) -> float:
        step, part = divmod(phase * (len(self.rhythm) - 1), 1)
        this, following = (*self.rhythm, 0)[int(step) : int(step) + 2]
        return self.low + (self.high - self.low) * (this + part * (following - this))

    @property
    def flashes_too_often(self) -> bool:
        """Whether some second holds too many peaks."""
        step_ms = self.period_ms / (len(self.rhythm) - 1)
        peaks, last, is_rising = [], self.rhythm[-1], False
        # As many periods as would have too many peaks if each had one, and two for the ends.
        for period in range(MOST_FLASHES_A_SECOND + 3):
            for step, level in enumerate(self.rhythm):
                if is_rising and level < last:
                    peaks.append(period * self.period_ms + max(step - 1, 0) * step_ms)
                last, is_rising = level, is_rising if level == last else level > last
        pairs = zip(peaks, peaks[MOST_FLASHES_A_SECOND:], strict=False)
        return self.low != self.high and any(later - first < 1000 for first, later in pairs)


Styles = Mapping[StyleName, Style]


class LightTheme(NamedTuple):
    palettes: Mapping[str, Palette]
    styles: Styles


def name_of(tint: Tint) -> ColourName:
    """What somebody who sees every colour would call it."""
    hue, saturation, _ = rgb_to_hsv(*tint)
    names = (name for limit, name in _HUES.items() if 360 * hue < limit)
    return next(names) if saturation > _PALEST_COLOUR else "white"

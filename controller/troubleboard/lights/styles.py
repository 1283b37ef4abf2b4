"""Every colour and rhythm on the board. Levels are as the eye sees them, from 0 to 1."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import cos, tau
from typing import Final, Literal

from troubleboard.rules import Colour

Tint = tuple[float, float, float]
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

WHITE: Final[Tint] = (1, 1, 1)
MAGENTA: Final[Tint] = (1, 0, 0.75)
AMBER: Final[Tint] = (1, 0.55, 0)
CYAN: Final[Tint] = (0, 1, 1)

PALETTES: Final[Mapping[str, Mapping[Colour, Tint]]] = {
    "standard": {
        "red": (1, 0, 0),
        "green": (0, 1, 0),
        "blue": (0, 0.3, 1),
        "yellow": (1, 0.85, 0),
    },
    # Apart in lightness and along the blue-yellow axis, which red-green deficiencies keep.
    "colour-blind": {
        "red": (0.85, 0.25, 0),
        "green": (0.45, 1, 0.95),
        "blue": (0, 0.1, 1),
        "yellow": (1, 0.95, 0.2),
    },
}


def steady(phase: float) -> float:
    return 1


def breathe(phase: float) -> float:
    return (1 + cos(tau * phase)) / 2


def blink(phase: float) -> float:
    return 1 if phase < 0.6 else 0


def drain(phase: float) -> float:
    return 1 - phase


def fill(phase: float) -> float:
    return phase


def heartbeat(phase: float) -> float:
    return breathe(phase * 2.5 + 0.5) if phase < 0.8 else 0


def comet(phase: float) -> float:
    return (1 - phase) ** 2


@dataclass(frozen=True, slots=True, eq=False)
class Style:
    """A rhythm between two levels. `stagger` delays each next hole by that part of a period."""

    rhythm: Callable[[float], float]
    period_ms: int
    low: float
    high: float
    tint: Tint | None = None  # None: the colour of the player concerned
    stagger: float = 0
    prefers_colour: bool = False  # `tint` is only for when no player is concerned

    def level(self, phase: float) -> float:
        return self.low + (self.high - self.low) * self.rhythm(phase)


# No period is under 400 ms for each peak: nothing may flash more than three times a second.
ROLE_STYLES: Final[Mapping[Role, Style]] = {
    "win": Style(comet, 1000, 0.25, 1, stagger=1 / 7),
    "lift": Style(drain, 500, 0.25, 1, tint=AMBER),
    "place": Style(fill, 700, 0.3, 1),
    "capture": Style(heartbeat, 1100, 0.4, 1, tint=MAGENTA),
    "target": Style(blink, 800, 0.5, 1, tint=WHITE),
    "movable": Style(breathe, 1200, 0.55, 1),
    "choice": Style(heartbeat, 2400, 0.7, 1, tint=CYAN),
    "path": Style(comet, 1200, 0.25, 0.6, tint=WHITE, stagger=1 / 8),
    "check": Style(breathe, 600, 0.3, 0.8),
    "fault": Style(blink, 3000, 0.2, 0.45, tint=AMBER, prefers_colour=True),
    "turn": Style(comet, 1000, 0.4, 1, stagger=1 / 4),
    # The only bright light that holds still, and so is no hint and no fix in any palette.
    "light": Style(steady, 1000, 0.8, 0.8),
    "peg": Style(steady, 1000, 0.3, 0.3),
}

# With the coach on, the moves that it would not make keep this much of their light. So do the
# choices that are neither selected nor in force.
NOT_BEST: Final = 0.55

DIE_TUMBLING: Final = Style(comet, 400, 0.2, 1, tint=WHITE, stagger=1 / 6)
DIE_FRESH: Final = Style(steady, 1000, 1, 1)
DIE_SPENT: Final = Style(steady, 1000, 0.5, 0.5)
DIE_COUNTED_OUT: Final = Style(drain, 2400, 0.55, 1, tint=CYAN, stagger=1 / 8)
DIE_FRESH_MS: Final = 2500

NO_MOVE: Final = Style(drain, 600, 0.2, 0.9, tint=AMBER)
CANNOT_MOVE: Final = Style(drain, 600, 0.2, 0.9)
NO_MOVE_MS: Final = 1800

# Two beats answer a pop that does not roll.
REFUSED: Final = Style(blink, 500, 0.2, 1, tint=MAGENTA)

CAPTURE_FLASH: Final = Style(drain, 800, 0.3, 1, tint=WHITE)

# A light peg as it comes into each hole, and the glow that it leaves there.
TRAVELLING: Final = Style(drain, 400, 0.8, 1)
TRAIL: Final = Style(drain, 400, 0.2, 0.7)

HOLD: Final = Style(steady, 1000, 0.8, 0.8, tint=WHITE)
LONG_HOLD: Final = Style(steady, 1000, 1, 1, tint=AMBER)

DIMMED: Final = 0.5

NO_LINK: Final = Style(breathe, 2000, 0.2, 0.7, tint=AMBER)
WAITING_FOR_A_GAME: Final = Style(breathe, 4000, 0.2, 0.5, tint=WHITE)

# The page's legend is drawn from these, under these names.
EFFECT_STYLES: Final[Mapping[str, Style]] = {
    "captured": CAPTURE_FLASH,
    "travelling": TRAVELLING,
    "trail": TRAIL,
    "cannot_move": CANNOT_MOVE,
    "counted_out": DIE_COUNTED_OUT,
}
DIE_STYLES: Final[Mapping[str, Style]] = {
    "waiting": WAITING_FOR_A_GAME,
    "tumbling": DIE_TUMBLING,
    "fresh": DIE_FRESH,
    "spent": DIE_SPENT,
    "no_move": NO_MOVE,
    "refused": REFUSED,
    "hold": HOLD,
    "long_hold": LONG_HOLD,
    "no_link": NO_LINK,
}

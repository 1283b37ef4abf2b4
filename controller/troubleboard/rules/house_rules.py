"""The options in which families differ."""

from collections.abc import Mapping
from typing import Final, Literal, NamedTuple

from troubleboard.rules.holes import PEGS_EACH


class HouseRules(NamedTuple):
    fill_in_order: bool = True
    overshoot: Literal["stay", "bounce"] = "stay"
    lane_jumps: bool = True
    enter_on: tuple[int, ...] = (6,)
    pegs: int = PEGS_EACH
    safe_start: bool = False
    tries: int = 1
    three_sixes: Literal["play", "pass"] = "play"
    partners: bool = False

    def __str__(self) -> str:
        usual = DEFAULT.as_words()
        return " ".join(
            f"{option}={word}"
            for option, word in self.as_words().items()
            if option in _ALWAYS_WRITTEN or word != usual[option]
        )

    def as_words(self) -> dict[str, str]:
        return {option: as_word(value) for option, value in self._asdict().items()}


# The values of each option but `enter_on`, which takes any set of faces. The page offers them in
# this order, and a pair as a switch whose second value is on.
CHOICES: Final[Mapping[str, tuple[bool | int | str, ...]]] = {
    "pegs": (1, 2, 3, 4),
    "fill_in_order": (False, True),
    "overshoot": ("stay", "bounce"),
    "lane_jumps": (False, True),
    "safe_start": (False, True),
    "tries": (1, 3),
    "three_sixes": ("play", "pass"),
    "partners": (False, True),
}

DEFAULT: Final = HouseRules()
CLASSIC: Final = HouseRules(fill_in_order=False)
QUICK: Final = HouseRules(fill_in_order=False, enter_on=(1, 6), pegs=2)
PRESETS: Final = {"default": DEFAULT, "classic": CLASSIC, "quick": QUICK}

# The median pops of a game, by preset and number of players. See docs/testing.md.
USUAL_POPS: Final = {
    "default": {2: 117, 3: 212, 4: 333},
    "classic": {2: 106, 3: 175, 4: 258},
    "quick": {2: 43, 3: 67, 4: 95},
}

# Programs read this line, so it has these four, and any other option only while that is in use.
_ALWAYS_WRITTEN: Final = ("fill_in_order", "overshoot", "lane_jumps", "enter_on")


def as_word(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)

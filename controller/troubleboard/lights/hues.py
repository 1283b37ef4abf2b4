"""A colour at each of a pixel's 255 steps. In the lowest few, rounding alone would change it."""

from functools import lru_cache
from typing import Final

from troubleboard.lights.styles import Tint

# A channel that looks at least this bright beside the brightest makes the colour what it is.
_TELLING: Final = 0.5
_FEW_STEPS: Final = 3


class Hue(dict[int, tuple[int, int, int]]):
    """The pixel whose brightest channel is at each step; but never under the step `lowest`."""

    def __init__(self, tint: Tint, gamma: float) -> None:
        self.strength: float = max(tint) ** gamma
        shares = [channel / max(tint) for channel in tint]
        self._parts = [(share**gamma, share >= _TELLING) for share in shares]
        # Amber has a quarter as much green as red, so under four steps it is red or yellow.
        self.lowest: int = max(round(1 / part) for part, is_telling in self._parts if is_telling)

    def __missing__(self, step: int) -> tuple[int, int, int]:
        shown = min(max(step, self.lowest), 255)
        # Yellow's second step would otherwise be (2, 1, 0), which is orange. A mere trace is always
        # rounded down, lest it become telling.
        rounding = 0.75 if shown < _FEW_STEPS else 0.5
        red, green, blue = (
            int(shown * part + (rounding if is_telling else 0)) for part, is_telling in self._parts
        )
        self[step] = red, green, blue
        return self[step]


hue_of: Final = lru_cache(maxsize=64)(Hue)

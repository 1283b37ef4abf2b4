"""Learning which hole each pixel is under, from somebody who sees them lit one at a time."""

from collections import Counter
from math import dist
from typing import Final

from troubleboard.layout.geometry import HOLE_PLACES, PIP_PLACES
from troubleboard.layout.wiring import UNUSED

PLACES: Final = HOLE_PLACES | PIP_PLACES


class LightOrder:
    """The names of a strip's first pixels. The terminal and the page both fill one in.

    `names` is changed in place. `most_pixels` is all that the driver can light, which may be far
    more than the strip has.
    """

    def __init__(self, names: list[str], most_pixels: int) -> None:
        self.names, self.most_pixels = names, most_pixels

    @property
    def pixel(self) -> int:
        """The one to light and ask about, counted from 0."""
        return len(self.names)

    @property
    def is_at_end(self) -> bool:
        return self.pixel >= self.most_pixels

    @property
    def lights(self) -> tuple[str, ...]:
        """The wiring so far. Spare pixels at the far end are left off, since they may not exist."""
        last = max((at for at, name in enumerate(self.names) if name != UNUSED), default=-1)
        return tuple(self.names[: last + 1])

    def name_pixel(self, name: str) -> None:
        """Say that the lit pixel is under this hole or pip, or is UNUSED."""
        if not self.is_at_end:
            self.names.append(name)

    def go_back(self) -> None:
        del self.names[-1:]

    def waiting(self, pixels_each: int) -> list[str]:
        """The holes and pips that have fewer pixels than this."""
        counts = Counter(self.names)
        return [name for name in PLACES if counts[name] < pixels_each]

    def guess(self, pixels_each: int) -> str | None:
        """The likeliest place for the lit pixel: a string goes on to a near hole, and straight."""
        waiting, named = self.waiting(pixels_each), [name for name in self.names if name != UNUSED]
        if not (waiting and named):
            return None
        if named[-1] in waiting:
            return named[-1]
        last = PLACES[named[-1]]
        before = next((PLACES[name] for name in reversed(named) if name != named[-1]), last)
        ahead = last.x + (last.x - before.x) / 2, last.y + (last.y - before.y) / 2
        return min(waiting, key=lambda name: dist(PLACES[name], ahead))

"""Points in time, in whole milliseconds."""

from typing import Final

from msgspec import Struct

NEVER: Final = -(10**15)
FOREVER: Final = 10**15


class Moments(Struct, frozen=True):
    """When the last roll, capture, win and refused pop happened."""

    rolled: int = NEVER
    captured: int = NEVER
    won: int = NEVER
    refused: int = NEVER

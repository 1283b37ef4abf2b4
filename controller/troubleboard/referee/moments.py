"""Points in time, in whole milliseconds."""

from msgspec import Struct

from troubleboard.config.times import NEVER


class Moments(Struct, frozen=True):
    """When the last roll, capture, win and refused pop happened."""

    rolled: int = NEVER
    captured: int = NEVER
    won: int = NEVER
    refused: int = NEVER

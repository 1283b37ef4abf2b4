"""When the things happened that the lights and the voice answer for a while."""

from msgspec import Struct

from troubleboard.config.times import NEVER


class Moments(Struct, frozen=True):
    """When the last roll, capture, win and refused pop happened."""

    rolled: int = NEVER
    captured: int = NEVER
    won: int = NEVER
    refused: int = NEVER

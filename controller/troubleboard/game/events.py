"""What can happen in a game. A game is the sum of its events, and they are what the store keeps."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from troubleboard.rules import Colour, Move

Level = Literal["easy", "normal", "strong"]
Die = Annotated[int, Meta(ge=1, le=6)]


class _Event(Struct, frozen=True, tag_field="event", tag=str.lower, forbid_unknown_fields=True):
    pass


class Started(_Event, frozen=True):
    """`position` and `rules` are in the one-line notation."""

    position: str
    rules: str
    rolloff: bool = True


class Seated(_Event, frozen=True):
    """The players' names, and the level of each seat that a computer plays."""

    names: dict[Colour, str] = {}
    computers: dict[Colour, Level] = {}


class Rolled(_Event, frozen=True):
    colour: Colour
    die: Die


class Chose(_Event, frozen=True):
    """A computer player's decision: the only move that a hand may make for it."""

    move: Move


class Moved(_Event, frozen=True):
    colour: Colour
    move: Move


class Retracted(_Event, frozen=True):
    """Second thoughts: the peg went back before the next pop."""


class Undone(_Event, frozen=True):
    """The last move is taken back, and the board has yet to show it."""


class Restored(_Event, frozen=True):
    """The board shows the position that an undo went back to."""


class Left(_Event, frozen=True):
    colour: Colour


class Joined(_Event, frozen=True):
    colour: Colour


class Abandoned(_Event, frozen=True):
    pass


Event = (
    Started
    | Seated
    | Rolled
    | Chose
    | Moved
    | Retracted
    | Undone
    | Restored
    | Left
    | Joined
    | Abandoned
)

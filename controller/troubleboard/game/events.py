"""What can happen in a game. A game is the sum of its events, and they are what the store keeps."""

from collections.abc import Mapping
from typing import Annotated, Final

from msgspec import Meta, Struct

from troubleboard.rules import COLOURS, Colour, Move

LEVEL_OR_OWN_PLAYER: Final = r"^(easy|normal|strong|\w[\w.]{0,99}:\w[\w.]{0,99})\Z"

Computer = Annotated[str, Meta(pattern=LEVEL_OR_OWN_PLAYER)]
Die = Annotated[int, Meta(ge=1, le=6)]


def is_own_player(player: str) -> bool:
    """Whether it is a maker's `module:function`."""
    return ":" in player


class _Event(Struct, frozen=True, tag_field="event", tag=str.lower, forbid_unknown_fields=True):
    pass


class Started(_Event, frozen=True):
    """`position` and `rules` are in the one-line notation."""

    position: str
    rules: str
    rolloff: bool = True


class Seated(_Event, frozen=True):
    """The players' names, each computer's level or function, and the seats that guests hold."""

    names: dict[Colour, str] = {}
    computers: dict[Colour, Computer] = {}
    guests: tuple[Colour, ...] = ()

    def with_guests(self, names: Mapping[Colour, str]) -> "Seated":
        """No guest takes a computer's seat, and one with no name has the seat's."""
        guests = tuple(c for c in COLOURS if c in names and c not in self.computers)
        named = {colour: names[colour] for colour in guests if names[colour]}
        return Seated(self.names | named, self.computers, guests)


class InLight(_Event, frozen=True, tag="in_light"):
    """From now on these colours have no real pegs, and are played in light."""

    colours: tuple[Colour, ...]


class Rolled(_Event, frozen=True):
    colour: Colour
    die: Die


class Chose(_Event, frozen=True):
    """The decision of a computer, a guest or a person in light. No other move can then be made."""

    move: Move


class Moved(_Event, frozen=True):
    colour: Colour
    move: Move


class Retracted(_Event, frozen=True):
    """Second thoughts: the peg went back before the next pop."""


class Undone(_Event, frozen=True):
    """The last move is taken back, and the board has yet to show it."""


class TakenBack(_Event, frozen=True, tag="taken_back"):
    """The last thing that a person did is reversed, and the board has yet to show it."""


class Restored(_Event, frozen=True):
    """The board shows the position that an undo, a takeback or a resumed game went back to."""


class Left(_Event, frozen=True, omit_defaults=True):
    """`with_last` is true if one hold caused both this and the event before it."""

    colour: Colour
    with_last: bool = False


class Joined(_Event, frozen=True, omit_defaults=True):
    colour: Colour
    with_last: bool = False


class Abandoned(_Event, frozen=True):
    pass


class Resumed(_Event, frozen=True):
    """The game goes on after being put away or begun over, and the board has yet to show it."""


Event = (
    Started
    | Seated
    | InLight
    | Rolled
    | Chose
    | Moved
    | Retracted
    | Undone
    | TakenBack
    | Restored
    | Left
    | Joined
    | Abandoned
    | Resumed
)


class Reopened(_Event, frozen=True):
    """Play turns to an earlier game. It is no event of either: that game gains a Resumed.

    `history` is the earlier game's so far, and `number` its number in the store, if that is known.
    """

    history: tuple[Event, ...]
    number: int | None = None


Change = Event | Reopened

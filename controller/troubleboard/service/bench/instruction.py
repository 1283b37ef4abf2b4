"""What a tool asks of whoever is at the board, and how they answer."""

from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import Final, NamedTuple, Protocol

from troubleboard.config.settings import Look

# The space bar and the board's own button are one answer, so that the keyboard can be out of reach.
BUTTON: Final = " "
QUIT: Final = "q"


class Ask(Enum):
    WATCH = auto()
    PRESS = auto()
    CLEAR = auto()
    PLACE = auto()
    LIFT = auto()
    FOLLOW_THE_LIGHT = auto()
    NAME_THE_COLOUR = auto()
    CONFIRM_THE_WALK = auto()
    CONFIRM_THE_SPARES = auto()


class Instruction(NamedTuple):
    """`keys` has what each key means. The drawing marks `holes`, and those `done` and `bad`."""

    ask: Ask
    heading: str
    text: str
    keys: Mapping[str, str] = {}
    holes: Collection[str] = ()
    done: Collection[str] = ()
    bad: Collection[str] = ()
    note: str = ""


class Person(Protocol):
    def tell(self, instruction: Instruction) -> None: ...

    def key(self) -> str | None:
        """The next key that has been typed, without waiting for one."""


class Finding(NamedTuple):
    """One thing that is wrong with a board."""

    kind: str
    holes: tuple[str, ...]
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{' '.join((self.kind, ', '.join(self.holes))).strip()}: {self.cause}"


def clearing_text(look: Look) -> str:
    return f"Take every peg off, and turn the board so that {look.colours[0]} is at the top left."

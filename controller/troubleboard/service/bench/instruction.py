"""What a tool asks of whoever is at the board, and how they answer."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum, auto
from typing import Final, NamedTuple, Protocol

from troubleboard.config.settings import Look
from troubleboard.layout.wiring import QUADRANTS

# The space bar and the board's own button are one answer, so that the keyboard can be out of reach.
BUTTON: Final = " "
QUIT: Final = "q"
ENTER: Final = "\n"
BACK: Final = "\x7f"
NO_MORE: Final = "d"
SKIP: Final = "s"
SKIP_QUARTER: Final = "n"
SKIPPING: Final = {SKIP: "skip", SKIP_QUARTER: "next quarter", NO_MORE: "no more"}


class Ask(Enum):
    WATCH = auto()
    PRESS = auto()
    KEEP = auto()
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


class Attendant(Person, Protocol):
    """A person with no terminal, who must also be told a tool's results."""

    def say(self, text: str) -> None: ...


Tool = Callable[[Attendant], None]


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


def skipped_by(key: str, waiting: Sequence[str]) -> Sequence[str]:
    """Those of the waiting holes that a key of SKIPPING passes over. The first was asked for."""
    if key == SKIP_QUARTER:
        quadrant = next(holes for holes in QUADRANTS.values() if waiting[0] in holes)
        return [hole for hole in waiting if hole in quadrant]
    return waiting if key == NO_MORE else waiting[:1]

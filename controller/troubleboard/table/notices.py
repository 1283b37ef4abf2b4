"""Everything that the table tells."""

from enum import Enum, auto

from msgspec import Struct

from troubleboard.game.events import Change, Event
from troubleboard.game.game import Game
from troubleboard.referee.faults import Fault
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import PopRefusal
from troubleboard.rules import Colour
from troubleboard.table.memory import Memory


class Notice(Struct, frozen=True):
    """Something that anyone may know. No notice tells of a roll that is not yet on disk."""


class Happened(Notice, frozen=True):
    """A roll, a move, an undo or any other event, with the game that it led to."""

    event: Event
    game: Game | None


class PopRefused(Notice, frozen=True):
    """A pop did not roll."""

    reason: PopRefusal


class FixShown(Notice, frozen=True):
    fix: Difference


class FixCleared(Notice, frozen=True):
    pass


class ChoiceTaken(Notice, frozen=True):
    """A pop has taken one of the chooser's choices, such as `off` or `blue=easy`."""

    choice: str


class GuestHeard(Notice, frozen=True):
    """`kind` is `arrived`, `lost` or a cheer."""

    colour: Colour
    kind: str


class FaultAppeared(Notice, frozen=True):
    fault: Fault


class FaultCleared(Notice, frozen=True):
    fault: Fault


class Refusal(Enum):
    NO_MOVE_TO_UNDO = auto()
    NOBODY_TO_PLAY_ON = auto()
    STILL_CELEBRATING = auto()
    BOARD_NOT_ANSWERING = auto()
    NOTHING_TO_TAKE_BACK = auto()
    GAME_IS_FINISHED = auto()
    NOT_SAVED = auto()
    SEAT_NOT_PLAYING = auto()
    GAME_HAS_MOVED_ON = auto()
    NO_SUCH_CHOICE = auto()
    NOT_YOUR_TURN = auto()
    TABLE_IS_BUSY = auto()
    BOARD_IS_ASLEEP = auto()
    JUST_CHEERED = auto()


class CommandRefused(Notice, frozen=True):
    """The command changed nothing."""

    reason: Refusal


class Request(Struct, frozen=True):
    """Work for one listener, which answers with a command. It may hold a roll that is unsaved."""


class SaveWanted(Request, frozen=True):
    """Answered by Saved or SaveFailed.

    `has_read_store` is false until a store that would not open has sent StoreOpened. Until then
    `memory` lacks whatever that store holds, and must not replace it.
    """

    events: tuple[Change, ...]
    memory: Memory
    has_read_store: bool


class MoveWanted(Request, frozen=True):
    """Answered by DecideMove, with the same `revision`."""

    game: Game
    revision: int


class AdviceWanted(Request, frozen=True):
    """Answered by Advise, with the same `revision`."""

    game: Game
    revision: int

"""The one way in which a feature follows the table."""

from typing import ClassVar

from troubleboard.config.times import FOREVER
from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View


class Listener:
    """It hears notices or sees views, whichever it overrides. It cannot stop the game.

    It is called in the loop's own thread and so must never wait, unless it sets `may_wait`.
    """

    hears: ClassVar[tuple[type[Notice | Request], ...]] = ()
    # It hears in a thread of its own, where it may wait for a disk, and sees no view.
    may_wait: ClassVar[bool] = False
    # It misses nothing however far behind it is, and shutdown waits for it.
    is_essential: ClassVar[bool] = False
    # It only draws, so a virtual clock need not call it while nobody can look.
    only_draws: ClassVar[bool] = False

    def hear(self, notice: Notice | Request, view: View) -> None:
        """Take one notice or request, of the kinds in `hears`."""

    def flush(self) -> float | None:
        """Finish with what has been heard. It may return the seconds until it is to try again."""
        return None

    def see(self, view: View, now: int) -> int:
        """Take each new view, and return the time by which it must be called again."""
        return FOREVER

    def close(self) -> None:
        """Called last, in the thread that hears."""

"""The listener that the web server reads from, and its way of sending commands."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import Final, Protocol

from msgspec import Struct

from troubleboard.api.notice_log import NoticeLog
from troubleboard.api.state import SimState, State, describe, swapped_holes
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.loop import Mailbox
from troubleboard.daemon.recorder import Recording
from troubleboard.errors import ExplainedError
from troubleboard.lights.frame import Pixel, lit_pixels
from troubleboard.sound.output import SILENCE, Heard
from troubleboard.table.notices import CommandRefused, Refusal
from troubleboard.table.table import Command
from troubleboard.table.view import View

PATIENCE_SECONDS: Final = 5

_HEARTBEAT_MS: Final = 1000


class UnavailableError(ExplainedError):
    """The game cannot be reached just now."""

    @classmethod
    def no_answer(cls) -> "UnavailableError":
        return cls("the game does not answer", "try again")

    @classmethod
    def power_off(cls) -> "UnavailableError":
        return cls("the simulated power is off", "switch it on first")


class ScriptPlayer(Protocol):
    """The simulator's way in. `trouble run` has none."""

    def play(self, script: bytes) -> "Future[State]":
        """Play script lines in real time, after any that are already waiting.

        The future fails with InputError for a bad line, before any line is played, and with
        AssertionError for a failed `expect`. Either has a one-line message.
        """


class Snapshot(Struct, frozen=True):
    """All that the page shows at one moment. None of it ever changes."""

    view: View
    lights: Sequence[str]
    pixels: Iterable[Pixel]
    sim: SimState | None = None
    # The newest, since the sound's listener comes after the page's.
    heard: Callable[[], Heard] = lambda: SILENCE

    def state(self) -> State:
        heard = self.heard()
        state = describe(self.view, lit_pixels(self.lights, self.pixels), heard.said)
        state["cues"] = list(heard.cues)
        if self.sim:
            state["sim"] = {**self.sim, "swapped": swapped_holes(self.sim["pegs"], self.view)}
        return state


class Remote:
    """`see` is for the loop's thread, as are `look` and `daemon`. The rest is for any other.

    The loop only leaves the newest sight in a queue of one. Making it into a state is the reader's
    work, so no number of readers adds to a step.
    """

    def __init__(
        self,
        look: Callable[[View], Snapshot],
        daemon: Callable[[], Daemon],
        mailbox: Mailbox,
        notices: NoticeLog,
    ) -> None:
        self.notices = notices
        self._look, self._daemon, self._mailbox = look, daemon, mailbox
        self._newest: deque[tuple[float, Snapshot, int]] = deque(maxlen=1)

    def see(self, view: View, now: int) -> int:
        self._newest.append((time.monotonic(), self._look(view), now))
        return now + _HEARTBEAT_MS

    def state(self) -> State:
        """Raises UnavailableError."""
        return self._sight().state()

    def view(self) -> View:
        """Raises UnavailableError."""
        sight = self._sight()
        if sight.sim and not sight.sim["powered"]:
            raise UnavailableError.power_off()
        return sight.view

    def is_asleep(self) -> bool:
        """Once there has been a view."""
        _, sight, now = self._newest[-1]
        return now >= sight.view.sleeps_at

    def send(self, command: Command) -> "Future[Refusal | None]":
        """The future may fail with UnavailableError."""

        def submit() -> Refusal | None:
            daemon = self._daemon()
            told = daemon.submit(command)
            daemon.show()
            return next((each.reason for each in told if isinstance(each, CommandRefused)), None)

        return self._mailbox.call(submit)

    def recording(self) -> "Future[tuple[Recording, View] | None]":
        """None while a roll is on its way to the disk, since the recording would give it away."""

        def copy() -> tuple[Recording, View] | None:
            daemon = self._daemon()
            if daemon.table.shown.hides_a_roll:
                return None
            return daemon.recorder.recording(daemon.now), daemon.table.view

        return self._mailbox.call(copy)

    def _sight(self) -> Snapshot:
        if not self._newest or time.monotonic() > self._newest[-1][0] + PATIENCE_SECONDS:
            raise UnavailableError.no_answer()
        return self._newest[-1][1]

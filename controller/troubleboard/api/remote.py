"""The listener through which other threads follow the game, and send it commands."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from typing import Final, Protocol, TypeVar

from msgspec import Struct

from troubleboard.api.notice_log import NoticeLog
from troubleboard.api.state import SimState, State, describe, swapped_holes
from troubleboard.config.settings import Look
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.loop import Mailbox
from troubleboard.daemon.recorder import Recording
from troubleboard.errors import ExplainedError
from troubleboard.lights.frame import Pixel, lit_pixels
from troubleboard.sound.output import SILENCE, Heard
from troubleboard.table.listener import Listener
from troubleboard.table.notices import CommandRefused, Refusal
from troubleboard.table.table import Command
from troubleboard.table.view import View

PATIENCE_SECONDS: Final = 5

_HEARTBEAT_MS: Final = 1000
_T = TypeVar("_T")


class UnavailableError(ExplainedError):
    """The game cannot be reached just now."""

    @classmethod
    def no_answer(cls) -> "UnavailableError":
        return cls("the game does not answer", "try again")

    @classmethod
    def power_off(cls) -> "UnavailableError":
        return cls("the simulated power is off", "switch it on first")

    @classmethod
    def in_recess(cls) -> "UnavailableError":
        return cls("the game waits for a tool, or for work on its History", "try again afterwards")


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
    heard: Heard = SILENCE

    def state(self) -> State:
        state = describe(self.view, lit_pixels(self.lights, self.pixels), self.heard.said)
        state["cues"], state["pressed_at"] = list(self.heard.cues), self.view.pressed_at
        if self.sim:
            state["sim"] = {**self.sim, "swapped": swapped_holes(self.sim["pegs"], self.view)}
        return state


class Remote(Listener):
    """The game as the web server's and MQTT's threads read and command it.

    The loop only leaves the newest snapshot in a queue of one. Making it into a state is the
    reader's work, so no number of readers adds to a step. `look` and `daemon` run in the loop.
    """

    only_draws = True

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
        """The newest state. Raises UnavailableError."""
        state = self._snapshot().state()
        state["asleep"] = self.is_asleep()
        return state

    def view(self) -> View:
        """The newest view. Raises UnavailableError, also while the simulated power is off."""
        snapshot = self._snapshot()
        if snapshot.sim and not snapshot.sim["powered"]:
            raise UnavailableError.power_off()
        return snapshot.view

    def timed_view(self) -> tuple[View, int]:
        """As `view`, with the daemon's time when that was last shown."""
        return self.view(), self._newest[-1][2]

    @property
    def theme(self) -> str:
        """The theme's name, as it last stood. The page's own files must load in any outage."""
        return (self._newest[-1][1].view.settings.lights if self._newest else Look()).theme

    def is_asleep(self) -> bool:
        """Whether the lights are out. Ask only once `view` has answered."""
        _, snapshot, now = self._newest[-1]
        return now >= snapshot.view.sleeps_at

    def call(self, job: Callable[[Daemon], _T]) -> "Future[_T]":
        """Have the loop do a short job. The future may fail with UnavailableError."""
        return self._mailbox.call(lambda: job(self._daemon()))

    def send(self, command: Command) -> "Future[Refusal | None]":
        """Have the loop handle a command."""

        def submit(daemon: Daemon) -> Refusal | None:
            told = daemon.submit(command)
            daemon.show()
            return next((each.reason for each in told if isinstance(each, CommandRefused)), None)

        return self.call(submit)

    def recording(self) -> "Future[tuple[Recording, View] | None]":
        """The recording so far; but None while a roll is unsaved, which it would give away."""

        def copy(daemon: Daemon) -> tuple[Recording, View] | None:
            if daemon.table.shown.hides_a_roll:
                return None
            return daemon.recorder.recording(daemon.now), daemon.table.view

        return self.call(copy)

    def _snapshot(self) -> Snapshot:
        if not self._newest or time.monotonic() > self._newest[-1][0] + PATIENCE_SECONDS:
            raise UnavailableError.no_answer()
        return self._newest[-1][1]

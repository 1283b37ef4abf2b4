"""The game, and the rule that nobody sees a change to it before the store has it."""

from collections import deque
from typing import NamedTuple

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game, replay


class _Unsaved(NamedTuple):
    events_so_far: int
    game_before: Game | None
    is_roll: bool


class Ledger:
    def __init__(self, game: Game | None) -> None:
        self.game = game
        self.storage_failed = False
        self.waiting_since: int | None = None
        self._outbox: list[Event] = []
        self._count = 0
        self._unsaved: deque[_Unsaved] = deque()

    @property
    def shown(self) -> Game | None:
        return self._unsaved[0].game_before if self._unsaved else self.game

    @property
    def hides_a_roll(self) -> bool:
        return any(entry.is_roll for entry in self._unsaved)

    def record(self, happened: tuple[Event, ...], now: int) -> None:
        before, self.game = self.game, replay(happened, self.game)
        self._outbox.extend(happened)
        self._count += len(happened)
        if not self.storage_failed:
            is_roll = any(isinstance(event, events.Rolled) for event in happened)
            self._unsaved.append(_Unsaved(self._count, before, is_roll))
            if self.waiting_since is None:
                self.waiting_since = now

    def take_events(self) -> list[Event]:
        taken, self._outbox = self._outbox, []
        return taken

    def saved(self, count: int, now: int) -> None:
        """The first `count` events ever taken are on disk."""
        while self._unsaved and self._unsaved[0].events_so_far <= count:
            self._unsaved.popleft()
        self.waiting_since = now if self._unsaved else None
        if count == self._count:
            self.storage_failed = False

    def go_on_unsaved(self) -> None:
        self.storage_failed = True
        self.waiting_since = None
        self._unsaved.clear()

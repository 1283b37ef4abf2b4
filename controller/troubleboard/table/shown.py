"""The game as people may see it. It lags behind the referee's until the store has each event."""

from functools import reduce
from typing import Annotated

from msgspec import Meta, Struct

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.game.game import Game, apply, history_after, replay
from troubleboard.table.notices import Happened


class ShownGame(Struct, dict=True):
    history: tuple[Event, ...] = ()
    # The events that follow `history`, and may not be seen before they are on disk.
    hidden: tuple[Change, ...] = ()
    # How many events the store has yet to confirm. While storage has failed, they are shown anyway.
    unsaved: Annotated[int, Meta(ge=0)] = 0
    waiting_since: int | None = None
    has_storage_failed: bool = False
    # How many requests the store has yet to answer. One for a setting has no events.
    unanswered: Annotated[int, Meta(ge=0)] = 0

    def __post_init__(self) -> None:
        self.game = replay(self.history)
        self._newly_shown: list[Happened] = []

    @property
    def hides_a_roll(self) -> bool:
        return events.Rolled in map(type, self.hidden)

    @property
    def whole_history(self) -> tuple[Event, ...]:
        """Every event so far, those that are not yet shown included."""
        return reduce(history_after, self.hidden, self.history)

    @property
    def whole_game(self) -> Game | None:
        return replay(self.hidden, self.game)

    @property
    def last_game(self) -> Game | None:
        """That game, or else the one that was put away."""
        return self.whole_game or replay(self.whole_history[:-1])

    def add(self, change: Change, now: int) -> None:
        self.hidden += (change,)
        self.unsaved += 1
        if self.has_storage_failed:
            self._reveal(len(self.hidden))

    def await_store(self, now: int) -> None:
        self.unanswered += 1
        if self.waiting_since is None and not self.has_storage_failed:
            self.waiting_since = now

    def confirm_saved(self, count: int, requests: int, now: int) -> None:
        """The oldest `count` unsaved events are now on disk, with all else in so many requests."""
        self.unsaved = max(self.unsaved - count, 0)
        self.unanswered = max(self.unanswered - requests, 0)
        self._reveal(count)
        if not self.unsaved:
            self.has_storage_failed = False
        self.waiting_since = now if self.unanswered and not self.has_storage_failed else None

    def go_on_unsaved(self) -> None:
        self.has_storage_failed, self.waiting_since = True, None
        self._reveal(len(self.hidden))

    def resume(self, history: tuple[Event, ...]) -> None:
        self.history, self.game = history, replay(history)

    def take_newly_shown(self) -> list[Happened]:
        taken, self._newly_shown = self._newly_shown, []
        return taken

    def _reveal(self, count: int) -> None:
        for change in self.hidden[:count]:
            self.history, self.game = history_after(self.history, change), apply(self.game, change)
            self._newly_shown.append(Happened(self.history[-1], self.game))
        self.hidden = self.hidden[count:]


def set_aside_after(
    change: Change, set_aside: tuple[Event, ...], before: ShownGame
) -> tuple[Event, ...]:
    """The unfinished game to which a takeback returns, until hands have played in the next."""
    match change:
        case events.Moved() if set_aside and (game := before.whole_game) and game.plays_itself:
            return set_aside
        case events.Moved() | events.Reopened() | events.Started(rolloff=False):
            return ()
        case events.Started() | events.Abandoned():
            game = before.whole_game
            # After two accidents in a row, it is the game before the first that people want back.
            if game and game.is_unfinished and not set_aside:
                ending = (change,) if isinstance(change, events.Abandoned) else ()
                return before.whole_history + ending
    return set_aside

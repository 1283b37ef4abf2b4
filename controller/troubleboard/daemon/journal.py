"""The current game's events, and one line of log for each roll, move, refusal and fault."""

import logging
from collections.abc import Iterable

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import apply, replay
from troubleboard.store.history import in_words

_log = logging.getLogger(__name__)


class Journal:
    def __init__(self, history: Iterable[Event]) -> None:
        self.history = list(history)
        self.game = replay(self.history)
        self._faults: tuple[str, ...] = ()
        self._refusals = 0
        self._untold: list[str] = []

    def note(self, event: Event) -> None:
        if isinstance(event, events.Started):
            self.history = []
        self.history.append(event)
        self.game = apply(self.game, event)
        self._untold.append(in_words(event, self.game))

    def tell(self) -> None:
        """Log what has been noted. The log, too, must not show a roll before it is on disk."""
        for line in self._untold:
            _log.info("%s", line)
        self._untold.clear()

    def note_troubles(self, refusals: int, faults: tuple[str, ...]) -> None:
        if refusals != self._refusals:
            self._refusals = refusals
            _log.info("pop refused: the pegs do not stand as the game allows")
        if faults != self._faults:
            for fault in faults:
                if fault not in self._faults:
                    _log.warning("fault: %s", fault)
            for fault in self._faults:
                if fault not in faults:
                    _log.info("fault cleared: %s", fault)
            self._faults = faults

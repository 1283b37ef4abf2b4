"""What people have been told or have learned, so that the voice does not repeat itself."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from troubleboard.config.times import NEVER
from troubleboard.game import events
from troubleboard.sound.lines import Line, Manner
from troubleboard.table.view import View

_LEARNED_AFTER: Final = 3  # times followed
_RARE_MS: Final = 150_000
_TOLD_AGAIN_ON_WAKING: Final = ("turn", "move", "fix", "link")


class Told:
    def __init__(self) -> None:
        self._beginning: object = None  # the game's first event
        self._last_step: object = None
        self._occasions: dict[str, object] = {}  # by topic, that on which it was last spoken of
        self._cut: set[str] = set()  # the topics that have had a second try
        self._said_at: dict[str, int] = {}  # by key
        self._taught: set[str] = set()
        self._followed = Counter[str]()
        self._to_follow: set[str] = set()  # what lessons ask of the pop or move that is awaited

    def follow(self, view: View, lines: Iterable[Line]) -> None:
        if view.history and view.history[0] is not self._beginning:
            self._beginning, self._occasions, self._cut = view.history[0], {}, set()
            if not view.series:  # These may be other people.
                self._taught, self._followed, self._to_follow = set(), Counter(), set()
        if view.last_step is not self._last_step:
            if isinstance(view.last_step, events.Rolled | events.Moved):
                self._followed.update(self._to_follow)
            self._last_step, self._to_follow = view.last_step, set()
        self._to_follow.update(line.prompt.key for line in lines if Manner.RETIRES in line.manner)

    def is_news(self, line: Line, true_since: int) -> bool:
        key = line.prompt.key
        if key in self._taught or self._followed[key] >= _LEARNED_AFTER:
            return False
        if Manner.RARE in line.manner and true_since < self._said_at.get(key, NEVER) + _RARE_MS:
            return False
        return line.topic not in self._occasions or self._occasions[line.topic] != line.occasion

    def note(self, line: Line, now: int) -> None:
        self._occasions[line.topic], self._said_at[line.prompt.key] = line.occasion, now
        if Manner.LESSON in line.manner:
            self._taught.add(line.prompt.key)

    def note_cut_short(self, line: Line) -> None:
        """An aside gets one more try in a game, if it is still true when its time comes."""
        if Manner.ASIDE in line.manner and line.topic not in self._cut:
            self._cut.add(line.topic)
            self._occasions.pop(line.topic, None)
            self._taught.discard(line.prompt.key)

    def wake(self) -> None:
        for topic in _TOLD_AGAIN_ON_WAKING:
            self._occasions.pop(topic, None)

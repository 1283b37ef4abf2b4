"""The latest notices as numbered JSON, for other programs. See docs/http.md."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Final, NamedTuple

import msgspec

from troubleboard.game.events import Moved
from troubleboard.table import notices
from troubleboard.table.listener import Listener
from troubleboard.table.notices import Notice, Request
from troubleboard.table.view import View

MOST_KEPT: Final = 1000
MISSED: Final = b'{"event":"missed"}'


class Numbered(NamedTuple):
    id: int
    at: float  # on the monotonic clock
    json: bytes


class NoticeLog(Listener):
    """Keeps the latest notices, for any thread to read. In the loop's thread, it misses none.

    The ids go up by one. They begin at the time in microseconds, so that one from before a restart
    is never taken for a new one.
    """

    hears = (Notice,)

    def __init__(self) -> None:
        self.id_at_start = time.time_ns() // 1000
        self.on_news: set[Callable[[], object]] = set()  # called in the loop's thread
        self._kept: deque[Numbered] = deque(maxlen=MOST_KEPT)

    @property
    def last_id(self) -> int:
        return self._kept[-1].id if self._kept else self.id_at_start

    def hear(self, notice: Notice | Request, view: View) -> None:
        for fields in _described(notice):
            json = msgspec.json.encode(fields)
            self._kept.append(Numbered(self.last_id + 1, time.monotonic(), json))

    def flush(self) -> None:
        for wake in tuple(self.on_news):
            wake()

    def after(self, last_seen: int) -> list[Numbered]:
        """The notices that followed this id. If any of them are no longer kept, MISSED is first."""
        kept = list(self._kept)
        before_first = kept[0].id - 1 if kept else self.id_at_start
        if 0 <= last_seen - before_first <= len(kept):
            return kept[last_seen - before_first :]
        return [Numbered(before_first, time.monotonic(), MISSED), *kept]


def _described(notice: Notice | Request) -> Iterator[Any]:
    match notice:
        case notices.Happened(event, game):
            yield event
            if isinstance(event, Moved) and game and event.colour in game.winners:
                yield {"event": "won", "colours": game.winners}
        case notices.PopRefused(reason):
            yield {"event": "pop_refused", "reason": str(reason)}
        case notices.FixShown(fix):
            yield {"event": "fix_shown", "lift": fix.to_lift, "place": list(fix.to_place)}
        case notices.FixCleared():
            yield {"event": "fix_cleared"}
        case notices.ChoiceTaken(choice):
            yield {"event": "choice_taken", "choice": choice}
        case notices.GuestHeard(colour, kind):
            yield {"event": "guest", "colour": colour, "kind": kind}
        case notices.FaultAppeared(fault):
            yield {"event": "fault_appeared", "fault": str(fault)}
        case notices.FaultCleared(fault):
            yield {"event": "fault_cleared", "fault": str(fault)}

"""What the sensors read now, and when each was seen to change."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from troubleboard.config.times import NEVER
from troubleboard.rules.holes import HOLES

CHATTER_CHANGES: Final = 10

Hole = Annotated[str, Meta(pattern=rf"^({'|'.join(HOLES)})\Z")]


class Senses(Struct, frozen=True):
    full: frozenset[Hole] = frozenset()
    # True before the first reading, and while the cable is out.
    is_blind: bool = True
    # The times of each hole's last few changes.
    changes: dict[Hole, tuple[int, ...]] = {}

    def after_reading(self, full: frozenset[str], now: int) -> "Senses":
        """Whatever moved in a blind spell was not seen to change."""
        changes = self.changes.copy()
        for hole in () if self.is_blind else full ^ self.full:
            changes[hole] = (*changes.get(hole, ()), now)[-CHATTER_CHANGES:]
        return Senses(full, False, changes)

    def changed_at(self, hole: str) -> int:
        changes = self.changes.get(hole)
        return changes[-1] if changes else NEVER

    def rest_before_change(self, hole: str) -> int:
        """How long a hole had been steady before its last change."""
        *_, before, last = NEVER, *self.changes[hole]
        return last - before

    def gone_both_ways(self, since: int) -> frozenset[str]:
        """The holes that have been seen both to fill and to empty, and so have working sensors."""
        return frozenset(h for h, at in self.changes.items() if len(at) > 1 and at[-2] > since)

    def chatters(self, hole: str, window: int) -> bool:
        changes = self.changes[hole]
        return len(changes) == CHATTER_CHANGES and changes[-1] - changes[0] <= window

"""What the sensors read now, and the little that the referee remembers of how they got there."""

from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import replace

from troubleboard.config.times import NEVER
from troubleboard.rules import Move
from troubleboard.rules.holes import HOLES, HOME_COLOUR, HOME_HOLES

CHATTER_CHANGES: Final = 10

# Sensors sample on their own clocks, so a landing can be reported this long before its lift.
SENSOR_SKEW: Final = 80

Hole = Annotated[str, Meta(pattern=rf"^({'|'.join(HOLES)})\Z")]

_ALL_HOLES: Final = frozenset(HOLES)


class Senses(Struct, frozen=True):
    full: frozenset[Hole] = frozenset()
    # True before the first reading, and while the cable is out.
    is_blind: bool = True
    # The holes that have been empty since the last accepted picture, and so may hold another peg.
    seen_empty: frozenset[Hole] = _ALL_HOLES
    # The holes that have changed since then.
    disturbed: frozenset[Hole] = frozenset()
    # The times of each hole's last few changes.
    changes: dict[Hole, tuple[int, ...]] = {}

    def changed_holes(self, full: frozenset[str]) -> frozenset[str]:
        """None after a blind spell: whatever moved then was not seen to move."""
        return frozenset() if self.is_blind else full ^ self.full

    def after_reading(self, full: frozenset[str], now: int) -> "Senses":
        changed, changes = self.changed_holes(full), self.changes.copy()
        for hole in changed:
            changes[hole] = (*changes.get(hole, ()), now)[-CHATTER_CHANGES:]
        seen_empty = self.seen_empty | (changed - full)
        return Senses(full, False, seen_empty, self.disturbed | changed, changes)

    def blinded(self) -> "Senses":
        return replace(self, is_blind=True, seen_empty=_ALL_HOLES)

    def changed_at(self, hole: str) -> int:
        changes = self.changes.get(hole)
        return changes[-1] if changes else NEVER

    def rest_before_change(self, hole: str) -> int:
        """How long a hole had been steady before its last change."""
        *_, before, last = NEVER, *self.changes[hole]
        return last - before

    def lifted_at(self, source: str) -> int | None:
        """When the peg left a hole or a Home; None if no peg is seen to be missing from it."""
        if source in HOME_COLOUR:
            emptied = self.disturbed.intersection(HOME_HOLES[HOME_COLOUR[source]]) - self.full
            return max(map(self.changed_at, emptied), default=None)
        return None if source in self.full else self.changed_at(source)

    def has_landed(self, move: Move) -> bool:
        """Whether the target was last filled after the lift, and so may hold the peg that moves."""
        lifted_at = self.lifted_at(move.source)
        return lifted_at is None or self.changed_at(move.target) >= lifted_at - SENSOR_SKEW

    def chatters(self, hole: str, window: int) -> bool:
        changes = self.changes[hole]
        return len(changes) == CHATTER_CHANGES and changes[-1] - changes[0] <= window

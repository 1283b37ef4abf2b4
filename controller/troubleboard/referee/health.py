"""Whether the cable works, and which sensors chatter or have calmed down again."""

from msgspec import Struct, field

from troubleboard.config.times import Times
from troubleboard.referee.faults import Faults
from troubleboard.referee.moments import NEVER
from troubleboard.referee.pictures import Difference
from troubleboard.referee.senses import Senses


class SensorHealth(Struct):
    faults: Faults = field(default_factory=Faults)
    is_link_lost: bool = False
    link_back_at: int = NEVER

    def regain_link(self, now: int) -> None:
        self.is_link_lost, self.link_back_at = False, now

    def check_reading(self, senses: Senses, changed: frozenset[str], times: Times) -> None:
        self.faults = self.faults.after_reading(senses.full)
        for hole in sorted(changed):
            if senses.chatters(hole, times.chatter_window):
                self.faults = self.faults.with_hole(hole, chatters=True)

    def blame(self, wrong: Difference, senses: Senses) -> None:
        self.faults = self.faults.blaming(wrong.lift | wrong.place, wrong.surplus, senses)

    def recovery_times(self, senses: Senses, times: Times) -> dict[str, int]:
        """When each chattering hole will be trusted again, if it stays as it is."""
        return {
            hole: max(senses.changed_at(hole), self.link_back_at) + times.chatter_recovery
            for hole in self.faults.chattering
        }

    def trust_calm_holes(self, senses: Senses, times: Times, now: int) -> bool:
        """Say whether there were any."""
        before = self.faults
        for hole, due in self.recovery_times(senses, times).items():
            if now >= due:
                self.faults = self.faults.without(hole)
        return self.faults is not before

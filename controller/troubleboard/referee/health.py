"""Whether the cable and the button work, and which sensors flicker or have calmed down again."""

from collections.abc import Iterable
from typing import Final

from msgspec import Struct, field

from troubleboard.config.times import FOREVER, NEVER, STUCK_BUTTON_MS, Times
from troubleboard.referee.colours import SPILL
from troubleboard.referee.faults import Faults, LinkCause
from troubleboard.referee.pictures import Difference
from troubleboard.referee.senses import CHATTER_CHANGES, Hole, Senses

# A slow flicker looks like a child who fidgets with a peg. So each change of a hole adds to its
# unrest, by how hard it is to explain with a hand, until the hole has rested or a move has used it.
_A_PEG_THAT_MAY_MOVE: Final = 1
_ANY_OTHER_PEG: Final = 2
_A_PEG_FROM_NOWHERE: Final = 5
_SUSPECT: Final = 6
_FAULTY: Final = 24


class SensorHealth(Struct):
    faults: Faults = field(default_factory=Faults)
    link_lost_to: LinkCause | None = None
    link_back_at: int = NEVER
    unrest: dict[Hole, int] = {}

    def regain_link(self, now: int) -> None:
        self.link_lost_to, self.link_back_at = None, now

    def check_reading(
        self,
        senses: Senses,
        changed: frozenset[str],
        movable: frozenset[str],
        from_nowhere: frozenset[str],
        times: Times,
    ) -> None:
        self.faults = self.faults.after_reading(senses.full)
        for hole in sorted(changed):
            weight = _A_PEG_THAT_MAY_MOVE if hole in movable else _ANY_OTHER_PEG
            has_rested = senses.rest_before_change(hole) > times.chatter_window
            earlier = 0 if has_rested else self.unrest.get(hole, 0)
            unrest = earlier + (_A_PEG_FROM_NOWHERE if hole in from_nowhere else weight)
            self.unrest[hole] = min(unrest, _FAULTY)
            # A player may think with a peg for any time, and no pop is due meanwhile.
            is_flicker = unrest >= _FAULTY and hole not in movable
            if is_flicker or senses.chatters(hole, times.chatter_window):
                self.faults = self.faults.with_hole(hole, chatters=True)

    def explain(self, holes: Iterable[str]) -> None:
        """A move accounts for the changes of these holes."""
        for hole in holes:
            self.unrest.pop(hole, None)

    def may_be_flicker(self, fix: Difference | None, senses: Senses, since: int) -> bool:
        """Whether the one wrong hole was restless `since` then, and so may soon be right again."""
        if fix is None or fix.wrong != 1:
            return False
        return any(
            self.unrest.get(hole, 0) >= _SUSPECT and senses.changed_at(hole) >= since
            for hole in fix.holes - self.faults.ignored
        )

    def blame(self, wrong: Difference, senses: Senses, is_spilt: bool) -> None:
        is_spill = wrong.wrong >= SPILL or (is_spilt and not wrong.picture.new_game)
        self.faults = self.faults.blaming(wrong.lift | wrong.place, wrong.surplus, senses, is_spill)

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


class ButtonHealth(Struct):
    is_faulty: bool = False
    down_since: int | None = None
    # When it last chattered or was stuck. People will try it meanwhile, and that must not count.
    failed_at: int = NEVER
    # When each of the last few presses began, as long as they came too quickly to be pops.
    presses: tuple[int, ...] = ()

    @property
    def is_chattering(self) -> bool:
        return len(self.presses) > 1

    def note_press(self, length: int, times: Times, now: int) -> None:
        began, most = now - length, CHATTER_CHANGES // 2
        is_quick = self.presses and began < self.presses[-1] + times.double_pop
        self.presses = (*self.presses, began)[-most:] if is_quick else (began,)
        if len(self.presses) == most and now <= self.presses[0] + times.chatter_window:
            self.is_faulty, self.failed_at = True, now

    def note_release(self, now: int) -> None:
        if self.down_since is not None and now >= self.down_since + STUCK_BUTTON_MS:
            self.failed_at = now
        self.down_since = None

    def changes_at(self, times: Times) -> int:
        """When the fault will appear or clear, if the button stays as it is."""
        if self.down_since is None:
            return self.failed_at + times.chatter_recovery if self.is_faulty else FOREVER
        return FOREVER if self.is_faulty else self.down_since + STUCK_BUTTON_MS

    def check(self, times: Times, now: int) -> None:
        if now >= self.changes_at(times):
            self.is_faulty = not self.is_faulty

"""When a fix appears, and when it goes. What it asks for is the judgement's to say."""

from typing import Final

from msgspec import Struct

from troubleboard.config.times import FOREVER, Times
from troubleboard.referee.judgement import NEARLY_SET_UP, Judgement
from troubleboard.referee.pictures import Difference

# Someone who pops on a wrong board and then holds at once is pressing before the pop's refusal has
# shown the fix. A fix that appears this soon after the press counts as shown before it.
HOLD_GRACE_MS: Final = 400


class Fixes(Struct):
    shown_since: int | None = None
    alarms: int = 0
    # From a fix until the next roll, players are asked to check the holes that were touched.
    is_checking: bool = False

    def was_shown_before(self, pressed_at: int) -> bool:
        return self.shown_since is not None and self.shown_since <= pressed_at + HOLD_GRACE_MS

    def show(self, judgement: Judgement, now: int) -> None:
        """Show the fix at once, if the board needs one."""
        if self.shown_since is None and judgement.fix:
            self.shown_since = now
            self.is_checking = judgement.in_progress
            self.alarms += 1

    def hide(self) -> None:
        self.shown_since = None

    def follow(self, judgement: Judgement, steady_for: int, times: Times, now: int) -> None:
        """Show a fix once a wrong board has stood for long enough, and hide it when it is right."""
        if self.shown_since is not None:
            if judgement.fix is None:
                self.hide()
        elif steady_for >= min(times.fix_wrong, times.fix_missing, times.fix_counting):
            fix = judgement.fix
            if fix and steady_for >= _patience(judgement, fix, times):
                self.show(judgement, now)


def _patience(judgement: Judgement, fix: Difference, times: Times) -> int:
    if judgement.in_progress:
        if not judgement.is_spilt and judgement.hands.is_counting:
            return times.fix_counting
        is_no_mistake = fix.only_missing and not judgement.is_spilt and judgement.hands.is_thinking
    else:
        # Between games, people clear the board and fill the Homes in their own time.
        is_filling_a_home = any(count > 0 for count in fix.surplus.values())
        is_no_mistake = judgement.game is not None or fix.wrong > NEARLY_SET_UP or is_filling_a_home
    if is_no_mistake:
        return FOREVER
    return times.fix_missing if fix.only_missing else times.fix_wrong

"""What a press of the button does to the referee: a hold, a pop, or nothing."""

from enum import Enum, auto

from troubleboard.config.times import STUCK_BUTTON_MS
from troubleboard.referee.button import (
    BlameSensors,
    ChangePlayers,
    ClaimMove,
    Hold,
    ShowFix,
    meaning_of_hold,
)
from troubleboard.referee.fixes import HOLD_GRACE_MS
from troubleboard.referee.pops import PopRefusal
from troubleboard.referee.referee import Referee


class Held(Enum):
    """A hold is idle if it began on a right board, and had nothing to do."""

    IDLE = auto()
    BUSY = auto()


def hold_button(referee: Referee, length: int, sleeps_at: int, now: int) -> Held | None:
    """The button has been down this long. The lights were to go out at `sleeps_at`.

    It gives None unless the press has just reached a hold.
    """
    held = None
    button, health, pressed_at = referee.button, referee.button_health, now - length
    if health.down_since is None:
        button.is_waking = pressed_at >= sleeps_at
        health.is_faulty |= length >= STUCK_BUTTON_MS  # It was down before the board started.
    health.down_since = pressed_at
    if not health.is_faulty:
        button.held_since = pressed_at
        for hold in button.reach_holds(length, referee.settings.times):
            if not button.is_waking:
                held = _act_on_hold(referee, hold, pressed_at, now)
    return held


def release_button(referee: Referee, length: int, sleeps_at: int, now: int) -> Held | None:
    button, health = referee.button, referee.button_health
    held = hold_button(referee, length, sleeps_at, now)
    health.note_press(length, referee.settings.times, now)
    if health.is_faulty:
        if not health.is_chattering:  # Answering chatter would flood the log.
            referee.refuse_pop(PopRefusal.BUTTON, now)
    elif button.is_waking:
        referee.refuse_pop(PopRefusal.ASLEEP, now)
    elif not button.hold:
        referee.pop(now)
    referee.drop_press(now)
    return held


def _act_on_hold(referee: Referee, hold: Hold, pressed_at: int, now: int) -> Held:
    fixes, game = referee.fixes, referee.game
    is_right = referee.judgement.fix is None or referee.judgement.is_packed_away
    was_right = is_right and referee.steady_since <= pressed_at + HOLD_GRACE_MS
    was_told_to_move = (
        referee.button.last_refusal is PopRefusal.MOVE_OWED
        and referee.moments.refused >= referee.steady_since
    )
    was_fix_shown = fixes.was_shown_before(pressed_at)
    match meaning_of_hold(hold, referee.judgement, was_fix_shown, was_told_to_move):
        case ShowFix():
            fixes.show(referee.judgement, now)
        case ClaimMove(move):
            referee.claimed = move
            fixes.show(referee.judgement, now)
        case BlameSensors(wrong):
            referee.health.blame(wrong, referee.senses, referee.colours.is_spilt)
            referee.colours = referee.colours.forgotten()
        case ChangePlayers(changes):
            referee.record(*changes)
    if picture := referee.judgement.vouched_for:
        referee.adopt(picture, now)
    is_unchanged = referee.game is game and referee.claimed is None
    return Held.IDLE if was_right and is_unchanged else Held.BUSY

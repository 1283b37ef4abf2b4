"""Where a pop or a hold goes: to the chooser, to a move on offer, or to the referee."""

from collections.abc import Sequence

from troubleboard.config.keys import with_words
from troubleboard.game.events import Chose
from troubleboard.referee.pops import PopRefusal
from troubleboard.table.chooser import (
    OFF_WAITS_MS,
    Chooser,
    LastChoice,
    change_of_players,
    settings_for,
)
from troubleboard.table.dome import Gesture
from troubleboard.table.preferences import prefer
from troubleboard.table.table import Table


def answer(table: Table, gestures: Sequence[Gesture], pressed_at: int) -> None:
    """Pass on what the dome has made of a press."""
    referee, now = table.referee, table.now
    for gesture in gestures:
        match gesture:
            case Gesture.POP:
                pop(table, pressed_at)
            case Gesture.HOLD | Gesture.LONG_HOLD:
                was_right = referee.was_right_at(pressed_at, now)
                referee.hold(gesture is Gesture.LONG_HOLD, pressed_at, now)
                opened = table.chooser or Chooser(now, referee.senses.full)
                is_closing = opened.offers and opened.opened_at <= pressed_at
                table.chooser = opened if was_right and not is_closing else None
            case Gesture.WAKING:
                referee.refuse_pop(PopRefusal.ASLEEP, now)
            case Gesture.UNTRUSTED:
                referee.refuse_pop(PopRefusal.BUTTON, now)
    if table.chooser and not table.has_sensors and pressed_at < table.chooser.opened_at:
        table.chooser = table.chooser.held_until(now)
    if not table.dome.is_faulty:
        table.touch()


def pop(table: Table, pressed_at: int) -> None:
    """What is offered in turn is taken as it was when the dome went down."""
    chooser, referee, table.chooser = table.chooser, table.referee, None
    menu = chooser.menu(referee, referee.verdict(table.now), pressed_at) if chooser else None
    if chooser and menu and menu.selected:
        _take(table, menu.selected)
        table.close_chooser(chooser)
    elif move := table.light_pegs.offered(referee.game, pressed_at):
        referee.record(Chose(move))
    else:
        referee.pop(table.now)


def _take(table: Table, choice: str) -> None:
    referee, now = table.referee, table.now
    if choice == "off":
        table.off_at = now + OFF_WAITS_MS
        return
    table.chosen = LastChoice(choice, now, choice != "takeback" or table.can_take_back)
    if choice == "takeback":
        table.take_back()
    elif choice == "new":
        referee.put_away()
    at_start = with_words(table.configured, table.typed.words)
    settings = settings_for(choice, referee.settings, at_start, table.has_sensors)
    prefer(table, settings, seats_now=not choice.endswith("=nobody"))
    if not table.has_sensors and (change := change_of_players(choice, referee.game)):
        referee.record(change)

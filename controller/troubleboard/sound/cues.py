"""Which effects answer a change of the view."""

from collections.abc import Iterator

from troubleboard.referee.pops import PopRefusal
from troubleboard.rules.moves import counted_holes
from troubleboard.table.view import View


def effects_between(old: View, new: View) -> Iterator[str]:
    if new.moments.rolled > old.moments.rolled:
        yield "pop"
    if new.moments.won > old.moments.won:
        yield "win"
    elif new.moments.captured > old.moments.captured:
        yield "capture"
    if new.chosen != old.chosen:
        yield "right"
    elif new.refusals > old.refusals and new.last_refusal is not PopRefusal.ASLEEP:
        yield "refusal"
    elif new.menu:
        yield from _in_the_chooser(old, new)
    elif new.alarms > old.alarms:
        yield "fix"
    elif old.fix and not new.fix and not new.rolling:
        yield "right"
    elif count := _hole_counted(old, new):
        yield f"count{count}"


def _in_the_chooser(old: View, new: View) -> Iterator[str]:
    if old.menu is None:
        yield "chooser"
    elif new.menu and new.menu.selected not in (None, old.menu.selected):
        yield "count3"


def _hole_counted(old: View, new: View) -> int | None:
    """Which hole of its way, from 1, the peg in hand has just touched."""
    roll, move = new.game and new.game.open_roll, new.in_hand or old.in_hand
    if not roll or not roll.die or not move or new.fix or move not in roll.moves:
        return None
    way, touched = [*counted_holes(roll.turn, move, roll.die), move.target], new.full - old.full
    return next((count for count, hole in enumerate(way, start=1) if hole in touched), None)

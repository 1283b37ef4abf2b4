"""Which effects answer a change of the view. Their sounds are the theme's."""

from collections.abc import Iterator

from troubleboard.config.times import NEVER
from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.game.moments import moment_of_last_move
from troubleboard.referee.pops import PopRefusal
from troubleboard.rules.moves import counted_holes
from troubleboard.table.view import View


def effects_between(old: View, new: View) -> Iterator[str]:
    if new.last_at.rolled > old.last_at.rolled:
        yield "pop"
    if new.last_at.won > old.last_at.won:
        yield "placed" if old.game and old.game.places else "win"
    elif new.last_at.captured > old.last_at.captured:
        yield "capture"
    elif new.game and new.last_at.moved != NEVER:
        yield from _for_a_move(old, new, new.game)
    if (
        old.rolling
        and not new.rolling
        and new.game
        and new.game.phase == "move"
        and new.game.die == 6
    ):
        yield "six"
    if new.chosen != old.chosen:
        yield "right"
    elif new.refusals.count > old.refusals.count and new.refusals.last is not PopRefusal.ASLEEP:
        yield "refusal"
    elif new.menu:
        yield from _in_the_chooser(old, new)
    elif new.alarms > old.alarms:
        yield "fix"
    elif old.fix and not new.fix and not new.rolling:
        yield "right"
    elif count := _hole_counted(old, new):
        yield f"count{count}"


def _for_a_move(old: View, new: View, game: Game) -> Iterator[str]:
    """These wait until the move is shown, since only the game after it can tell."""
    if new.step > old.step and isinstance(new.last_step, events.Moved) and not new.celebrating:
        moment = moment_of_last_move(game)
        if moment and moment.kind in ("in_finish", "freed"):
            yield moment.kind


def _in_the_chooser(old: View, new: View) -> Iterator[str]:
    if old.menu is None:
        yield "chooser"
    elif new.menu and new.menu.selected not in (None, old.menu.selected):
        yield "count3"


def _hole_counted(old: View, new: View) -> int | None:
    """Which hole of its way, from 1, a light peg or the peg in hand has just touched."""
    if new.steps > old.steps:
        return new.steps
    roll, move = new.game and new.game.open_roll, new.verdict.in_hand or old.verdict.in_hand
    if not roll or not roll.die or not move or new.fix or move not in roll.moves:
        return None
    way, touched = [*counted_holes(roll.turn, move, roll.die), move.target], new.full - old.full
    return next((count for count, hole in enumerate(way, start=1) if hole in touched), None)

"""The unfinished game to which a takeback returns, until the game after it has had a move."""

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.table.shown import ShownGame


def set_aside_after(
    change: Change, set_aside: tuple[Event, ...], before: ShownGame
) -> tuple[Event, ...]:
    match change:
        case events.Moved() | events.Reopened() | events.Started(rolloff=False):
            return ()
        case events.Started() | events.Abandoned():
            game = before.whole_game
            # After two accidents in a row, it is the game before the first that people want back.
            if game and game.is_unfinished and not set_aside:
                ending = (change,) if isinstance(change, events.Abandoned) else ()
                return before.whole_history + ending
    return set_aside

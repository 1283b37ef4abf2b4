"""The simulator's own hand, which moves a computer player's pegs so that a game can be watched."""

from collections.abc import Iterator
from typing import Final

from troubleboard.rules import Colour
from troubleboard.rules.holes import HOME_COLOUR, HOME_HOLES
from troubleboard.sim.stage import Stage

_TIME_TO_LOOK_MS: Final = 500


def is_needed(stage: Stage) -> bool:
    game = stage.daemon.table.view.game
    owes_a_move = bool(game and game.is_computers_turn and game.moves)
    return (
        owes_a_move and stage.is_powered and not stage.is_playing_back and stage.daemon.is_at_rest
    )


def make_the_move(stage: Stage) -> Iterator[int]:
    """Like any player, it holds the button after a move onto a faulty hole."""
    table = stage.daemon.table
    game = table.view.game
    if game is None or not game.moves:
        return
    source, target, victim = game.moves[0]
    pegs = stage.pegs.on_board

    def home_hole(colour: Colour, full: bool) -> str | None:
        return next((hole for hole in HOME_HOLES[colour] if (hole in pegs) == full), None)

    origin = home_hole(game.turn, full=True) if source in HOME_COLOUR else source
    refuge = home_hole(victim, full=False) if victim else None
    if origin not in pegs or (target in pegs) != bool(refuge):
        yield _TIME_TO_LOOK_MS  # Faulty sensors hide pegs that are not where the game has them.
        return
    if refuge:
        yield from stage.do_lift(target)
        yield from stage.do_place(refuge, victim)
    yield from stage.do_lift(origin)
    yield _TIME_TO_LOOK_MS
    yield from stage.do_place(target, game.turn)
    if target in table.referee.health.faults.ignored:
        yield from stage.do_hold(table.view.settings.times.hold)

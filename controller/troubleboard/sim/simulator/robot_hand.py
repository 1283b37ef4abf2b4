"""The simulator's own hand, which moves a computer player's pegs so that a game can be watched.

What it has left to do is kept with the pegs, so that it finishes a move after a restart.
"""

from collections.abc import Iterator
from typing import Final

from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.sim.script.pegs import Carry, Pegs
from troubleboard.sim.script.stage import FIRST_PACE_MS, Stage

_TIME_TO_LOOK_MS: Final = 500


def is_needed(stage: Stage) -> bool:
    view = stage.daemon.table.view
    game, capture = view.game, view.verdict.capture_by_light
    if not game or not stage.is_powered or stage.is_playing_back:
        return False
    if capture:
        return capture.captures in game.seating.computers and capture.target in stage.pegs.on_board
    return game.is_computers_turn and bool(game.real_moves) and stage.daemon.is_at_rest


def make_the_move(stage: Stage) -> Iterator[int]:
    view, pegs = stage.daemon.table.view, stage.pegs
    game, capture = view.game, view.verdict.capture_by_light
    if game is None or not (capture or game.real_moves):
        return
    source, target, victim = capture or game.real_moves[0]
    origin = pegs.home_hole(game.turn, full=True) if source in HOME_COLOUR else source
    refuge = pegs.home_hole(victim, full=False) if victim else None
    if not (capture or origin in pegs.on_board) or (target in pegs.on_board) != bool(refuge):
        yield _TIME_TO_LOOK_MS  # Faulty sensors hide pegs that are not where the game has them.
        return
    pegs.computers_move = [Carry(target, refuge)] if refuge else []
    if origin and not capture:
        pegs.computers_move.append(Carry(origin, target))
    yield from finish_the_move(stage)


def finish_the_move(stage: Stage) -> Iterator[int]:
    """Carry the pegs. Like any player, it holds the button after landing on a faulty hole."""
    pegs = stage.pegs
    # A script on screen may set up another board meanwhile.
    while pegs is stage.pegs and pegs.computers_move:
        carry = pegs.computers_move[0]
        if carry.peg is None and carry.source in pegs.on_board:
            carry.peg = pegs.on_board.pop(carry.source)
            stage.board.set_peg(carry.source, False)
            yield FIRST_PACE_MS + (0 if pegs.computers_move[1:] else _TIME_TO_LOOK_MS)
            continue
        _put_down(pegs)
        stage.board.set_peg(carry.target, carry.target in pegs.on_board)
        yield FIRST_PACE_MS
        table = stage.daemon.table
        if not pegs.computers_move and carry.target in table.referee.faults.ignored:
            yield from stage.do_hold(table.view.settings.times.hold)


def _put_down(pegs: Pegs) -> None:
    """Land the peg that is being carried, or hand it over if somebody has filled its hole."""
    carry = pegs.computers_move.pop(0)
    if carry.peg and carry.target in pegs.on_board:
        pegs.hand.append((carry.peg, carry.source))
    elif carry.peg:
        pegs.on_board[carry.target] = carry.peg

"""Moves told by counting, for a player who cannot see the lights well, and the coach's reasons."""

from collections.abc import Iterator
from typing import Final, Literal

from troubleboard.game.game import Game
from troubleboard.game.moments import enters_finish
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.rules import Colour, Move, Position, after, legal_moves, side_of
from troubleboard.rules.holes import AT_HOME, FIRST_SLOT, HOME, PROGRESS, SEAT
from troubleboard.table.view import View

Merit = Literal["inFinish", "capture", "escape", "entry"]

_FURTHEST_MISCOUNT: Final = 6


def counted_moves(view: View, game: Game, occasion: object) -> Iterator[Prompt]:
    """Which pegs can move, or which one a computer has chosen."""
    player = game.turn
    if game.is_computers_turn:
        if game.chosen:
            yield Prompt("count.chosen", _which_peg(player, game.chosen), occasion=occasion)
    elif view.offered:
        progress = PROGRESS[player][view.offered.source]
        rank = (
            "home" if progress == AT_HOME else game.position.pegs[SEAT[player]].index(progress) + 1
        )
        yield Prompt(f"count.offered.{rank}", {}, "count", (occasion, view.offered))
    elif view.settings.hints_for(player) != "none" and not game.light_is_to_move:
        for move in game.moves:
            values = _which_peg(player, move)
            if move.captures:
                values["victim"] = move.captures
            key = "count.movable.capture" if move.captures else "count.movable"
            yield Prompt(key, values, f"count.{move.source}", occasion)
        if (best := view.advice.best) and len(game.moves) > 1:
            yield Prompt("count.best", _which_peg(player, best), occasion=occasion)


def counted_fix(colour: Colour, source: str, target: str, occasion: object) -> Iterator[Prompt]:
    """How far a peg is from where it belongs, if that is a few holes along its own way."""
    stands, belongs = (PROGRESS[colour].get(hole, AT_HOME) for hole in (source, target))
    if AT_HOME not in (stands, belongs) and 0 < abs(stands - belongs) <= _FURTHEST_MISCOUNT:
        key = "count.back" if stands > belongs else "count.on"
        yield Prompt(key, {"holesOff": abs(stands - belongs)}, "count.fix", (occasion, source))


def merit_of(move: Move, game: Game) -> Merit | None:
    """What is plainly good about a move. The coach's network gives no reasons of its own."""
    assert game.die
    if enters_finish(game.turn, move):
        return "inFinish"
    if move.captures:
        return "capture"
    if move.source == HOME[game.turn]:
        return "entry"
    moved = after(game.position, game.die, move, game.rules)
    was_in_reach = move.source in _in_reach_of_rivals(game.position, game)
    return (
        "escape" if was_in_reach and move.target not in _in_reach_of_rivals(moved, game) else None
    )


def _in_reach_of_rivals(position: Position, game: Game) -> set[str]:
    rivals = set(position.unfinished).difference(side_of(game.turn, game.rules))
    return {
        move.target
        for rival in rivals
        for die in range(1, 7)
        for move in legal_moves(position.with_turn(rival), die, game.rules)
    }


def _which_peg(colour: Colour, move: Move) -> Values:
    progress = PROGRESS[colour][move.source]
    if progress >= FIRST_SLOT:
        return {"whichPeg": "finish", "slot": progress - FIRST_SLOT + 1}
    which = {AT_HOME: "home", 0: "start", 1: "next"}.get(progress, "track")
    return {"whichPeg": which, "distance": progress}

"""What a good host would notice in a game. It is worked out from the game, and is never stored."""

from functools import lru_cache
from itertools import takewhile
from typing import Final, Literal, NamedTuple

from troubleboard.game.game import Game
from troubleboard.rules import Colour, Move, Position, after, legal_moves, side_has_finished
from troubleboard.rules.holes import FIRST_SLOT, HOME, LANE, PROGRESS, ROUTE, SEAT

LONG_WAIT: Final = 5  # pops in a row with no move
# Steps. Before this, the lead changes with almost every move and means nothing.
_LEAD_WORTH_TAKING: Final = 20


class Moment(NamedTuple):
    """`other` is the player whose peg was captured, or nearly so."""

    kind: Literal["revenge", "capture", "in_finish", "freed", "lead", "near_miss"]
    player: Colour
    move: Move
    other: Colour | None = None


class WinningPop(NamedTuple):
    die: int
    move: Move


@lru_cache(maxsize=1)
def moment_of_last_move(game: Game) -> Moment | None:
    """The most notable thing about the move of the last pop, if that has been made."""
    pop, before = game.last_pop, game.before_last_move
    if pop is None or pop.move is None or before is None:
        return None
    player, move = pop.colour, pop.move
    if victim := move.captures:
        kind: Literal["revenge", "capture"] = "revenge" if _avenges(before, victim) else "capture"
        return Moment(kind, player, move, victim)
    if enters_finish(player, move):
        return Moment("in_finish", player, move)
    # The game before the move has the pop that is being played, which has no move yet.
    if move.source == HOME[player] and pops_without_a_move(before, player) > LONG_WAIT:
        return Moment("freed", player, move)
    if not game.rules.partners and _takes_the_lead(player, before.position, game.position):
        return Moment("lead", player, move)
    if spared := _just_ahead(player, move, game):
        return Moment("near_miss", player, move, spared)
    return None


@lru_cache(maxsize=1)
def winning_pops(game: Game) -> dict[Colour, WinningPop]:
    """Those who are one number from winning, while a pop is awaited."""
    if game.phase != "pop" or game.places:
        return {}
    found = {colour: _winning_pop(game, colour) for colour in game.position.unfinished}
    return {colour: pop for colour, pop in found.items() if pop}


def _winning_pop(game: Game, colour: Colour) -> WinningPop | None:
    position = game.position if colour == game.turn else game.position.with_turn(colour)
    if position.to_go(colour) != 1:
        return None
    for die in range(1, 7):
        for move in legal_moves(position, die, game.rules):
            if side_has_finished(after(position, die, move, game.rules), colour, game.rules):
                return WinningPop(die, move)
    return None


def pops_without_a_move(game: Game, colour: Colour) -> int:
    """How many of a player's latest pops have moved no peg."""
    own = (pop for pop in game.pops() if pop.colour == colour)
    return sum(1 for _ in takewhile(lambda pop: pop.move is None, own))


def sixes_in_a_row(game: Game) -> int:
    """Of the player who popped last."""
    in_a_row = takewhile(lambda pop: pop.die == 6 and pop.colour == game.roller, game.pops())
    return sum(1 for _ in in_a_row)


def enters_finish(colour: Colour, move: Move) -> bool:
    return move.target in LANE[colour] and move.source not in LANE[colour]


def _avenges(before: Game, victim: Colour) -> bool:
    """Whether the victim made the last capture between the two."""
    for pop in before.pops():
        if pop.move and {pop.colour, pop.move.captures} == {before.turn, victim}:
            return pop.colour == victim
    return False


def _takes_the_lead(player: Colour, before: Position, now: Position) -> bool:
    best_rival = max((_steps(now, c) for c in now.colours if c != player), default=0)
    is_passed = _steps(before, player) <= best_rival < _steps(now, player)
    return is_passed and best_rival >= _LEAD_WORTH_TAKING and not now.finished


def _steps(position: Position, colour: Colour) -> int:
    return sum(peg + 1 for peg in position.pegs[SEAT[colour]])


def _just_ahead(player: Colour, move: Move, game: Game) -> Colour | None:
    """The rival whose peg one more hole would have reached."""
    beyond = PROGRESS[player][move.target] + 1
    if move.source == HOME[player] or beyond >= FIRST_SLOT:
        return None
    hole = ROUTE[player][beyond]
    owner = game.owners.get(hole)
    if owner is None or owner == player or (game.rules.safe_start and ROUTE[owner][0] == hole):
        return None
    return owner

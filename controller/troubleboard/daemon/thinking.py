"""The listener that thinks for computer players and the coach."""

from collections.abc import Callable
from random import Random

from troubleboard import players
from troubleboard.daemon.delivery import Listener
from troubleboard.game.game import Game
from troubleboard.rules import Move
from troubleboard.table.coaching import Advice
from troubleboard.table.commands import Advise, Choose
from troubleboard.table.notices import AdviceWanted, ChoiceWanted, Notice, Request
from troubleboard.table.table import Command
from troubleboard.table.view import View


class ThinkingListener(Listener):
    hears = (ChoiceWanted, AdviceWanted)

    def __init__(self, send: Callable[[Command], None]) -> None:
        self._send = send

    def hear(self, notice: Notice | Request, view: View) -> None:
        match notice:
            case ChoiceWanted(game, revision) if move := _choose(game):
                self._send(Choose(move, revision))
            case AdviceWanted(game, revision):
                self._send(Advise(_advise(game), revision))


def _choose(game: Game) -> Move | None:
    level = game.seating.computers[game.turn]
    # Seeded by the game, so that a script plays out the same way every time.
    random = Random(f"{game.position} {game.die} {game.events}")
    return players.choose(level, game.position, game.die or 0, game.rules, random)


def _advise(game: Game) -> Advice:
    die = game.die if game.phase == "move" else None
    ranked = players.rank(game.position, die, game.rules) if die else []
    best = ranked[0].move if ranked and not game.is_computers_turn else None
    return Advice(best, players.chances(game.position, game.rules, die))

"""The listener that thinks for computer players and the coach."""

import logging
from collections.abc import Callable
from random import Random
from typing import cast

from troubleboard import players
from troubleboard.computers.own_players import OwnPlayers, PlayerError
from troubleboard.game.events import is_own_player
from troubleboard.game.game import Game
from troubleboard.rules import Move
from troubleboard.table.coaching import Advice
from troubleboard.table.commands import Advise, DecideMove
from troubleboard.table.listener import Listener
from troubleboard.table.notices import AdviceWanted, MoveWanted, Notice, Request
from troubleboard.table.table import Command
from troubleboard.table.view import View

_log = logging.getLogger(__name__)


class ThinkingListener(Listener):
    hears = (MoveWanted, AdviceWanted)
    may_wait = True

    def __init__(self, send: Callable[[Command], None], own_players: OwnPlayers) -> None:
        self._send, self._own_players = send, own_players

    def hear(self, notice: Notice | Request, view: View) -> None:
        match notice:
            case MoveWanted(game, revision) if move := self._choose(game):
                self._send(DecideMove(move, revision))
            case AdviceWanted(game, revision):
                self._send(Advise(_advise(game), revision))

    def _choose(self, game: Game) -> Move | None:
        player, roll = game.seating.computers[game.turn], (game.position, game.die or 0, game.rules)
        if is_own_player(player):
            try:
                return self._own_players.choose(player, *roll)
            except PlayerError as error:
                _log.warning("%s; %s plays normal for this move", error, game.turn)
                player = "normal"
        # Seeded by the game, so that a script plays out the same way every time.
        random = Random(f"{game.position} {game.die} {game.event_count}")
        return players.choose(cast(players.Level, player), *roll, random)


def _advise(game: Game) -> Advice:
    die = game.die if game.phase == "move" else None
    ranked = players.rank(game.position, die, game.rules) if die else []
    best = ranked[0].move if ranked and not game.is_computers_turn else None
    return Advice(best, players.chances(game.position, game.rules, die))

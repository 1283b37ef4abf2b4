"""Makers' own players. Only one that the owner has named is ever imported.

A game from a store, a report or a request may name any function, and that runs nothing.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from troubleboard.errors import ExplainedError
from troubleboard.game.events import is_own_player
from troubleboard.rules import HouseRules, Move, Position

if TYPE_CHECKING:
    from troubleboard.daemon.player_process import PlayerProcess


class PlayerError(ExplainedError):
    """A maker's player has not given a legal move. `traceback` is its own, if it raised."""

    def __init__(self, cause: str, remedy: str = "", traceback: str = "") -> None:
        super().__init__(cause, remedy)
        self.traceback = traceback


class OwnPlayers:
    """`seed` is for the `random` module, as each player sees it."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._admitted: dict[str, PlayerProcess] = {}

    def admit(self, players: Iterable[str]) -> None:
        """Levels are passed over. Raises SettingError for a player that does not load."""
        for name in players:
            if is_own_player(name) and name not in self._admitted:
                from troubleboard.daemon.player_process import PlayerProcess

                self._admitted[name] = PlayerProcess(name, self._seed)

    def choose(self, name: str, position: Position, die: int, rules: HouseRules) -> Move:
        """For a roll that has a legal move. Raises PlayerError."""
        if name not in self._admitted:
            raise PlayerError(f"{name} is not named by --computer or the configuration")
        return self._admitted[name].choose(position, die, rules)

    def close(self) -> None:
        for player in self._admitted.values():
            player.close()

"""Computer players and the coach at the table. They think beside the scan loop, never in it."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from random import Random
from typing import Final, Generic, NamedTuple, TypeVar

from troubleboard import players
from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.referee.referee import FOREVER, Referee
from troubleboard.rules import Colour, Move

_T = TypeVar("_T")


class _Thought(Generic[_T]):
    """One answer about the latest game that was asked about."""

    def __init__(self, think: Callable[[Game], _T], in_background: bool) -> None:
        self._think = think
        self._thread = ThreadPoolExecutor(1, "thinking") if in_background else None
        self._game: Game | None = None
        self._answer: Future[_T] = Future()

    def about(self, game: Game) -> _T | None:
        """None until it is ready."""
        if game is not self._game:
            self._game = game
            if self._thread:
                self._answer = self._thread.submit(self._think, game)
            else:
                self._answer = Future()
                self._answer.set_result(self._think(game))
        return self._answer.result() if self._answer.done() else None


class ComputerSeats:
    def __init__(self, referee: Referee, in_background: bool) -> None:
        self._referee = referee
        self._choice = _Thought(_choose, in_background)

    def next_pop(self, now: int) -> int:
        """When the computer's pause ends; FOREVER if it is not its pop."""
        referee, game = self._referee, self._referee.game
        if not game or not game.is_computers_turn or game.phase not in ("rolloff", "pop"):
            return FOREVER
        since = max(referee.steady_since, referee.view(now).moments.rolled)
        return since + referee.times.computer_pause

    def step(self, now: int) -> None:
        referee, game = self._referee, self._referee.game
        if not game or not game.is_computers_turn:
            return
        if game.phase == "move":
            if game.chosen is None and (move := self._choice.about(game)):
                referee.command(events.Chose(move), now)
        elif now >= self.next_pop(now) and referee.is_at_rest(now):
            referee.pop(now)


class Advice(NamedTuple):
    best: Move | None = None
    chances: Mapping[Colour, float] = {}


NO_ADVICE: Final = Advice()


class Coach:
    def __init__(self, in_background: bool) -> None:
        self._advice = _Thought(_advise, in_background)
        self._last = NO_ADVICE

    def advice(self, game: Game | None) -> Advice:
        if game is None or game.phase not in ("pop", "move"):
            self._last = NO_ADVICE
        else:
            # The old chances stand in for the moment that the new ones take, but never the move.
            self._last = self._advice.about(game) or Advice(None, self._last.chances)
        return self._last


def _choose(game: Game) -> Move | None:
    level = game.seating.computers[game.turn]
    # Seeded by the game, so that a report replays to the same choice.
    random = Random(f"{game.position} {game.die} {game.events}")
    return players.choose(level, game.position, game.die or 0, game.rules, random)


def _advise(game: Game) -> Advice:
    die = game.die if game.phase == "move" else None
    ranked = players.rank(game.position, die, game.rules) if die else []
    best = ranked[0].move if ranked and not game.is_computers_turn else None
    return Advice(best, players.chances(game.position, game.rules, die))

"""The coach's advice, which arrives a moment after the position that it is about."""

from typing import Final

from msgspec import Struct

from troubleboard.game.game import Game
from troubleboard.rules import Colour, Move
from troubleboard.table.notices import AdviceWanted


class Advice(Struct, frozen=True):
    best: Move | None = None
    chances: dict[Colour, float] = {}


NO_ADVICE: Final = Advice()


class Coaching(Struct):
    advice: Advice = Advice()
    asked_about: int | None = None

    def follow(self, game: Game | None, revision: int, is_on: bool) -> AdviceWanted | None:
        """Drop advice that no longer fits the game on show, and ask for more."""
        if not is_on or game is None or game.phase not in ("pop", "move"):
            self.advice, self.asked_about = NO_ADVICE, None
        elif revision != self.asked_about:
            # The old chances stay up meanwhile, but the old best move would now mislead.
            self.advice, self.asked_about = Advice(None, self.advice.chances), revision
            return AdviceWanted(game, revision)
        return None

    def accept(self, advice: Advice, revision: int) -> None:
        if revision == self.asked_about:
            self.advice = advice

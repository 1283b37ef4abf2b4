"""What a player's hands are in the middle of, on a board that matches no picture yet."""

from collections.abc import Sequence

from troubleboard.game.game import Game
from troubleboard.referee.faults import Faults
from troubleboard.referee.pictures import Picture, SensedPicture
from troubleboard.referee.senses import Senses
from troubleboard.rules import Colour, Move
from troubleboard.rules.holes import HOME, HOME_COLOUR
from troubleboard.rules.moves import counted_holes


class Hands:
    def __init__(
        self,
        game: Game | None,
        pictures: Sequence[Picture],
        sensed: SensedPicture,
        senses: Senses,
        faults: Faults,
    ) -> None:
        self._game, self._pictures, self._sensed = game, pictures, sensed
        self._senses, self._faults = senses, faults
        self._roll = game.open_roll if game and not game.awaits_restoring else None
        # The move of the one movable peg that is off its hole.
        self.move = self._move_in_hand()

    @property
    def is_thinking(self) -> bool:
        """Whether all that is missing is one movable peg, in the hand of its player."""
        move = self.move
        if move is None or self._sensed.difference(self._before_the_move).wrong != 1:
            return False
        touched = move.target in self._senses.disturbed
        return not (move.captures and touched and self._senses.has_landed(move))

    @property
    def is_counting(self) -> bool:
        """Whether the only wrong thing is the moving peg, at rest on its way."""
        move, roll = self.move, self._roll
        if move is None or roll is None or roll.die is None:
            return False
        wrong = self._sensed.difference(self._before_the_move)
        victims = {move.captures: 1} if move.target in wrong.place else {}
        return (
            len(wrong.lift) == 1
            and wrong.lift.issubset(counted_holes(roll.turn, move, roll.die))
            and wrong.place <= {move.source, move.target}
            and wrong.surplus in ({}, victims)
            and not wrong.miscoloured
            and self._sensed.may_hold(min(wrong.lift), roll.turn)
        )

    @property
    def is_moving(self) -> bool:
        """Whether a legal move has begun, and lacks nothing but pegs that have yet to land."""
        if self.move and self._sensed.difference(self._before_the_move).only_missing:
            return True
        return any(map(self._is_capturing, self._pictures))

    @property
    def victim(self) -> Colour | None:
        """The colour of a peg that is being captured and has yet to reach its Home."""
        game, in_hand = self._game, self.move
        if game is None:
            return None
        for move in [in_hand] if in_hand and game.phase == "move" else game.moves:
            begun = move == in_hand or move.target not in self._senses.full
            colour = move.captures
            if colour and begun and self._sensed.homes[colour][0] <= game.position.at_home(colour):
                return colour
        return None

    @property
    def _before_the_move(self) -> Picture:
        return next(picture for picture in self._pictures if picture.move_is_owed)

    def _is_capturing(self, picture: Picture) -> bool:
        move = picture.move
        if move is None or not move.captures or move.target not in self._senses.seen_empty:
            return False
        wrong = self._sensed.difference(picture)
        crowded = {HOME[colour] for colour, count in wrong.surplus.items() if count > 0}
        return wrong.lift | crowded <= {move.source} and not wrong.miscoloured

    def _move_in_hand(self) -> Move | None:
        roll = self._roll
        if roll is None:
            return None
        lifted = [move for move in roll.moves if self._is_lifted(move.source, roll)]
        if len(lifted) != 1:
            return None
        is_made = roll is not self._game and not self._sensed.difference(self._pictures[0]).place
        return None if is_made else lifted[0]

    def _is_lifted(self, source: str, roll: Game) -> bool:
        if source in HOME_COLOUR:
            return self._sensed.homes[roll.turn][1] < roll.position.at_home(roll.turn)
        return source not in self._senses.full and source not in self._faults.ignored

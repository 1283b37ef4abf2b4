"""What a player's hands are in the middle of, on a board that matches no picture yet."""

from collections.abc import Sequence
from functools import cached_property
from typing import Final

from troubleboard.game.game import Game
from troubleboard.referee.belief import NOWHERE, Peg
from troubleboard.referee.pictures import Picture, SensedPicture
from troubleboard.rules import Colour, Move
from troubleboard.rules.holes import HOME, HOME_COLOUR, PLACE, PROGRESS
from troubleboard.rules.moves import counted_holes

# A peg this few holes from its target has been miscounted.
NEAR: Final = 2


class Hands:
    def __init__(
        self, game: Game | None, pictures: Sequence[Picture], sensed: SensedPicture
    ) -> None:
        self._game, self._pictures, self._sensed = game, pictures, sensed
        self._full, self._belief = sensed.senses.full, sensed.belief
        self._roll = game.open_roll if game and not game.awaits_restoring else None
        # The move of the one movable peg that is off its hole.
        self.move = self._move_in_hand()

    @property
    def move_as_played(self) -> Move | None:
        """That move as the game has it, with any light peg that it captures."""
        roll = self._roll
        return next((m for m in roll.moves if roll.by_hand(m) == self.move), None) if roll else None

    @property
    def is_thinking(self) -> bool:
        """Whether all that is missing is one movable peg, in the hand of its player."""
        move = self.move
        if move is None or self._sensed.difference(self._before_the_move).wrong != 1:
            return False
        on_target = self._belief.pegs.get(move.target)
        return not (move.captures and on_target and move.source in on_target.origins)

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
        return self.is_capturing

    @property
    def is_capturing(self) -> bool:
        return any(map(self._is_capturing, self._pictures)) or self.is_clearing_the_way

    @property
    def is_clearing_the_way(self) -> bool:
        """Whether all that is wrong is that the real victim of a light peg has left early."""
        game = self._game
        if not (game and game.light_is_to_move and len(game.moves) == 1):
            return False
        _, target, victim = game.by_hand(game.moves[0])
        if not victim:
            return False
        wrong = self._sensed.difference(self._pictures[0])
        is_only_its_peg = wrong.place == {target} and wrong.surplus in ({}, {victim: 1})
        return is_only_its_peg and not (wrong.lift or wrong.miscoloured)

    @property
    def victim(self) -> Colour | None:
        """The colour of a peg that is being captured and has yet to reach its Home."""
        game, in_hand = self._game, self.move
        if game is None:
            return None
        for move in [in_hand] if in_hand and game.phase == "move" else game.real_moves:
            begun = move == in_hand or self._is_lifted(move.target, game)
            colour = move.captures
            if colour and begun and self._sensed.homes[colour][0] <= game.position.at_home(colour):
                return colour
        return None

    def have_begun(self, picture: Picture) -> bool:
        """Whether they are on their way to a move, or back from the last one, and no more."""
        game = self._game
        if game is None or game.phase == "move":
            return bool(game and picture.move and self._have_begun(picture.move, game.turn))
        last = game.last_move
        return bool(last and not picture.move and self._are_taking_back(game.by_hand(last)))

    @cached_property
    def _displaced(self) -> list[tuple[str | None, Peg]]:
        """The pegs that may not stand where they stood, each with its hole, or None for the air."""
        position, suspected = self._pictures[0], self._sensed.faults.suspected

        def is_in_place(hole: str, peg: Peg) -> bool:
            is_right_colour = peg.colours == {position.colour_in(hole)}
            is_no_newcomer = hole not in HOME_COLOUR or PLACE[hole] in peg.origins
            return peg.origins == {PLACE[hole]} or (is_right_colour and is_no_newcomer)

        return [
            *((None, peg) for peg in (*self._belief.air, self._belief.loose) if peg),
            *(
                (hole, peg)
                for hole, peg in self._belief.pegs.items()
                if hole not in suspected and not is_in_place(hole, peg)
            ),
        ]

    def _have_begun(self, move: Move, colour: Colour) -> bool:
        def is_the_mover(hole: str | None, peg: Peg) -> bool:
            if hole == move.target:
                return peg.may_be_from(move.source)  # Its source may be stuck.
            steps = PROGRESS[colour]
            is_near = hole is None or (
                hole in steps and abs(steps[hole] - steps[move.target]) <= NEAR
            )
            return is_near and move.source in peg.origins

        def is_its_victim(hole: str | None, peg: Peg, movers_hole: str | None) -> bool:
            if move.captures and peg.may_be_from(move.target):
                return True
            is_sent_home = hole is None or HOME_COLOUR.get(hole) in peg.colours
            return is_sent_home and movers_hole in peg.origins

        return len(self._displaced) in (1, 2) and any(
            is_the_mover(*mover) and all(is_its_victim(*other, mover[0]) for other in others)
            for mover, *others in (self._displaced, self._displaced[::-1])
        )

    def _are_taking_back(self, move: Move) -> bool:
        """Whether one of the move's pegs is back where it was, and no other is out of place."""
        returns = {move.source: move.target}
        if move.captures:
            returns[move.target] = HOME[move.captures]
        origins = set(returns.values())
        if (
            (moved := self._belief.pegs.get(move.target))
            and moved.is_doubtful
            and not moved.is_a_guess
        ):
            origins.add(NOWHERE)  # The move may have been no more than a sensor that stuck.
        displaced = self._displaced
        return all(peg.origins & origins for _, peg in displaced) and any(
            hole and PLACE[hole] in returns and peg.may_be_from(returns[PLACE[hole]])
            for hole, peg in displaced
        )

    @property
    def _before_the_move(self) -> Picture:
        return next(picture for picture in self._pictures if picture.move_is_owed)

    def _is_capturing(self, picture: Picture) -> bool:
        move = picture.move
        if move is None or not move.captures or move.target in self._sensed.faults.ignored:
            return False
        wrong = self._sensed.difference(picture)
        crowded = {HOME[colour] for colour, count in wrong.surplus.items() if count > 0}
        is_only_its_pegs = wrong.lift | crowded <= {move.source} and wrong.missing <= 2
        return is_only_its_pegs and not wrong.miscoloured

    def _move_in_hand(self) -> Move | None:
        roll = self._roll
        if roll is None:
            return None
        lifted = [move for move in roll.real_moves if self._is_lifted(move.source, roll)]
        if len(lifted) != 1:
            return None
        is_made = roll is not self._game and not self._sensed.difference(self._pictures[0]).place
        return None if is_made else lifted[0]

    def _is_lifted(self, source: str, roll: Game) -> bool:
        if source in HOME_COLOUR:
            return self._sensed.homes[roll.turn][1] < roll.position.at_home(roll.turn)
        return source not in self._full and source not in self._sensed.faults.ignored

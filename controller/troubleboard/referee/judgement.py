"""What one reading means for one game. Nothing here depends on how long it has lasted."""

from collections.abc import Mapping
from functools import cached_property
from math import inf
from typing import Final

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.faults import Faults
from troubleboard.referee.pictures import Difference, Picture, SensedPicture, allowed_pictures
from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, Colour, Move
from troubleboard.rules.holes import HOME, HOME_COLOUR, PEGS_EACH

# How many wrong holes still make a board "all but set up", and not one that is being filled.
NEARLY_SET_UP: Final = 2

# Sensors sample on their own clocks, so a landing can be reported this long before its lift.
_SENSOR_SKEW: Final = 80


class Judgement:
    def __init__(
        self,
        game: Game | None,
        senses: Senses,
        faults: Faults,
        accepted: Mapping[str, Colour],
    ) -> None:
        self.game, self._senses, self._faults = game, senses, faults
        self._sensed = SensedPicture(senses, faults, accepted)
        self._accepted = accepted
        pictures = allowed_pictures(game) if game else ()
        if game and game.phase == "over" and not game.can_play_on and self._winner_is_home(game):
            pictures = ()  # A rematch is being set up, so the last position no longer counts.
        self._pictures = pictures
        self._matches = self._sensed.matching(pictures)
        self.in_progress = game is not None and game.phase != "over"
        may_be_set_up = not self.in_progress or not self._sensed.full
        self._setup = self.nearest_setup if may_be_set_up else None
        self.in_hand = self._move_in_hand()
        # The allowed picture that the sensors alone vouch for.
        self.seen = next(filter(self._is_visible, self._matches), None)

    @property
    def nearest_setup(self) -> Difference | None:
        return self._sensed.nearest_setup()

    @property
    def vouched_for(self) -> Picture | None:
        """The allowed picture meant by a pop or a hold, which may rest on a faulty hole."""
        seen = self.seen
        if seen and not seen.move_is_owed:
            return seen
        completed = [picture for picture in self._matches if picture.move]
        return min(completed, key=self._lifted_at, default=None) or next(iter(self._matches), None)

    @property
    def new_game(self) -> tuple[Colour, ...]:
        """The colours of the game that a pop would start, if it would start one."""
        if self._setup is None or self._setup.wrong:
            return ()
        colours = self._setup.picture.new_game
        if self._matches and self.game:
            plays_on = self.game.can_play_on and set(colours).isdisjoint(self.game.places)
            if self.in_progress or plays_on:
                return ()
        return colours

    @cached_property
    def fix(self) -> Difference | None:
        """The way to the nearest allowed picture; None if the board is right, or not begun."""
        if self._matches:
            return None
        choices = list(map(self._sensed.difference, self._pictures))
        if self._setup and not self.in_progress:
            choices = [self._setup, *choices]
        nearest = min(choices, key=self._distance, default=None)
        return nearest if nearest and nearest.wrong else None

    @property
    def is_thinking(self) -> bool:
        """Whether all that is missing is one movable peg, in the hand of its player."""
        move = self.in_hand
        owed = (picture for picture in self._pictures if picture.move_is_owed)
        if move is None or not any(self._sensed.difference(p).wrong == 1 for p in owed):
            return False
        return not (move.captures and move.target in self._senses.disturbed and self._landed(move))

    @property
    def victim(self) -> Colour | None:
        """The colour of a peg that is being captured and has yet to reach its Home."""
        game = self.game
        if game is None:
            return None
        in_hand = self.in_hand
        for move in [in_hand] if in_hand and game.phase == "move" else game.moves:
            begun = move == in_hand or move.target not in self._senses.full
            colour = move.captures
            if colour and begun and self._sensed.homes[colour][0] <= game.position.at_home(colour):
                return colour
        return None

    @property
    def is_cleared(self) -> bool:
        """Whether every player's pegs are off the board: a spill, or the end of the evening."""
        game = self.game
        return self.in_progress and bool(game and self._leavers(game) == game.position.unfinished)

    @property
    def changes_of_players(self) -> tuple[Event, ...]:
        game, fix, homes = self.game, self.fix, self._sensed.homes
        if not game or not fix or fix.picture.new_game or len(game.position.unfinished) < 2:
            return ()
        newcomers = (colour for colour in COLOURS if colour not in game.position.colours)
        joiners = (c for c in newcomers if homes[c][0] and homes[c][1] == PEGS_EACH)
        leavers = self._leavers(game)[: len(game.position.unfinished) - 1]
        return (*map(events.Joined, joiners), *map(events.Left, leavers))

    def unseen_places(self, picture: Picture) -> dict[str, Colour]:
        """The faulty holes in which a picture wants a peg that the board last did not have."""
        return {
            hole: colour
            for hole in self._faults.ignored
            if (colour := picture.owners.get(hole)) and colour != self._accepted.get(hole)
        }

    def _leavers(self, game: Game) -> tuple[Colour, ...]:
        on_board = {c for hole, c in game.owners.items() if hole in self._sensed.full}
        homes = self._sensed.homes
        return tuple(c for c in game.position.unfinished if c not in on_board and not homes[c][0])

    def _winner_is_home(self, game: Game) -> bool:
        return bool(game.places) and self._sensed.homes[game.places[0]][0] >= PEGS_EACH - 1

    def _landed(self, move: Move) -> bool:
        """Whether the target was last filled after the lift, and so may hold the peg that moves."""
        lifted_at = self._senses.lifted_at(move.source)
        return lifted_at is None or self._senses.changed_at(move.target) >= lifted_at - _SENSOR_SKEW

    def _move_in_hand(self) -> Move | None:
        """The move of the one movable peg that is off its hole."""
        game = self.game
        roll = game.open_roll if game and not game.awaits_restoring else None
        if roll is None:
            return None
        lifted = [move for move in roll.moves if self._is_lifted(move.source, roll)]
        if len(lifted) != 1:
            return None
        still_stands = roll is not game and not self._sensed.difference(self._pictures[0]).place
        return None if still_stands else lifted[0]

    def _is_lifted(self, source: str, roll: Game) -> bool:
        if source in HOME_COLOUR:
            return self._sensed.homes[roll.turn][1] < roll.position.at_home(roll.turn)
        return source not in self._senses.full and source not in self._faults.ignored

    def _is_visible(self, picture: Picture) -> bool:
        move = picture.move
        if move is None:
            return picture is self._pictures[0] or not self.unseen_places(picture)
        if move.captures and self._faults.hides(HOME[move.captures]) and not self._landed(move):
            # The victim's Home has a faulty hole, so it cannot show that the victim arrived. The
            # victim may only have been lifted and put back, with the attacker still in a hand.
            return False
        return move.target not in self._faults.ignored

    def _lifted_at(self, picture: Picture) -> float:
        if picture.move is None:
            return -inf
        lifted_at = self._senses.lifted_at(picture.move.source)
        return inf if lifted_at is None else lifted_at

    def _distance(self, difference: Difference) -> tuple[int, bool, float]:
        picture = difference.picture
        return difference.wrong, picture.move_is_owed, self._lifted_at(picture)

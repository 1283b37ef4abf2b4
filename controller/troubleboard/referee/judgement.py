"""What one reading means for one game. Nothing here depends on how long it has lasted."""

from collections.abc import Mapping
from functools import cached_property
from math import inf
from typing import Final

from msgspec.structs import replace

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game, apply
from troubleboard.referee.colours import Colours
from troubleboard.referee.faults import Faults
from troubleboard.referee.hands import Hands
from troubleboard.referee.pictures import Difference, Picture, SensedPicture, allowed_pictures
from troubleboard.referee.senses import Senses
from troubleboard.rules import COLOURS, Colour, HouseRules, Move
from troubleboard.rules.holes import HOME
from troubleboard.rules.sides import lacking_colours

# How many wrong holes still make a board "all but set up", and not one that is being filled.
NEARLY_SET_UP: Final = 2


class Judgement:
    """A doubtful peg starts no fix, but one that `is_fixing` does not end while there is any.

    `claimed` is a move that the players say they have made, although no sensor shows it.
    """

    def __init__(
        self,
        game: Game | None,
        senses: Senses,
        faults: Faults,
        accepted: Mapping[str, Colour],
        colours: Colours,
        is_fixing: bool,
        claimed: Move | None,
        next_rules: HouseRules,
    ) -> None:
        self.game, self._senses, self._faults, self._next_rules = game, senses, faults, next_rules
        self._accepted, self._colours = accepted, colours.settled()
        self._sensed = SensedPicture(senses, faults, accepted, self._colours.pegs)
        pictures = allowed_pictures(game) if game else ()
        if game and game.phase == "over" and not game.can_play_on and self._winner_is_home(game):
            pictures = ()  # A rematch is being set up, so the last position no longer counts.
        self.has_pictures = bool(pictures)
        self.hands = Hands(game, pictures, self._sensed, senses, faults)
        self._pictures = [p for p in pictures if p.move == claimed] if claimed else pictures
        self._fitting = self._sensed.fitting(self._pictures)
        self._matches = [
            fit.picture
            for fit in self._fitting
            if not fit.miscoloured and not (is_fixing and fit.doubtful)
        ]
        self.in_progress = game is not None and game.phase != "over"
        self.is_spilt = colours.is_spilt
        may_be_set_up = not self.in_progress or not self._sensed.full
        self._setup = self.nearest_setup if may_be_set_up else None
        # The allowed picture that the sensors alone vouch for.
        self.seen = next(filter(self._is_visible, self._matches), None)

    @property
    def nearest_setup(self) -> Difference | None:
        return self._sensed.nearest_setup(self._next_rules.pegs)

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
        return () if self.lacking else self.set_up

    @property
    def lacking(self) -> tuple[Colour, ...]:
        """The colours without which the house rules let no game start on this set-up."""
        return lacking_colours(self.set_up, self._next_rules) if self.set_up else ()

    @cached_property
    def set_up(self) -> tuple[Colour, ...]:
        """The colours that stand ready for a new game."""
        if self._setup is None or self._setup.wrong:
            return ()
        colours = self._setup.picture.new_game
        if self._fitting and self.game:
            plays_on = self.game.can_play_on and set(colours).isdisjoint(self.game.places)
            if self.in_progress or plays_on:
                return ()
        return () if self._may_be_only_pegs_in_hands else colours

    @property
    def _may_be_only_pegs_in_hands(self) -> bool:
        """With one peg each, lifting it from the track can leave the other colours set up."""
        if not self.game or not self.in_progress or self.game.rules.pegs > 1:
            return False
        return any(self._sensed.difference(picture).only_missing for picture in self._pictures)

    @cached_property
    def fix(self) -> Difference | None:
        """The way to the nearest allowed picture; None if the board is right, or not begun."""
        if self._matches:
            return None
        pictures = self._pictures[:1] if self.is_spilt else self._pictures
        choices = list(map(self._sensed.difference, pictures))
        if self._setup and not self.in_progress:
            choices = [self._setup, *choices]
        nearest = min(choices, key=self._distance, default=None)
        return self._with_suspects(nearest) if nearest and nearest.size else None

    @property
    def likeliest_unseen_move(self) -> Move | None:
        """Of the moves owed, the one that failed sensors could most easily have hidden."""

        def evidence_against(move: Move) -> tuple[bool, bool, int]:
            last_change = max(map(self._senses.changed_at, (move.source, move.target)))
            return not self._faults.hides(move.source), bool(move.captures), last_change

        return min(self.game.moves if self.game else (), key=evidence_against, default=None)

    def could_begin_unseen(self, move: Move) -> bool:
        return self._faults.hides(move.source)

    @property
    def is_cleared(self) -> bool:
        """Whether every player's pegs are off the board: a spill, or the end of the evening."""
        game = self.game
        return self.in_progress and bool(game and self._leavers(game) == game.position.unfinished)

    @property
    def is_packed_away(self) -> bool:
        """Whether the board is bare, with no game under way. Nothing about that is wrong."""
        return not self.in_progress and self._senses.full <= self._faults.ignored

    @property
    def changes_of_players(self) -> tuple[Event, ...]:
        game, fix, homes = self.game, self.fix, self._sensed.homes
        if not game or not fix or fix.picture.new_game or not game.is_contested:
            return ()
        if fix.picture.move and fix.wrong == 1:
            return ()  # A colour's only peg has landed where a sensor misses it.
        newcomers = (colour for colour in COLOURS if colour not in game.position.colours)
        joiners = (c for c in newcomers if 0 < homes[c][0] <= game.rules.pegs <= homes[c][1])
        changes: list[events.Joined | events.Left] = [*map(events.Joined, joiners)]
        for colour in self._leavers(game):
            if game and game.is_contested:
                changes.append(events.Left(colour))
                game = apply(game, changes[-1])
        return (*changes[:1], *(replace(change, with_last=True) for change in changes[1:]))

    def unseen_places(self, picture: Picture) -> dict[str, Colour]:
        """The faulty holes in which a picture wants a peg that the board last did not have."""
        return {
            hole: colour
            for hole in self._faults.ignored
            if (colour := picture.owners.get(hole)) and colour != self._accepted.get(hole)
        }

    def _with_suspects(self, fix: Difference) -> Difference:
        """If no hole wants a peg that is in the air, a peg that moved unseen has its place."""
        wanted = {*fix.to_place.values(), *self.unseen_places(fix.picture).values()}
        homeless = {colour for peg in self._colours.air if len(peg) == 1 for colour in peg} - wanted
        suspects = {
            hole
            for hole, peg in self._colours.pegs.items()
            if not peg and hole in self._sensed.full and fix.picture.owners.get(hole) in homeless
        }
        return replace(fix, doubtful=fix.doubtful | suspects)

    def _leavers(self, game: Game) -> tuple[Colour, ...]:
        on_board = {c for hole, c in game.owners.items() if hole in self._sensed.full}
        # A colour is not missed if its few pegs all stand in faulty holes.
        missed = set(self.fix.to_place.values() if self.fix else ()) - on_board
        homes = self._sensed.homes
        return tuple(c for c in game.position.unfinished if c in missed and not homes[c][0])

    def _winner_is_home(self, game: Game) -> bool:
        all_but_one = max(min(game.rules.pegs, self._next_rules.pegs) - 1, 1)
        return bool(game.places) and self._sensed.homes[game.places[0]][0] >= all_but_one

    def _is_visible(self, picture: Picture) -> bool:
        move = picture.move
        if move is None:
            return picture is self._pictures[0] or not self.unseen_places(picture)
        victim = move.captures
        if victim and self._faults.hides(HOME[victim]) and not self._senses.has_landed(move):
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
        return difference.size, picture.move_is_owed, self._lifted_at(picture)

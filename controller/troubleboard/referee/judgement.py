"""One reading, held against every picture that the game allows. It changes nothing."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Final

from msgspec.structs import replace

from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.belief import Belief
from troubleboard.referee.faults import Faults, SensorFault
from troubleboard.referee.hands import Hands
from troubleboard.referee.next_game import NextGame
from troubleboard.referee.pictures import Difference, Picture, SensedPicture, allowed_pictures
from troubleboard.referee.senses import Senses
from troubleboard.rules import Colour, Move
from troubleboard.rules.holes import HOME, HOME_COLOUR, HOME_HOLES, PEGS_EACH
from troubleboard.rules.sides import lacking_colours

# How many wrong holes still make a board "all but set up", and not one that is being filled.
NEARLY_SET_UP: Final = 2

# A family that has lost a peg plays with this many each.
WITH_A_PEG_LOST: Final = PEGS_EACH - 1


class Judgement:
    """A doubtful peg starts no fix, but one that `is_fixing` does not end while there is any.

    A fix that has a `goal` ends only at that picture, unless a pop vouches for another.
    """

    def __init__(
        self,
        game: Game | None,
        senses: Senses,
        faults: Faults,
        belief: Belief,
        is_fixing: bool,
        goal: tuple[Event, ...] | None,
        rolled_at: int,
        next_game: NextGame,
        is_just_reopened: bool,
    ) -> None:
        self.game, self._faults, self._next_game = game, faults, next_game
        self.sensed = SensedPicture(senses, faults, belief, rolled_at)
        self.pictures = allowed_pictures(game) if game else ()
        if game and game.phase == "over" and not game.can_play_on and self._winner_is_home(game):
            self.pictures = ()  # A rematch is being set up, so the last position no longer counts.
        self.hands = Hands(game, self.pictures, self.sensed)
        self.in_progress = game is not None and game.phase != "over"
        self.is_spilt = belief.is_spilt
        self._goal = [] if goal is None else [p for p in self.pictures if p.events == goal]
        self._fitting = self.sensed.fitting(self.pictures)
        self._matches = [
            fit for fit in self._fitting if not fit.miscoloured and not (is_fixing and fit.doubtful)
        ]
        ending = [fit for fit in self._matches if not self._goal or fit.picture in self._goal]
        # Full Homes from before a game was reopened are no wish to put it away again.
        may_be_set_up = not self.in_progress or not (self.sensed.full or is_just_reopened)
        self._setup = self.nearest_setup if may_be_set_up else None
        # The allowed picture that the sensors alone vouch for.
        self.seen = next(filter(self._is_visible, ending), None)
        # The picture of a new game, if the pegs stand ready for one.
        self.set_up = self._new_game_on(self._setup) if self._setup else None
        self.needs_fix = not ending and (
            bool(self._setup.wrong) if self._setup and not self.in_progress else bool(self.pictures)
        )

    @property
    def vouched_for(self) -> Picture | None:
        """The allowed picture meant by a pop, which may rest on a faulty hole."""
        if not self._matches or (self.seen and not self.seen.picture.move_is_owed):
            return self.seen.picture if self.seen else None

        def doubt(picture: Picture) -> tuple[bool, bool]:
            return not picture.move, bool(picture.move and self._faults.hides(picture.move.source))

        return min((fit.picture for fit in self._matches), key=doubt)

    @property
    def likeliest(self) -> Picture | None:
        """The allowed picture that the sensors show, or else the one that a pop would mean."""
        return self.seen.picture if self.seen else self.vouched_for

    @property
    def is_right_but_for_doubts(self) -> bool:
        ends = self._goal or self.pictures
        return any(not fit.miscoloured and fit.picture in ends for fit in self._fitting)

    @property
    def is_mid_move(self) -> bool:
        """Whether a legal move is under way, or waits to be counted, and nothing else is."""
        if self.seen:
            return self.seen.picture.move is not None
        return self.hands.is_thinking or self.hands.is_capturing or self.hands.is_counting

    @property
    def is_ordinary(self) -> bool:
        """Whether the sensors show no more than a move, made or under way, or one peg in a hand."""
        differences = map(self.sensed.difference, self.pictures)
        return self.is_mid_move or any(d.wrong <= 1 and not d.too_many for d in differences)

    @property
    def is_packed_away(self) -> bool:
        """Whether the board is bare, with no game under way. Nothing about that is wrong."""
        return not self.in_progress and self.sensed.senses.full <= self._faults.ignored

    # Setting up.

    @property
    def nearest_setup(self) -> Difference | None:
        if not self._next_game.has_sensors:
            return self.sensed.setup((), self._next_game.rules.pegs, self._next_game)
        setups = filter(None, (self._setup_of_several, self._setup_of_one))
        return min(setups, key=lambda setup: setup.wrong, default=None)

    @cached_property
    def _setup_of_several(self) -> Difference | None:
        game, sensed, next_game = self.game, self.sensed, self._next_game
        pegs = next_game.rules.pegs
        if not (homes := sensed.homes_to_fill(pegs)):
            return None
        setup = sensed.setup(homes, pegs, next_game)
        # In a game of more pegs, Homes that are all one short have only had pegs taken from them.
        may_be_lost = not self.in_progress or (game and game.rules.pegs == WITH_A_PEG_LOST)
        if setup.wrong and pegs == PEGS_EACH and may_be_lost:
            fewer = sensed.setup(sensed.homes_to_fill(WITH_A_PEG_LOST), WITH_A_PEG_LOST, next_game)
            return setup if fewer.wrong else fewer
        return setup

    @property
    def _setup_of_one(self) -> Difference | None:
        """In a game of two real colours there is none: the other's pegs have been knocked off."""
        game, homes, pegs = self.game, self.sensed.homes, self._next_game.rules.pegs
        # It may be a peg short, so that a dead sensor there can be found.
        full = [colour for colour, (fewest, most) in homes.items() if fewest and most >= pegs - 1]
        if len(full) != 1 or (game and self.in_progress and game.real_position.colours[1:]):
            return None
        setup = self.sensed.setup((full[0],), pegs, self._next_game)
        return None if self._lacking_in(setup.picture) else setup

    def ready_to_start(self, is_celebrating: bool) -> Picture | None:
        """The set-up, unless it is only what a win in light has left, and that is still news."""
        return None if is_celebrating and self.seen else self.set_up

    def _new_game_on(self, setup: Difference) -> Picture | None:
        if setup.wrong or self._may_be_only_pegs_in_hands:
            return None
        if self._fitting and self.game and (self.in_progress or self._plays_on(self.game, setup)):
            return None
        return setup.picture

    def _plays_on(self, game: Game, setup: Difference) -> bool:
        """Whether a pop after a win is for the places, for which computers in light do not care."""
        left = set(game.position.unfinished)
        is_wanted = left.difference(game.in_light) or left.difference(game.seating.computers)
        is_winner_home = any(setup.picture.homes[colour] for colour in game.places)
        return game.can_play_on and bool(is_wanted) and not is_winner_home

    @property
    def lacking(self) -> tuple[Colour, ...]:
        """The colours without which the house rules let no game start on this set-up."""
        return self._lacking_in(self.set_up) if self.set_up else ()

    def _lacking_in(self, set_up: Picture) -> tuple[Colour, ...]:
        assert set_up.new_game is not None
        return lacking_colours(set_up.new_game.colours, self._next_game.rules)

    @property
    def is_a_peg_short(self) -> bool:
        """Whether a set-up of several Homes lacks only one peg in each of some of them."""
        setup = None if self.in_progress else self._setup_of_several
        if setup is None or setup.picture.pegs != PEGS_EACH or setup.lift:
            return False
        return set(setup.surplus.values()) == {-1}

    @property
    def _may_be_only_pegs_in_hands(self) -> bool:
        """With one peg each, lifting it from the track can leave the other colours set up."""
        if not self.game or not self.in_progress or self.game.rules.pegs > 1:
            return False
        return any(self.sensed.difference(picture).only_missing for picture in self.pictures)

    def _winner_is_home(self, game: Game) -> bool:
        all_but_one = max(min(game.rules.pegs, self._next_game.rules.pegs) - 1, 1)
        return bool(game.places) and self.sensed.homes[game.places[0]][0] >= all_but_one

    # Fixing.

    @cached_property
    def fix(self) -> Difference | None:
        """The way to the nearest picture that the lights may lead to; None if nothing is wrong."""
        if not self.needs_fix:
            return None
        choices = list(map(self.sensed.difference, self._goal or self._possible_goals))
        if self._setup and not self.in_progress:
            choices.append(self._setup)
        nearest = min(choices, key=self._distance)
        return self._with_second_looks(nearest) if self.in_progress else nearest

    @property
    def capture_by_light(self) -> Move | None:
        """A light peg's capture, if all that is wrong is that its real victim is not Home yet."""
        game, fix = self.game, self.fix
        if not (game and fix and game.last_move and game.before_last_move):
            return None
        _, target, victim = game.by_hand(game.last_move)
        has_rolled_since = game.phase == "move" or game.passed
        is_by_light = game.before_last_move.light_is_to_move and not has_rolled_since
        is_only_its_peg = fix.lift <= {target} and fix.surplus in ({}, {victim: -1})
        is_owed = victim and is_only_its_peg and not (fix.place or fix.strays)
        return game.last_move if is_by_light and is_owed else None

    def unseen_lifts(self, picture: Picture) -> frozenset[str]:
        """The faulty holes that are believed to hold a peg which a picture does not have there."""
        pegs = self.sensed.belief.pegs
        return frozenset(
            hole
            for hole in self._faults.ignored
            if hole in pegs and picture.colour_in(hole) not in pegs[hole].colours
        )

    def unseen_places(self, fix: Difference) -> Mapping[str, Colour]:
        """The faulty holes and Homes in which a fix wants a peg that may not be there."""
        if not self._faults.all:
            return {}
        belief, picture = self.sensed.belief, fix.picture
        spare = [*belief.air, *(belief.pegs[hole] for hole in fix.lift)]
        left_over = {c for peg in spare for c in peg.colours} if len(spare) > fix.missing else ()
        return {
            hole: colour
            for hole in sorted(self._faults.ignored)
            if (colour := picture.owners.get(hole))
            if colour in left_over or not self.sensed.may_hold(hole, colour)
        } | {
            HOME[colour]: colour
            for colour, (fewest, most) in self.sensed.homes.items()
            if colour in left_over and fewest < picture.homes[colour] <= most
        }

    def bears_out(self, fault: SensorFault) -> bool:
        """Whether a faulty hole or Home reads as the game has it."""
        full, colour = self.sensed.senses.full, HOME_COLOUR.get(fault.place)
        if colour is None:
            may_be_full = {fault.name in picture.owners for picture in self.pictures}
            return (fault.name in full) in (
                may_be_full if self.in_progress else {False, *may_be_full}
            )
        # Only a board at rest shows that no move has changed a Home's count.
        picture = self.set_up or (self.seen.picture if self.seen else None)
        may_enter = self.game and any(move.source == fault.place for move in self.game.real_moves)
        if picture is None or picture.move or (fault.reads_full and may_enter):
            return False
        return len(full.intersection(HOME_HOLES[colour])) == picture.homes[colour]

    @property
    def _possible_goals(self) -> Sequence[Picture]:
        """The lights never choose a move: they lead back, unless it is forced or has been begun."""
        if self.is_spilt or not self.game:
            return self.pictures[:1]
        is_forced = len(self.game.real_moves) == 1
        others = (each for each in self.pictures[1:] if is_forced or self.hands.have_begun(each))
        return [*self.pictures[:1], *others]

    def _distance(self, difference: Difference) -> tuple[int, int, bool]:
        """Between two that are as near, a peg on a working sensor is the likelier to be real."""
        picture, sensed = difference.picture, self.sensed
        unseen = self.unseen_lifts(picture) | (
            self._faults.ignored & (picture.owners.keys() - sensed.belief.pegs)
        )
        is_position = not picture.events and not picture.new_game
        return difference.size + len(unseen), len(difference.lift & sensed.proven), is_position

    def _with_second_looks(self, fix: Difference) -> Difference:
        """If no light can take a peg that is in the air, one that was believed may be wrong."""
        belief, wanted = self.sensed.belief, set(fix.to_place.values())
        if not belief.air or fix.to_lift or any(peg.colours & wanted for peg in belief.air):
            return fix
        doubtful = belief.doubtful - self._faults.ignored
        return replace(
            fix, doubtful=frozenset(h for h in doubtful if belief.pegs[h].colours & wanted)
        )

    def _is_visible(self, fit: Difference) -> bool:
        """Whether it puts no peg into a faulty hole, where none is seen to arrive."""
        picture, before, ignored = fit.picture, self.pictures[0].owners, self._faults.ignored
        if picture.move:
            return picture.move.target not in ignored
        return not ignored or all(picture.owners.get(h) in (None, before.get(h)) for h in ignored)

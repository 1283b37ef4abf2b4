"""The pegs of the colours that are played in light: where they are, and how they move.

Theory of operation. The referee knows only real pegs, so this small machine is the hand of a
colour in light. While the table is at rest it offers a person's moves in turn. Once there is only
one move it walks the peg, and the move counts when that lands. Any other change in the game, such
as a capture or a takeback, holds at once, and the pegs that it displaces are only seen to run.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Final

from msgspec import Struct

from troubleboard.config.times import FOREVER, NEVER
from troubleboard.game import events
from troubleboard.game.events import Change
from troubleboard.game.game import Game
from troubleboard.referee.referee import Referee
from troubleboard.referee.senses import Hole
from troubleboard.rules import Colour, Move, Position
from troubleboard.rules.holes import AT_HOME, HOME_HOLES, PLACE, PROGRESS, ROUTE, SEAT
from troubleboard.rules.moves import counted_holes
from troubleboard.table.dome import Offers

_OFFER_MS: Final = 1500
# From a pop to its peg's first step: time to read the die, and to find the peg that will move.
_TIME_TO_LOOK_MS: Final = 1200

_LONGEST_WALK_MS: Final = 1960
_WALKING_STEP_MS: Final = 400
LONGEST_RUN_MS: Final = 1500
RUNNING_STEP_MS: Final = 120
# A captured peg is seen to be hit before it runs.
RUNS_AFTER_MS: Final = 300


class Journey(Struct, frozen=True):
    """A light peg's way from the first hole to the last. It stays `step_ms` in each."""

    colour: Colour
    holes: tuple[Hole, ...]
    since: int
    step_ms: int

    @property
    def ends_at(self) -> int:
        return self.since + len(self.holes) * self.step_ms

    def steps_by(self, now: int) -> int:
        return min(max(now - self.since, 0) // self.step_ms, len(self.holes) - 1)


class LightPegs(Struct):
    offers: Offers | None = None
    walk: tuple[Move, Journey] | None = None
    runs: tuple[Journey, ...] = ()

    def offered(self, game: Game | None, at: int) -> Move | None:
        return self.offers.shown(game.moves, at) if game and self.offers else None

    def standing(self, game: Game | None, now: int) -> Mapping[str, Colour]:
        """The colour of each hole that holds a light peg, with one that walks where it now is."""
        pegs = light_pegs_in(game.position, game.in_light) if game and game.in_light else {}
        if self.walk is None:
            return pegs
        _, walk = self.walk
        others = {hole: colour for hole, colour in pegs.items() if hole != walk.holes[0]}
        return others | {walk.holes[walk.steps_by(now)]: walk.colour}

    def deadline(self, referee: Referee, now: int) -> int:
        if self.walk:
            _, walk = self.walk
            return walk.since + (walk.steps_by(now) + 1) * walk.step_ms
        if self.offers:
            return self.offers.next_at(now)
        walks_at = self._walks_at(referee) if referee.game and referee.game.in_light else NEVER
        return walks_at if walks_at > now else FOREVER

    def is_walking(self, now: int) -> bool:
        return self.walk is not None and now < self.walk[1].ends_at

    def land(self, referee: Referee, now: int) -> None:
        if self.walk and not self.is_walking(now):
            referee.land_light_peg(self.walk[0], now)

    def follow(
        self, changes: tuple[Change, ...], before: Game | None, game: Game, now: int
    ) -> None:
        """The game has changed. Only a new name, or a decision, leaves a walk as it is."""
        self.offers = None
        if all(isinstance(change, events.Seated | events.Chose) for change in changes):
            return
        walker, self.walk = self.walk[1] if self.walk else None, None
        if before is None or any(isinstance(c, events.Started | events.Reopened) for c in changes):
            self.runs = ()
            return
        has_landed = walker and any(isinstance(change, events.Moved) for change in changes)
        others = (c for c in game.in_light if not (walker and has_landed and c == walker.colour))
        runs = (run for c in others for run in _runs(c, before.position, game.position, now))
        self.runs = (*(run for run in self.runs if run.ends_at > now), *runs)

    def go_on(self, referee: Referee, is_at_rest: bool, now: int) -> None:
        """Begin the offers or the walk of a move that is owed, or break the offers off.

        A guest's moves are offered too, even if hands are to move the peg.
        """
        game = referee.game
        if game is None or game.die is None:
            return
        if not is_at_rest or len(game.moves) < 2:
            self.offers = None
        elif self.offers is None:
            self.offers = Offers(now, _OFFER_MS)
        is_decided = game.light_is_to_move and len(game.moves) == 1
        if is_at_rest and is_decided and now >= self._walks_at(referee):
            self.walk = game.moves[0], _walk(game, game.die, game.moves[0], now)

    def _walks_at(self, referee: Referee) -> int:
        return max([referee.last_at.rolled + _TIME_TO_LOOK_MS, *(run.ends_at for run in self.runs)])


@lru_cache(maxsize=2)
def light_pegs_in(position: Position, colours: tuple[Colour, ...]) -> Mapping[str, Colour]:
    return {hole: colour for colour in colours for hole in _holes_of(colour, position)}


def hole_left_by(move: Move, game: Game) -> str:
    """The hole of the light peg that would make a move. A Home's last peg leaves first."""
    return next(hole for hole in _holes_of(game.turn, game.position) if PLACE[hole] == move.source)


def _holes_of(colour: Colour, position: Position) -> list[str]:
    """The furthest peg's is first."""
    out = [ROUTE[colour][peg] for peg in position.pegs[SEAT[colour]] if peg != AT_HOME]
    return [*out, *reversed(HOME_HOLES[colour][: position.at_home(colour)])]


def _walk(game: Game, die: int, move: Move, now: int) -> Journey:
    holes = (hole_left_by(move, game), *counted_holes(game.turn, move, die), move.target)
    return Journey(game.turn, holes, now, min(_WALKING_STEP_MS, _LONGEST_WALK_MS // len(holes)))


def _runs(colour: Colour, before: Position, after: Position, now: int) -> Iterator[Journey]:
    """The ways of a colour's displaced pegs, each along its route."""
    old, new = _holes_of(colour, before), _holes_of(colour, after)
    left, reached = [h for h in old if h not in new], [h for h in new if h not in old]
    for source, target in zip(left, reached, strict=False):
        yield run_between(colour, source, target, now)


def run_between(colour: Colour, source: Hole, target: Hole, now: int) -> Journey:
    """The way of a peg that was displaced at `now`."""
    first, last = (PROGRESS[colour][PLACE[hole]] for hole in (source, target))
    between = range(first, last, 1 if last > first else -1)[1:]
    holes = (source, *(ROUTE[colour][progress] for progress in between), target)
    step_ms = min(RUNNING_STEP_MS, LONGEST_RUN_MS // len(holes))
    return Journey(colour, holes, now + RUNS_AFTER_MS, step_ms)

"""The lights that notice what happens. They give way at a touch, and hide no hint."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from troubleboard.config.times import FOREVER
from troubleboard.game import events
from troubleboard.game.awards import awards
from troubleboard.game.game import Game
from troubleboard.game.moments import Moment, moment_of_last_move, winning_pops
from troubleboard.lights.roles import Light
from troubleboard.lights.styles import Flourish, Styles
from troubleboard.rules import HOLES, Colour
from troubleboard.rules.holes import HOME_HOLES, LANE, PROGRESS, ROUTE, TRACK
from troubleboard.rules.moves import counted_holes
from troubleboard.table.light_pegs import run_between
from troubleboard.table.view import View

_SPARKLE_MS: Final = 1800
_SHIVER_MS: Final = 1200
_CHASER_IS_BEHIND_BY: Final = 3  # holes
# About as long as the voice takes over each player's award.
_LAP_MS: Final = 2400
_FIREWORKS_MS: Final = 3600


class Spark(NamedTuple):
    """One hole's part in a flourish. With no `lasts_ms`, it lasts for one period of its style."""

    hole: str
    light: Light
    lasts_ms: int | None = None

    def ends_at(self, styles: Styles) -> int:
        return self.light.since + (self.lasts_ms or styles[self.light.role].period_ms)


def sparks_for(view: View) -> Sequence[Spark]:
    """Later ones are drawn over earlier ones."""
    game = view.game
    if view.mistake or view.menu or view.rolling or view.held_since is not None:
        return ()
    return (*_of_the_game(view, game), *_of_guests(view)) if game else _of_guests(view)


def _of_guests(view: View) -> list[Spark]:
    """A guest's Home and Finish sparkle when they arrive or cheer."""
    sparks = []
    for news in view.guests.news:
        if news.kind != "lost" and news.at >= view.last_at.changed:
            holes = HOME_HOLES[news.colour] + LANE[news.colour]
            sparks += _together("sparkle", news.colour, holes, news.at, _LAP_MS)
    return sparks


def _of_the_game(view: View, game: Game) -> Sequence[Spark]:
    last_at = view.last_at
    sparks: Sequence[Spark] = ()
    if game.phase == "pop" and not view.verdict.in_hand and not view.verdict.new_game:
        sparks = _one_number_from_winning(game, view.settings.hints_for(game.turn) != "none")
    if last_at.moved >= last_at.changed and isinstance(view.last_step, events.Moved):
        if last_at.won == last_at.moved and game.phase == "over":
            return _finale(game, last_at.won + view.settings.times.celebration)
        sparks = (*sparks, *_after_a_move(game, last_at.moved))
    return sparks


@lru_cache(maxsize=1)
def _one_number_from_winning(game: Game, counts: bool) -> list[Spark]:
    """The holes that would win glow. For the player to pop, so many as the number needed."""
    sparks = []
    for colour, (die, move) in winning_pops(game).items():
        way = counted_holes(colour, move, die) if counts and colour == game.turn else ()
        sparks += _together("countdown", colour, way, 0, FOREVER)
        sparks += _together("winning_hole", colour, [move.target], 0, FOREVER)
    return sparks


@lru_cache(maxsize=1)
def _after_a_move(game: Game, at: int) -> list[Spark]:
    moment = moment_of_last_move(game)
    return list(_sparks_of(moment, game, at)) if moment else []


def _sparks_of(moment: Moment, game: Game, at: int) -> Iterator[Spark]:
    kind, player, move, other = moment
    if other and move.captures:
        yield Spark(move.target, Light("captured", player, since=at))
        yield from _chase(other, move.target, at, other in game.in_light)
    elif other:
        spared = ROUTE[player][PROGRESS[player][move.target] + 1]
        yield from _together("near_miss", other, [spared], at, _SHIVER_MS)
    elif kind == "in_finish":
        yield from _together("sparkle", player, LANE[player], at, _SPARKLE_MS)
    elif kind == "freed":
        yield from _together("sparkle", player, (move.target, *HOME_HOLES[player]), at, _SPARKLE_MS)
    else:
        pegs = [hole for hole, owner in game.owners.items() if owner == player]
        yield from _together("sparkle", player, pegs, at, _SPARKLE_MS)


def _chase(victim: Colour, hole: str, at: int, runs: bool) -> Iterator[Spark]:
    """Back along the victim's own way. A light peg `runs` by itself.

    The chaser has no player's colour, or it would pass for a light peg.
    """
    run = run_between(victim, hole, HOME_HOLES[victim][0], at)
    way, at, step_ms = run.holes[1:-1], run.since, run.step_ms
    for step, passed in enumerate(way, start=1):
        if not runs:
            yield Spark(passed, Light("chase", victim, since=at + step * step_ms))
        yield Spark(passed, Light("chase", since=at + (step + _CHASER_IS_BEHIND_BY) * step_ms))
    home_at = at + (len(way) + 1) * step_ms
    yield from _together("sparkle", victim, HOME_HOLES[victim], home_at, _SPARKLE_MS // 2)


@lru_cache(maxsize=1)
def _finale(game: Game, at: int) -> list[Spark]:
    """A lap of honour for each player, the winners last, and then fireworks."""
    sparks = []
    for player in awards(game):
        way = ROUTE[player][: len(TRACK)]
        for step, hole in enumerate(way):
            sparks.append(Spark(hole, Light("lap", player, since=at + step * _LAP_MS // len(way))))
        sparks += _together("sparkle", player, HOME_HOLES[player] + LANE[player], at, _LAP_MS)
        at += _LAP_MS
    for first, winner in enumerate(game.winners):
        sparks += _together("sparkle", winner, HOLES[first :: len(game.winners)], at, _FIREWORKS_MS)
    return sparks


def _together(
    name: Flourish, colour: Colour, holes: Sequence[str], at: int, ms: int
) -> list[Spark]:
    return [Spark(hole, Light(name, colour, n, since=at), ms) for n, hole in enumerate(holes)]

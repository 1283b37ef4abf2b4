"""What every light is doing: the holes' roles, the die, and the passing effects laid over them."""

from typing import Final

from msgspec.structs import astuple

from troubleboard.config.times import FOREVER, Times
from troubleboard.game.game import Game
from troubleboard.layout.geometry import DIE_FACES, PIPS
from troubleboard.lights.flourishes import sparks_for
from troubleboard.lights.roles import Light, Lights
from troubleboard.lights.styles import Styles
from troubleboard.referee.faults import Outage
from troubleboard.rules.holes import ROUTE
from troubleboard.table.light_pegs import Journey
from troubleboard.table.view import View

_CLOCKWISE_PIPS: Final = ("P1", "P5", "P6", "P7", "P3", "P2", "P4")
_DIE_FRESH_MS: Final = 2500
_NO_MOVE_MS: Final = 1800
_SIX_MS: Final = 1800


def compose(view: View, roles: Lights, styles: Styles, has_pips: bool, now: int) -> Lights:
    scene = {**roles}
    game, times = view.game, view.settings.times
    shows_the_roll = not (view.mistake or view.celebrating or view.rolling)
    if game and shows_the_roll:
        scene |= _no_move(view, game, roles, times, now)
    for spark in sparks_for(view):
        light, under = spark.light, roles.get(spark.hole)
        # A light peg joins in its own player's flourish, but must not be hidden for long.
        joins_in = under and under[:2] == ("light", light.colour) and spark.lasts_ms != FOREVER
        is_free = not under or under.role == "peg" or joins_in
        if is_free and light.since <= now < spark.ends_at(styles) and styles[light.role].high:
            scene[spark.hole] = light
    for journey in journeys(view, now):
        _draw_journey(scene, journey, roles, styles["trail"].period_ms, now)
    if game and shows_the_roll and not has_pips:
        scene |= _counted_out(view, game, times, now)
    if view.is_holding and view.held_since is not None:
        return scene | _filling(now - view.held_since, times)
    die = _die(view, times, now)
    return scene | die | (_refusal(view, roles, die, has_pips) if view.refusing else {})


def changes_at(view: View, styles: Styles, now: int) -> int:
    """When a passing effect next changes the scene, if the view stays as it is."""
    if view.held_since is not None:
        return now
    shown_at = _shown_at(view, view.settings.times)
    times = [shown_at + _NO_MOVE_MS, shown_at + _SIX_MS, shown_at + _DIE_FRESH_MS]
    for spark in sparks_for(view):
        times += spark.light.since, spark.ends_at(styles)
    for journey in journeys(view, now):
        steps = range(journey.since, journey.ends_at + 1, journey.step_ms)
        times += (*steps, *(step + styles["trail"].period_ms for step in steps[1:]))
    return min((time for time in times if time > now), default=FOREVER)


def journeys(view: View, now: int) -> list[Journey]:
    """Those of the light pegs that are on their way."""
    return [each for each in (*view.runs, view.walk) if each and now < each.ends_at]


def _draw_journey(scene: Lights, journey: Journey, roles: Lights, trail_ms: int, now: int) -> None:
    """Draw a light peg over all but the steps of a fix, with a trail in the holes that are dark."""
    colour, holes, since, step_ms = astuple(journey)
    steps, goal = journey.steps_by(now), roles.get(holes[-1])
    if goal and goal.role in ("light", "turn") and goal.colour == colour:
        scene[holes[-1]] = Light("peg", colour)  # For the game, a peg that runs is there already.
    for count, hole in enumerate(holes[:steps], start=1):
        left_at = since + count * step_ms
        if now < left_at + trail_ms and hole not in scene:
            scene[hole] = Light("trail", colour, since=left_at)
    covered = roles.get(holes[steps])
    if covered is None or (now >= since and covered.role not in ("lift", "place")):
        scene[holes[steps]] = Light("travelling", colour, since=since + steps * step_ms)


def _shown_at(view: View, times: Times) -> int:
    return view.last_at.rolled + times.tumble


def _die(view: View, times: Times, now: int) -> Lights:
    game = view.game
    if view.rolling:
        return {
            pip: Light("tumbling", order=order, since=view.last_at.rolled)
            for order, pip in enumerate(_CLOCKWISE_PIPS)
        }
    if Outage.LINK in view.faults:
        return dict.fromkeys(PIPS, Light("no_link"))
    if game is None:
        return {"P4": Light("waiting")}
    if game.die is None:
        return {}
    since = _shown_at(view, times)
    if game.passed and now < since + _NO_MOVE_MS:
        light = Light("no_move", since=since)
    elif game.die == 6 and now < since + _SIX_MS:
        ring = enumerate(_CLOCKWISE_PIPS[:-1])
        return {pip: Light("six", game.roller, order, since=since) for order, pip in ring}
    else:
        is_fresh = game.phase == "move" or now < since + _DIE_FRESH_MS
        light = Light("fresh" if is_fresh else "spent", game.roller)
    return dict.fromkeys(DIE_FACES[game.die], light)


def _refusal(view: View, roles: Lights, die: Lights, has_pips: bool) -> Lights:
    """The die keeps its face. With no die lights, the pegs that have nothing else to say answer."""
    idle = [hole for hole, light in roles.items() if light.role in ("peg", "light", "turn", "win")]
    answering = (list(die) or ["P4"]) if has_pips else idle
    return dict.fromkeys(answering, Light("refused", since=view.last_at.refused))


def _filling(held: int, times: Times) -> Lights:
    def pips(part: float) -> tuple[str, ...]:
        return _CLOCKWISE_PIPS[: 1 + int(part * (len(PIPS) - 1))]

    scene = dict.fromkeys(pips(held / times.hold), Light("hold"))
    if held > times.hold:
        part = (held - times.hold) / max(times.long_hold - times.hold, 1)
        scene |= dict.fromkeys(pips(part), Light("long_hold"))
    return scene


def _no_move(view: View, game: Game, roles: Lights, times: Times, now: int) -> Lights:
    since = _shown_at(view, times)
    if not game.passed or now >= since + _NO_MOVE_MS:
        return {}
    pegs = (("peg", game.roller), ("light", game.roller))
    stuck = (hole for hole, light in roles.items() if light[:2] in pegs)
    return dict.fromkeys(stuck, Light("cannot_move", game.roller, since=since))


def _counted_out(view: View, game: Game, times: Times, now: int) -> Lights:
    """With no die lights: as many holes as were popped, from the roller's START."""
    since = _shown_at(view, times)
    if not game.roller or not game.die or view.verdict.in_hand or now >= since + _DIE_FRESH_MS:
        return {}
    return {
        hole: Light("counted_out", order=order, since=since)
        for order, hole in enumerate(ROUTE[game.roller][: game.die])
    }

"""What every light is doing: the holes' roles, the die, and the passing effects laid over them."""

from typing import Final, NamedTuple

from msgspec.structs import astuple

from troubleboard.config.times import FOREVER, Times
from troubleboard.game.game import Game
from troubleboard.layout.geometry import DIE_FACES, PIPS
from troubleboard.lights import styles
from troubleboard.lights.roles import Light, Lights
from troubleboard.lights.styles import Style
from troubleboard.referee.faults import Outage
from troubleboard.rules import Colour
from troubleboard.rules.holes import HOME_HOLES, ROUTE
from troubleboard.table.light_pegs import Journey
from troubleboard.table.view import View

_CLOCKWISE_PIPS: Final = ("P1", "P5", "P6", "P7", "P3", "P2", "P4")


class Glow(NamedTuple):
    """A passing effect on one light."""

    style: Style
    colour: Colour | None = None
    order: int = 0
    not_best: bool = False
    since: int = 0


Scene = dict[str, Glow | Light]


def compose(view: View, lights: Lights, has_pips: bool, now: int) -> Scene:
    scene: Scene = {**lights}
    game, times = view.game, view.settings.times
    if game and not view.mistake and not view.celebrating:
        scene |= _capture_flash(view, game, now)
        if not view.rolling:
            scene |= _no_move(view, game, lights, times, now)
            if not has_pips:
                scene |= _counted_out(view, game, lights, times, now)
    for journey in journeys(view, now):
        _draw_journey(scene, journey, lights, now)
    if view.is_holding and view.held_since is not None:
        return scene | _filling(now - view.held_since, times)
    die = _die(view, times, now)
    return scene | die | (_refusal(view, lights, die, has_pips) if view.refusing else {})


def changes_at(view: View, now: int) -> int:
    """When a passing effect next changes the scene, if the view stays as it is."""
    if view.held_since is not None:
        return now
    shown_at = _shown_at(view, view.settings.times)
    times = [shown_at + styles.NO_MOVE_MS, shown_at + styles.DIE_FRESH_MS]
    times.append(view.last_at.captured + styles.CAPTURE_FLASH.period_ms)
    for journey in journeys(view, now):
        steps = range(journey.since, journey.ends_at + 1, journey.step_ms)
        times += (*steps, *(step + styles.TRAIL.period_ms for step in steps[1:]))
    return min((time for time in times if time > now), default=FOREVER)


def journeys(view: View, now: int) -> list[Journey]:
    """Those of the light pegs that are on their way."""
    return [each for each in (*view.runs, view.walk) if each and now < each.ends_at]


def _draw_journey(scene: Scene, journey: Journey, lights: Lights, now: int) -> None:
    """Draw a light peg over all but the steps of a fix, with a trail in the holes that are dark."""
    colour, holes, since, step_ms = astuple(journey)
    steps, goal = journey.steps_by(now), lights.get(holes[-1])
    if goal and goal.role in ("light", "turn") and goal.colour == colour:
        scene[holes[-1]] = Light("peg", colour)  # For the game, a peg that runs is there already.
    for count, hole in enumerate(holes[:steps], start=1):
        left_at = since + count * step_ms
        if now < left_at + styles.TRAIL.period_ms and hole not in lights:
            scene[hole] = Glow(styles.TRAIL, colour, since=left_at)
    covered = lights.get(holes[steps])
    if covered is None or (now >= since and covered.role not in ("lift", "place")):
        scene[holes[steps]] = Glow(styles.TRAVELLING, colour, since=since + steps * step_ms)


def _shown_at(view: View, times: Times) -> int:
    return view.last_at.rolled + times.tumble


def _die(view: View, times: Times, now: int) -> Scene:
    game = view.game
    if view.rolling:
        return {
            pip: Glow(styles.DIE_TUMBLING, order=order, since=view.last_at.rolled)
            for order, pip in enumerate(_CLOCKWISE_PIPS)
        }
    if Outage.LINK in view.faults:
        return dict.fromkeys(PIPS, Glow(styles.NO_LINK))
    if game is None:
        return {"P4": Glow(styles.WAITING_FOR_A_GAME)}
    if game.die is None:
        return {}
    since = _shown_at(view, times)
    if game.passed and now < since + styles.NO_MOVE_MS:
        glow = Glow(styles.NO_MOVE, since=since)
    else:
        is_fresh = game.phase == "move" or now < since + styles.DIE_FRESH_MS
        glow = Glow(styles.DIE_FRESH if is_fresh else styles.DIE_SPENT, game.roller)
    return dict.fromkeys(DIE_FACES[game.die], glow)


def _refusal(view: View, lights: Lights, die: Scene, has_pips: bool) -> Scene:
    """The die keeps its face. With no die lights, the pegs that have nothing else to say answer."""
    idle = [hole for hole, light in lights.items() if light.role in ("peg", "light", "turn", "win")]
    answering = (list(die) or ["P4"]) if has_pips else idle
    return dict.fromkeys(answering, Glow(styles.REFUSED, since=view.last_at.refused))


def _filling(held: int, times: Times) -> Scene:
    def pips(part: float) -> tuple[str, ...]:
        return _CLOCKWISE_PIPS[: 1 + int(part * (len(PIPS) - 1))]

    scene: Scene = dict.fromkeys(pips(held / times.hold), Glow(styles.HOLD))
    if held > times.hold:
        part = (held - times.hold) / max(times.long_hold - times.hold, 1)
        scene |= dict.fromkeys(pips(part), Glow(styles.LONG_HOLD))
    return scene


def _no_move(view: View, game: Game, lights: Lights, times: Times, now: int) -> Scene:
    since = _shown_at(view, times)
    if not game.passed or now >= since + styles.NO_MOVE_MS:
        return {}
    pegs = (("peg", game.roller), ("light", game.roller))
    stuck = (hole for hole, light in lights.items() if light[:2] in pegs)
    return dict.fromkeys(stuck, Glow(styles.CANNOT_MOVE, game.roller, since=since))


def _capture_flash(view: View, game: Game, now: int) -> Scene:
    move, since = game.last_move, view.last_at.captured
    if not move or not move.captures or now >= since + styles.CAPTURE_FLASH.period_ms:
        return {}
    home = () if view.fix else HOME_HOLES[move.captures]
    flashing = view.full.intersection((move.target, *home)) | view.light_pegs.keys() & {move.target}
    return dict.fromkeys(flashing, Glow(styles.CAPTURE_FLASH, since=since))


def _counted_out(view: View, game: Game, lights: Lights, times: Times, now: int) -> Scene:
    """With no die lights: as many holes as were popped, from the roller's START."""
    since = _shown_at(view, times)
    if (
        not game.roller
        or not game.die
        or view.verdict.in_hand
        or now >= since + styles.DIE_FRESH_MS
    ):
        return {}
    return {
        hole: Glow(styles.DIE_COUNTED_OUT, order=order, since=since)
        for order, hole in enumerate(ROUTE[game.roller][: game.die])
    }

"""What the voice says when something is wrong: a fix, a pop that did not roll, or a fault."""

from collections.abc import Iterator
from typing import Final

from troubleboard.game import events
from troubleboard.lights.roles import Lights
from troubleboard.referee.faults import SensorFault
from troubleboard.referee.pictures import Difference
from troubleboard.referee.pops import PopRefusal
from troubleboard.sound.line import Line, Manner, Names
from troubleboard.table.view import View

_FIXING: Final = Manner.HELP | Manner.URGENT
# Time for the effect, and for a hand that is already putting things right.
_STEP_STANDS_MS: Final = 400
_STUCK_MS: Final = 8000
_GOING_BACK: Final = (events.Undone, events.TakenBack, events.Resumed)
_REFUSED_FOR_A_FIX: Final = (PopRefusal.WRONG_BOARD, PopRefusal.MOVE_UNFINISHED)


def fix_lines(view: View, fix: Difference, lights: Lights, names: Names) -> Iterator[Line]:
    """It speaks of the lights, and names no colour for a peg to lift, which no sensor can see."""
    if view.history and isinstance(view.history[-1], _GOING_BACK):
        yield Line("back", len(view.history), "back", {}, _FIXING)
    wanted = {light.colour for light in lights.values() if light.role == "place" and light.colour}
    must_lift = any(light.role == "lift" for light in lights.values())
    values: dict[str, str] = {}
    if len(wanted) > 1:
        key = step = "fix.many"
    elif wanted:
        (step,) = wanted
        key = "fix.move" if must_lift else "fix.place"
        values = {"colour": names.colour(step), "peg": names.peg(step)}
    elif fix.picture.new_game and not fix.lift:
        key = step = "fix.spare"
        values = {"pegs": names.words.text(f"pegs.{fix.picture.pegs}")}
    else:
        key = step = "fix.lift"
    yield Line("fix", (view.alarms, step), key, values, _FIXING, _STEP_STANDS_MS)
    has_insisted = (
        view.last_refusal in _REFUSED_FOR_A_FIX and view.moments.refused > view.moments.rolled
    )
    if has_insisted and fix.wrong == 1:
        about = (view.alarms, view.full)
        yield Line("hold", about, "fix.hold", {}, Manner.HELP, _STUCK_MS)


def refusal_lines(view: View, names: Names) -> Iterator[Line]:
    """However often a child pops, it is told why once for each roll."""
    game, moments = view.game, view.moments
    is_owed = game and game.phase == "move" and view.last_refusal is PopRefusal.MOVE_OWED
    if game and is_owed and moments.refused > moments.rolled:
        values = {"colour": names.colour(game.turn)}
        yield Line("refusal", moments.rolled, "moveOwed", values, Manner.URGENT, _STEP_STANDS_MS)


def fault_lines(view: View) -> Iterator[Line]:
    """Each kind is told once in a game, since a loose wire would have it come and go."""
    kinds = ("sensor" if isinstance(fault, SensorFault) else fault for fault in view.faults)
    for kind in dict.fromkeys(kinds):
        yield Line(f"fault.{kind}", None, f"fault.{kind}", {}, Manner.HELP)

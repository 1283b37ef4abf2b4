"""All that is true of a view and worth saying, the most pressing first.

Nothing is queued: a line that is no longer in this list is never begun.
"""

from collections.abc import Iterator
from typing import Final

from troubleboard.lights.roles import Lights, assign_roles
from troubleboard.sound.chooser_lines import chooser_lines, chosen_line
from troubleboard.sound.game_lines import game_lines
from troubleboard.sound.help_lines import fault_lines, fix_lines, refusal_lines
from troubleboard.sound.line import Line, Manner, Names
from troubleboard.table.view import View

# The other lights are explained by the sentence that always comes with them.
LESSONS: Final = ("turn", "movable", "target", "capture", "not_best", "path", "check", "peg")

# These speak to "you", who may pop or choose.
_FOR_THE_PLAYER: Final = {"turn", "capture"}
_CHOSEN_IS_NEWS_MS: Final = 5000
_LESSON_LINES: Final = {
    name: Line(f"lesson.{name}", None, f"lesson.{name}", {}, Manner.LESSON | Manner.LASTING)
    for name in LESSONS
}


def true_lines(view: View, now: int) -> Iterator[Line]:
    names = Names(view)
    if view.chosen and now < view.chosen.at + _CHOSEN_IS_NEWS_MS and not view.menu:
        yield from chosen_line(view, view.chosen, names)
    if now >= view.sleeps_at or view.rolling:
        return
    if cause := view.link_cause:
        about = (view.moments.rolled, cause)
        yield Line("link", about, f"link.{cause}", {}, Manner.HELP | Manner.URGENT, 1000)
    elif view.menu:
        yield from chooser_lines(view, view.menu, names)
    else:
        lights = assign_roles(view)
        if view.fix and not view.new_game:
            yield from fix_lines(view, view.fix, lights, names)
        else:
            yield from refusal_lines(view, names)
            yield from game_lines(view, names)
        yield from fault_lines(view)
        if view.game and view.game.phase != "over" and not view.fix:
            yield from _lessons(lights, view.game.is_computers_turn)


def _lessons(lights: Lights, is_computers_turn: bool) -> list[Line]:
    kinds: set[str] = {light.role for light in lights.values()}
    if is_computers_turn:
        kinds -= _FOR_THE_PLAYER
    if any(light.not_best for light in lights.values()):
        kinds.add("not_best")
    return [line for name, line in _LESSON_LINES.items() if name in kinds]

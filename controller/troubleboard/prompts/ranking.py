"""What people should be told now, the most pressing first.

Theory of operation. This package alone decides what the situation is. The voice and the page put
its prompts into words, and pass over those that they have no words for. So a new sentence is one
`yield Prompt(...)`, here or in a module beside this one, and an entry in each catalogue:

    now.KEY      the page's sentence; the first prompt that has one is shown
    news.KEY     a line above it, on what has just happened; again only the first
    notice.KEY   a line beneath it
    say.KEY      what the voice says, or a list of wordings that take turns

Whoever has no entry for `turn.again.six` uses that of `turn.again`, or else of `turn`.
"""

from collections.abc import Iterator
from typing import Final

from troubleboard.config.times import NEVER
from troubleboard.game.game import Game
from troubleboard.lights.roles import assign_roles
from troubleboard.prompts.choosing import chosen_prompts, menu_prompt
from troubleboard.prompts.fixing import doubt_prompts, fix_prompts, refusal_prompts
from troubleboard.prompts.guests import news_of_guests
from troubleboard.prompts.noticing import finale_prompts
from troubleboard.prompts.playing import game_prompts
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.referee.faults import Outage, SensorFault
from troubleboard.rules.holes import PEGS_EACH, TRACK
from troubleboard.table.view import View

# The other lights are explained by the sentence that always comes with them.
LESSONS: Final = (
    "turn",
    "movable",
    "target",
    "capture",
    "not_best",
    "path",
    "check",
    "light",
    "peg",
)

_REFUSALS_BEFORE_HELP: Final = 3

# These speak to "you", who may pop or choose.
_LESSONS_FOR_THE_PLAYER: Final = {"turn", "capture"}
_LESSON_PROMPTS: Final = {name: Prompt(f"lesson.{name}") for name in LESSONS}


def prompts(view: View) -> list[Prompt]:
    # A cheer only fills a silence, so to come first delays no instruction.
    found = [prompt for prompt in news_of_guests(view) if prompt.key.startswith("cheer")]
    if view.chosen and not view.menu:
        # The fix that leads the borrowed peg back is part of the choice, however long it takes.
        is_returning_the_peg = view.fix and view.last_at.alarmed == view.chosen.at
        if view.has_just_chosen or is_returning_the_peg:
            found += chosen_prompts(view, view.chosen)
    if cause := view.link_cause:
        found.append(Prompt(f"link.{cause}", {}, "link", (view.last_at.rolled, cause)))
    elif view.is_off:
        found.append(Prompt("off"))
    elif view.menu:
        found.append(menu_prompt(view.menu, view.settings, view.next_game.has_sensors))
    else:
        found += _at_the_board(view)
    if Outage.STORAGE in view.faults:
        found.append(Prompt("fault.storage"))
    found += (prompt for prompt in news_of_guests(view) if prompt not in found)
    is_interrupted = view.link_cause or view.menu or view.fix or view.rolling
    sees_lights = view.settings.sound.voice != "counting"
    if view.game and view.game.phase != "over" and sees_lights and not is_interrupted:
        found += _lessons(view, view.game)
    return found


def _at_the_board(view: View) -> Iterator[Prompt]:
    game = view.game
    yield from refusal_prompts(view)
    if view.rolling:
        yield Prompt("rolling", {"roller": game.roller} if game and game.roller else {})
    elif view.fix and not view.verdict.new_game:
        if view.verdict.lacking:  # The lights are busy leading back to the old game.
            yield Prompt("partnersLacking", {"colours": list(view.verdict.lacking)})
        yield from fix_prompts(view, view.fix)
        yield from finale_prompts(view, game) if game else ()
    elif game:
        yield from finale_prompts(view, game)
        yield from doubt_prompts(view)
        yield from (
            _setting_up(view)
            if (view.verdict.new_game and not view.verdict.is_rematch) or view.verdict.lacking
            else game_prompts(view, game)
        )
    else:
        yield from _setting_up(view)
    is_stuck = view.refusals.in_a_row >= _REFUSALS_BEFORE_HELP and not view.walk
    if game and game.phase != "over" and is_stuck and view.next_game.has_sensors:
        yield Prompt("stuck", occasion=view.last_at.rolled)
    if view.verdict.is_a_peg_short:
        yield Prompt("lostPeg")
    if _may_set_up_wrongly(view):
        yield Prompt("nextPegs", {"pegs": view.settings.rules.pegs})
    if _may_be_swapped(view):
        yield Prompt("check")
    if sensors := [fault.name for fault in view.faults if isinstance(fault, SensorFault)]:
        yield Prompt("fault.sensor", {"holes": sensors})
    if Outage.BUTTON in view.faults:
        yield Prompt("fault.button")


def _setting_up(view: View) -> Iterator[Prompt]:
    values: Values
    new_game = view.verdict.new_game
    if new_game and view.fix:
        key, values = "newOrOld", {"players": list(new_game.colours)}
    elif new_game and new_game.stand_in and view.next_game.has_sensors:
        key, values = "ready.alone", {"seat": new_game.stand_in, "pegs": view.verdict.new_pegs}
    elif new_game:
        first = new_game.colours[0]
        key = "ready.computer" if first in new_game.seating.computers else "ready"
        values = {"players": list(new_game.colours), "player": first}
    elif view.verdict.lacking:
        key, values = "partnersLacking.lit", {"colours": list(view.verdict.lacking)}
    else:
        key, values = "setUp" if view.full else "setUp.empty", {"pegs": view.settings.rules.pegs}
    if view.verdict.new_game and view.verdict.new_pegs != view.settings.rules.pegs:
        yield Prompt("fewerPegs", {"pegs": view.verdict.new_pegs})
    yield Prompt(key, values, "turn", view.alarms)
    is_first_game = view.last_at.rolled == NEVER
    if view.verdict.new_game and is_first_game and not view.fix and view.chosen is None:
        yield Prompt("chooser.tip")


def _may_set_up_wrongly(view: View) -> bool:
    """Whether somebody may be filling the Homes with the number of pegs that they are used to."""
    game = view.game
    is_over = game is not None and game.phase == "over"
    is_clearing = view.fix is not None and view.full.isdisjoint(TRACK)
    usual = game.rules.pegs if game else PEGS_EACH
    is_filling = (is_over or is_clearing) and not view.verdict.new_game
    return is_filling and view.next_game.has_sensors and view.settings.rules.pegs != usual


def _may_be_swapped(view: View) -> bool:
    """Whether pegs of two colours are to be checked, since it takes two to swap."""
    if view.fix or not view.verdict.to_check or not view.game:
        return False
    checked = (light for light in assign_roles(view).values() if light.role == "check")
    return len({light.colour or view.game.turn for light in checked}) > 1


def _lessons(view: View, game: Game) -> list[Prompt]:
    lights = assign_roles(view).values()
    lit: set[str] = {light.role for light in lights}
    if game.is_computers_turn or game.is_guests_turn:
        lit -= _LESSONS_FOR_THE_PLAYER
    if game.guest_is_to_choose:
        return []  # They would tempt a hand to move before the guest has chosen.
    if game.light_is_to_move:
        lit.discard("path")  # Nobody has to count.
    if any(light.not_best and light.role != "turn" for light in lights):
        lit.add("not_best")
    return [prompt for name, prompt in _LESSON_PROMPTS.items() if name in lit]

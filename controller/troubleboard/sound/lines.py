"""In what manner each prompt is said, and how long it must have been true first."""

from collections.abc import Iterator
from enum import Flag, auto
from functools import cache
from typing import Final, NamedTuple

from troubleboard.prompts.prompt import Prompt, wider_keys
from troubleboard.prompts.ranking import prompts
from troubleboard.sound.sentences import can_say, sentence_for
from troubleboard.table.view import View


class Manner(Flag):
    PLAIN = 0
    HELP = auto()  # It is said under `voice = "help"` too.
    URGENT = auto()  # It cuts into a lasting line.
    LASTING = auto()  # Once begun it may finish, since it stays true when its moment has passed.
    LESSON = auto()  # Any urgent line cuts into it.
    ALONE = auto()  # While it is true, nothing less pressing is said.
    PATIENT = auto()  # It waits for the end of a celebration.
    RESTATED = auto()  # It is said again when its words change, as they do with a new name.


class Line(NamedTuple):
    """A prompt that the voice has words for. It is due once it has been true for `wait_ms`."""

    topic: str
    occasion: object
    prompt: Prompt
    manner: Manner
    wait_ms: int


_URGENT_HELP: Final = Manner.HELP | Manner.URGENT
_URGENT_NEWS: Final = Manner.LASTING | Manner.URGENT

_AFTER_EFFECT_MS: Final = 300
# Time for the effect, and for a hand that is already putting things right.
_STEP_STANDS_MS: Final = 400
_AFTER_CAPTURE_EFFECT_MS: Final = 450
_HANDS_AT_REST_MS: Final = 700
_AFTER_FANFARE_MS: Final = 950
_LINK_STAYS_LOST_MS: Final = 1000
_VICTIM_FORGOTTEN_MS: Final = 3000
_STUCK_MS: Final = 8000

# A key covers its special cases. A prompt that is not here is said plainly, and at once.
_DELIVERY: Final = {
    key: (manner, wait_ms)
    for keys, manner, wait_ms in [
        (["link"], _URGENT_HELP | Manner.ALONE, _LINK_STAYS_LOST_MS),
        (["chooser"], _URGENT_HELP | Manner.ALONE, _AFTER_EFFECT_MS),
        (["chooser.offered"], _URGENT_HELP | Manner.ALONE, 0),
        (["chosen"], _URGENT_HELP, _AFTER_EFFECT_MS),
        (["back", "beforeOff", "countingMove"], _URGENT_HELP, 0),
        (["fix"], _URGENT_HELP, _STEP_STANDS_MS),
        (["fix.captured"], _URGENT_HELP, _AFTER_CAPTURE_EFFECT_MS),
        (["hold", "countsMove", "lostPeg"], Manner.HELP, _STUCK_MS),
        (["doubt", "stuck", "fewerPegs"], Manner.HELP, _HANDS_AT_REST_MS),
        (["fault"], Manner.HELP, 0),
        (["moveOwed"], Manner.URGENT, _STEP_STANDS_MS),
        (["setUp", "partnersLacking", "ready", "newOrOld"], Manner.RESTATED, _HANDS_AT_REST_MS),
        (["chooser.tip"], Manner.PLAIN, _HANDS_AT_REST_MS),
        (["rolled", "noMove"], _URGENT_NEWS, 0),
        (["rolled.owed"], Manner.URGENT, 0),
        (["offered.again"], Manner.HELP, _STUCK_MS),
        (["victim"], Manner.PLAIN, _VICTIM_FORGOTTEN_MS),
        (["captured"], Manner.PLAIN, _AFTER_CAPTURE_EFFECT_MS),
        (["finished"], Manner.LASTING, 0),
        (["win", "placed"], _URGENT_NEWS, _AFTER_FANFARE_MS),
        (["turn", "playOn", "rematch", "walkover"], Manner.PATIENT, 0),
        (["lesson"], Manner.LESSON | Manner.LASTING, 0),
    ]
    for key in keys
}


def true_lines(view: View, now: int) -> Iterator[Line]:
    """The lines that may be said now, the most pressing first."""
    # Even a board that is switching itself off answers the chooser.
    only_answers = now >= view.sleeps_at or view.rolling
    for prompt in prompts(view):
        if not can_say(prompt.key) or (only_answers and prompt.topic != "chosen"):
            continue
        line = _line_for(prompt, view)
        if not (view.celebrating and Manner.PATIENT in line.manner):
            yield line
        if Manner.ALONE in line.manner:
            break


def _line_for(prompt: Prompt, view: View) -> Line:
    (manner, wait_ms), occasion = _delivery_of(prompt.key), prompt.occasion
    if Manner.RESTATED in manner:
        occasion = (occasion, sentence_for(prompt, view))
    # A computer pops without listening, so its number waits for the sentence under way.
    if view.game and prompt.values.get("roller") in view.game.seating.computers:
        manner &= ~Manner.URGENT
    return Line(prompt.topic or prompt.key, occasion, prompt, manner, wait_ms)


@cache
def _delivery_of(key: str) -> tuple[Manner, int]:
    return next((_DELIVERY[k] for k in wider_keys(key) if k in _DELIVERY), (Manner.PLAIN, 0))

"""In what manner each prompt is said, and how long it must have been true first."""

from collections.abc import Callable, Iterator
from enum import Flag, auto
from functools import cache
from typing import Final, NamedTuple

from troubleboard.game import events
from troubleboard.prompts.prompt import Prompt, wider_keys
from troubleboard.prompts.sentences import entry_for
from troubleboard.sound.wording import plainest_words
from troubleboard.table.view import View


class Manner(Flag):
    PLAIN = 0
    HELP = auto()  # It is said under `voice = "help"` too.
    URGENT = auto()  # It cuts into a lasting line.
    LASTING = auto()  # Once begun it may finish, since it stays true when its moment has passed.
    ASIDE = auto()  # It is said only in the silence between the other lines, which cut into it.
    LESSON = auto()  # It is said once in a series.
    RETIRES = auto()  # It is dropped once people have done a few times what it asks.
    RARE = auto()  # It is dropped if it was said lately.
    ALONE = auto()  # While it is true, nothing less pressing is said.
    PATIENT = auto()  # It waits for the end of a celebration.
    RESTATED = auto()  # It is said again when its words change, as they do with a new player.


class Line(NamedTuple):
    """A prompt that the voice has words for. It is due once it has been true for `wait_ms`."""

    topic: str
    occasion: object
    prompt: Prompt
    manner: Manner
    wait_ms: int


_URGENT_HELP: Final = Manner.HELP | Manner.URGENT
_FLOURISH: Final = Manner.ASIDE | Manner.LASTING
_LESSON: Final = _FLOURISH | Manner.LESSON

_AFTER_EFFECT_MS: Final = 300
# Time for the effect, and for a hand that is already putting things right.
_STEP_STANDS_MS: Final = 400
_HANDS_AT_REST_MS: Final = 700
_AFTER_SHORT_FANFARE_MS: Final = 950
_LINK_STAYS_LOST_MS: Final = 1000
_AFTER_FANFARE_MS: Final = 1400
_GUEST_STAYS_AWAY_MS: Final = 1500
# After any move, the next player's Home swirls at once. Whoever pops at that is never called.
_CALLED_AFTER_MS: Final = 2500
_VICTIM_FORGOTTEN_MS: Final = 3000
_STUCK_MS: Final = 8000
_DISTRACTED_MS: Final = 25_000

_FOLLOWED_LESSONS: Final = ("turn", "movable", "target", "capture", "path")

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
        (["count.back", "count.on"], _URGENT_HELP | Manner.LASTING, _STEP_STANDS_MS),
        (["hold", "countsMove", "lostPeg"], Manner.HELP, _STUCK_MS),
        (["doubt", "stuck", "fewerPegs"], Manner.HELP, _HANDS_AT_REST_MS),
        (["fault"], Manner.HELP, 0),
        (["moveOwed"], Manner.URGENT, _STEP_STANDS_MS),
        (["setUp", "partnersLacking", "ready", "newOrOld"], Manner.RESTATED, _HANDS_AT_REST_MS),
        (["rolled", "noMove"], Manner.URGENT | Manner.LASTING, 0),
        (["rolled.owed"], Manner.URGENT, 0),
        (["count.chosen"], Manner.LASTING, 0),
        (["offered.again"], Manner.HELP, _STUCK_MS),
        (["guestAway"], Manner.HELP, _GUEST_STAYS_AWAY_MS),
        (["guest"], Manner.HELP | Manner.LASTING, 0),
        (["guestChooses"], Manner.PLAIN, _CALLED_AFTER_MS),
        (["cheer"], _FLOURISH, 0),
        (["victim"], Manner.PLAIN, _VICTIM_FORGOTTEN_MS),
        (["turn"], Manner.PATIENT, 0),
        (["nudge"], Manner.PLAIN, _DISTRACTED_MS),
        (["chooser.tip"], Manner.ASIDE, _HANDS_AT_REST_MS),
        (["captured", "inFinish", "freed", "finished"], _FLOURISH, _AFTER_EFFECT_MS),
        (["lead", "nearMiss"], _FLOURISH | Manner.RARE, 0),
        (["placed"], _FLOURISH, _AFTER_SHORT_FANFARE_MS),
        (["win"], _FLOURISH, _AFTER_FANFARE_MS),
        (["award", "series"], _FLOURISH, 0),
        (["playOn", "rematch", "walkover"], Manner.ASIDE | Manner.PATIENT, 0),
        (["coach"], Manner.ASIDE, 0),
        (["enter"], Manner.ASIDE | Manner.RETIRES, 0),
        (["lesson"], _LESSON, 0),
        ([f"lesson.{name}" for name in _FOLLOWED_LESSONS], _LESSON | Manner.RETIRES, 0),
    ]
    for key in keys
}


def true_lines(prompts: Callable[[View], list[Prompt]], view: View, now: int) -> Iterator[Line]:
    """The lines that may be said now, the most pressing first."""
    sound = view.settings.sound
    if sound.voice == "off":
        return
    # Even a board that is switching itself off answers the chooser.
    only_answers = now >= view.sleeps_at or view.rolling
    for prompt in prompts(view):
        if not entry_for(prompt.key) or (only_answers and prompt.topic != "chosen"):
            continue
        line = _line_for(prompt, view)
        is_wanted = sound.voice != "help" or Manner.HELP in line.manner
        if not sound.volume:
            is_wanted = prompt.topic == "chosen" or bool(view.menu)
        if is_wanted and not (view.celebrating and Manner.PATIENT in line.manner):
            yield line
        if Manner.ALONE in line.manner:
            break


def _line_for(prompt: Prompt, view: View) -> Line:
    (manner, wait_ms), occasion = _delivery_of(prompt.key), prompt.occasion
    if Manner.RESTATED in manner:
        occasion = (occasion, plainest_words(prompt, view))
    # A computer pops without listening, so its number waits for the sentence under way.
    if view.game and prompt.values.get("roller") in view.game.seating.computers:
        manner &= ~Manner.URGENT
    is_call = prompt.key.partition(".")[0] == "turn" and isinstance(view.last_step, events.Moved)
    if is_call and view.settings.sound.voice != "counting":  # That player cannot see the swirl.
        wait_ms = _CALLED_AFTER_MS
    return Line(prompt.topic or prompt.key, occasion, prompt, manner, wait_ms)


@cache
def _delivery_of(key: str) -> tuple[Manner, int]:
    return next((_DELIVERY[k] for k in wider_keys(key) if k in _DELIVERY), (Manner.PLAIN, 0))

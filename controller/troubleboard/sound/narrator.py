"""When each line is said. It reads no clock, and waits for nothing.

Theory of operation. At each new view the lines that are true are worked out afresh. The first that
has not been said begins as soon as the voice is free, and a sentence that stops being true is cut
off. So nothing stale is ever waiting its turn, and nothing is said twice.

Asides, such as a cheer or a lesson, take no part in that. One begins only in a silence that is long
enough for it, and ends the moment that another line is due. So no instruction is ever the later.
"""

import logging
from collections import deque
from collections.abc import Callable
from typing import Final, NamedTuple

from troubleboard.config.settings import SpeakerSettings
from troubleboard.config.times import FOREVER
from troubleboard.prompts import ranking
from troubleboard.prompts.prompt import Prompt
from troubleboard.sound.effects import effects_between
from troubleboard.sound.lines import Line, Manner, true_lines
from troubleboard.sound.output import SILENCE, Cue, Heard, Output, Utterance
from troubleboard.sound.told import Told
from troubleboard.sound.wording import Wording, Wordings, plainest_words
from troubleboard.table.view import View
from troubleboard.themes.theme import theme_named

_BREATH_MS: Final = 200
_ASK_AGAIN_MS: Final = 20
_LONGEST_SENTENCE_MS: Final = 20_000
# A line that is due within this time keeps its place ahead of the less pressing ones.
_KEEPS_ITS_PLACE_MS: Final = 1000
_EFFECT_IS_NEWS_MS: Final = 500
_MOST_REMEMBERED: Final = 100

_Subject = tuple[str, object]
_log = logging.getLogger(__name__)


class Speech(NamedTuple):
    line: Line
    utterance: Utterance
    plainest: str  # the same thing in words that never vary
    cue: Cue
    began_at: int

    @property
    def ends_at(self) -> int:
        lasts_ms = self.utterance.lasts_ms
        return self.began_at + (_LONGEST_SENTENCE_MS if lasts_ms is None else lasts_ms + _BREATH_MS)


class Narrator:
    def __init__(
        self,
        output: Output | None,
        speaker: SpeakerSettings,
        prompts: Callable[[View], list[Prompt]] = ranking.prompts,
    ) -> None:
        self.heard, self._prompts = SILENCE, prompts
        self.speeches: deque[Speech] = deque(maxlen=_MOST_REMEMBERED)  # for a script's `hear`
        self.speech: Speech | None = None
        self._output, self._told, self._wordings = output, Told(), Wordings(speaker)
        self._view: View | None = None
        self._true_since: dict[_Subject, int] = {}
        self._cues: dict[Cue, Line | None] = {}
        self._last_id = 0
        self._said: str | None = None

    def see(self, view: View, now: int) -> int:
        """Gives the time by which it must be called again."""
        old, self._view = self._view, view
        if old and old is not view:
            self._follow(old, view, now)
        # While a change is being saved, the view shows neither it nor the hands.
        due = FOREVER if view.is_saving else self._speak(view, now)
        self.heard = Heard(self._said, tuple(self._cues))
        return due

    def hush(self) -> None:
        speech, self.speech = self.speech, None
        if speech is None:
            return
        self._cues.pop(speech.cue, None)
        if self._output:
            self._output.hush()

    def _follow(self, old: View, view: View, now: int) -> None:
        if old.sleeps_at <= now < view.sleeps_at:
            self._told.wake()
        if now < view.sleeps_at or view.chosen != old.chosen:
            for effect in effects_between(old, view):
                if view.settings.sound.volume or view.menu or view.chosen != old.chosen:
                    self._play(effect, view, now)

    def _play(self, effect: str, view: View, now: int) -> None:
        if not (sound := theme_named(view.settings.lights.theme).effects[effect]):
            return
        if self._output:
            self._output.play(sound, view.volume)
        since = now - _EFFECT_IS_NEWS_MS
        self._cues = {cue: line for cue, line in self._cues.items() if line or cue.id > since}
        self._cues[Cue(self._new_id(now), view.volume, effect)] = None

    def _speak(self, view: View, now: int) -> int:
        lines, since = list(true_lines(self._prompts, view, now)), self._true_since
        self._told.follow(view, lines)
        self._true_since = {line[:2]: since.get(line[:2], now) for line in lines}
        self._drop_what_is_stale(now, drops_all=view.settings.sound.voice == "off")
        news = [line for line in lines if self._told.is_news(line, self._true_since[line[:2]])]
        line, due = self._next_line([x for x in news if Manner.ASIDE not in x.manner], now)
        if line and self.speech and self._cuts_into(line, self.speech.line):
            self._cut_short(self.speech, now)
        if not self.speech and not view.verdict.is_settling:
            if line:
                self._begin(line, next(self._wordings.offers(line.prompt, view)), view, now)
            elif aside := next((x for x in news if Manner.ASIDE in x.manner), None):
                due = min(due, self._try_aside(aside, view, now, due))
        if speech := self.speech:
            is_timed = speech.utterance.lasts_ms is not None
            return min(due, speech.ends_at if is_timed else now + _ASK_AGAIN_MS)
        return now + 1 if line and not view.verdict.is_settling else due  # It had no words.

    def _drop_what_is_stale(self, now: int, drops_all: bool) -> None:
        if self.speech and now >= self.speech.ends_at:
            self.speech = None
        if speech := self.speech:
            may_finish = Manner.LASTING in speech.line.manner and not drops_all
            if speech.line[:2] not in self._true_since and not may_finish:
                self._cut_short(speech, now)
        self._cues = {
            cue: line
            for cue, line in self._cues.items()
            if not line or line[:2] in self._true_since or (self.speech and self.speech.cue is cue)
        }

    def _cuts_into(self, line: Line, spoken: Line) -> bool:
        is_past = spoken[:2] not in self._true_since
        return Manner.ASIDE in spoken.manner or (Manner.URGENT in line.manner and is_past)

    def _cut_short(self, speech: Speech, now: int) -> None:
        if now < speech.ends_at - _BREATH_MS:
            self._told.note_cut_short(speech.line)
        self.hush()

    def _next_line(self, lines: list[Line], now: int) -> tuple[Line | None, int]:
        """The line to say next, if one is ripe, and when one that is not will be."""
        due = FOREVER
        for line in lines:
            ripe_at = self._true_since[line[:2]] + line.wait_ms
            if now >= ripe_at:
                return line, due
            due = min(due, ripe_at)
            if ripe_at - now <= _KEEPS_ITS_PLACE_MS:
                break
        return None, due

    def _try_aside(self, line: Line, view: View, now: int, silence_ends_at: int) -> int:
        """Begin it, in words that end in time. Gives when to try again if nothing else happens."""
        if now < (ripe_at := self._true_since[line[:2]] + line.wait_ms):
            return ripe_at
        for wording in self._wordings.offers(line.prompt, view):
            if now + wording.utterance.recorded_ms <= silence_ends_at:
                self._begin(line, wording, view, now)
                return FOREVER if self.speech else now + 1
        return FOREVER

    def _begin(self, line: Line, wording: Wording, view: View, now: int) -> None:
        self._told.note(line, now)
        self._wordings.note_said(wording)
        utterance = wording.utterance
        if not utterance.text:  # The theme has silenced it.
            return
        self._said = utterance.text
        _log.debug("says: %s", utterance.text)
        cue = Cue(self._new_id(now), view.volume, None, utterance.text, wording.recordings)
        self.speech = Speech(line, utterance, plainest_words(line.prompt, view), cue, now)
        self._cues[cue] = line
        self.speeches.append(self.speech)
        if self._output:
            self._output.say(utterance)
        else:
            utterance.go_unheard()

    def _new_id(self, now: int) -> int:
        """From the clock, so that the ids still grow after a restart."""
        self._last_id = max(self._last_id + 1, now)
        return self._last_id

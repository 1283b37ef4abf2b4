"""When each line is said. It reads no clock, and waits for nothing.

Theory of operation. At each new view the lines that are true are worked out afresh. The first that
has not been said begins as soon as the voice is free, and a sentence that stops being true is cut
off. So nothing stale is ever waiting its turn, and nothing is said twice.
"""

import logging
from collections import deque
from typing import Final, NamedTuple

from troubleboard.config.times import FOREVER
from troubleboard.sound.effects import effects_between
from troubleboard.sound.lines import Line, Manner, true_lines
from troubleboard.sound.output import SILENCE, Cue, Heard, Output, Utterance, plain
from troubleboard.sound.sentences import sentence_for
from troubleboard.table.view import View

_BREATH_MS: Final = 200
_ASK_AGAIN_MS: Final = 20
_LONGEST_SENTENCE_MS: Final = 20_000
# A line that is due within this time keeps its place ahead of the less pressing ones.
_KEEPS_ITS_PLACE_MS: Final = 1000
_EFFECT_IS_NEWS_MS: Final = 500
_TOLD_AGAIN_ON_WAKING: Final = ("turn", "move", "fix", "link")
_MOST_REMEMBERED: Final = 100

_Subject = tuple[str, object]
_log = logging.getLogger(__name__)


class _Speech(NamedTuple):
    line: Line
    utterance: Utterance
    cue: Cue
    began_at: int

    @property
    def ends_at(self) -> int:
        return self.began_at + (self.utterance.lasts_ms or _LONGEST_SENTENCE_MS) + _BREATH_MS


class Narrator:
    def __init__(self, output: Output | None) -> None:
        self.heard = SILENCE
        self.sentences: deque[str] = deque(maxlen=_MOST_REMEMBERED)  # for a script's `hear`
        self.speech: _Speech | None = None
        self._output = output
        self._view: View | None = None
        self._beginning: object = None  # the game's first event
        self._told: dict[str, object] = {}  # by topic, the occasion on which it was last spoken of
        self._cut_lessons: set[str] = set()
        self._true_since: dict[_Subject, int] = {}
        self._cues: dict[Cue, Line | None] = {}
        self._last_id = 0
        self._said: str | None = None

    def see(self, view: View, now: int) -> int:
        """Gives the time by which it must be called again."""
        old, self._view = self._view, view
        if view.history and view.history[0] is not self._beginning:
            self._beginning, self._told, self._cut_lessons = view.history[0], {}, set()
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
        topic = speech.line.topic
        if Manner.LESSON in speech.line.manner and topic not in self._cut_lessons:
            self._cut_lessons.add(topic)  # It gets one more try.
            self._told.pop(topic, None)

    def _follow(self, old: View, view: View, now: int) -> None:
        if old.sleeps_at <= now < view.sleeps_at:
            self._told = {t: o for t, o in self._told.items() if t not in _TOLD_AGAIN_ON_WAKING}
        if now < view.sleeps_at or view.chosen != old.chosen:
            for effect in effects_between(old, view):
                self._play(effect, view.settings.sound.volume, now)

    def _play(self, effect: str, volume: float, now: int) -> None:
        if self._output:
            self._output.play(effect, volume)
        since = now - _EFFECT_IS_NEWS_MS
        self._cues = {cue: line for cue, line in self._cues.items() if line or cue.id > since}
        self._cues[Cue(self._new_id(now), effect=effect)] = None

    def _speak(self, view: View, now: int) -> int:
        voice, since = view.settings.sound.voice, self._true_since
        lines = [] if voice == "off" else list(true_lines(view, now))
        if voice == "help":
            lines = [line for line in lines if Manner.HELP in line.manner]
        self._true_since = {line[:2]: since.get(line[:2], now) for line in lines}
        self._drop_what_is_stale(now, drops_all=voice == "off")
        line, due = self._next_line(lines, now)
        speech = self.speech
        if line and speech and Manner.URGENT in line.manner and self._may_be_cut(speech.line):
            self.hush()
        if line and not self.speech and not view.verdict.is_settling:
            self._begin(line, view, now)
        if speech := self.speech:
            is_timed = speech.utterance.lasts_ms is not None
            return min(due, speech.ends_at if is_timed else now + _ASK_AGAIN_MS)
        return due

    def _drop_what_is_stale(self, now: int, drops_all: bool) -> None:
        if self.speech and now >= self.speech.ends_at:
            self.speech = None
        if speech := self.speech:
            may_finish = Manner.LASTING in speech.line.manner and not drops_all
            if speech.line[:2] not in self._true_since and not may_finish:
                self.hush()
        self._cues = {
            cue: line
            for cue, line in self._cues.items()
            if not line or line[:2] in self._true_since or (self.speech and self.speech.cue is cue)
        }

    def _may_be_cut(self, line: Line) -> bool:
        return Manner.LESSON in line.manner or line[:2] not in self._true_since

    def _next_line(self, lines: list[Line], now: int) -> tuple[Line | None, int]:
        """The line to say next, if one is ripe, and when one that is not will be."""
        due = FOREVER
        for line in lines:
            if line.topic in self._told and self._told[line.topic] == line.occasion:
                continue
            ripe_at = self._true_since[line[:2]] + line.wait_ms
            if now >= ripe_at:
                return line, due
            due = min(due, ripe_at)
            if ripe_at - now <= _KEEPS_ITS_PLACE_MS:
                break
        return None, due

    def _begin(self, line: Line, view: View, now: int) -> None:
        sound = view.settings.sound
        self._said = text = sentence_for(line.prompt, view)
        _log.debug("says: %s", text)
        utterance = Utterance(plain(text), sound.language, sound.volume)
        cue = Cue(self._new_id(now), sentence=utterance.text)
        self.speech, self._cues[cue] = _Speech(line, utterance, cue, now), line
        self._told[line.topic] = line.occasion
        self.sentences.append(text)
        if self._output:
            self._output.say(utterance)
        else:
            utterance.go_unheard()

    def _new_id(self, now: int) -> int:
        """From the clock, so that the ids still grow after a restart."""
        self._last_id = max(self._last_id + 1, now)
        return self._last_id

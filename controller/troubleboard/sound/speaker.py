"""A real speaker. The loop only leaves it work in queues, so nothing here can delay a scan.

One thread mixes and writes, one reads files, and one waits for Piper. A sentence on the disk
therefore never waits behind a new one.
"""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Final

from troubleboard.config.settings import SpeakerSettings
from troubleboard.sound.alsa import Stream, device_name, turn_up
from troubleboard.sound.clips import Mixer
from troubleboard.sound.output import Complaints, Utterance
from troubleboard.sound.voices import Voices
from troubleboard.themes.sounds import RATE, Clip, Sound, SoundError, length_ms

RETRY_SECONDS: Final = 5.0

_CHUNK: Final = RATE // 100
# More would ride out longer pauses of a busy computer, but a new sound waits behind all of it.
_LEAD_SECONDS: Final = 0.03
# aplay keeps back a part of a period, which on some devices is far longer than was asked for.
_CHUNKS_OF_SILENCE: Final = 15

_Job = Callable[[], None]
_log = logging.getLogger(__name__)


class Speaker:
    def __init__(
        self, settings: SpeakerSettings, cache: Path, effects: Iterable[Sound] = ()
    ) -> None:
        """The `effects` are made ready before they are wanted."""
        self._settings, self._voices = settings, Voices(settings, cache)
        self._wanted: Utterance | None = None
        self._to_mix: Queue[_Job | None] = Queue()
        self._to_find: Queue[_Job | None] = Queue()
        self._to_make: Queue[_Job | None] = Queue()
        # These are the mixing thread's own.
        self._effects: dict[Sound, Clip | None] = dict.fromkeys(effects)
        self._mixer, self._complaints = Mixer(), Complaints()
        self._stream: Stream | None = None
        self._has_failed = False
        self._retry_at = self._written_until = 0.0
        self._mixing = Thread(target=self._mix, name="sound", daemon=True)
        self._mixing.start()
        for jobs in (self._to_find, self._to_make):
            Thread(target=_work_through, args=(jobs,), name="voice", daemon=True).start()

    def play(self, effect: Sound, volume: float) -> None:
        self._to_mix.put(lambda: self._start_effect(effect, volume))

    def say(self, utterance: Utterance) -> None:
        self._wanted, asked_at = utterance, time.monotonic()
        self._to_mix.put(lambda: self._ask_for(utterance, asked_at))

    def hush(self) -> None:
        self._wanted = None
        self._to_mix.put(lambda: self._mixer.hush())

    def close(self) -> None:
        self._wanted = None
        for jobs in (self._to_mix, self._to_find, self._to_make):
            jobs.put(None)
        self._voices.close()
        self._mixing.join(2)

    # In the voice's threads.

    def _find(self, utterance: Utterance, asked_at: float) -> None:
        if (clip := self._voices.ready(utterance)) is not None:
            self._to_mix.put(lambda: self._start_sentence(utterance, asked_at, clip))
        else:
            self._to_make.put(lambda: self._make(utterance, asked_at))

    def _make(self, utterance: Utterance, asked_at: float) -> None:
        if utterance is self._wanted:
            clip = self._voices.spoken(utterance)
            self._to_mix.put(lambda: self._start_sentence(utterance, asked_at, clip))

    # In the mixing thread.

    def _start_effect(self, effect: Sound, volume: float) -> None:
        if self._is_open():
            self._mixer.play(self._clip_of(effect), volume)

    def _clip_of(self, effect: Sound) -> Clip:
        if (clip := self._effects.get(effect)) is None:
            clip = self._effects[effect] = self._voices.clip_of(effect)
        return clip

    def _ask_for(self, utterance: Utterance, asked_at: float) -> None:
        if self._is_open():
            self._to_find.put(lambda: self._find(utterance, asked_at))
        else:
            utterance.go_unheard()

    def _start_sentence(self, utterance: Utterance, asked_at: float, clip: Clip) -> None:
        if clip and self._stream and utterance is self._wanted:
            self._mixer.say(clip, utterance.volume)
            utterance.lasts_ms = round(1000 * (time.monotonic() - asked_at)) + length_ms(clip)
        else:
            utterance.go_unheard()

    def _is_open(self) -> bool:
        # A Pi's own socket never fails, so a USB speaker that comes later has to be looked for.
        device = device_name(self._settings)
        if self._stream and self._stream.device != device:
            self._stream.close()
            self._stream = None
        if self._stream is None and time.monotonic() >= self._retry_at:
            try:
                turn_up(device, self._settings)
                self._stream = Stream(device)
            except SoundError as error:
                self._give_up(error)
        return self._stream is not None

    def _give_up(self, error: SoundError) -> None:
        """One lack of a speaker can fail in several ways, and only the first is told."""
        if not self._has_failed or (self._stream and self._stream.has_played):
            self._complaints.make("sound", error)
        self._has_failed = True
        if self._stream:
            self._stream.close()
        self._stream, self._mixer = None, Mixer()
        self._retry_at = time.monotonic() + RETRY_SECONDS

    def _mix(self) -> None:
        if self._is_open():
            for effect in self._effects:
                self._clip_of(effect)
        silence_left = 0
        while True:
            has_sound = self._stream and (self._mixer.samples_left or silence_left)
            pause = max(self._written_until - _LEAD_SECONDS - time.monotonic(), 0)
            with suppress(Empty):
                if job := self._to_mix.get(timeout=pause if has_sound else None):
                    job()
                    continue
                break
            silence_left = _CHUNKS_OF_SILENCE if self._mixer.samples_left else silence_left - 1
            self._write_chunk()
        if self._stream:
            self._stream.close()

    def _write_chunk(self) -> None:
        assert self._stream
        self._written_until = max(self._written_until, time.monotonic()) + _CHUNK / RATE
        try:
            self._stream.write(self._mixer.take(_CHUNK))
        except SoundError as error:
            self._give_up(error)


def _work_through(jobs: "Queue[_Job | None]") -> None:
    for job in iter(jobs.get, None):
        try:
            job()
        except Exception:
            _log.exception("The voice failed. The game goes on.")

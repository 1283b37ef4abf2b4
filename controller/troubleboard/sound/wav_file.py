"""What a speaker would play, written to a file by the virtual clock."""

import logging
from collections.abc import Callable
from typing import BinaryIO, Final

from troubleboard.sound.clips import Mixer, wav_writer
from troubleboard.sound.output import Utterance
from troubleboard.sound.voices import Voices
from troubleboard.themes.sounds import RATE, Sound, SoundError, length_ms

LONGEST_SILENCE_SECONDS: Final = 60
LONGEST_HOURS: Final = 24  # The format ends at 4 GiB, which is 27 hours.

_log = logging.getLogger(__name__)


class WavFile:
    def __init__(self, file: BinaryIO, voices: Voices, clock: Callable[[], int]) -> None:
        self._writer, self._voices, self._clock = wav_writer(file), voices, clock
        self._mixer = Mixer()
        self._reached = 0  # in samples, by the clock
        self._failure: SoundError | None = None

    def play(self, effect: Sound, volume: float) -> None:
        self._catch_up()
        self._mixer.play(self._voices.clip_of(effect), volume)

    def say(self, utterance: Utterance) -> None:
        self._catch_up()
        text = utterance.text
        if clip := self._voices.ready(utterance) or self._voices.spoken(utterance):
            self._mixer.say(clip, utterance.volume)
            utterance.lasts_ms = length_ms(clip)
            _log.info("%.2f s, for %.2f s: %s", self._seconds, length_ms(clip) / 1000, text)
        else:
            utterance.go_unheard()

    def hush(self) -> None:
        self._catch_up()
        self._mixer.hush()
        _log.info("%.2f s: cut short", self._seconds)

    def close(self) -> None:
        """Whatever is sounding is played out. Raises SoundError for any write that has failed."""
        self._catch_up()
        self._write(self._mixer.samples_left)
        self._voices.close()
        try:
            self._writer.close()
        except OSError as error:
            self._fail(error)
        if self._failure:
            raise self._failure

    @property
    def _seconds(self) -> float:
        return self._writer.tell() / RATE

    def _catch_up(self) -> None:
        reached, self._reached = self._reached, self._clock() * RATE // 1000
        longest = self._mixer.samples_left + LONGEST_SILENCE_SECONDS * RATE
        self._write(min(self._reached - reached, longest))

    def _write(self, count: int) -> None:
        sounding = min(count, self._mixer.samples_left)
        samples = self._mixer.take(sounding).tobytes() + bytes(2 * (count - sounding))
        if self._seconds > LONGEST_HOURS * 3600:
            self._failure = SoundError(
                f"the audio is over {LONGEST_HOURS} hours", "split the script"
            )
        if not self._failure:
            try:
                self._writer.writeframesraw(samples)
            except OSError as error:
                self._fail(error)

    def _fail(self, error: OSError) -> None:
        self._failure = SoundError(f"cannot write the audio: {error.strerror}", "name another file")

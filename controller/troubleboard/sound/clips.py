"""How clips are mixed, and kept in files."""

import wave
from array import array
from typing import BinaryIO, Final

from troubleboard.themes.sounds import PEAK, RATE, Clip

_FADE_SAMPLES: Final = RATE // 100


def wav_writer(file: BinaryIO) -> wave.Wave_write:
    writer = wave.Wave_write(file)
    writer.setparams((1, 2, RATE, 0, "NONE", ""))
    return writer


def write_wav(file: BinaryIO, clip: Clip) -> None:
    with wav_writer(file) as writer:
        writer.writeframes(clip)


def read_wav(file: BinaryIO) -> Clip:
    """Read a clip, or raise wave.Error or EOFError."""
    with wave.open(file) as reader:
        clip = array("h", reader.readframes(reader.getnframes()))
        if reader.getparams()[:3] != (1, 2, RATE):
            raise wave.Error(f"it is not mono, with 16 bits at {RATE} Hz")
        if len(clip) != reader.getnframes():
            raise EOFError
    return clip


class _Playing:
    def __init__(self, clip: Clip, volume: float) -> None:
        self.clip, self.position = clip, 0
        self.gain = volume**2  # So that equal steps of the setting sound about equal.

    @property
    def left(self) -> int:
        return len(self.clip) - self.position


class Mixer:
    """Adds up any number of effects and one voice."""

    def __init__(self) -> None:
        self._playing: list[_Playing] = []
        self._voice: _Playing | None = None

    @property
    def samples_left(self) -> int:
        return max((each.left for each in self._playing), default=0)

    def play(self, clip: Clip, volume: float) -> None:
        self._playing.append(_Playing(clip, volume))

    def say(self, clip: Clip, volume: float) -> None:
        """Play a sentence, which begins when the last one has faded."""
        self.hush()
        self.play(array("h", [0] * _FADE_SAMPLES) + clip, volume)
        self._voice = self._playing[-1]

    def hush(self) -> None:
        """Fade the voice out, since a sudden stop would click."""
        if voice := self._voice:
            tail = enumerate(voice.clip[voice.position : voice.position + _FADE_SAMPLES])
            voice.clip = array("h", (s * (_FADE_SAMPLES - i) // _FADE_SAMPLES for i, s in tail))
            voice.position, self._voice = 0, None

    def take(self, count: int) -> Clip:
        mixed = [0.0] * count
        for each in self._playing:
            gain = each.gain
            for index, sample in enumerate(each.clip[each.position : each.position + count]):
                mixed[index] += gain * sample
            each.position += count
        self._playing = [each for each in self._playing if each.left > 0]
        return array("h", [int(s if -PEAK < s < PEAK else PEAK if s > 0 else -PEAK) for s in mixed])

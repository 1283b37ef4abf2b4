"""A theme's sounds, which are notes or recordings, and how each becomes samples."""

import re
import unicodedata
from array import array
from functools import lru_cache
from math import exp, sin, tau
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final, NamedTuple, TypeAlias

from msgspec import Meta

from troubleboard.errors import ExplainedError

# A clip is mono, with 16 bits, at the rate of most Piper voices.
RATE: Final = 22_050
PEAK: Final = 32_767
LONGEST_SECONDS: Final = 15

_LOUDEST: Final = 0.6 * PEAK  # The rest is room for another sound.
_ATTACK_SAMPLES: Final = 40
_TOO_SOFT_TO_MISS: Final = 100  # times softer than the loudest sample

if TYPE_CHECKING:
    Clip: TypeAlias = array[int]
else:
    Clip = array


class SoundError(ExplainedError):
    """There is no speaker or engine, or a recording cannot be read. The game goes on."""


class Note(NamedTuple):
    """A tone that begins after `at_ms`, and whose pitch slides to `glide` times `hertz`."""

    at_ms: Annotated[int, Meta(ge=0, le=3000)]
    length_ms: Annotated[int, Meta(ge=1, le=2000)]
    hertz: Annotated[float, Meta(ge=20, le=10_000)]
    level: Annotated[float, Meta(ge=0, le=1)] = 1
    glide: Annotated[float, Meta(ge=0.1, le=10)] = 1
    buzz: Annotated[float, Meta(ge=0, le=1)] = 0.15  # the part of the third harmonic


class Recording(NamedTuple):
    """One that `is_levelled` is an MP3 file that is played as it is. Others are made so loud."""

    path: Path
    ms: int
    is_levelled: bool = False


Sound = Recording | tuple[Note, ...]


def file_name(sentence: str) -> str:
    """What a recording is called, less its ending: "Red, you're up!" is red-youre-up."""
    letters = unicodedata.normalize("NFKD", sentence.casefold())
    return "-".join(re.findall(r"[^\W_]+", re.sub("['\u2019\u0300-\u036f]", "", letters)))


def length_ms(clip: Clip) -> int:
    return 1000 * len(clip) // RATE


def samples_of(sound: Sound) -> Clip:
    """Raises SoundError."""
    if not isinstance(sound, Recording):
        return _synthesised(sound)
    clip = decoded(sound.path)
    if sound.is_levelled or not any(clip):
        return clip
    gain = _LOUDEST / max(max(clip), -min(clip))
    return array("h", (int(gain * sample) for sample in clip))


def decoded(path: Path) -> Clip:
    """A WAV, MP3, FLAC or Ogg Vorbis file of any rate and depth. Raises SoundError."""
    import miniaudio

    try:
        stream = miniaudio.stream_memory(path.read_bytes(), nchannels=1, sample_rate=RATE)
        clip = array("h")
        for part in stream:
            clip += part
            if len(clip) > LONGEST_SECONDS * RATE:
                raise SoundError(f"{path.name} is over {LONGEST_SECONDS} s long", "shorten it")
    except OSError as error:
        raise SoundError(f"cannot read {path}: {error.strerror}", "put it back") from None
    except miniaudio.MiniaudioError:
        raise SoundError(f"{path.name} cannot be played", "save it as WAV") from None
    # MP3 adds 50 ms of silence at the start, and a person with a microphone adds more.
    audible = max(clip, default=0) // _TOO_SOFT_TO_MISS
    start = next((index for index, sample in enumerate(clip) if abs(sample) > audible), 0)
    return clip[max(start - _ATTACK_SAMPLES, 0) :]


@lru_cache(maxsize=32)
def _synthesised(notes: tuple[Note, ...]) -> Clip:
    ends_at = max((note.at_ms + note.length_ms for note in notes), default=0)
    samples = array("f", bytes(4 * (RATE * ends_at // 1000)))
    for note in notes:
        first, length, phase = RATE * note.at_ms // 1000, RATE * note.length_ms // 1000, 0.0
        for index in range(length):
            part = index / length
            phase += tau * note.hertz * note.glide**part / RATE
            envelope = min(index / _ATTACK_SAMPLES, 1) * exp(-2 * part) * (1 - part)
            wave = (1 - note.buzz) * sin(phase) + note.buzz * sin(3 * phase)
            samples[first + index] += note.level * envelope * wave
    gain = _LOUDEST / max(max(map(abs, samples), default=0), 1)
    return array("h", (round(gain * sample) for sample in samples))

"""Sound as samples: mono, 16 bits, at the rate of espeak-ng and of most Piper voices."""

import wave
from array import array
from typing import TYPE_CHECKING, BinaryIO, Final, TypeAlias

RATE: Final = 22_050
PEAK: Final = 32_767

if TYPE_CHECKING:
    Clip: TypeAlias = array[int]
else:
    Clip = array


def length_ms(clip: Clip) -> int:
    return 1000 * len(clip) // RATE


def wav_writer(file: BinaryIO) -> wave.Wave_write:
    writer = wave.Wave_write(file)
    writer.setparams((1, 2, RATE, 0, "NONE", ""))
    return writer


def write_wav(file: BinaryIO, clip: Clip) -> None:
    with wav_writer(file) as writer:
        writer.writeframes(clip)


def read_wav(file: BinaryIO, is_streamed: bool = False) -> Clip:
    """Raises wave.Error and EOFError. A streamed file's header does not know its length."""
    with wave.open(file) as reader:
        clip = array("h", reader.readframes(reader.getnframes()))
        if reader.getparams()[:3] != (1, 2, RATE):
            raise wave.Error(f"it is not mono, with 16 bits at {RATE} Hz")
        if len(clip) != reader.getnframes() and not is_streamed:
            raise EOFError
    return clip

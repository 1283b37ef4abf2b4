"""Piper's own process. For each line that it reads, it writes a count and that many samples."""

import sys

from troubleboard.themes.sounds import PEAK, RATE

_LEVEL = 0.8 * PEAK  # Piper fills the whole range, which is louder than the recordings.


def serve(model: str) -> None:
    import numpy
    from piper import PiperVoice

    voice = PiperVoice.load(model)
    for line in sys.stdin.buffer:
        parts = [chunk.audio_float_array for chunk in voice.synthesize(line.decode())]
        sound = numpy.concatenate([*parts, [0.0]])
        moments = numpy.arange(0, len(sound), voice.config.sample_rate / RATE)
        samples = (_LEVEL * numpy.interp(moments, range(len(sound)), sound)).astype("int16")
        sys.stdout.buffer.write(b"%d\n%b" % (len(samples), samples.tobytes()))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1])

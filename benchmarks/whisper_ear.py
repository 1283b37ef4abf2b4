"""whisper_ear.py FILE.wav LANGUAGE MODEL: transcribes each span, in seconds, of the JSON on stdin.

It is told the language and nothing else. listening.py runs it in an environment of its own.
"""

import json
import sys
from functools import cache

import numpy
import torch
from scipy.io import wavfile
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

path, language, name = sys.argv[1:]
rate, samples = wavfile.read(path)
processor = WhisperProcessor.from_pretrained(name)
whisper = WhisperForConditionalGeneration.from_pretrained(name, dtype=torch.bfloat16)


@cache
def transcribe(data):
    sound = resample_poly(numpy.frombuffer(data, "int16") / 32768, 16_000, rate)
    padded = numpy.pad(sound, 4000)
    features = processor(padded, sampling_rate=16_000, return_tensors="pt").input_features
    features = features.to(whisper.dtype)
    tokens = whisper.generate(features, language=language, task="transcribe", max_new_tokens=60)
    return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()


def span(start, end):
    """Without the silence at its ends, a repeated sentence is the same bytes, and is heard once."""
    piece = samples[round((start - 0.005) * rate) : round((end + 0.03) * rate)]
    return numpy.trim_zeros(piece).tobytes()


print(json.dumps([transcribe(span(*each)) for each in json.load(sys.stdin)]))

"""whisper_ear.py LANGUAGE MODEL FILE.wav...: prints what Whisper hears in each file, as JSON.

It is told the language and nothing else. listening.py runs it in an environment of its own.
"""

import json
import sys

import numpy
import torch
from scipy.io import wavfile
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

language, name, *paths = sys.argv[1:]
processor = WhisperProcessor.from_pretrained(name)
whisper = WhisperForConditionalGeneration.from_pretrained(name, dtype=torch.bfloat16)


def transcribe(path):
    rate, samples = wavfile.read(path)
    padded = numpy.pad(resample_poly(samples / 32768, 16_000, rate), 4000)
    features = processor(padded, sampling_rate=16_000, return_tensors="pt").input_features
    features = features.to(whisper.dtype)
    tokens = whisper.generate(features, language=language, task="transcribe", max_new_tokens=60)
    return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()


print(json.dumps([transcribe(path) for path in paths]))

"""Records the voice with Kokoro: each sentence that is new or has changed, and no other.

    python voice/record.py VOICES_FOLDER

docs/sound.md says what to install, and where the voices come from.
"""

import argparse
import json
import re
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Final, get_args
from zlib import crc32

import numpy
import onnxruntime
import pyloudnorm
import soundfile
from huggingface_hub import hf_hub_download
from kokoro_onnx.tokenizer import Tokenizer
from misaki.espeak import EspeakFallback, EspeakG2P
from scipy.signal import resample_poly

from troubleboard.config.settings import Language
from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.prompts.sentences import every_sentence
from troubleboard.themes.sounds import RATE, decoded, file_name, length_ms
from troubleboard.themes.theme import DEFAULT_FOLDER, INDEX

MODEL: Final = "onnx-community/Kokoro-82M-v1.0-ONNX"
MODEL_RATE: Final = 24_000
VOICES: Final = {"en": ("af_heart", 1.0), "pt-BR": ("pf_dora", 0.95)}  # each with its speed
LOUDNESS_LUFS: Final = -18
HIGHEST_PEAK: Final = 0.95
PAUSE: Final = "|"  # among phonemes; what is on each side of it is spoken by itself
COMPRESSION: Final = 0.85  # of 1; about 32 kbit/s

# Where espeak-ng's phonemes are not what a speaker of the language says.
CORRECTIONS: Final = {
    "en": [("sˈɪks!", "sˈɪɪks!")],  # noqa: RUF001  Called out, its vowel drops towards an e.
    "pt-BR": [
        ("ɾə", "ɾ"),  # "verede" for verde
        ("lj", "ʎ"),  # "vermelio" for vermelho
        ("y", "i"),
        ("(?<= )o(?= )", "ʊ"),  # Before a digit, the article is read as the letter.
        ("(?<=[ɔu])l(?=[tʧ])", "w"),
        ("u\u0303ŋ(?=[.!?])", "u\u0303"),  # "um" has no consonant at its end.
        # The voice says punctuation as an s, which makes a plural of each colour.
        (r"[.!]$", ""),
        (r"[.!?:] |(?<=[^,.!?:]{12}), (?=[^,.!?:]{16})", PAUSE),
        ("(?<=[aæ]), (?=az)", PAUSE),  # Run together, "Vai lá, azul" is "Vai lá zul".
        (",", ""),
    ],
}  # fmt: skip


@cache
def model() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each language has a process, which is quicker.
    return onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)


tokenizer: Final = cache(Tokenizer)


@cache
def speller(language: str) -> Any:
    """The spelling on which Kokoro was trained. Its English one takes words with a `text`."""
    if language != "en":
        return EspeakG2P(language.lower())
    english = EspeakFallback(british=False)
    return lambda text: english(SimpleNamespace(text=text))


def phonemes_of(sentence: str, language: str) -> str:
    phonemes: str = speller(language)(sentence)[0]
    for wrong, right in CORRECTIONS[language]:
        phonemes = re.sub(wrong, right, phonemes)
    return phonemes


def spoken(phonemes: str, voice: Path, speed: float) -> Any:
    tokens = tokenizer().tokenize(phonemes)
    style = numpy.fromfile(voice, "float32").reshape(-1, 1, 256)[len(tokens) - 1]
    inputs = {
        "input_ids": [[0, *tokens, 0]],
        "style": style,
        "speed": numpy.array([speed], numpy.float32),
    }
    return resample_poly(model().run(None, inputs)[0].ravel(), RATE, MODEL_RATE)


def trimmed(sound: Any) -> Any:
    loud = numpy.flatnonzero(abs(sound) > 0.02 * abs(sound).max())
    sound = sound[max(loud[0] - RATE // 100, 0) : loud[-1] + RATE // 20]
    edge = numpy.linspace(0, 1, RATE // 100)
    sound[: len(edge)] *= edge
    sound[-len(edge) :] *= edge[::-1]
    return sound


def joined_and_levelled(parts: list[Any]) -> Any:
    sound = numpy.concatenate(
        [*(numpy.pad(part, (0, RATE // 8)) for part in parts[:-1]), parts[-1]]
    )
    loudness = pyloudnorm.Meter(RATE, block_size=0.2).integrated_loudness(sound)
    return sound * min(10 ** ((LOUDNESS_LUFS - loudness) / 20), HIGHEST_PEAK / abs(sound).max())


def record(language: str, voices: Path) -> None:
    folder, (voice, speed) = DEFAULT_FOLDER / language, VOICES[language]
    folder.mkdir(exist_ok=True)
    index = json.loads((folder / INDEX).read_bytes()) if (folder / INDEX).exists() else {}
    sentences = {file_name(each): each for each in sorted(every_sentence(load_catalogue(language)))}
    made = 0
    try:
        for name, sentence in sentences.items():
            phonemes, path = phonemes_of(sentence, language), folder / f"{name}.mp3"
            recipe = f"{MODEL} {voice} {speed} {LOUDNESS_LUFS} {COMPRESSION} {phonemes}"
            checksum = crc32(recipe.encode())
            if index.get(name, [])[1:] == [checksum] and path.exists():
                continue
            parts = (spoken(part, voices / f"{voice}.bin", speed) for part in phonemes.split(PAUSE))
            sound = joined_and_levelled([trimmed(part) for part in parts])
            soundfile.write(
                path, sound, RATE, compression_level=COMPRESSION, bitrate_mode="CONSTANT"
            )
            index[name], made = [length_ms(decoded(path)), checksum], made + 1
            print(sentence, flush=True)
    finally:  # What was made before an interruption is not made again.
        lines = [f"{json.dumps(name)}: {index[name]}" for name in sorted(sentences.keys() & index)]
        (folder / INDEX).write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for path in folder.glob("*.mp3"):
        if path.stem not in sentences:
            path.unlink()
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    print(f"{language}: made {made} of {len(sentences)} recordings, which take {megabytes:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="the folder that has af_heart.bin")
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(record, voices=parser.parse_args().voices), get_args(Language)))

"""A patient game of four: its transcript, its variety, and whether a recogniser understands it.

    python benchmarks/listening.py [--transcript] [--whisper PYTHON] [--seed N] [--language L]

That Python needs torch, transformers and scipy. See docs/testing.md.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import model
from support.children import Children, wording_of
from support.room import Room
from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.prompts.sentences import every_sentence
from troubleboard.sound.clips import write_wav
from troubleboard.themes.sounds import file_name, samples_of

NUMBERS = {"en": "one two three four five six", "pt-BR": "um dois tres quatro cinco seis"}
# These sound the same, so only the spelling would be judged.
HOMOPHONES = {"read": "red", "blew": "blue", "won": "one", "to": "two", "too": "two", "for": "four"}


def words_heard(text, language):
    text = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    digits = {word: str(n) for n, word in enumerate(NUMBERS[language].split(), start=1)}
    words = (HOMOPHONES.get(word, word) for word in re.findall(r"[a-z]+|\d+", text))
    return [digits.get(word, word) for word in words]


def report_variety(room, children, language):
    said = Counter(wording_of(speech.utterance.text, language) for speech in room.speeches)
    (commonest, times), minutes = said.most_common(1)[0], room.table.stage.now / 60_000
    print(f"{language}: {minutes:.0f} min, {said.total()} sentences, {len(room.cut)} cut short")
    print(f"  {len(said)} wordings; the commonest is {times / said.total():.1%}: {commonest}")
    print(f"  untrue when begun: {len(children.untrue())}", flush=True)


def report_recognition(room, colours, language, options):
    """Each recording is heard once, by itself, and counts as often as it was played."""
    texts = {file_name(each): each for each in every_sentence(load_catalogue(language))}
    kinds = {"colours": "|".join(colours), "numbers": r"\d"}
    played = Counter(each for speech in room.speeches for each in speech.utterance.recordings)
    telling = [r for r in played if re.search("|".join(kinds.values()), r.path.stem)]
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{recording.path.stem}.wav") for recording in telling]
        for path, recording in zip(paths, telling, strict=True):
            with path.open("wb") as file:
                write_wav(file, samples_of(recording))
        ear = [options.whisper, Path(__file__).with_name("whisper_ear.py")]
        heard = json.loads(subprocess.check_output([*ear, language[:2], options.model, *paths]))
    for kind, pattern in kinds.items():
        wanted, right = Counter(), Counter()
        for recording, guess in zip(telling, heard, strict=True):
            text, rest = texts[recording.path.stem], iter(words_heard(guess, language))
            for word in re.findall(rf"\b(?:{pattern})\b", text.lower()):
                is_right = word in rest  # This goes on from the last one, and so keeps the order.
                wanted.update(played=played[recording], recorded=1)
                right.update(played=played[recording] * is_right, recorded=int(is_right))
                if not is_right:
                    print(f"    {text!r} was heard as {guess!r}")
        shares = (f"{right[n]} of {wanted[n]} as {n} ({right[n] / wanted[n]:.1%})" for n in wanted)
        print(f"  {kind} understood: {', '.join(shares)}", flush=True)


def measure(language, options):
    room = Room()
    random = Random(options.seed)
    children = Children(room, random, model.ORDER, model.DEFAULT, language, haste=None)
    children.play_to_a_win()
    for speech in room.speeches if options.transcript else ():
        minutes, seconds = divmod(speech.began_at // 1000, 60)
        print(f"{minutes:2}:{seconds:02} {speech.utterance.text}{' [cut]' * (speech in room.cut)}")
    report_variety(room, children, language)
    if options.whisper:
        report_recognition(room, children.ear.colours, language, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcript", action="store_true")
    parser.add_argument("--whisper", metavar="PYTHON")
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--language", choices=NUMBERS)
    arguments = parser.parse_args()
    for each in [arguments.language] if arguments.language else NUMBERS:
        measure(each, arguments)

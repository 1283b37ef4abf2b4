"""Whether the voice is understood: a whole game's `replay --audio`, transcribed by Whisper.

    python benchmarks/listening.py PYTHON_WITH_WHISPER [--seed N] [--language L] [--set K=V]

That Python needs torch, transformers and scipy. See docs/testing.md.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import unicodedata
import wave
from array import array
from itertools import pairwise
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import model
from support.children import Children
from troubleboard.sim.script.replay import Replay

QUICK = model.DEFAULT | {"pegs": 2, "enter_on": (1, 6), "fill_in_order": False}
NUMBERS = {"en": "one two three four five six", "pt-BR": "um dois tres quatro cinco seis"}
# These sound the same, so only the spelling would be judged.
HOMOPHONES = {"read": "red", "blew": "blue", "won": "one", "to": "two", "too": "two", "for": "four"}


def sentences_in(log):
    """Each with its start, its end, and whether it was said to that end."""
    found = []
    for at, length, text in re.findall(r"^([\d.]+) s(?:, for ([\d.]+) s)?: (.*)$", log, re.M):
        if length:
            found.append([float(at), float(at) + float(length), text, True])
        elif float(at) < found[-1][1]:
            found[-1][1::2] = float(at), False
    return found


def colours_and_numbers(text, language, colours):
    text = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    digits = {word: str(n) for n, word in enumerate(NUMBERS[language].split(), start=1)}
    words = (HOMOPHONES.get(word, word) for word in re.findall(r"[a-z]+|\d+", text))
    words = [digits.get(word, word) for word in words]
    return [word for word in words if word in colours], [word for word in words if word.isdigit()]


def unexplained_seconds(audio, sentences):
    """The longest sound outside every sentence. Longer than any effect, the log would be wrong."""
    with wave.open(str(audio)) as file:
        rate, samples = file.getframerate(), array("h", file.readframes(file.getnframes()))
    longest = 0
    for (_, end, *_), (start, *_) in pairwise(sentences):
        gap = samples[round(end * rate) : round(start * rate)].tobytes()
        longest = max(longest, *map(len, gap.split(bytes(rate // 10))))
    return longest / 2 / rate


def measure(language, options, folder):
    table = Replay()
    table.play("rules quick")
    children = Children(table, Random(options.seed), model.ORDER, QUICK, language, haste=0.25)
    children.play_to_a_win()
    script, audio = folder / "game.txt", folder / f"{language}.wav"
    script.write_text("\n".join(["rules quick", *children.script]))
    replay = [sys.executable, "-m", "troubleboard", "replay", "-v", script, "--audio", audio]
    replay += [f"--set={setting}" for setting in options.set]
    said = sentences_in(subprocess.run(replay, capture_output=True, text=True, check=True).stderr)
    whole = [sentence for sentence in said if sentence[3]]
    print(f"{language}: {said[-1][1] / 60:.0f} min, {children.slips} miscounts")
    print(f"  {len(said)} sentences, of which {len(said) - len(whole)} were cut short")
    print(f"  overlapping: {sum(one[1] > other[0] + 0.01 for one, other in pairwise(said))}")
    print(f"  longest sound between sentences: {unexplained_seconds(audio, said):.2f} s")
    untrue = [(at, text) for at, _, text, _ in said if not children.was_true(text, at * 1000 + 5)]
    print(f"  untrue when begun: {len(untrue)}", *untrue, flush=True)

    ask = [options.python, Path(__file__).with_name("whisper_ear.py"), audio, language[:2]]
    spans = json.dumps([sentence[:2] for sentence in whole])
    heard = json.loads(subprocess.check_output([*ask, options.model], input=spans, text=True))
    for index, kind in enumerate(("colours", "numbers")):
        wanted = right = 0
        for (_, _, text, _), guess in zip(whole, heard, strict=True):
            words, guessed = (
                colours_and_numbers(each, language, children.ear.colours)[index]
                for each in (text, guess)
            )
            if kind == "numbers":  # The die's, and not "to" or "um" as words.
                words = re.findall(r"\d", text)[:1]
            is_right = guessed[: len(words)] == words
            wanted, right = wanted + bool(words), right + (bool(words) and is_right)
            if not is_right and options.verbose:
                print(f"    {text!r} was heard as {guess!r}")
        print(f"  {kind} understood: in {right} of {wanted} sentences ({right / wanted:.0%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--language", choices=NUMBERS)
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("-v", "--verbose", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for each in [arguments.language] if arguments.language else NUMBERS:
            measure(each, arguments, Path(scratch))

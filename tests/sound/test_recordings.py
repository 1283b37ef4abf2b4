"""The recorded voice that the package ships."""

from math import log10, sqrt
from random import Random
from typing import get_args

import pytest

from troubleboard.config.settings import BUILT_IN_THEMES, Language
from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.prompts.sentences import every_sentence
from troubleboard.themes.sounds import PEAK, RATE, file_name, length_ms, samples_of
from troubleboard.themes.theme import DEFAULT_FOLDER, load_theme

pytestmark = pytest.mark.parametrize("language", get_args(Language))


@pytest.mark.parametrize("name", BUILT_IN_THEMES)
def test_every_sentence_has_a_recording(language, name):
    theme = load_theme(name)
    found = {s: theme.recording(language, s) for s in every_sentence(theme.catalogue(language))}
    lacking = [sentence for sentence, it in found.items() if not (it and it.path.is_file())]
    assert lacking == [], "run voice/record.py, as docs/sound.md explains"


def test_every_recording_has_one_sentence_and_together_they_are_small(language):
    files = list((DEFAULT_FOLDER / language).glob("*.mp3"))
    names = map(file_name, every_sentence(load_catalogue(language)))
    assert sorted(file.stem for file in files) == sorted(names)
    assert sum(file.stat().st_size for file in files) < 8e6


def test_recordings_are_equally_loud_start_at_once_and_last_as_long_as_is_listed(
    language, thorough
):
    theme, sentences = load_theme("default"), sorted(every_sentence(load_catalogue(language)))
    for sentence in sentences if thorough else Random(0).sample(sentences, 30):
        recording = theme.recording(language, sentence)
        clip = samples_of(recording)
        decibels = 20 * log10(sqrt(sum(sample**2 for sample in clip) / len(clip)) / PEAK)
        assert -22.5 < decibels < -15.5, sentence
        assert max(map(abs, clip[: RATE // 200])) > 50, sentence
        assert abs(length_ms(clip) - recording.ms) < 2, sentence

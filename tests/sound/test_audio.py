"""Effects, Piper's cache and `replay --audio`, none of which needs a speaker."""

import os
import re
import subprocess
import sys
import wave
from array import array
from typing import get_args

import pytest

from support.fake_pi_system import trouble
from troubleboard.config.settings import BUILT_IN_THEMES, Language, SpeakerSettings
from troubleboard.sound import voices as voices_module
from troubleboard.sound.clips import Mixer
from troubleboard.sound.output import Utterance, plain
from troubleboard.sound.voices import Voices
from troubleboard.themes.sounds import PEAK, RATE, length_ms, samples_of
from troubleboard.themes.theme import theme_named

SCRIPT = "position red=T5,H blue=T8,H turn=red\nwait 10s\npop 2\nwait 1s\n"


@pytest.mark.parametrize("theme", BUILT_IN_THEMES)
def test_effects_are_short_distinct_and_free_of_clicks(theme):
    clips = [samples_of(sound) for sound in theme_named(theme).effects.values() if sound]
    assert len({clip.tobytes() for clip in clips}) == len(clips)
    for clip in clips:
        assert length_ms(clip) < 2000
        assert 0.1 * PEAK < max(map(abs, clip)) < 0.7 * PEAK
        assert max(abs(clip[0]), abs(clip[-1])) < 100


def test_a_sentence_fades_before_the_next_and_loud_sums_do_not_wrap():
    mixer = Mixer()
    mixer.say(array("h", [20_000] * RATE), 1)
    mixer.play(array("h", [20_000] * 500), 1)
    assert mixer.take(500)[-1] == PEAK
    mixer.say(array("h", [-4000] * 100), 0.5)
    rest = list(mixer.take(mixer.samples_left))
    assert rest[:-100] == sorted(rest[:-100], reverse=True)
    assert (rest[0], rest[-100:]) == (20_000, [-1000] * 100)


@pytest.mark.parametrize(
    ("name", "as_text"),
    [
        ("[[h@loU]]", "h@loU"),
        ("<break time='9s'/>", "break time='9s'/"),
        ("\x01450SAna", "450SAna"),
        ("Ana\u2028Bo\nCy", "Ana Bo Cy"),
    ],
)
def test_a_name_is_never_markup(name, as_text):
    assert plain(name) == as_text


def utterance(text):
    return Utterance(text, (theme_named("default").recording("en", "Red is next."),), "en", 1)


class CountingPiper:
    """Piper and its model are too large for the tests. This one's samples are the letters."""

    name = "counting"

    def __init__(self, model):
        pass

    def speak(self, text):
        return array("h", list(text.encode()) * 300)


def test_the_cache_is_kept_checked_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(voices_module, "Piper", CountingPiper)
    settings, ana = SpeakerSettings(piper_en="v.onnx"), utterance("Ana")
    voices = Voices(settings, tmp_path)
    assert voices.ready(ana) is None
    clip = voices.spoken(ana)
    assert Voices(settings, tmp_path).ready(ana) == clip
    (file,) = tmp_path.iterdir()
    for size in (1001, 1000, 20, 0):
        os.truncate(file, size)
        assert voices.ready(ana) is None
    monkeypatch.setattr(voices_module, "MOST_CACHED", 10)
    for number in range(12):
        voices.spoken(utterance(str(number)))
    assert (len(list(tmp_path.iterdir())), file.exists()) == (10, False)
    assert Voices(settings, next(tmp_path.iterdir())).spoken(ana) == clip


@pytest.mark.parametrize("files", [[], ["v.onnx"], ["v.onnx", "v.onnx.json"]])
def test_a_piper_voice_that_fails_gives_way_and_says_why_once(tmp_path, caplog, files):
    for name in files:
        (tmp_path / name).touch()
    voices = Voices(SpeakerSettings(piper_en=str(tmp_path / "v.onnx")), tmp_path / "cache")
    recorded = samples_of(*utterance("").recordings)
    assert [voices.spoken(utterance(word)) for word in "ab"] == [recorded] * 2
    (message,) = caplog.messages
    assert message.startswith("Playing without the Piper voice: ")


def replay(folder, *options, script=SCRIPT):
    (folder / "script.txt").write_text(script)
    result = trouble("replay", folder / "script.txt", "--audio", folder / "out.wav", *options)
    with wave.open(str(folder / "out.wav")) as file:
        return result, array("h", file.readframes(file.getnframes()))


@pytest.mark.parametrize("language", get_args(Language))
def test_replay_writes_each_sound_at_its_time(tmp_path, caplog, language):
    result, samples = replay(tmp_path, "-v", f"--set=sound.language={language}")
    *_, (at, text) = re.findall(r"([\d.]+) s, for [\d.]+ s: (.*)", caplog.text)
    assert (result.exit_code, text) == (
        0,
        {"en": "Red has rolled 2.", "pt-BR": "O vermelho tirou 2."}[language],
    )
    spoken = samples_of(theme_named("default").recording(language, text))
    assert list(samples[-len(spoken) :]) == [int(sample * 0.75**2) for sample in spoken]
    assert float(at) == pytest.approx(10.85, abs=0.05)
    popped = round((float(at) - 0.4) * RATE)
    assert not any(samples[popped - RATE // 10 : popped - 5])
    assert any(samples[popped : popped + 50])


def test_replay_needs_no_other_program_and_shortens_a_long_silence(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))
    result, samples = replay(tmp_path, script=f"{SCRIPT}wait 24h\nexpect die=2")
    assert (result.exit_code, caplog.messages) == (0, [])
    assert len(samples) / RATE == pytest.approx(100, abs=5)


@pytest.mark.parametrize(("name", "words"), [("script.txt", "ending .wav"), ("no/a.wav", "cannot")])
def test_a_bad_place_for_the_audio_is_refused(tmp_path, name, words):
    (tmp_path / "script.txt").write_text(SCRIPT)
    result = trouble("replay", tmp_path / "script.txt", "--audio", tmp_path / name)
    assert (result.exit_code, words in result.output) == (2, True)
    assert (tmp_path / "script.txt").read_text() == SCRIPT


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="there is no /dev/full")
def test_a_full_disk_is_named(tmp_path):
    (tmp_path / "script.txt").write_text(SCRIPT)
    (tmp_path / "full.wav").symlink_to("/dev/full")
    result = trouble("replay", tmp_path / "script.txt", "--audio", tmp_path / "full.wav")
    assert (result.exit_code, "No space left" in result.output) == (1, True)


def test_at_volume_0_nothing_of_it_is_loaded():
    program = f"""
import sys
from troubleboard.cli.run import Runner
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.sim.script.replay import Replay
Replay(with_words(Config(), {{"volume": "0"}})).play({SCRIPT!r})
print(*sorted(name for name in sys.modules if name.startswith(("troubleboard.sound.", "mini"))))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "troubleboard.sound.listener troubleboard.sound.output\n", done.stderr

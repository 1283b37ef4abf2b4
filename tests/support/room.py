"""Where sound goes in tests: a list on the virtual clock, or the real aplay into a file."""

import shutil
from array import array

import pytest

from troubleboard.sim.script.replay import Replay
from troubleboard.themes.theme import theme_named

EFFECT_NAMES = {sound: name for name, sound in theme_named("default").effects.items()}

needs_aplay = pytest.mark.skipif(not shutil.which("aplay"), reason="aplay is not on PATH")


class Room:
    """A table, and what it has played. `sentences` has each one's start, end and plainest words."""

    def __init__(self, script="", config=None, **options):
        self.sounds, self.effects, self.speeches, self.sentences, self.cut = [], [], [], [], []
        self.table = Replay(config, output=lambda: self, **options)
        self.table.play(script)

    @property
    def is_quiet(self):
        return not self.sentences or self.table.stage.now > self.sentences[-1][1] + 250

    def play(self, effect, volume):
        self.sounds.append(effect)
        self.effects.append(EFFECT_NAMES.get(effect))

    def say(self, utterance):
        utterance.go_unheard()
        now, speech = self.table.stage.now, self.table.stage.host.sound.narrator.speech
        self.speeches.append(speech)
        self.sentences.append([now, now + utterance.lasts_ms, speech.plainest])

    def hush(self):
        if self.table.stage.now < self.sentences[-1][1]:
            self.sentences[-1][1] = self.table.stage.now
            self.cut.append(self.speeches[-1])

    def hears(self, script):
        """What is said and played during a script."""
        sentences, effects = len(self.sentences), len(self.effects)
        self.table.play(script)
        return [words for *_, words in self.sentences[sentences:]], self.effects[effects:]


class FileSpeaker:
    """ALSA's default device, which writes to `path`. If that is a FIFO, it blocks."""

    def __init__(self, folder, monkeypatch):
        self.path, self._config = folder / "speaker.raw", folder / "alsa.conf"
        self.plug(True)
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(self._config))

    def plug(self, is_in):
        device = f'pcm.default {{ type file file "{self.path}" slave.pcm {{ type null }} }}'
        self._config.write_text(device if is_in else "")

    def loud_samples(self):
        data = self.path.read_bytes() if self.path.exists() else b""
        return sum(abs(sample) > 300 for sample in array("h", data[: len(data) // 2 * 2]))

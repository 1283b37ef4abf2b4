"""Where sound goes in tests: a list on the virtual clock, or the real aplay into a file."""

import shutil
from array import array

import pytest

from troubleboard.sim.script.replay import Replay

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not on PATH")
needs_aplay = pytest.mark.skipif(not shutil.which("aplay"), reason="aplay is not on PATH")


class Room:
    """A table, and what it has played. `sentences` has each one's start, end and words."""

    def __init__(self, script="", config=None):
        self.effects, self.sentences = [], []
        self.table = Replay(config, output=lambda: self)
        self.table.play(script)

    def play(self, effect, volume):
        self.effects.append(effect)

    def say(self, utterance):
        utterance.go_unheard()
        now = self.table.stage.now
        self.sentences.append([now, now + utterance.lasts_ms, utterance.text])

    def hush(self):
        self.sentences[-1][1] = min(self.sentences[-1][1], self.table.stage.now)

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

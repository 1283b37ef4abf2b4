"""An utterance as samples: from its recordings, or else from Piper and a cache of what it spoke."""

import os
import wave
from array import array
from contextlib import suppress
from hashlib import blake2s
from pathlib import Path
from threading import Lock
from typing import Final

import platformdirs

from troubleboard.config.settings import Language, SpeakerSettings
from troubleboard.files import replacing, typed_path
from troubleboard.sound.clips import read_wav, write_wav
from troubleboard.sound.output import PAUSE_MS, Complaints, Utterance
from troubleboard.sound.piper import Piper
from troubleboard.themes.sounds import RATE, Clip, Sound, SoundError, samples_of

MOST_CACHED: Final = 1000  # sentences, of about 100 kB each

_PAUSE: Final = array("h", [0]) * (RATE * PAUSE_MS // 1000)


def cache_folder() -> Path:
    """Where Piper's sentences are kept. For the service, systemd names the folder."""
    users = platformdirs.user_cache_path("troubleboard", appauthor=False)
    return Path(os.environ.get("CACHE_DIRECTORY") or users) / "speech"


class Voices:
    """A Piper voice that fails gives way to the recordings. A cache that fails is only slower."""

    def __init__(self, settings: SpeakerSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._engines: dict[Language, Piper | None] = {}
        self._complaints, self._opening = Complaints(), Lock()

    def ready(self, utterance: Utterance) -> Clip | None:
        """The clip, unless Piper has yet to speak it."""
        engine = self._engine(utterance.language)
        if engine is None:
            return self._recorded(utterance)
        path = self._path(utterance.text, engine)
        with suppress(OSError, wave.Error, EOFError, ValueError), path.open("rb") as file:
            return read_wav(file)
        return None

    def spoken(self, utterance: Utterance) -> Clip:
        """Have Piper speak it, and cache the clip."""
        if engine := self._engine(utterance.language):
            try:
                clip = engine.speak(utterance.text)
            except SoundError as error:
                engine.close()
                self._give_up_piper(utterance.language, error)
            else:
                with suppress(OSError):
                    self._keep(self._path(utterance.text, engine), clip)
                return clip
        return self._recorded(utterance)

    def clip_of(self, sound: Sound) -> Clip:
        """It is silent if its file has gone."""
        try:
            return samples_of(sound)
        except SoundError as error:
            self._complaints.make("a recording", error)
            return array("h")

    def close(self) -> None:
        for engine in filter(None, list(self._engines.values())):
            engine.close()

    def _recorded(self, utterance: Utterance) -> Clip:
        clip = array("h")
        for recording in utterance.recordings:
            clip += _PAUSE + self.clip_of(recording) if clip else self.clip_of(recording)
        return clip

    def _engine(self, language: Language) -> Piper | None:
        with self._opening:
            if language not in self._engines and (model := self._settings.piper_voice(language)):
                try:
                    self._engines[language] = Piper(typed_path(model))
                except SoundError as error:
                    self._give_up_piper(language, error)
            return self._engines.get(language)

    def _give_up_piper(self, language: Language, error: SoundError) -> None:
        self._complaints.make("the Piper voice", error)
        self._engines[language] = None

    def _path(self, text: str, engine: Piper) -> Path:
        key = f"{engine.name}\n{text}"
        return self._folder / f"{blake2s(key.encode(), digest_size=16).hexdigest()}.wav"

    def _keep(self, path: Path, clip: Clip) -> None:
        with replacing(path, synced=False) as file:
            write_wav(file, clip)
        if len(kept := list(self._folder.iterdir())) > MOST_CACHED:
            for old in sorted(kept, key=lambda each: each.stat().st_mtime)[: MOST_CACHED // 10]:
                old.unlink()

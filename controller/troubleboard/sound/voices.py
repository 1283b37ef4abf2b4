"""Each language's engine, and a cache on disk of what has been spoken."""

import os
import wave
from contextlib import suppress
from hashlib import blake2s
from pathlib import Path
from threading import Lock
from typing import Final

import platformdirs

from troubleboard.config.settings import Language, SpeakerSettings
from troubleboard.files import replacing
from troubleboard.sound.clips import Clip, read_wav, write_wav
from troubleboard.sound.engines import Engine, open_engine
from troubleboard.sound.output import Complaints, SoundError

MOST_CACHED: Final = 1000  # sentences, of about 100 kB each


def cache_folder() -> Path:
    """Where spoken sentences are kept. For the service, systemd names the folder."""
    users = platformdirs.user_cache_path("troubleboard", appauthor=False)
    return Path(os.environ.get("CACHE_DIRECTORY") or users) / "speech"


def _espeak(language: Language) -> Engine:
    return open_engine(SpeakerSettings(), language)


class Voices:
    """A Piper voice that fails gives way to espeak-ng. A cache that fails is only slower."""

    def __init__(self, settings: SpeakerSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._engines: dict[Language, Engine] = {}
        self._complaints, self._opening = Complaints(), Lock()

    def cached(self, text: str, language: Language) -> Clip | None:
        path = self._path(text, language)
        with suppress(OSError, wave.Error, EOFError, ValueError), path.open("rb") as file:
            return read_wav(file)
        return None

    def spoken(self, text: str, language: Language) -> Clip | None:
        """Have an engine speak the text, and cache the clip. None if no engine works."""
        engine = self._engine(language)
        try:
            clip = engine.speak(text)
        except SoundError as error:
            if engine.name == _espeak(language).name:
                self._complaints.make("a voice", error)
                return None
            engine.close()
            self._give_up_piper(language, error)
            return self.spoken(text, language)
        with suppress(OSError):
            self._keep(self._path(text, language), clip)
        return clip

    def close(self) -> None:
        for engine in list(self._engines.values()):
            engine.close()

    def _engine(self, language: Language) -> Engine:
        with self._opening:
            if language not in self._engines:
                try:
                    self._engines[language] = open_engine(self._settings, language)
                except SoundError as error:
                    self._give_up_piper(language, error)
            return self._engines[language]

    def _give_up_piper(self, language: Language, error: SoundError) -> None:
        self._complaints.make("the Piper voice", error)
        self._engines[language] = _espeak(language)

    def _path(self, text: str, language: Language) -> Path:
        key = f"{self._engine(language).name}\n{text}"
        return self._folder / f"{blake2s(key.encode(), digest_size=16).hexdigest()}.wav"

    def _keep(self, path: Path, clip: Clip) -> None:
        with replacing(path, synced=False) as file:
            write_wav(file, clip)
        if len(kept := list(self._folder.iterdir())) > MOST_CACHED:
            for old in sorted(kept, key=lambda each: each.stat().st_mtime)[: MOST_CACHED // 10]:
                old.unlink()

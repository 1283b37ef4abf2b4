"""The programs that turn a sentence into sound. A sentence reaches them only as standard input."""

import io
import os
import subprocess
import sys
import wave
from array import array
from importlib.util import find_spec
from pathlib import Path
from typing import Final, Protocol
from zlib import crc32

from troubleboard.config.settings import Language, SpeakerSettings
from troubleboard.prompts.catalogues import load_catalogue
from troubleboard.sound.clips import Clip, read_wav
from troubleboard.sound.output import SoundError, last_words

# Its first run after a boot reads hundreds of files, while all else is starting too.
_PATIENCE_SECONDS: Final = 60
# It looks for PulseAudio even when it plays nothing, which leaves files in the state folder.
_NO_SOUND_SERVER: Final = {"PULSE_SERVER": "unix:/dev/null"}
_WORDS_A_MINUTE: Final = 150
_OWN_VOICES: Final = Path(__file__).with_name("espeak")


class Engine(Protocol):
    # Whatever decides how a sentence sounds, for the cache and for `doctor`.
    name: str

    def speak(self, text: str) -> Clip:
        """Raises SoundError. The text must be `plain`."""

    def close(self) -> None: ...


def model_path(setting: str) -> Path:
    return Path(os.path.expanduser(setting))  # noqa: PTH111  Path's own raises for an unknown user.


def open_engine(settings: SpeakerSettings, language: Language) -> Engine:
    """Raises SoundError."""
    if voice := settings.piper_voice(language):
        return Piper(model_path(voice))
    return Espeak(load_catalogue(language)["say.espeakVoice"])


class Espeak:
    def __init__(self, voice: str) -> None:
        self._command = ["espeak-ng", "-v", voice, "-s", str(_WORDS_A_MINUTE)]
        self.name = " ".join(self._command)
        if (file := _OWN_VOICES / voice).is_file():
            self._command.append("--load")
            self.name += f" ({crc32(file.read_bytes()):x})"

    def speak(self, text: str) -> Clip:
        try:
            done = subprocess.run(
                [*self._command, "-b", "1", "-z", "--stdin", "--stdout"],
                input=text.encode(),
                capture_output=True,
                timeout=_PATIENCE_SECONDS,
                check=True,
                cwd=_OWN_VOICES,  # It would cut a voice's whole path short.
                env=os.environ | _NO_SOUND_SERVER,
            )
            return read_wav(io.BytesIO(done.stdout), is_streamed=True)
        except FileNotFoundError:
            cause, remedy = "espeak-ng is not installed", "run `sudo apt install espeak-ng`"
            raise SoundError(cause, remedy) from None
        except subprocess.TimeoutExpired:
            raise SoundError("espeak-ng does not answer", "is the computer overloaded?") from None
        except (OSError, subprocess.SubprocessError, wave.Error, EOFError) as error:
            reason = last_words(getattr(error, "stderr", None) or b"") or error
            raise SoundError(f"espeak-ng failed ({reason})", "install it again") from None

    def close(self) -> None:
        pass


class Piper:
    """Its model takes seconds to load, so one process keeps it, and the scans never wait for it."""

    def __init__(self, model: Path) -> None:
        try:
            sizes = [path.stat().st_size for path in (model, Path(f"{model}.json"))]
        except OSError as error:
            cause = f"cannot read {error.filename}: {error.strerror}"
            raise SoundError(cause, "keep a voice's .onnx and .onnx.json together") from None
        if find_spec("piper") is None:
            remedy = "run the installer again, or `pip install '.[piper]'` in the project"
            if sys.maxsize < 2**32:
                remedy = "it needs a 64-bit system"
            raise SoundError("Piper is not installed", remedy)
        self.name = f"Piper {model.name} ({sum(sizes)} bytes)"
        self._model = model
        self._worker: subprocess.Popen[bytes] | None = None

    def speak(self, text: str) -> Clip:
        if self._worker is None:
            command = [sys.executable, "-Pm", "troubleboard.sound.piper_worker", str(self._model)]
            pipe = subprocess.PIPE
            self._worker = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        sentences, answers = self._worker.stdin, self._worker.stdout
        assert sentences
        assert answers
        try:
            sentences.write(f"{text}\n".encode())
            sentences.flush()
            clip = array("h")
            clip.fromfile(answers, int(answers.readline()))
        except (OSError, ValueError, EOFError):
            cause = f"Piper cannot speak with {self._model}"
            raise SoundError(cause, "download both of the voice's files again") from None
        return clip

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.wait()

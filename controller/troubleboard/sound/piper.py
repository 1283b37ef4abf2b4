"""Piper, which an owner may set up to say the players' names. It reads only standard input."""

import subprocess
import sys
from array import array
from importlib.util import find_spec
from pathlib import Path

from troubleboard.themes.sounds import Clip, SoundError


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
        """Raises SoundError. The text must be `plain`."""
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

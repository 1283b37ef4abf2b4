"""What the narrator hands to a speaker or a file, what it tells the page, and why none hears."""

import logging
from typing import Final, Protocol

from msgspec import Struct

from troubleboard.config.settings import Language
from troubleboard.themes.sounds import Recording, Sound, SoundError

PAUSE_MS: Final = 150  # between the recordings of one utterance

_log = logging.getLogger(__name__)


class Utterance(Struct, eq=False):
    """The output sets `lasts_ms`, which counts from the call of `say`, as soon as it knows."""

    text: str  # for an engine, where the owner has set one up
    recordings: tuple[Recording, ...]
    language: Language
    volume: float
    lasts_ms: int | None = None

    @property
    def recorded_ms(self) -> int:
        return sum(recording.ms + PAUSE_MS for recording in self.recordings) - PAUSE_MS

    def go_unheard(self) -> None:
        """A page may be playing it, so it still takes as long as it would."""
        self.lasts_ms = self.recorded_ms


class Output(Protocol):
    """The loop's own thread calls these, so none may wait."""

    def play(self, effect: Sound, volume: float) -> None: ...

    def say(self, utterance: Utterance) -> None:
        """It takes the place of any other."""

    def hush(self) -> None: ...


class Cue(Struct, frozen=True, omit_defaults=True):
    id: int
    volume: float
    effect: str | None = None
    sentence: str | None = None
    recordings: tuple[str, ...] = ()  # of the sentence, each as its language and its name


class Heard(Struct, frozen=True):
    """`cues` has the latest effects, and the sentences that have begun and may yet be finished."""

    said: str | None = None
    cues: tuple[Cue, ...] = ()


SILENCE: Final = Heard()


def plain(text: str) -> str:
    """Engines read [[ ]] as phonemes, < > and & as markup, and control characters as commands."""
    kept = (" " if c in "[]<>&" or not c.isprintable() else c for c in text)
    return " ".join("".join(kept).split())


class Complaints:
    """Logs why sound is missing, once for each cause."""

    def __init__(self) -> None:
        self._made: set[str] = set()

    def make(self, loss: str, error: SoundError) -> None:
        if error.cause not in self._made:
            self._made.add(error.cause)
            _log.warning("Playing without %s: %s", loss, error)

"""What the narrator hands to a speaker or a file, and what it tells the page."""

from typing import Final, Protocol

from msgspec import Struct

from troubleboard.config.settings import Language

_CHARACTERS_A_SECOND: Final = 14


class Utterance(Struct, eq=False):
    """The output sets `lasts_ms`, which counts from the call of `say`, as soon as it knows."""

    text: str
    language: Language
    volume: float
    lasts_ms: int | None = None

    def go_unheard(self) -> None:
        """A page may be saying it, so it still takes about as long as it would."""
        self.lasts_ms = 1000 * len(self.text) // _CHARACTERS_A_SECOND


class Output(Protocol):
    """The loop's own thread calls these, so none may wait."""

    def play(self, effect: str, volume: float) -> None: ...

    def say(self, utterance: Utterance) -> None:
        """It takes the place of any other."""

    def hush(self) -> None: ...


class Cue(Struct, frozen=True, omit_defaults=True):
    id: int
    effect: str | None = None
    sentence: str | None = None


class Heard(Struct, frozen=True):
    """`cues` has the latest effects, and the sentences that have begun and may yet be finished."""

    said: str | None = None
    cues: tuple[Cue, ...] = ()


SILENCE: Final = Heard()


def plain(text: str) -> str:
    """Engines read [[ ]] as phonemes, < > and & as markup, and control characters as commands."""
    kept = (" " if c in "[]<>&" or not c.isprintable() else c for c in text)
    return " ".join("".join(kept).split())

"""The catalogues, which have the words of the page and of the voice: a file for each language.

This is the one module of the package that reads a file.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

import msgspec

FOLDER: Final = Path(__file__).with_name("messages")
_SPOKEN: Final = ("say.", "colour.", "peg.", "pegs.", "barred.")


class Catalogue:
    """The entries of one language that the voice uses. English fills any gaps."""

    def __init__(self, language: str) -> None:
        self._entries = _spoken_entries("en") | _spoken_entries(language)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __getitem__(self, key: str) -> str:
        return self._entries[key]

    def listed(self, items: Iterable[object], joint: str = "say.and") -> str:
        *others, last = map(str, items)
        return self[joint].format(others=", ".join(others), last=last) if others else last


@cache
def load_catalogue(language: str) -> Catalogue:
    return Catalogue(language)


def _spoken_entries(language: str) -> dict[str, str]:
    entries = msgspec.json.decode((FOLDER / f"{language}.json").read_text("utf-8-sig"))
    return {key: text for key, text in entries.items() if key.startswith(_SPOKEN)}

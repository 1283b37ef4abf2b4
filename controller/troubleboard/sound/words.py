"""The voice's words. They are in the page's catalogues, where English fills any gaps."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

import msgspec

import troubleboard

_FOLDER: Final = Path(troubleboard.__file__).with_name("web") / "page/messages"
_SPOKEN: Final = ("say.", "colour.", "peg.", "pegs.", "barred.")


class Words:
    def __init__(self, language: str) -> None:
        self._entries = _entries("en") | _entries(language)

    def __call__(self, key: str, **values: object) -> str:
        return self._entries[key].format_map(values)

    def listed(self, items: Iterable[object], joint: str = "say.and") -> str:
        *others, last = map(str, items)
        return self(joint, others=", ".join(others), last=last) if others else last


words_in: Final = cache(Words)


def _entries(language: str) -> dict[str, str]:
    catalogue = msgspec.json.decode((_FOLDER / f"{language}.json").read_text("utf-8-sig"))
    return {key: text for key, text in catalogue.items() if key.startswith(_SPOKEN)}

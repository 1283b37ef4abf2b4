"""The catalogues, which have the words of the page and of the voice: a file for each language.

This is the one module of the package that reads a file.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final

import msgspec

FOLDER: Final = Path(__file__).with_name("messages")
_SHARED_WITH_THE_PAGE: Final = ("colour.", "peg.", "pegs.", "barred.")

# The wordings of each of the voice's entries, by its key less "say.". The plainest comes first.
Catalogue = Mapping[str, Sequence[str]]


@cache
def load_catalogue(language: str) -> Catalogue:
    """English fills any gaps."""
    entries = msgspec.json.decode((FOLDER / f"{language}.json").read_text("utf-8-sig"))
    own = {
        key.removeprefix("say."): [wordings] if isinstance(wordings, str) else wordings
        for key, wordings in entries.items()
        if key.startswith(("say.", *_SHARED_WITH_THE_PAGE))
    }
    return own if language == "en" else {**load_catalogue("en"), **own}

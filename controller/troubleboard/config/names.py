"""The characters that a player's name may not have."""

import re
from typing import Final

# These can work a terminal, or turn the rest of a sentence round. The joiners U+200C and U+200D
# are not among them, since emoji, Persian and the scripts of India need those.
_NOT_IN_NAMES: Final = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]"
)


def without_controls(key: str, word: str) -> str:
    """A setting's value, with no control or direction characters if it is a name."""
    return _NOT_IN_NAMES.sub("", word) if key.startswith("names.") else word

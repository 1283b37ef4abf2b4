"""Who may take a seat: a person, a level, or a maker's `module:function`."""

import re
from collections.abc import Mapping
from typing import Final

from troubleboard.config.errors import SettingError
from troubleboard.game.events import LEVEL_OR_OWN_PLAYER
from troubleboard.layout.choices import SEAT_PLAYERS
from troubleboard.rules.notation import parse_choice

_USUAL: Final = {player: player for player in SEAT_PLAYERS}


def parse_player(word: str, kind: str = "value", known: Mapping[str, str] = _USUAL) -> str:
    """Raises InputError."""
    file, _, function = word.partition(":")
    if file.endswith(".py") or (function and not re.match(LEVEL_OR_OWN_PLAYER, word)):
        module = file.rpartition("/")[2].removesuffix(".py")
        example = f"{module}:{function or 'choose'}"
        raise SettingError(
            "a player of your own is written module:function, with no folder and no .py",
            f"try {example}" if re.match(LEVEL_OR_OWN_PLAYER, example) else "try bold:choose",
        )
    if function:
        return word
    return parse_choice(kind, word, known, look_up=f"use {', '.join(known)}, or module:function")

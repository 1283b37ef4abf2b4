"""Who may take a seat: a person, a level, or a maker's `module:function`."""

import re
from collections.abc import Mapping
from typing import Final

from troubleboard.config.errors import SettingError
from troubleboard.game.events import LEVEL_OR_OWN_PLAYER, is_own_player
from troubleboard.layout.choices import SEAT_PLAYERS
from troubleboard.rules.notation import parse_choice

_USUAL: Final = {player: player for player in SEAT_PLAYERS}


def parse_player(word: str, kind: str = "value", known: Mapping[str, str] = _USUAL) -> str:
    """Raises InputError."""
    if not is_own_player(word):
        return parse_choice(kind, word, known)
    if not re.match(LEVEL_OR_OWN_PLAYER, word):
        raise SettingError("a player of your own is written module:function, as in bold:choose")
    return word

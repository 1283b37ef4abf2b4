"""The settings that a family may change. No request or backup can bring in any other."""

from collections.abc import Mapping
from typing import Final

from troubleboard.config.keys import Setting, parse_settings, refuse_own_players
from troubleboard.config.settings import BUILT_IN_THEMES, SettingError
from troubleboard.rules import COLOURS, DEFAULT

SEAT_SETTINGS: Final = tuple(f"{part}.{c}" for part in ("names", "computers") for c in COLOURS)
GAME_SETTINGS: Final = (
    *(f"rules.{option}" for option in DEFAULT.as_words()),
    *SEAT_SETTINGS,
    *(f"people.{colour}" for colour in COLOURS),
)
# The rest describe the hardware, and a wrong one could overload the supply.
FAMILY_SETTINGS: Final = (
    *("lights.brightness", "lights.hints", "lights.palette", "lights.theme"),
    *(f"hints.{colour}" for colour in COLOURS),
    *("sound.volume", "sound.max_volume", "sound.voice", "sound.language"),
    *GAME_SETTINGS,
)


def family_settings(
    words: Mapping[str, str], allowed: tuple[str, ...] = FAMILY_SETTINGS
) -> tuple[Setting, ...]:
    """Read settings, of which none may name a folder or code to run. Raises SettingError."""
    for key, word in words.items():
        if key not in allowed:
            raise SettingError.unknown("setting for this route", key, allowed)
        if key == "lights.theme" and word not in BUILT_IN_THEMES:
            remedy = f"use {' or '.join(BUILT_IN_THEMES)}; only the configuration can name a folder"
            raise SettingError.unknown("theme", word, BUILT_IN_THEMES, remedy)
    refuse_own_players(settings := parse_settings(words))
    return settings

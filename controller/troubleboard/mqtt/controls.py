"""The three things that a home may change, if the owner allows it."""

from typing import Final

from troubleboard.config.keys import parse_settings
from troubleboard.errors import InputError
from troubleboard.rules.notation import parse_choice
from troubleboard.table.commands import LightsOff, LightsOn, Prefer
from troubleboard.table.table import Command

_SETTINGS: Final = {"brightness": "lights.brightness", "volume": "sound.volume"}
_SWITCH: Final[dict[str, Command]] = {"on": LightsOn(), "off": LightsOff()}
_LONGEST_PAYLOAD: Final = 64

CONTROLS: Final = (*_SETTINGS, "lights")


def command_for(control: str, payload: bytes) -> Command:
    """Raises InputError."""
    if len(payload) > _LONGEST_PAYLOAD:
        raise InputError(f"it is over {_LONGEST_PAYLOAD} bytes long")
    word = payload.decode(errors="replace").strip()
    if control in _SETTINGS:
        return Prefer(parse_settings({_SETTINGS[control]: word}))
    return parse_choice("value", word, _SWITCH)

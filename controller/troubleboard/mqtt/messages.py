"""What a home is told, and the three things that it may change if the owner allows.

The state and the events are few, and call each seat by its paint.
"""

from typing import Any, Final

from troubleboard.config.keys import parse_settings
from troubleboard.errors import InputError
from troubleboard.rules.notation import parse_choice
from troubleboard.table.commands import LightsOff, LightsOn, Prefer
from troubleboard.table.table import Command
from troubleboard.table.view import View

ONLINE: Final = "online"
OFFLINE: Final = "offline"
EVENTS: Final = ("roll", "capture", "win")

_LONGEST_STATE: Final = 255  # Home Assistant's limit
_SETTINGS: Final = {"brightness": "lights.brightness", "volume": "sound.volume"}
_SWITCH: Final[dict[str, Command]] = {"on": LightsOn(), "off": LightsOff()}
_LONGEST_PAYLOAD: Final = 64

CONTROLS: Final = (*_SETTINGS, "lights")


def state_of(view: View, is_asleep: bool) -> dict[str, object]:
    game, paint = view.game, view.settings.lights.paint
    winners = [paint(colour) for colour in game.winners] if game else []
    return {
        "phase": game.phase if game else "setup",
        "turn": paint(game.turn) if game and game.has_turn else None,
        "die": game.die if game else None,
        "winner": ",".join(winners) or None,
        "faults": ",".join(map(str, view.faults))[:_LONGEST_STATE] or "none",
        "brightness": view.settings.lights.brightness,
        "volume": view.settings.sound.volume,
        "lights": "OFF" if is_asleep else "ON",
    }


def event_for(notice: dict[str, Any], view: View) -> dict[str, object] | None:
    paint = view.settings.lights.paint
    match notice:
        case {"event": "rolled", "colour": colour, "die": die}:
            return {"event_type": "roll", "colour": paint(colour), "die": die}
        case {"event": "moved", "colour": colour, "move": [_, hole, victim]} if victim:
            colours = {"colour": paint(colour), "victim": paint(victim)}
            return {"event_type": "capture", **colours, "hole": hole}
        case {"event": "won", "colours": winners}:
            return {"event_type": "win", "colours": [paint(each) for each in winners]}
    return None


def command_for(control: str, payload: bytes) -> Command:
    """The command that a message to `set/CONTROL` asks for. Raises InputError."""
    if len(payload) > _LONGEST_PAYLOAD:
        raise InputError(f"it is over {_LONGEST_PAYLOAD} bytes long")
    word = payload.decode(errors="replace").strip()
    if control in _SETTINGS:
        return Prefer(parse_settings({_SETTINGS[control]: word}))
    return parse_choice("value", word, _SWITCH)

"""The state and the events as a home sees them: few, and with each seat called by its paint."""

from typing import Any, Final

from troubleboard.rules import Colour
from troubleboard.rules.holes import SEAT
from troubleboard.table.view import View

ONLINE: Final = "online"
OFFLINE: Final = "offline"
EVENTS: Final = ("roll", "capture", "win")

_LONGEST_STATE: Final = 255  # Home Assistant's limit


def state_of(view: View, is_asleep: bool) -> dict[str, object]:
    game = view.game
    has_turn = game and (game.phase != "over" or game.can_play_on)
    winners = [_paint(colour, view) for colour in game.winners] if game else []
    return {
        "phase": game.phase if game else "setup",
        "turn": _paint(game.turn, view) if game and has_turn else None,
        "die": game.die if game else None,
        "winner": ",".join(winners) or None,
        "faults": ",".join(map(str, view.faults))[:_LONGEST_STATE] or "none",
        "brightness": view.settings.lights.brightness,
        "volume": view.settings.sound.volume,
        "lights": "OFF" if is_asleep else "ON",
    }


def event_for(notice: dict[str, Any], view: View) -> dict[str, object] | None:
    match notice:
        case {"event": "rolled", "colour": colour, "die": die}:
            return {"event_type": "roll", "colour": _paint(colour, view), "die": die}
        case {"event": "moved", "colour": colour, "move": [_, hole, victim]} if victim:
            colours = {"colour": _paint(colour, view), "victim": _paint(victim, view)}
            return {"event_type": "capture", **colours, "hole": hole}
        case {"event": "won", "colours": winners}:
            return {"event_type": "win", "colours": [_paint(each, view) for each in winners]}
    return None


def _paint(colour: Colour, view: View) -> Colour:
    return view.settings.lights.colours[SEAT[colour]]

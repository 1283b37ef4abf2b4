"""The state and the events as a home sees them: few, and with each seat called by its paint."""

from typing import Any, Final

from troubleboard.table.view import View

ONLINE: Final = "online"
OFFLINE: Final = "offline"
EVENTS: Final = ("roll", "capture", "win")

_LONGEST_STATE: Final = 255  # Home Assistant's limit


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

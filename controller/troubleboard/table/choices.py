"""What each of the chooser's choices does to the settings."""

from collections.abc import Sequence
from typing import Final, TypeVar, get_args

from troubleboard.config.keys import Setting
from troubleboard.config.settings import Hints, Language, TableSettings
from troubleboard.game.game import Game
from troubleboard.rules import COLOURS, DEFAULT, HouseRules
from troubleboard.rules.house_rules import QUICK

_VOLUMES: Final = (0.25, 0.5, 0.75, 1.0)
_QUICK_OPTIONS: Final = [o for o in QUICK._fields if getattr(QUICK, o) != getattr(DEFAULT, o)]

_T = TypeVar("_T")


def is_quick(rules: HouseRules) -> bool:
    return all(getattr(rules, option) == getattr(QUICK, option) for option in _QUICK_OPTIONS)


def settings_for(choice: str, now: TableSettings, configured: TableSettings) -> tuple[Setting, ...]:
    """Nothing, for a choice that is no setting."""
    match choice.split("="):
        case [colour, player]:
            return (Setting("computers", colour, player),)
        case ["quick"]:
            usual = DEFAULT if is_quick(configured.rules) else configured.rules
            rules = usual if is_quick(now.rules) else QUICK
            return tuple(Setting("rules", o, getattr(rules, o)) for o in _QUICK_OPTIONS)
        case ["hints"]:
            return (Setting("lights", "hints", _next(get_args(Hints), now.lights.hints)),)
        case ["volume"]:
            louder = (volume for volume in _VOLUMES if volume > now.sound.volume)
            return (Setting("sound", "volume", next(louder, 0.0)),)
        case ["language"]:
            return (Setting("sound", "language", _next(get_args(Language), now.sound.language)),)
    return ()


def choices_in_force(settings: TableSettings, game: Game | None) -> set[str]:
    """Who has each seat, and `quick` if the next game is one."""
    computers = (game if game and game.phase != "over" else settings).seating.computers
    seats = {f"{colour}={computers.get(colour, 'human')}" for colour in COLOURS}
    return seats | {"quick"} if is_quick(settings.rules) else seats


def _next(values: Sequence[_T], value: _T) -> _T:
    return values[(values.index(value) + 1) % len(values)]

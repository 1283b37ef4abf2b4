"""What the voice says of the chooser: what a pop would do, and then what it has done."""

from collections.abc import Iterator
from typing import Final

from troubleboard.rules.notation import parse_colour
from troubleboard.sound.line import Line, Manner, Names
from troubleboard.table.choices import is_quick, settings_for
from troubleboard.table.chooser import LastChoice, Menu
from troubleboard.table.view import View

# Whoever opens the chooser is asking for help.
_ANSWER: Final = Manner.HELP | Manner.URGENT
_AFTER_EFFECT_MS: Final = 300


def chooser_lines(view: View, menu: Menu, names: Names) -> Iterator[Line]:
    if menu.selected is None:
        yield Line("chooser", menu.opened_at, "chooser.open", {}, _ANSWER, _AFTER_EFFECT_MS)
        return
    key, values = _seat(menu.selected, names) or (_result_of(menu.selected, view), {})
    values = {"choice": names.words.text(f"say.choice.{key}", **values)}
    about = (menu.opened_at, menu.selected)
    yield Line("selected", about, "chooser.selected", values, _ANSWER, _AFTER_EFFECT_MS)


def chosen_line(view: View, chosen: LastChoice, names: Names) -> Iterator[Line]:
    """A takeback that worked is told with its fix, as one from the page is."""
    settings, choice = view.settings, chosen.choice
    if (choice == "takeback" and chosen.worked) or (choice == "off" and not view.is_off):
        return
    outcomes = {
        "quick": "quick" if is_quick(settings.rules) else "full",
        "hints": f"hints.{settings.lights.hints}",
    }
    key, values = _seat(choice, names) or (outcomes.get(choice, choice), {})
    yield Line("chosen", chosen.at, f"chosen.{key}", values, _ANSWER, _AFTER_EFFECT_MS)


def _seat(choice: str, names: Names) -> tuple[str, dict[str, str]] | None:
    colour, _, player = choice.partition("=")
    return (player, {"seat": names.seat(parse_colour(colour))}) if player else None


def _result_of(choice: str, view: View) -> str:
    settings = view.settings
    match choice:
        case "quick" if is_quick(settings.rules):
            return "full"
        case "hints":
            return f"hints.{settings_for(choice, settings, settings)[0].value}"
        case "volume" if not settings_for(choice, settings, settings)[0].value:
            return "mute"
    return choice

"""The chooser's prompts: what a pop would do, and then what it has done."""

from collections.abc import Iterator

from troubleboard.config.settings import TableSettings
from troubleboard.prompts.prompt import Prompt, Values
from troubleboard.rules.notation import parse_colour
from troubleboard.table.chooser import LastChoice, Menu, is_quick, settings_for
from troubleboard.table.view import View


def menu_prompt(menu: Menu, settings: TableSettings, has_sensors: bool) -> Prompt:
    if menu.selected is None:
        return Prompt(
            "chooser.open" if has_sensors else "chooser.open.dome", occasion=menu.opened_at
        )
    seat, _, choice = menu.selected.rpartition("=")
    values: Values = {"choice": choice, "outcome": outcome_of(choice, settings)}
    if seat:
        values["seat"] = parse_colour(seat)
    key = "chooser.selected" if has_sensors else "chooser.offered"
    if seat and not has_sensors:  # In few words, since the next offer will not wait.
        key, values["colour"] = f"chooser.offered.{choice}", values["seat"]
    return Prompt(key, values, occasion=(menu.opened_at, menu.selected))


def chosen_prompts(view: View, chosen: LastChoice) -> Iterator[Prompt]:
    """What the last choice did. A takeback that worked is told with its fix instead."""
    seat, _, choice = chosen.choice.rpartition("=")
    if (choice == "takeback" and chosen.worked) or (choice == "off" and not view.is_off):
        return
    outcomes = {
        "quick": "quick" if is_quick(view.settings.rules) else "full",
        "hints": f"hints.{view.settings.lights.hints}",
        "volume": "volume" if view.settings.sound.volume else "mute",
    }
    values: Values = {"seat": parse_colour(seat)} if seat else {}
    yield Prompt(f"chosen.{outcomes.get(choice, choice)}", values, "chosen", chosen.at)


def outcome_of(choice: str, settings: TableSettings) -> str:
    """What a choice would bring about, without its seat."""
    match choice:
        case "quick" if is_quick(settings.rules):
            return "full"
        case "hints":
            return f"hints.{settings_for(choice, settings, settings)[0].value}"
        case "volume" if not settings.sound.volume:
            return "unmute"
        case "volume" if not settings_for(choice, settings, settings)[0].value:
            return "mute"
    return choice.rpartition("=")[2]

"""How a change of settings reaches the table, and the seats of the game under way."""

from collections.abc import Sequence

from msgspec.structs import replace

from troubleboard.config.keys import Setting, as_words, parse_settings, with_settings
from troubleboard.config.settings import Names, TableSettings
from troubleboard.game.events import Seated
from troubleboard.table.memory import Preference, in_force, with_choices
from troubleboard.table.seats import Seats
from troubleboard.table.table import Table


def prefer(table: Table, settings: Sequence[Setting], seats_now: bool = True) -> None:
    words = as_words(with_settings(table.referee.settings, settings))
    chosen = {setting.key: words[setting.key] for setting in settings}
    table.typed = replace(table.typed, changed=table.typed.changed.union(chosen))
    table.reseated = table.reseated.union(Seats.named_in(settings).computers)
    preferences = with_choices(table.preferences, chosen, table.configured)
    change_settings(table, table.configured, preferences)
    if seats_now:
        # The game may have a seat that the settings lack, so one is set even if unchanged.
        reseat(table, Seats.named_in(settings))


def change_settings(
    table: Table, configured: TableSettings, preferences: dict[str, Preference]
) -> Seats:
    """Gives the seats that have changed. The game under way keeps its own."""
    old, new = table.referee.settings, in_force(configured, preferences, table.typed)
    table.configured, table.preferences = configured, preferences
    table.brief_referee(table.referee.game, new)
    if _what_wakes(old) != _what_wakes(new):
        table.touch()
    return Seats.changed(old.seating, new.seating)


def reseat(table: Table, seats: Seats, wanted: Seated | None = None) -> None:
    """Bring these seats into line with `wanted`; or with the settings, in a game under way."""
    game = table.referee.game
    if game and (wanted is not None or game.phase != "over"):
        seating = seats.reseated(game, wanted or table.referee.settings.seating)
        if seating != game.seating:
            table.referee.record(seating)


def take_seats(table: Table, last_configured: Seated) -> None:
    """In a resumed game: those that were typed, and those that the configuration has gained."""
    gained = Seats.newly_taken(last_configured, table.configured.seating)
    for seats in gained, Seats.named_in(parse_settings(table.typed.in_force)):
        table.reseated = table.reseated.union(seats.computers)
        reseat(table, seats)
    table.brief_referee(table.referee.game, table.referee.settings)


def _what_wakes(settings: TableSettings) -> TableSettings:
    """A name changes no light, and an automation that sets the levels at night must wake nobody."""
    lights, sound = (
        replace(settings.lights, brightness=1),
        replace(settings.sound, volume=1, max_volume=1),
    )
    return replace(settings, lights=lights, sound=sound, names=Names())

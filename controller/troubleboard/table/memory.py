"""What is kept beside the games: faults, settings, the game before, score, guests and evidence."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.keys import as_words, with_words, without_controls
from troubleboard.config.settings import SettingError, TableSettings
from troubleboard.game.events import Event, Seated
from troubleboard.referee.evidence import Evidence
from troubleboard.referee.faults import SensorFault, check_faults
from troubleboard.rules import Colour
from troubleboard.table.series import Series


class Preference(Struct, frozen=True):
    """A setting chosen at the table. It lapses if the configuration stops saying `instead_of`."""

    value: str
    instead_of: str


class Invited(Struct, frozen=True):
    name: str = ""
    is_new: bool = False  # no game has begun since the invitation


class Memory(Struct, frozen=True):
    faults: tuple[SensorFault, ...] = ()
    preferences: dict[str, Preference] = {}
    # The history of the unfinished game to which a takeback would return.
    set_aside: tuple[Event, ...] = ()
    is_button_faulty: bool = False
    # The names and computers that the configuration had when the daemon last started.
    configured_seats: Seated = Seated()
    # The seats whose players have been chosen since the last game began.
    reseated: frozenset[Colour] = frozenset()
    series: Series = ()
    guests: dict[Colour, Invited] = {}
    evidence: Evidence | None = None

    def __post_init__(self) -> None:
        check_faults(self.faults)

    def for_a_board(self, has_sensors: bool) -> "Memory":
        """Where no sensor is read, a faulty one's blinking would only hide the light pegs."""
        return self if has_sensors else replace(self, faults=())

    def over(self, older: "Memory") -> "Memory":
        preferences = older.preferences | self.preferences
        faults, evidence = self.faults or older.faults, self.evidence or older.evidence
        return replace(
            self,
            faults=faults,
            preferences=preferences,
            reseated=self.reseated | older.reseated,
            guests=older.guests | self.guests,
            evidence=evidence,
        )


class Typed(Struct, frozen=True):
    """The command line's settings. They outrank the preferences, and are never stored."""

    words: dict[str, str] = {}
    # The keys that have since been changed at the table, whose preferences count again.
    changed: frozenset[str] = frozenset()

    @property
    def in_force(self) -> dict[str, str]:
        return {key: word for key, word in self.words.items() if key not in self.changed}


def with_choices(
    preferences: Mapping[str, Preference], chosen: Mapping[str, str], configured: TableSettings
) -> dict[str, Preference]:
    """The other keys keep theirs, in force or not: the next run may have another configuration."""
    base = as_words(configured)
    kept = {key: preference for key, preference in preferences.items() if key not in chosen}
    return kept | {key: Preference(w, base[key]) for key, w in chosen.items() if w != base[key]}


def in_force(
    configured: TableSettings, preferences: Mapping[str, Preference], typed: Typed
) -> TableSettings:
    settings, base = configured, as_words(configured) if preferences else {}
    for key, preference in preferences.items():
        if base.get(key) == without_controls(key, preference.instead_of):
            with suppress(SettingError):
                settings = with_words(settings, {key: preference.value})
    return with_words(settings, typed.in_force)

"""Who would play a game that began now, and who of them in light."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.settings import TableSettings
from troubleboard.game.events import Event, InLight, Seated, Started
from troubleboard.game.game import replay
from troubleboard.rules import COLOURS, DEFAULT, Colour, HouseRules

_OPPOSITE: Final = dict(zip(COLOURS, COLOURS[2:] + COLOURS[:2], strict=True))


class LineUp(NamedTuple):
    colours: tuple[Colour, ...]
    in_light: tuple[Colour, ...]
    seating: Seated
    stand_in: Colour | None = None  # a computer that is there only so that somebody can play


class NextGame(Struct, frozen=True):
    """All that decides it, but for the Homes."""

    rules: HouseRules = DEFAULT
    seating: Seated = Seated()
    has_sensors: bool = True
    # Those who join in light if their Homes are empty: in any case, or if the full Homes are
    # the same as last time. So a computer does not linger when other people sit down.
    newcomers: frozenset[Colour] = frozenset()
    regulars: frozenset[Colour] = frozenset()
    last_homes: tuple[Colour, ...] = ()

    @classmethod
    def after(
        cls,
        history: Sequence[Event],
        reseated: frozenset[Colour],
        settings: TableSettings,
        has_sensors: bool,
        guests: Mapping[Colour, str],
    ) -> "NextGame":
        """`history` is the last game's, and `reseated` the seats chosen since that began."""
        rules, seating = settings.rules, settings.seating.with_guests(guests)
        computers = frozenset(seating.computers)
        if not has_sensors:
            people = {c for c in COLOURS if getattr(settings.people, c) or rules.partners}
            people.update(guests)
            return cls(rules, seating, False, computers | people or frozenset(COLOURS[:1]))
        last = replay(takewhile(lambda e: isinstance(e, Started | InLight | Seated), history))
        if last is None:
            return cls(rules, seating, True, computers.union(guests))
        unchanged = dict(seating.computers.items() & last.seating.computers.items())
        regulars = frozenset(unchanged).intersection(last.in_light)
        newcomers = (computers & reseated).union(seating.guests)
        return cls(rules, seating, True, newcomers, regulars, last.real_position.colours)

    def line_up(self, homes: tuple[Colour, ...] = ()) -> LineUp:
        """The players, if these Homes are full. One alone gets an easy computer, opposite."""
        joining = self.newcomers.union(homes, self.regulars if homes == self.last_homes else ())
        seating, stand_in = self.seating, None
        if len(joining) == 1:
            stand_in = _OPPOSITE[min(joining)]
            joining |= {stand_in}
            names = {c: name for c, name in seating.names.items() if c != stand_in}
            seating = replace(
                seating, names=names, computers={**seating.computers, stand_in: "easy"}
            )
        colours = tuple(colour for colour in COLOURS if colour in joining)
        return LineUp(colours, tuple(c for c in colours if c not in homes), seating, stand_in)

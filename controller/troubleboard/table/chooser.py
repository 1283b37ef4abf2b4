"""The chooser: a menu that is worked with a peg and the dome.

The game goes on beneath it, so opening it by accident costs nothing. Every allowed picture is still
the referee's, and so is every mistake but one: a single peg put into, or lifted from, a choice's
hole. While the board differs only in that way, it is the chooser that answers a pop.
"""

from collections.abc import Sequence
from typing import Final, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.keys import Setting
from troubleboard.config.settings import Hints, Language, TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.game import Game
from troubleboard.layout.choices import CHOICE_HOLES
from troubleboard.referee.referee import Referee, RollDie
from troubleboard.referee.senses import Hole
from troubleboard.rules import COLOURS, DEFAULT, HouseRules
from troubleboard.rules.house_rules import QUICK

PATIENCE_MS: Final = 15_000

_VOLUMES: Final = (0.25, 0.5, 0.75, 1.0)
_QUICK_OPTIONS: Final = [o for o in QUICK._fields if getattr(QUICK, o) != getattr(DEFAULT, o)]

_T = TypeVar("_T")
_CHOICE_IS_NEWS_MS: Final = 5000


class Menu(Struct, frozen=True):
    """An open chooser, as it is shown. `holes` has the hole of each choice that can be taken."""

    opened_at: int
    holes: dict[str, str]
    selected: str | None


class LastChoice(Struct, frozen=True):
    """The choice last taken. `worked` is false for a takeback with nothing to take back."""

    choice: str
    at: int
    worked: bool = True

    @property
    def stale_at(self) -> int:
        return self.at + _CHOICE_IS_NEWS_MS


class Chooser(Struct):
    """An open chooser. It remembers which holes were full when the board was last right."""

    opened_at: int
    full_when_right: frozenset[Hole]
    is_open: bool = True

    def menu(self, referee: Referee) -> Menu:
        """A faulty hole cannot be read, and a colour that has finished may clear its lane."""
        finished = referee.game.position.finished if referee.game else ()
        if referee.judgement.set_up or not referee.judgement.has_pictures:
            finished = ()
        ignored = referee.health.faults.ignored
        holes = {
            choice: hole
            for choice, hole in CHOICE_HOLES.items()
            if hole not in ignored and choice.partition("=")[0] not in finished
        }
        touched = self._touched_hole(referee)
        selected = next((choice for choice, hole in holes.items() if hole == touched), None)
        return Menu(self.opened_at, holes, selected)

    def decide(self, referee: Referee, touched_at: int, roll_die: RollDie, now: int) -> str | None:
        """It takes the place of the referee's own `decide`, and gives any choice that is taken."""
        is_blind, pop = referee.senses.is_blind, referee.button.waiting_pop
        selected = None if is_blind else self.menu(referee).selected
        self.is_open = not is_blind and now < closes_at(referee, touched_at)
        if selected and self.is_open:
            referee.fixes.hide()
            referee.check_health(now)
            return selected if _is_pop_due(referee, now) else None
        if selected:
            self.lead_back(referee, now)
        referee.decide(roll_die, now)
        fix = referee.judgement.fix
        if fix is None:
            self.full_when_right = referee.senses.full
        # A child may well carry a peg about for longer than it takes the referee to miss it.
        elif referee.fixes.shown_since is not None and not (fix.only_missing and fix.wrong == 1):
            self.is_open = False
        if pop and not referee.button.waiting_pop:
            self.is_open = False
        return None

    def lead_back(self, referee: Referee, now: int) -> None:
        """On a bare board the peg came from the box, and a finished game is not to be rebuilt."""
        referee.button.waiting_pop = None
        if self.full_when_right - referee.health.faults.ignored:
            referee.lead_back(now)

    def _touched_hole(self, referee: Referee) -> str | None:
        if referee.judgement.vouched_for or referee.judgement.set_up:
            return None
        full, ignored = referee.senses.full, referee.health.faults.ignored
        placed, lifted = (
            full - self.full_when_right - ignored,
            self.full_when_right - full - ignored,
        )
        return min(placed or lifted, default=None) if max(len(placed), len(lifted)) == 1 else None


def closes_at(referee: Referee, touched_at: int) -> int:
    is_held = referee.button.held_since is not None
    return FOREVER if is_held else max(touched_at, referee.steady_since) + PATIENCE_MS


def _is_pop_due(referee: Referee, now: int) -> bool:
    """A pop waits for late sensors, and for longer if the peg may be on its way to a legal hole."""
    pop = referee.button.waiting_pop
    if pop is None:
        return False
    referee.button.waiting_pop = pop = replace(pop, is_early=referee.judgement.hands.is_moving)
    return now >= pop.shows_fix_at(referee.settings.times)


# What each choice does to the settings.


def is_quick(rules: HouseRules) -> bool:
    return all(getattr(rules, option) == getattr(QUICK, option) for option in _QUICK_OPTIONS)


def settings_for(choice: str, now: TableSettings, configured: TableSettings) -> tuple[Setting, ...]:
    """The settings that a choice changes, if any."""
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

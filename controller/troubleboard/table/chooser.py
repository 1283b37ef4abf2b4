"""The chooser: a menu that is worked with a peg and the dome.

The game goes on beneath it, so opening it by accident costs nothing. Every allowed picture is still
the referee's, and so is every mistake but one: a single peg put into, or lifted from, a choice's
hole. While the board differs only in that way, the dome's pop goes to the chooser.

With no sensors there is no peg, so the choices are offered in turn, once each.
"""

from collections.abc import Sequence
from typing import Final, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from troubleboard.config.keys import Setting
from troubleboard.config.settings import Hints, Language, SoundSettings, TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.events import Joined, Left
from troubleboard.game.game import Game
from troubleboard.layout.choices import CHOICE_HOLES, DOME_CHOICES
from troubleboard.referee.health import movable_holes
from troubleboard.referee.next_game import NextGame
from troubleboard.referee.referee import Referee
from troubleboard.referee.senses import Hole
from troubleboard.referee.verdict import Verdict
from troubleboard.rules import COLOURS, DEFAULT, HouseRules
from troubleboard.rules.house_rules import QUICK
from troubleboard.rules.notation import parse_colour
from troubleboard.table.dome import Offers

PATIENCE_MS: Final = 15_000
# How long `off` waits for the borrowed peg to go back.
OFF_WAITS_MS: Final = 20_000
# With no sensors: time for the voice to say how it works, in which a toddler's pop takes nothing,
# and then time for it to name each choice and for a hand to answer.
_FIRST_OFFER_AFTER_MS: Final = 4000
_OFFER_MS: Final = 3000

# The likeliest are offered first, since a whole round takes a minute.
_ORDER_OF_OFFERS: Final = (
    *("takeback", "new", "easy", "human", "nobody"),
    *("quick", "hints", "volume", "language", "off", "normal", "strong"),
)
# As parts of `sound.max_volume`. After silence comes the first again, and so never the loudest.
_VOLUMES: Final = (0.75, 0.5, 0.25, 0.0)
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


class Chooser(Struct, frozen=True):
    """An open chooser. It remembers which holes were full when the board was last right."""

    opened_at: int
    full_when_right: frozenset[Hole]
    offers: Offers | None = None  # with no sensors

    def menu(self, referee: Referee, verdict: Verdict, at: int) -> Menu:
        """A faulty hole cannot be read, and a colour that has finished may clear its lane."""
        game, ignored = referee.game, referee.faults.ignored
        if self.offers:
            holes = _dome_choices(referee.next_game, game)
            return Menu(self.opened_at, holes, self.offers.shown(list(holes), at))
        finished = game.position.finished if game and verdict.follows_the_game else ()
        holes = {
            choice: hole
            for choice, hole in CHOICE_HOLES.items()
            if hole not in ignored and choice.partition("=")[0] not in finished
        }
        lifted, placed = self._changes(referee)
        is_one_peg = max(len(lifted), len(placed)) == 1
        # A peg that could make the move that is owed has been miscounted, or is on its way.
        is_choosing = is_one_peg and not verdict.is_allowed and not lifted & movable_holes(game)
        touched = min(placed or lifted) if is_choosing else None
        selected = next((choice for choice, hole in holes.items() if hole == touched), None)
        return Menu(self.opened_at, holes, selected)

    def held_until(self, now: int) -> "Chooser":
        """With no sensors, the offers wait for the end of the hold that opened it."""
        return replace(self, offers=Offers(now + _FIRST_OFFER_AFTER_MS, _OFFER_MS))

    def changes_at(self, now: int) -> int:
        return self.offers.next_at(now) if self.offers else FOREVER

    def closes_at(self, referee: Referee, touched_at: int) -> int:
        if self.offers:
            count = len(_dome_choices(referee.next_game, referee.game))
            return self.offers.since + count * self.offers.each_ms
        return max(touched_at, referee.last_at.changed) + PATIENCE_MS

    def excuses(self, referee: Referee, verdict: Verdict, now: int) -> bool:
        """Whether all that is wrong is one peg, in a hand or in a choice's hole."""
        lifted, placed = self._changes(referee)
        return (len(lifted) <= 1 and not placed) or bool(self.menu(referee, verdict, now).selected)

    def has_borrowed(self, referee: Referee) -> bool:
        """On a bare board the peg came from the box, and need not be led back."""
        return bool(self.full_when_right - referee.faults.ignored)

    def _changes(self, referee: Referee) -> tuple[frozenset[str], frozenset[str]]:
        full, ignored = referee.senses.full, referee.faults.ignored
        return self.full_when_right - full - ignored, full - self.full_when_right - ignored


def _dome_choices(next_game: NextGame, game: Game | None) -> dict[str, str]:
    """The choices that would change something, with their holes, in the order of offering."""
    in_force, under_way = choices_in_force(next_game, game), game and game.phase != "over"
    left_out = in_force - {"quick"}
    if not (game and game.has_turn):
        left_out.add("new")
    racing = game.position.unfinished if game and under_way else next_game.line_up().colours
    if len(racing) <= 2 or next_game.rules.partners:
        left_out.update(f"{colour}=nobody" for colour in COLOURS)
    finished = game.position.finished if game and under_way else ()
    holes = CHOICE_HOLES | DOME_CHOICES
    choices = (c for c in holes if c not in left_out and c.partition("=")[0] not in finished)
    in_order = sorted(choices, key=lambda c: _ORDER_OF_OFFERS.index(c.rpartition("=")[2]))
    return {choice: holes[choice] for choice in in_order}


# What each choice does.


def is_quick(rules: HouseRules) -> bool:
    return all(getattr(rules, option) == getattr(QUICK, option) for option in _QUICK_OPTIONS)


def volume_steps(sound: SoundSettings) -> list[float]:
    return [round(part * sound.max_volume, 2) for part in _VOLUMES]


def settings_for(
    choice: str, now: TableSettings, configured: TableSettings, has_sensors: bool = True
) -> tuple[Setting, ...]:
    """The settings that a choice changes, if any."""
    match choice.split("="):
        case [colour, "nobody"]:
            return Setting("computers", colour, "human"), Setting("people", colour, False)
        case [colour, "human"] if not has_sensors:
            return Setting("computers", colour, "human"), Setting("people", colour, True)
        case [colour, player]:
            return (Setting("computers", colour, player),)
        case ["quick"]:
            usual = DEFAULT if is_quick(configured.rules) else configured.rules
            rules = usual if is_quick(now.rules) else QUICK
            return tuple(Setting("rules", o, getattr(rules, o)) for o in _QUICK_OPTIONS)
        case ["hints"]:
            return (Setting("lights", "hints", _next(get_args(Hints), now.lights.hints)),)
        case ["volume"]:
            steps = volume_steps(now.sound)
            softer = (volume for volume in steps if volume < now.sound.limited_volume)
            return (Setting("sound", "volume", next(softer, steps[0])),)
        case ["language"]:
            return (Setting("sound", "language", _next(get_args(Language), now.sound.language)),)
    return ()


def change_of_players(choice: str, game: Game | None) -> Joined | Left | None:
    """With no sensors, a seat's choice takes its colour into the game under way, or out of it."""
    seat, _, player = choice.rpartition("=")
    if not seat or game is None or game.phase == "over":
        return None
    if player == "nobody":
        return Left(parse_colour(seat))
    return None if seat in game.position.colours else Joined(parse_colour(seat))


def choices_in_force(next_game: NextGame, game: Game | None) -> set[str]:
    """Who has each seat, and `quick` if the next game is one."""
    if game and game.phase != "over":
        playing, seating = game.position.colours, game.seating
    elif next_game.has_sensors:
        playing, seating = COLOURS, next_game.seating
    else:
        playing, _, seating, _ = next_game.line_up()
    players = {colour: seating.computers.get(colour, "human") for colour in COLOURS}
    if not next_game.has_sensors:
        players |= {colour: "nobody" for colour in COLOURS if colour not in playing}
    seats = {f"{colour}={player}" for colour, player in players.items()}
    return seats | {"quick"} if is_quick(next_game.rules) else seats


def _next(values: Sequence[_T], value: _T) -> _T:
    return values[(values.index(value) + 1) % len(values)]

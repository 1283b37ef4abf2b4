"""The state that the page, the HTTP interface and `trouble replay` share."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final, Literal, NotRequired, TypedDict

from troubleboard.config.keys import as_words
from troubleboard.config.settings import TableSettings
from troubleboard.game.awards import Award, awards
from troubleboard.layout.geometry import PIPS
from troubleboard.lights.frame import Pixel, for_screen
from troubleboard.lights.roles import assign_roles
from troubleboard.prompts.choosing import outcome_of
from troubleboard.prompts.prompt import Values
from troubleboard.prompts.ranking import prompts
from troubleboard.referee.faults import LinkCause
from troubleboard.rules import HOLES, Colour
from troubleboard.rules.barred import BarredJson
from troubleboard.rules.holes import HOME_COLOUR
from troubleboard.rules.moves import MoveJson
from troubleboard.sound.output import Cue
from troubleboard.table.series import score_of
from troubleboard.table.view import View

_SHOWN_SECTIONS: Final = (
    "lights.",
    "rules.",
    "names.",
    "computers.",
    "people.",
    "hints.",
    "sound.",
)

TakesBack = Literal["move", "players", "game", "marks"]


class SimState(TypedDict):
    """What only the simulator knows."""

    pegs: dict[str, Colour]  # the real colour in each hole, which no sensor can see
    hand: list[Colour]  # pegs lifted and not yet placed, oldest first
    sensors: dict[str, Literal["full", "empty", "chatter"]]  # those made to fail
    plugged: bool
    powered: bool
    caption: str  # the latest comment of the script that is being played


class ShownSim(SimState):
    swapped: list[str]  # see `swapped_holes`


class PromptState(TypedDict):
    key: str
    values: Values


class GuestJson(TypedDict):
    name: str
    here: bool  # their page is open
    seated: bool  # in the game on the board
    expected: bool  # in the next


class GameState(TypedDict):
    """What a guest may know too."""

    phase: Literal["setup", "rolloff", "pop", "move", "over"]
    turn: Colour | None
    die: int | None
    pegs: dict[Colour, list[str]]
    moves: list[MoveJson]
    places: list[Colour]
    in_light: list[Colour]  # the colours in light, of the game or of one that is `ready`
    light_pegs: dict[str, Colour]  # where their pegs are, hole by hole during a move
    rolling: bool
    roller: Colour | None  # who popped `die`
    ready: list[Colour]  # the colours of the new game that a pop would start, if it would
    winners: list[Colour]  # one colour, or two partners
    awards: dict[Colour, Award]  # while a won game stands
    score: dict[Colour, int]  # then too: the games that each has won in the series
    can_play_on: bool
    rules: dict[str, str]  # the house rules of this game, or else of the next
    events: int  # how many the game has had; it changes whenever the move list does
    names: dict[Colour, str]
    computers: dict[Colour, str]


class State(GameState):
    """The page's JavaScript is checked against this type, by .ci/javascript.sh."""

    lift: list[str]
    place: list[str]
    alarms: int
    faults: list[str]
    roles: dict[str, str]
    pixels: dict[str, list[int]]
    pips: int
    glow: dict[str, list[int]]  # holes and pips (P1...), with gamma and brightness undone
    full: list[str]  # the holes whose sensors read full
    wanted: dict[str, Colour]  # the colour that each hole or Home with a `place` light wants
    suspects: list[str]  # of each Home in `faults`, the holes that may be the faulty one
    offered: MoveJson | None  # the move of a guest, or in light, that a pop would take
    guests: dict[Colour, GuestJson]  # those who are invited
    has_sensors: bool
    link_cause: LinkCause | None
    passed: bool  # the last roll had no legal move
    barred: list[BarredJson]  # what house rules cost the last roll
    tries_left: int  # after a try that found no move
    tied: list[Colour]  # those who have just tied in the roll-off
    stand_in: Colour | None  # of `ready`, the easy computer that somebody alone is given
    lacking: list[Colour]  # the partners that a set-up waits for
    finished: list[Colour]
    celebrating: bool
    can_undo: bool
    takes_back: TakesBack | None  # what a takeback would reverse
    refused: str | None  # why a pop did not roll, for as long as the lights answer it
    best: MoveJson | None  # the coach's move
    chances: dict[Colour, float]  # each player's chance of winning, when the coach is on
    settings: dict[str, str]  # those of _SHOWN_SECTIONS
    choices: dict[str, str]  # the hole of each choice, while the chooser is open
    outcomes: dict[str, str]  # what each of those would bring about
    selected: str | None  # the choice that a pop would take
    off: bool  # the chooser has switched the board off
    prompts: list[PromptState]  # what people should be told now, the most pressing first
    said: str | None  # the last sentence that the voice began
    cues: NotRequired[list[Cue]]  # over HTTP: what a page should be playing
    asleep: NotRequired[bool]  # over HTTP: the lights are out
    pressed_at: NotRequired[int | None]  # over HTTP: it changes with each press of the dome
    sim: NotRequired[ShownSim]  # over HTTP, in the simulator


@lru_cache(maxsize=1)
def _shown_settings(settings: TableSettings) -> Mapping[str, str]:
    return {
        key: word for key, word in as_words(settings).items() if key.startswith(_SHOWN_SECTIONS)
    }


def _what_a_takeback_reverses(view: View) -> TakesBack | None:
    if view.can_unmark:
        return "marks"
    if view.game and view.game.taken_back():
        return "players" if view.game.before_change_of_players else "move"
    return "game" if view.has_set_aside else None


def swapped_holes(pegs: Mapping[str, Colour], view: View) -> list[str]:
    """The holes whose real peg is not of the colour that the game believes."""
    believed = {**pegs, **HOME_COLOUR, **(view.game.real_owners if view.game else {})}
    return [hole for hole in HOLES if hole in pegs and pegs[hole] != believed[hole]]


def _guests(view: View) -> dict[Colour, GuestJson]:
    guests, seated = view.guests, view.game.seating.guests if view.game else ()
    expected = view.next_game.seating.guests
    return {
        c: GuestJson(
            name=each.name, here=c in guests.here, seated=c in seated, expected=c in expected
        )
        for c, each in guests.invited.items()
    }


def describe(view: View, lit: Mapping[str, Pixel], said: str | None = None) -> State:
    """The state for a view. `lit` has the holes and pips that are not black."""
    roles, settings, advice = assign_roles(view), view.settings, view.advice
    game, fix = view.game, view.fix
    wanted = fix.to_place if fix else {}
    faults, new_game = [str(fault) for fault in view.faults], view.verdict.new_game
    won = game if game and game.phase == "over" and game.places else None
    return State(
        phase=game.phase if game else "setup",
        turn=game.turn if game and game.has_turn else None,
        die=game.die if game else None,
        pegs={c: game.position.peg_names(c) for c in game.position.colours} if game else {},
        moves=[move.as_json() for move in game.moves] if game else [],
        lift=fix.to_lift if fix else [],
        place=list(wanted),
        alarms=view.alarms,
        faults=faults,
        places=list(game.places) if game else [],
        roles={hole: roles[hole].role for hole in HOLES if hole in roles},
        pixels={hole: list(lit[hole]) for hole in HOLES if hole in lit},
        pips=sum(pip in lit for pip in PIPS),
        glow={name: for_screen(pixel, settings.lights) for name, pixel in lit.items()},
        full=[hole for hole in HOLES if hole in view.full],
        wanted=wanted
        | {h: colour for h, (role, colour, *_) in roles.items() if role == "place" and colour},
        suspects=sorted(view.faulty_holes.difference(faults)),
        in_light=list(view.in_light),
        light_pegs=dict(view.light_pegs),
        offered=view.offered.as_json() if view.offered else None,
        guests=_guests(view),
        has_sensors=view.next_game.has_sensors,
        link_cause=view.link_cause,
        rolling=view.rolling,
        roller=game.roller if game else None,
        passed=bool(game and game.passed),
        barred=[barred.as_json() for barred in game.barred] if game else [],
        tries_left=game.rules.tries - game.position.misses if game and game.position.misses else 0,
        tied=list(game.tied) if game else [],
        ready=list(new_game.colours) if new_game else [],
        stand_in=new_game.stand_in if new_game else None,
        lacking=list(view.verdict.lacking),
        finished=list(game.position.finished) if game else [],
        winners=list(game.winners) if game else [],
        awards=awards(won) if won else {},
        score=dict(score_of(view.series, won)) if won else {},
        can_play_on=bool(game and game.can_play_on),
        rules=(game.rules if game else settings.rules).as_words(),
        celebrating=view.celebrating,
        can_undo=bool(game and game.undone()),
        takes_back=_what_a_takeback_reverses(view),
        refused=str(view.refusals.last) if view.refusing else None,
        events=game.event_count if game else 0,
        names=dict(game.seating.names) if game else {},
        computers=dict(game.seating.computers) if game else {},
        best=advice.best.as_json() if advice.best else None,
        chances={colour: round(chance, 4) for colour, chance in advice.chances.items()},
        settings=dict(_shown_settings(settings)),
        choices=dict(view.menu.holes) if view.menu else {},
        outcomes={c: outcome_of(c, settings) for c in view.menu.holes} if view.menu else {},
        selected=view.menu.selected if view.menu else None,
        off=view.is_off,
        prompts=[PromptState(key=key, values=values) for key, values, *_ in prompts(view)],
        said=said,
    )

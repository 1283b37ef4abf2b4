"""A game's events as the steps that people would tell: a roll and its move are one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game, game_after_each
from troubleboard.game.people import seating_after_each
from troubleboard.rules import Colour, Move
from troubleboard.rules.moves import MoveJson


class Step(Struct, omit_defaults=True):
    kind: str
    colour: Colour | None = None
    name: str | None = None
    computer: str | None = None
    die: int | None = None
    move: MoveJson | None = None
    taken_back: bool = False
    place: int | None = None
    tied: tuple[Colour, ...] = ()
    barred_by: str | None = None
    finished: bool = False
    pegs: dict[Colour, list[str]] | None = None


class Turn(NamedTuple):
    """A move, and the game just before it."""

    before: Game
    move: Move


def turns_that_stood(game: Game) -> list[Turn]:
    """The moves that led to a game, without any that were undone or retracted."""
    turns = []
    while game.before_last_move and game.last_move:
        turns.append(Turn(game.before_last_move, game.last_move))
        game = game.before_last_move
    return turns[::-1]


def tell(history: Sequence[Event], games: Sequence[Game], *, pegs: bool) -> dict[int, Step]:
    """The steps, by the index of their event. `games` has the game after each event."""
    stood = {turn.before.event_count for turn in turns_that_stood(games[-1])}
    seatings = seating_after_each(games)
    steps: dict[int, Step] = {}
    for index, (event, game) in enumerate(zip(history, games, strict=True)):
        step = _step(event, games[max(index - 1, 0)], game)
        if step is None:
            continue
        if step.colour:
            _, step.name, step.computer = seatings[index][step.colour]
        if step.kind == "moved":
            if index not in stood:
                step.taken_back, step.place, step.finished = True, None, False
            if steps[last := next(reversed(steps))].kind == "rolled":
                del steps[last]
        if pegs:
            step.pegs = {c: game.position.peg_names(c) for c in game.position.colours}
        steps[index] = step
    return steps


def _step(event: Event, before: Game, game: Game) -> Step | None:
    match event:
        case events.Rolled(colour, die):
            kind = "rolloff" if before.phase == "rolloff" else "passed" if game.passed else "rolled"
            barred_by = game.barred[0].rule if game.passed and game.barred else None
            return Step(kind, colour, die=die, tied=game.tied, barred_by=barred_by)
        case events.Moved(colour, move):
            step = Step("moved", colour, die=before.die, move=move.as_json())
            step.place = game.place_of(colour)
            step.finished = not step.place and game.position.has_finished(colour)
            return step
        case events.Retracted() | events.Undone():
            return Step(type(event).__name__.lower(), game.turn, die=game.die)
        case events.Left(colour) | events.Joined(colour):
            return Step(type(event).__name__.lower(), colour)
        case events.TakenBack():
            return Step("takeback")
        case events.Abandoned() if game.winners:
            return None  # Its story ends with the win.
        case events.Started() | events.Abandoned() | events.Resumed():
            return Step(type(event).__name__.lower())
    return None


class RunningStory:
    """The steps of the game on the board. Every page asks at each event, so none is redone."""

    def __init__(self) -> None:
        self._history: tuple[Event, ...] = ()
        self._games: list[Game] = []
        self._steps: list[Step] = []

    def told(self, history: tuple[Event, ...]) -> list[Step]:
        if history != self._history:
            known = self._games if history[: len(self._history)] == self._history else []
            games = game_after_each(history[len(known) :], known)
            self._steps = list(tell(history, games, pegs=False).values()) if games else []
            self._history, self._games = history, games
        return self._steps

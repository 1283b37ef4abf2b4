"""One game as a value: the roll-off, turns, places, and the way back through its moves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.rules import (
    COLOURS,
    Colour,
    HouseRules,
    IllegalMoveError,
    Move,
    Position,
    after,
    legal_moves,
    parse_position,
    parse_rules,
    play,
    side_has_finished,
    side_of,
)
from troubleboard.rules.barred import Barred, barred_moves
from troubleboard.rules.notation import rules_for
from troubleboard.rules.sides import Side, racing_sides


class Pop(NamedTuple):
    """A pop after the roll-off, with its move once that is made."""

    colour: Colour
    die: int
    move: Move | None
    earlier: "Pop | None"


class Game(Struct, frozen=True, eq=False, dict=True):
    rules: HouseRules
    position: Position
    phase: Literal["rolloff", "pop", "move", "over"] = "pop"
    die: int | None = None
    roller: Colour | None = None
    passed_on: Position | None = None  # where the last roll was made, if it had no move
    places: tuple[Colour, ...] = ()
    seating: events.Seated = field(default_factory=events.Seated)
    in_light: tuple[Colour, ...] = ()
    chosen: Move | None = None
    yet_to_pop: tuple[Colour, ...] = ()
    rolloff_pops: tuple[tuple[Colour, int], ...] = ()
    tied: tuple[Colour, ...] = ()  # in the round of the roll-off that has just ended
    last_move: Move | None = None
    last_pop: Pop | None = None
    before_last_move: "Game | None" = None
    # Set when a colour leaves or joins, until a person moves.
    before_change_of_players: "Game | None" = None
    sealed: bool = True
    awaits_restoring: bool = False
    is_put_away: bool = False
    event_count: int = 1

    def __repr__(self) -> str:
        """Without the earlier games and pops, which go back to the first."""
        return f"<Game {self.position}: {self.phase}, after {self.event_count} events>"

    @property
    def turn(self) -> Colour:
        return self.position.turn

    @property
    def passed(self) -> bool:
        return self.passed_on is not None

    @cached_property
    def is_contested(self) -> bool:
        """Whether two sides or more have yet to finish."""
        return len(racing_sides(self.position, self.rules)) >= 2

    @property
    def can_play_on(self) -> bool:
        return self.phase == "over" and self.is_contested

    @property
    def has_turn(self) -> bool:
        """Whether `turn` still means anything."""
        return self.phase != "over" or self.can_play_on

    @property
    def is_unfinished(self) -> bool:
        """A game that ended only because players left counts too: a takeback can revive it."""
        return self.phase != "over" or not self.places

    @property
    def is_walkover(self) -> bool:
        """Whether all the other sides left before any had finished."""
        return self.phase == "over" and not self.places

    @property
    def winners(self) -> Side:
        """The colours of the side that finished first, or that won by walkover."""
        for first in self.position.unfinished if self.is_walkover else self.places:
            return tuple(c for c in side_of(first, self.rules) if c in self.position.colours)
        return ()

    @cached_property
    def is_computers_turn(self) -> bool:
        return self.position.turn in self.seating.computers

    @property
    def is_guests_turn(self) -> bool:
        return self.turn in self.seating.guests and not self.is_computers_turn

    @property
    def guest_is_to_choose(self) -> bool:
        return self.is_guests_turn and len(self.moves) > 1

    def chooses_first(self, colour: Colour) -> bool:
        """Whether it is a person's who cannot reach its pegs, and so names each move."""
        is_out_of_reach = colour in self.in_light or colour in self.seating.guests
        return is_out_of_reach and colour not in self.seating.computers

    @property
    def awaits_pop(self) -> bool:
        return self.phase in ("rolloff", "pop") or self.can_play_on

    @cached_property
    def owners(self) -> Mapping[str, Colour]:
        return self.position.owners()

    @cached_property
    def moves(self) -> Sequence[Move]:
        """The moves that may be made now."""
        if self.phase != "move" or self.die is None:
            return []
        if self.is_computers_turn or (self.chosen and self.chooses_first(self.turn)):
            return [self.chosen] if self.chosen else []
        return legal_moves(self.position, self.die, self.rules)

    @property
    def light_is_to_move(self) -> bool:
        return self.phase == "move" and self.turn in self.in_light

    @property
    def plays_itself(self) -> bool:
        """Whether the move that is owed needs nobody: it is in light, and no person's choice."""
        is_forced = not self.chosen and len(self.moves) == 1
        return self.light_is_to_move and (self.is_computers_turn or is_forced)

    @property
    def is_persons_doing(self) -> bool:
        return not (self.is_computers_turn or self.plays_itself)

    # The game as hands and sensors know it, which is without the colours in light.

    @cached_property
    def real_position(self) -> Position:
        return self.without_light(self.position)

    @cached_property
    def real_owners(self) -> Mapping[str, Colour]:
        return self.real_position.owners() if self.in_light else self.owners

    @cached_property
    def real_moves(self) -> Sequence[Move]:
        return [] if self.light_is_to_move else [*map(self.by_hand, self.moves)]

    def without_light(self, position: Position) -> Position:
        for colour in self.in_light:
            position = position.with_pegs(colour, ())
        return position

    def by_hand(self, move: Move) -> Move:
        """To a hand, capturing a light peg is only landing in an empty hole."""
        return move._replace(captures=None) if move.captures in self.in_light else move

    @cached_property
    def barred(self) -> Sequence[Barred]:
        """What house rules cost the last roll, until its move is made."""
        position = self.position if self.phase == "move" else self.passed_on
        return barred_moves(position, self.die, self.rules) if position and self.die else []

    @property
    def open_roll(self) -> "Game | None":
        """The game with a move owed that hands may still be answering: this one, or the last."""
        if self.phase == "move":
            return self
        return None if self.sealed else self.before_last_move

    def pops(self) -> Iterator[Pop]:
        """The latest first. Those that were taken back are not among them."""
        pop = self.last_pop
        while pop:
            yield pop
            pop = pop.earlier

    def place_of(self, colour: Colour) -> int | None:
        """From 1. Partners share theirs."""
        if colour not in self.places:
            return None
        return 1 if colour in self.winners else self.places.index(colour) + 1

    def undone(self) -> "Game | None":
        """The game before the last move, among today's players; None if there is no such move."""
        playing = self.position.colours
        earlier = self.before_last_move
        if not self.is_walkover:
            while earlier and earlier.turn not in playing:
                earlier = earlier.before_last_move
        if earlier is None:
            return None
        position = earlier.position
        if not self.is_walkover:
            for colour in COLOURS:
                if colour not in playing:
                    position = position.with_pegs(colour, ())
                elif colour not in position.colours:
                    position = position.joined_by(colour)
        chosen = earlier.chosen if position == earlier.position else None
        if self.chooses_first(earlier.turn):
            chosen = None  # The person is to choose again.
        return replace(
            earlier,
            position=position,
            seating=self.seating,
            in_light=self.in_light,
            chosen=chosen,
            before_change_of_players=self.before_change_of_players
            or earlier.before_change_of_players,
        )

    def taken_back(self) -> "Game | None":
        """The game before the last thing that a person did; None if nobody has done anything."""
        if self.before_change_of_players:
            before = self.before_change_of_players
            return replace(before, seating=self.seating, in_light=self.in_light)
        if self.phase == "move" and self.chosen and self.chooses_first(self.turn):
            return replace(self, chosen=None)
        game = self
        while game.before_last_move and not game.before_last_move.is_persons_doing:
            game = game.before_last_move
        earlier = replace(self, before_last_move=game.before_last_move)
        return earlier.undone()


def apply(game: Game | None, change: Change) -> Game | None:
    """The game after one event. Raises ValueError for an event that cannot follow."""
    return replay((change,), game)


def replay(changes: Iterable[Change], game: Game | None = None) -> Game | None:
    """The game on the board afterwards; None if it has been put away."""
    for change in changes:
        game = _after(game, change)
    return None if game and game.is_put_away else game


def game_after_each(history: Iterable[Event], earlier: Iterable[Game] = ()) -> list[Game]:
    """`earlier`, and then a game for each event. An Abandoned leaves the game as it stood."""
    games = list(earlier)
    for event in history:
        games.append(_after(games[-1] if games else None, event))
    return games


def history_after(history: tuple[Event, ...], change: Change) -> tuple[Event, ...]:
    """The events of whichever game is on the board after a change."""
    if isinstance(change, events.Reopened):
        return (*change.history, events.Resumed())
    return (change,) if isinstance(change, events.Started) else (*history, change)


def _after(game: Game | None, change: Change) -> Game:
    if isinstance(change, events.Started):
        return _started(change)
    if isinstance(change, events.Reopened):
        return game_after_each(history_after((), change))[-1]
    if game is None or (game.is_put_away and not isinstance(change, events.Resumed)):
        raise IllegalMoveError(f"{change} comes before any game")
    return replace(_continued(game, change), event_count=game.event_count + 1)


def _continued(game: Game, event: Event) -> Game:
    match event:
        case events.Rolled(colour, die):
            return _rolled(game, colour, die)
        case events.Moved(_, move):
            return _moved(game, move)
        case events.Chose(move):
            _played(game, move)
            return replace(game, chosen=move)
        case events.Seated():
            return replace(game, seating=event)
        case events.InLight(colours):
            return replace(game, in_light=colours, sealed=True)
        case events.Retracted():
            # Hands may put a guest's peg back, but that does not unmake the guest's choice.
            return replace(_existing(game.undone()), chosen=_existing(game.before_last_move).chosen)
        case events.Undone():
            return replace(_existing(game.undone()), awaits_restoring=True)
        case events.TakenBack():
            return replace(_existing(game.taken_back()), awaits_restoring=True)
        case events.Restored():
            return replace(game, awaits_restoring=False)
        case events.Left(colour, with_last) | events.Joined(colour, with_last):
            changed = (_left if isinstance(event, events.Left) else _joined)(game, colour)
            return changed if with_last else replace(changed, before_change_of_players=game)
        case events.Abandoned():
            return replace(game, is_put_away=True)
        case events.Resumed():
            return replace(game, is_put_away=False, awaits_restoring=True)
    raise IllegalMoveError(f"{event} cannot continue a game")


def _started(event: events.Started) -> Game:
    position = parse_position(event.position)
    if position.has_finished(position.turn):
        position = position.with_turn(position.next_player())
    rules = rules_for(position, parse_rules(event.rules))
    places = tuple(c for c in position.colours if side_has_finished(position, c, rules))
    game = Game(rules, position, places=places)
    if event.rolloff and not position.finished:
        return _rolling_off(game, position.colours, ())
    return game if game.is_contested else _ended(game, played_on=len(places) > len(game.winners))


def _rolling_off(
    game: Game, yet_to_pop: tuple[Colour, ...], pops: tuple[tuple[Colour, int], ...]
) -> Game:
    phase: Literal["rolloff", "pop"] = "rolloff"
    leaders: tuple[Colour, ...] = ()
    if not yet_to_pop:
        highest = max((die for _, die in pops), default=0)
        leaders = tuple(c for c, die in pops if die == highest)
        yet_to_pop = leaders or game.position.colours
        phase, pops = ("pop" if len(yet_to_pop) == 1 else "rolloff"), ()
    game = replace(game, tied=leaders if len(leaders) > 1 else ())
    position = game.position.with_turn(yet_to_pop[0])
    return replace(game, phase=phase, position=position, yet_to_pop=yet_to_pop, rolloff_pops=pops)


def _rolled(game: Game, colour: Colour, die: int) -> Game:
    if not game.awaits_pop or colour != game.turn:
        raise IllegalMoveError(f"it is not {colour}'s pop")
    pop = None if game.phase == "rolloff" else Pop(colour, die, None, game.last_pop)
    game = replace(
        game, die=die, roller=colour, last_pop=pop, passed_on=None, sealed=True, chosen=None
    )
    if game.phase == "rolloff":
        return _rolling_off(game, game.yet_to_pop[1:], (*game.rolloff_pops, (colour, die)))
    if legal_moves(game.position, die, game.rules):
        return replace(game, phase="move")
    position = after(game.position, die, None, game.rules)
    return replace(game, phase="pop", passed_on=game.position, position=position)


def _played(game: Game, move: Move) -> Position:
    if game.phase != "move" or game.die is None:
        raise IllegalMoveError(f"{move} comes when no move is owed")
    return play(game.position, game.die, move, game.rules)


def _moved(game: Game, move: Move) -> Game:
    position = _played(game, move)
    placed = _placed_by_move(game, position)
    moved = replace(
        game,
        position=position,
        phase="pop",
        last_move=move,
        last_pop=game.last_pop and game.last_pop._replace(move=move),
        before_last_move=game,
        before_change_of_players=None if game.is_persons_doing else game.before_change_of_players,
        sealed=position.has_finished(game.turn) or game.light_is_to_move,
        places=game.places + placed,
    )
    if placed and not (game.places and moved.is_contested):
        return _ended(moved, played_on=bool(game.places))
    return moved


def _placed_by_move(game: Game, result: Position) -> Side:
    """The mover's side in the order of finishing, if the move has finished it."""
    if not side_has_finished(result, game.turn, game.rules):
        return ()
    return (*filter(game.position.has_finished, side_of(game.turn, game.rules)), game.turn)


def _existing(earlier: Game | None) -> Game:
    if earlier is None:
        raise IllegalMoveError("there is nothing to take back")
    return earlier


def _ended(game: Game, played_on: bool) -> Game:
    last = game.position.unfinished if played_on else ()
    return replace(game, phase="over", places=game.places + last)


def _left(game: Game, colour: Colour) -> Game:
    if colour not in game.position.unfinished or not game.is_contested:
        raise IllegalMoveError(f"{colour} cannot leave")
    position = game.position.with_pegs(colour, ())
    left = replace(game, position=position, sealed=True, chosen=None)
    if game.turn == colour:
        left = replace(
            left,
            position=position.with_turn(position.next_player()),
            phase="pop" if game.phase == "move" else game.phase,
        )
    if not left.is_contested:
        return _ended(left, played_on=bool(game.places) and game.phase != "over")
    if game.phase == "rolloff":
        yet_to_pop = tuple(c for c in game.yet_to_pop if c != colour)
        return _rolling_off(left, yet_to_pop, tuple(p for p in game.rolloff_pops if p[0] != colour))
    return left


def _joined(game: Game, colour: Colour) -> Game:
    if colour in game.position.colours or not game.is_contested:
        raise IllegalMoveError(f"{colour} cannot join")
    in_light = tuple(other for other in game.in_light if other != colour)
    joined = replace(game, position=game.position.joined_by(colour), in_light=in_light, sealed=True)
    if game.phase == "rolloff":
        return _rolling_off(joined, (*game.yet_to_pop, colour), game.rolloff_pops)
    return joined

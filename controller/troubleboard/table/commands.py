"""Everything that can affect the table."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from troubleboard.config.keys import Setting, with_settings
from troubleboard.config.settings import TableSettings
from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import game_after_each
from troubleboard.referee.faults import Faults, LinkCause
from troubleboard.referee.referee import RollDie
from troubleboard.referee.senses import Hole
from troubleboard.rules import Colour, Move, parse_position
from troubleboard.rules.holes import PLACE
from troubleboard.rules.notation import rules_for
from troubleboard.table.coaching import Advice
from troubleboard.table.dome import Gesture
from troubleboard.table.gestures import answer, pop
from troubleboard.table.guests import CheerKind
from troubleboard.table.memory import Memory
from troubleboard.table.notices import Refusal
from troubleboard.table.preferences import change_settings, prefer, reseat, take_seats
from troubleboard.table.seats import Seats
from troubleboard.table.table import Command, Table

Count = Annotated[int, Meta(ge=0, le=10**12)]


# From the board.


class Reading(Command, frozen=True):
    """How the debounced sensors differ from the last reading. It also says that the link works."""

    lifted: frozenset[Hole] = frozenset()
    placed: frozenset[Hole] = frozenset()

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.referee.read((table.referee.senses.full - self.lifted) | self.placed, table.now)


class LinkLost(Command, frozen=True):
    """It comes again whenever the cause is better known."""

    cause: LinkCause = "cable"

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        if table.dome.held_since is not None:
            table.touch()
        table.dome.let_go(table.now)
        table.referee.lose_link(self.cause, table.now)


class ButtonHeld(Command, frozen=True):
    """The button has been down for `length`. It is sent again as the press reaches each hold."""

    length: Count

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        view, now = table.view, table.now
        gestures = table.dome.press(self.length, view.sleeps_at, view.settings.times, now)
        answer(table, gestures, now - self.length)


class ButtonReleased(Command, frozen=True):
    """`length` is None for a press whose end the board missed, which does nothing."""

    length: Count | None = None

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        view, now = table.view, table.now
        if self.length is None:
            table.dome.let_go(now)
            answer(table, [], now)
        else:
            gestures = table.dome.release(self.length, view.sleeps_at, view.settings.times, now)
            answer(table, gestures, now - self.length)


# From the clock.


class Tick(Command, frozen=True):
    """The table's deadline has come. Computer players act only now, after the hands."""

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.decide(roll_die)
        if request := table.computers.open_choice(table.referee.game, table.revision):
            table.computers.asked_about = request.revision
            table.requests.append(request)
        elif table.now >= table.next_computer_pop():
            table.referee.pop(table.now)


# From people, through the page or a script.


def _has_moved_on(table: Table, seen: int | None) -> bool:
    """The referee's game counts too, since another's takeback may still be on its way to disk."""
    games = (table.view.game, table.referee.game)
    return seen is not None and any((game.event_count if game else 0) != seen for game in games)


class Undo(Command, frozen=True):
    """`seen` is how many events the game had when somebody asked."""

    seen: Count | None = None

    def refusal(self, table: Table, now: int) -> Refusal | None:
        if _has_moved_on(table, self.seen):
            return Refusal.GAME_HAS_MOVED_ON
        game = table.referee.game
        return None if game and game.undone() else Refusal.NO_MOVE_TO_UNDO

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        table.referee.go_back(events.Undone(), table.now)


class Takeback(Command, frozen=True):
    """Reverse the last thing that a person did. `seen` is as for Undo."""

    seen: Count | None = None

    def refusal(self, table: Table, now: int) -> Refusal | None:
        if _has_moved_on(table, self.seen):
            return Refusal.GAME_HAS_MOVED_ON
        return None if table.can_take_back else Refusal.NOTHING_TO_TAKE_BACK

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        table.take_back()


class Resume(Command, frozen=True):
    """Go on with a game from the store, in place of the one on the board."""

    number: int
    history: Annotated[tuple[Event, ...], Meta(min_length=1)]

    def refusal(self, table: Table, now: int) -> Refusal | None:
        if table.shown.unsaved:
            return Refusal.NOT_SAVED  # Then `history` may lack its last events.
        return None if game_after_each(self.history)[-1].is_unfinished else Refusal.GAME_IS_FINISHED

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        table.referee.go_back(events.Reopened(self.history, self.number), table.now)
        if (game := table.referee.game) and game.is_walkover and game.taken_back():
            table.referee.go_back(events.TakenBack(), table.now)  # Those who left come back.


class Pop(Command, frozen=True):
    """Do what a press of a working dome would, which on a sleeping board is only to wake it."""

    def refusal(self, table: Table, now: int) -> Refusal | None:
        return Refusal.BOARD_NOT_ANSWERING if table.referee.senses.is_blind else None

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        answer(table, [Gesture.WAKING if table.now >= table.sleeps_at else Gesture.POP], table.now)
        table.touch()


class Choose(Command, frozen=True):
    """Make the move of a guest or a person in light, with the peg in this hole or Home."""

    source: str

    def refusal(self, table: Table, now: int) -> Refusal | None:
        return None if self._move(table) else Refusal.NO_SUCH_CHOICE

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        game, move = table.referee.game, self._move(table)
        if game and move and len(game.moves) > 1:
            table.referee.record(events.Chose(move))

    def _move(self, table: Table) -> Move | None:
        """No move is known until its roll has been saved, or a refusal would give that away."""
        game = None if table.shown.hidden else table.shown.game
        if not game or not game.chooses_first(game.turn):
            return None
        return next((move for move in game.moves if move.source == PLACE.get(self.source)), None)


class PlayOn(Command, frozen=True):
    """After a win, pop for the next player."""

    def refusal(self, table: Table, now: int) -> Refusal | None:
        games = (table.view.game, table.referee.game)
        if not all(game and game.can_play_on for game in games) or table.view.verdict.new_game:
            return Refusal.NOBODY_TO_PLAY_ON
        if table.view.celebrating:
            return Refusal.STILL_CELEBRATING
        return Refusal.BOARD_NOT_ANSWERING if table.referee.senses.is_blind else None

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        pop(table, table.now)


class Abandon(Command, frozen=True):
    """Put the game away, so that the board waits to be set up."""

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        if table.referee.game:
            table.touch()
            table.referee.put_away()


class StartFrom(Command, frozen=True):
    """Begin a game with no roll-off. `position` is in the one-line notation."""

    position: str
    in_light: tuple[Colour, ...] = ()

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        referee = table.referee
        rules = rules_for(parse_position(self.position), referee.settings.rules)
        referee.record(events.Started(self.position, str(rules), rolloff=False))
        if self.in_light:
            referee.record(events.InLight(self.in_light))
        referee.take_up(referee.game, None, table.now)
        reseat(table, Seats())


class Trust(Command, frozen=True):
    """Believe a hole, or a Home, that was marked faulty."""

    name: str

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        table.referee.set_faults(table.referee.faults.without(self.name), table.now)


class Ignore(Command, frozen=True):
    """Mark a hole faulty."""

    hole: Hole

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        table.referee.set_faults(table.referee.faults.with_hole(self.hole), table.now)


class LightsOff(Command, frozen=True):
    """Fall asleep now. A hand at the board wakes it as ever, so nobody is left in the dark."""

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.darkened_at = table.now


class LightsOn(Command, frozen=True):
    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()


class CloseChooser(Command, frozen=True):
    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        if table.chooser:
            table.close_chooser(table.chooser)


class Configure(Command, frozen=True):
    """What the configuration says. Preferences lie over it."""

    settings: TableSettings

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.configured_seats = self.settings.seating
        reseat(table, change_settings(table, self.settings, table.preferences))


class Prefer(Command, frozen=True):
    """Change settings, and remember them across restarts. Those of the hardware are left out."""

    settings: tuple[Setting, ...]
    seats_now: bool = True  # Otherwise names and computers wait for the next game.

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        prefer(table, [each for each in self.settings if each.is_for_the_table], self.seats_now)


class Reseat(Command, frozen=True):
    """Change names and computers in the game under way, and in no other."""

    settings: tuple[Setting, ...]

    def refusal(self, table: Table, now: int) -> Refusal | None:
        game, seats = table.referee.game, Seats.named_in(self.settings)
        playing = game.position.unfinished if game and game.is_contested else ()
        is_playing = playing and {*seats.names, *seats.computers}.issubset(playing)
        return None if is_playing else Refusal.SEAT_NOT_PLAYING

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.touch()
        wanted = with_settings(TableSettings(), self.settings).seating
        reseat(table, Seats.named_in(self.settings), wanted)


# About guests, and from them. No guest wakes the board, since it may be night there.


class Invite(Command, frozen=True):
    """Give a seat to a guest, from any computer that has it."""

    colour: Colour
    name: str = ""

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        prefer(table, [Setting("computers", self.colour, "human")])
        table.change_guests(table.guests.with_invited(self.colour, self.name))
        game = table.referee.game
        if game and game.phase != "over" and self.colour in game.seating.guests and self.name:
            reseat(table, Seats((self.colour,), ()), events.Seated({self.colour: self.name}))


class RollCall(Command, frozen=True):
    """The seats that have an invitation, and those of them whose guests are connected."""

    invited: frozenset[Colour]
    here: frozenset[Colour]

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.change_guests(table.guests.after_roll_call(self.invited, self.here, table.now))


class GuestPlay(Command, frozen=True):
    """A guest pops, or chooses the move from `source`. `seen` is as for Undo."""

    colour: Colour
    source: str | None = None
    seen: Count | None = None

    def refusal(self, table: Table, now: int) -> Refusal | None:
        game = table.view.game
        if _has_moved_on(table, self.seen):
            return Refusal.GAME_HAS_MOVED_ON
        phases = ("move",) if self.source else ("rolloff", "pop")
        if not (game and game.is_guests_turn and game.turn == self.colour and game.phase in phases):
            return Refusal.NOT_YOUR_TURN
        if now >= table.sleeps_at:
            return Refusal.BOARD_IS_ASLEEP
        if not table.view.is_ready_for_guest:
            return Refusal.TABLE_IS_BUSY
        return Choose(self.source).refusal(table, now) if self.source else None

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        (Choose(self.source) if self.source else Pop()).carry_out(table, roll_die)


class Cheer(Command, frozen=True):
    colour: Colour
    kind: CheerKind

    def refusal(self, table: Table, now: int) -> Refusal | None:
        if now >= table.sleeps_at:
            return Refusal.BOARD_IS_ASLEEP
        return Refusal.JUST_CHEERED if table.guests.has_just_cheered(self.colour) else None

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.guests = table.guests.after_cheer(self.colour, self.kind, table.now)


# From whoever starts a daemon.


class TakeSeats(Command, frozen=True):
    """Names and computers from the command line and the configuration join a resumed game."""

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        take_seats(table, table.configured_seats)
        table.configured_seats = table.configured.seating
        # Nothing at the table can choose a maker's player again, so a start gives its seat back.
        kept = {
            key: preference
            for key, preference in table.preferences.items()
            if not (key.startswith("computers.") and events.is_own_player(preference.instead_of))
        }
        if kept != table.preferences:
            change_settings(table, table.configured, kept)


class TakeOver(Command, frozen=True):
    """A recording has ended, and new listeners take over, with a store that has every event."""

    newly_saved: Count

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.shown.confirm_saved(self.newly_saved, table.shown.unanswered, table.now)
        table.has_read_store = True
        table.computers.asked_about = table.coaching.asked_about = None
        table.dome.let_go(table.now)


# From computer players and the coach.


class DecideMove(Command, frozen=True):
    move: Move
    revision: int

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        if self.revision == table.revision:
            table.referee.record(events.Chose(self.move))


class Advise(Command, frozen=True):
    advice: Advice
    revision: int

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.coaching.accept(self.advice, self.revision)


# From the store.


class Saved(Command, frozen=True):
    """This many more events are on disk, and this many requests are answered."""

    count: Count
    requests: Count = 1

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.shown.confirm_saved(self.count, self.requests, table.now)


class SaveFailed(Command, frozen=True):
    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        table.shown.go_on_unsaved()


class StoreOpened(Command, frozen=True):
    """The store would not open at the start, and now has. Its game resumes if none has begun."""

    history: tuple[Event, ...]
    memory: Memory

    def carry_out(self, table: Table, roll_die: RollDie) -> None:
        memory, table.has_read_store = (
            table.memory.over(self.memory.for_a_board(table.has_sensors)),
            True,
        )
        table.referee.set_faults(Faults(memory.faults), table.now)
        table.reseated, table.guests = memory.reseated, replace(table.guests, invited=memory.guests)
        reseat(table, change_settings(table, table.configured, memory.preferences))
        if not table.shown.history and not table.shown.hidden:
            table.shown.resume(self.history)
            table.set_aside = self.memory.set_aside
            table.referee.take_up(table.shown.game, self.memory.evidence, table.now)
            take_seats(table, self.memory.configured_seats)

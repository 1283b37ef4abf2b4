"""The one object that turns commands into notices.

Theory of operation. `handle` is the only way in. A command changes what it must, and everything
that follows from that is the same for all: the referee decides, new events go to the store, and
the view, the notices and the next deadline are worked out.

Whatever must be remembered is a field of the table or of one of its parts, and nothing else is.
So the table as JSON, with the commands, times and dice since, replays exactly.
"""

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.config.settings import TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.events import (
    Change,
    Event,
    InLight,
    Reopened,
    Seated,
    Started,
    TakenBack,
)
from troubleboard.game.game import Game
from troubleboard.referee.evidence import Evidence
from troubleboard.referee.faults import Faults, SensorFault
from troubleboard.referee.next_game import NextGame
from troubleboard.referee.referee import Referee, RollDie
from troubleboard.rules import Colour
from troubleboard.table.chooser import (
    Chooser,
    LastChoice,
)
from troubleboard.table.coaching import Coaching
from troubleboard.table.dome import Dome
from troubleboard.table.guests import Guests
from troubleboard.table.light_pegs import LightPegs
from troubleboard.table.memory import Invited, Memory, Preference, Typed, in_force
from troubleboard.table.notices import CommandRefused, Notice, Refusal, Request, SaveWanted
from troubleboard.table.seats import ComputerTurns
from troubleboard.table.series import Series, series_after
from troubleboard.table.shown import ShownGame, set_aside_after
from troubleboard.table.view import View, make_view, notices_between

_Remembered = tuple[
    tuple[SensorFault, ...],
    dict[str, Preference],
    tuple[Event, ...],
    bool,
    Seated,
    frozenset[Colour],
    Series,
    dict[Colour, Invited],
]


class Command(
    Struct,
    frozen=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="command",
    tag=str.lower,
):
    """The commands themselves are in commands.py."""

    def refusal(self, table: "Table", now: int) -> Refusal | None:
        return None

    def carry_out(self, table: "Table", roll_die: RollDie) -> None:
        raise NotImplementedError


class Table(Struct, dict=True):
    now: int
    touched_at: int
    referee: Referee = field(default_factory=Referee)
    dome: Dome = field(default_factory=Dome)
    shown: ShownGame = field(default_factory=ShownGame)
    configured: TableSettings = field(default_factory=TableSettings)
    preferences: dict[str, Preference] = {}
    has_read_store: bool = True
    has_sensors: bool = True
    light_pegs: LightPegs = field(default_factory=LightPegs)
    # It grows with every event, so that an answer about an earlier game can be told and dropped.
    revision: int = 0
    computers: ComputerTurns = field(default_factory=ComputerTurns)
    coaching: Coaching = field(default_factory=Coaching)
    set_aside: tuple[Event, ...] = ()
    configured_seats: Seated = Seated()
    reseated: frozenset[Colour] = frozenset()
    series: Series = ()
    guests: Guests = Guests()
    chooser: Chooser | None = None
    chosen: LastChoice | None = None
    # The chooser has been told to switch off, and waits until then for its peg to go back.
    off_at: int | None = None
    is_off: bool = False
    darkened_at: int | None = None
    typed: Typed = Typed()
    # The referee's evidence as the store was last given it, and when to see if it knows more.
    evidence: Evidence | None = None
    review_at: int = FOREVER

    def __post_init__(self) -> None:
        settings = in_force(self.configured, self.preferences, self.typed)
        self.brief_referee(self.shown.whole_game, settings)
        self.requests: list[Request] = []
        self._events_to_save: tuple[Change, ...] = ()
        self.view = self._make_view()
        self._deadline: int | None = None
        self._last_told = replace(self.view, faults=())
        self._last_saved = self._remembered

    @classmethod
    def resumed(
        cls,
        history: tuple[Event, ...],
        memory: Memory | None,
        configured: TableSettings,
        now: int,
        alarms: int = 0,
        typed: Typed | None = None,
        has_sensors: bool = True,
    ) -> "Table":
        """A table that has yet to see its board. `memory` is None if the store would not open."""
        shown, known = ShownGame(history), (memory or Memory()).for_a_board(has_sensors)
        return cls(
            now,
            now,
            Referee.resumed(shown.game, Faults(known.faults), known.evidence, alarms, now),
            Dome(known.is_button_faulty, failed_at=now),
            shown,
            configured,
            known.preferences,
            has_read_store=memory is not None,
            has_sensors=has_sensors,
            set_aside=known.set_aside,
            configured_seats=known.configured_seats,
            reseated=known.reseated,
            series=known.series,
            guests=Guests(known.guests),
            typed=typed or Typed(),
            evidence=known.evidence,
        )

    @property
    def memory(self) -> Memory:
        return Memory(*self._remembered, self.evidence)

    @property
    def _remembered(self) -> _Remembered:
        """The memory's fields that are saved at once. To make a Memory would be slower."""
        faults, is_faulty = self.referee.faults.all, self.dome.is_faulty
        players = self.configured_seats, self.reseated, self.series, self.guests.invited
        return faults, self.preferences, self.set_aside, is_faulty, *players

    @property
    def deadline(self) -> int:
        """It is worked out when it is first wanted, so that the lights need not wait for it."""
        if self._deadline is None:
            self._deadline = self._next_deadline()
        return self._deadline

    @property
    def is_at_rest(self) -> bool:
        is_pressed = self.dome.held_since is not None or self.referee.waiting_pop
        is_busy = self.shown.hidden or self.chooser or self.off_at or self.is_off or is_pressed
        return not is_busy and self.referee.verdict(self.now).is_at_rest

    @property
    def sleeps_at(self) -> int:
        if self.is_off and self.chosen:
            return self.chosen.at
        since, sleep = self._idle_since, self.referee.settings.times.sleep
        sleeps_at = since + sleep if sleep else FOREVER
        if self.darkened_at is not None and self.darkened_at >= since:
            return min(sleeps_at, self.darkened_at)
        return sleeps_at

    @property
    def _idle_since(self) -> int:
        is_held = self.dome.held_since is not None
        return FOREVER if is_held else max(self.touched_at, self.referee.last_at.changed)

    def handle(self, command: Command, now: int, roll_die: RollDie) -> list[Notice | Request]:
        """Afterwards `view` is new, and a Tick is due at `deadline` if nothing else has come."""
        if reason := command.refusal(self, now):
            return [CommandRefused(reason)]
        self.now, trail, fixing = now, self.referee.trail, self.referee.fixing
        if now >= self._save_deadline():
            self.shown.go_on_unsaved()
        command.carry_out(self, roll_die)
        self.decide(roll_die)
        if trail is not self.referee.trail or fixing != self.referee.fixing:
            # Not in this step, so that no light waits for it.
            self.review_at = min(self.review_at, now + 1)
        self._ask_to_save()
        self._ask_for_advice()
        self.view, self._deadline = self._make_view(), None
        requests, self.requests = self.requests, []
        return [*requests, *self._take_notices()]

    # For commands to use.

    def decide(self, roll_die: RollDie) -> None:
        """Let the referee draw its conclusions. This follows every command anyway."""
        referee, now = self.referee, self.now
        if not referee.senses.is_blind:
            self.dome.check_health(referee.settings.times, now)
        if self.chooser and (referee.senses.is_blind or now >= self._chooser_closes_at()):
            self.close_chooser(self.chooser)
        if self.light_pegs.walk:
            self._take_new_events()  # The command may have broken the walk off.
            self.light_pegs.land(referee, now)
        is_excused = bool(self.chooser and self.chooser.excuses(referee, referee.verdict(now), now))
        # No fix cuts into a light peg's move.
        is_excused = is_excused or self.light_pegs.is_walking(now)
        referee.decide(roll_die, now, self.dome.holds_from, is_excused)
        if self.chooser:
            self._follow_chooser(self.chooser)
        if self.off_at and (now >= self.off_at or not referee.verdict(now).fix):
            self.off_at, self.is_off, self.chosen = None, True, LastChoice("off", now)
        self._follow_guests()
        self._take_new_events()
        game, is_busy = referee.game, self.light_pegs.walk or self.dome.held_since is not None
        if game and (game.light_is_to_move or game.is_guests_turn) and not is_busy:
            self.light_pegs.go_on(referee, self.is_at_rest and now < self.sleeps_at, now)

    def touch(self) -> None:
        """Somebody is there, so the lights wake and stay bright."""
        self.touched_at, self.is_off, self.darkened_at = self.now, False, None

    def close_chooser(self, chooser: Chooser) -> None:
        self.chooser = None
        if chooser.has_borrowed(self.referee):
            self.referee.show_fix(self.now)

    @property
    def can_take_back(self) -> bool:
        game = self.referee.game
        return bool(
            self.referee.health.can_unmark or (game and game.taken_back()) or self.set_aside
        )

    def take_back(self) -> None:
        """Reverse the last thing that a person did."""
        game, self.chooser = self.referee.game, None
        if self.referee.health.can_unmark:
            self.referee.unmark(self.now)
        elif game and game.taken_back():
            self.referee.go_back(TakenBack(), self.now)
        elif self.set_aside:
            self.referee.go_back(Reopened(self.set_aside), self.now)

    def brief_referee(self, game: Game | None, settings: TableSettings) -> None:
        history = self.shown.whole_history
        next_game = NextGame.after(
            history, self.reseated, settings, self.has_sensors, self.guests.expected
        )
        self.referee.follow(game, settings, next_game)

    def change_guests(self, guests: Guests) -> None:
        self.guests = guests
        self.brief_referee(self.referee.game, self.referee.settings)

    def next_computer_pop(self) -> int:
        due = self.computers.next_pop(self.referee)
        return due if due != FOREVER and self.is_at_rest else FOREVER

    # What follows every command.

    def _take_new_events(self) -> None:
        referee = self.referee
        if not self.has_sensors and referee.game and referee.game.real_position.colours:
            # It was begun with real pegs, or a colour has just joined it.
            referee.record(InLight(referee.game.position.colours))
        if not (changes := referee.take_new_events()):
            return
        if referee.game and referee.game.in_light:
            self.light_pegs.follow(changes, self.shown.whole_game, referee.game, self.now)
        else:
            self.light_pegs = LightPegs()
        is_new_game = any(isinstance(change, Started | Reopened) for change in changes)
        if is_new_game:
            break_ms = self.now - self.view.last_at.rolled
            self.series = series_after(self.series, self.shown.last_game, referee.game, break_ms)
        for change in changes:
            self.set_aside = set_aside_after(change, self.set_aside, self.shown)
            self.shown.add(change, self.now)
        self.revision += len(changes)
        self._events_to_save += changes
        self.chooser = None
        if is_new_game:
            self.reseated, self.guests = frozenset(), self.guests.once_a_game_has_begun()
            self.brief_referee(referee.game, referee.settings)

    def _follow_guests(self) -> None:
        if self.now >= self.guests.deadline:
            self.guests = self.guests.at(self.now)
        game = self.referee.game
        if game and (self.guests.invited or game.seating.guests):
            seating = self.guests.seating_of(game, self.referee.settings.seating)
            if seating != game.seating:
                self.referee.record(seating)

    def _follow_chooser(self, chooser: Chooser) -> None:
        verdict = self.referee.verdict(self.now)
        if verdict.fix:
            self.chooser = None
        elif verdict.is_right and not chooser.menu(self.referee, verdict, self.now).selected:
            self.chooser = replace(chooser, full_when_right=self.referee.senses.full)

    def _chooser_closes_at(self) -> int:
        if self.chooser is None or self.dome.held_since is not None:
            return FOREVER
        return self.chooser.closes_at(self.referee, self.touched_at)

    def _ask_to_save(self) -> None:
        remembered = self._remembered
        has_news = bool(self._events_to_save) or remembered != self._last_saved
        if self.now >= self.review_at:
            self.review_at = FOREVER
            has_news = has_news or self.referee.knows_more_than(self.evidence)
        if has_news:
            self.evidence = self.referee.evidence
            self.requests.append(SaveWanted(self._events_to_save, self.memory, self.has_read_store))
            self._events_to_save, self._last_saved = (), remembered
            self.shown.await_store(self.now)

    def _ask_for_advice(self) -> None:
        game, coached = self.shown.game, self.referee.settings.coached
        is_on = bool(game and coached and coached.intersection(game.position.colours))
        shown_revision = self.revision - len(self.shown.hidden)
        if request := self.coaching.follow(game, shown_revision, is_on):
            self.requests.append(request)

    def _make_view(self) -> View:
        verdict, offers_at = self.referee.verdict(self.now), self.dome.offers_at(self.now)
        return make_view(
            self.referee,
            verdict,
            self.dome,
            self.shown,
            self.coaching.advice,
            self.light_pegs,
            offered=self.light_pegs.offered(self.referee.game, offers_at),
            series=self.series,
            guests=self.guests,
            has_set_aside=bool(self.set_aside),
            menu=self.chooser.menu(self.referee, verdict, offers_at) if self.chooser else None,
            chosen=self.chosen,
            is_going_off=self.off_at is not None,
            is_off=self.is_off,
            idle_since=self._idle_since,
            sleeps_at=self.sleeps_at,
            now=self.now,
        )

    def _take_notices(self) -> list[Notice]:
        notices: list[Notice] = [*self.shown.take_newly_shown()]
        # While it is saving, a view leaves out the fix, and that must not be told as its end.
        if not self.view.is_saving:
            notices += notices_between(self._last_told, self.view)
            self._last_told = self.view
        return notices

    def _save_deadline(self) -> int:
        since = self.shown.waiting_since
        return FOREVER if since is None else since + self.referee.settings.times.slow_save

    def _next_deadline(self) -> int:
        if self.computers.open_choice(self.referee.game, self.revision):
            return self.now
        return min(
            self.referee.deadline(self.now),
            self._save_deadline(),
            self.next_computer_pop(),
            self.dome.deadline(self.referee.settings.times, self.now),
            self._chooser_closes_at(),
            self.chooser.changes_at(self.now) if self.chooser else FOREVER,
            self.light_pegs.deadline(self.referee, self.now),
            self.off_at or FOREVER,
            self.review_at,
            self.guests.deadline,
            self.chosen.stale_at if self.chosen and self.view.has_just_chosen else FOREVER,
        )

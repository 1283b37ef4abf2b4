"""The one object that turns commands into notices.

Theory of operation. `handle` is the only way in. A command changes what it must, and everything
that follows from that is the same for all: the referee decides, new events go to the store, and
the view, the notices and the next deadline are worked out.

Whatever must be remembered is a field of the table or of one of its parts, and nothing else is.
So the table as JSON, with the commands, times and dice since, replays exactly.
"""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.config.keys import Setting, as_words, parse_settings, with_settings, with_words
from troubleboard.config.settings import Names, TableSettings
from troubleboard.config.times import FOREVER
from troubleboard.game.events import Change, Event, Reopened, Seated, TakenBack
from troubleboard.referee.faults import Faults, SensorFault
from troubleboard.referee.health import ButtonHealth
from troubleboard.referee.presses import Held
from troubleboard.referee.referee import Referee, RollDie
from troubleboard.table.chooser import Chooser, LastChoice, closes_at, settings_for
from troubleboard.table.coaching import Coaching
from troubleboard.table.memory import Memory, Preference, Typed, in_force, with_choices
from troubleboard.table.notices import CommandRefused, Notice, Refusal, Request, SaveWanted
from troubleboard.table.seats import ComputerTurns, Seats
from troubleboard.table.shown import ShownGame, set_aside_after
from troubleboard.table.view import View, make_view, notices_between


class Command(
    Struct,
    frozen=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="command",
    tag=str.lower,
):
    """The commands themselves are in commands.py."""

    def refusal(self, table: "Table") -> Refusal | None:
        return None

    def carry_out(self, table: "Table", roll_die: RollDie) -> None:
        raise NotImplementedError


class Table(Struct, dict=True):
    now: int
    touched_at: int
    referee: Referee = field(default_factory=Referee)
    shown: ShownGame = field(default_factory=ShownGame)
    configured: TableSettings = field(default_factory=TableSettings)
    preferences: dict[str, Preference] = {}
    has_read_store: bool = True
    # It grows with every event, so that an answer about an earlier game can be told and dropped.
    revision: int = 0
    computers: ComputerTurns = field(default_factory=ComputerTurns)
    coaching: Coaching = field(default_factory=Coaching)
    set_aside: tuple[Event, ...] = ()
    configured_seats: Seated = Seated()
    chooser: Chooser | None = None
    chosen: LastChoice | None = None
    is_off: bool = False
    darkened_at: int | None = None
    typed: Typed = Typed()

    def __post_init__(self) -> None:
        self.referee.game = self.shown.whole_game
        self.referee.settings = in_force(self.configured, self.preferences, self.typed)
        self.requests: list[Request] = []
        self._events_to_save: tuple[Change, ...] = ()
        self.view, self.deadline = self._make_view(), self._next_deadline()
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
    ) -> "Table":
        """A table that has yet to see its board. `memory` is None if the store would not open."""
        referee, shown, known = Referee(), ShownGame(history), memory or Memory()
        referee.take_up(shown.game)
        referee.health.faults, referee.fixes.alarms = Faults(known.faults), alarms
        referee.button_health = ButtonHealth(known.is_button_faulty, failed_at=now)
        return cls(
            now,
            now,
            referee,
            shown,
            configured,
            known.preferences,
            has_read_store=memory is not None,
            set_aside=known.set_aside,
            configured_seats=known.configured_seats,
            typed=typed or Typed(),
        )

    @property
    def memory(self) -> Memory:
        return Memory(*self._remembered)

    @property
    def _remembered(
        self,
    ) -> tuple[tuple[SensorFault, ...], dict[str, Preference], tuple[Event, ...], bool, Seated]:
        """The memory's fields, which are quicker to compare than a Memory is to make."""
        faults, button = self.referee.health.faults, self.referee.button_health
        return faults.all, self.preferences, self.set_aside, button.is_faulty, self.configured_seats

    @property
    def is_at_rest(self) -> bool:
        return not self._is_busy and self.referee.is_at_rest(self.now)

    @property
    def _is_busy(self) -> bool:
        return bool(self.shown.hidden or self.chooser or self.is_off)

    def handle(self, command: Command, now: int, roll_die: RollDie) -> list[Notice | Request]:
        """Afterwards `view` is new, and a Tick is due at `deadline` if nothing else has come."""
        if reason := command.refusal(self):
            return [CommandRefused(reason)]
        self.now = now
        if now >= self._save_deadline():
            self.shown.go_on_unsaved()
        command.carry_out(self, roll_die)
        self.decide(roll_die)
        self._ask_to_save()
        self._ask_for_advice()
        self.view, self.deadline = self._make_view(), self._next_deadline()
        requests, self.requests = self.requests, []
        return [*requests, *self._take_notices()]

    # For commands to use.

    def decide(self, roll_die: RollDie) -> None:
        """Let the referee draw its conclusions. This follows every command anyway."""
        if self.chooser is None:
            self.referee.decide(roll_die, self.now)
        elif choice := self.chooser.decide(self.referee, self.touched_at, roll_die, self.now):
            self._take(choice, self.chooser)
        elif not self.chooser.is_open:
            self.chooser = None
        for change in self.referee.take_new_events():
            self.set_aside = set_aside_after(change, self.set_aside, self.shown)
            self.shown.add(change, self.now)
            self.revision += 1
            self._events_to_save += (change,)
            self.chooser = None

    def touch(self) -> None:
        """Somebody is there, so the lights wake and stay bright."""
        self.touched_at, self.is_off, self.darkened_at = self.now, False, None

    def note_hold(self, held: Held | None) -> None:
        if held is Held.BUSY:
            self.chooser = None
        elif held is Held.IDLE and not self.chooser:
            self.referee.fixes.hide()
            self.chooser = Chooser(self.now, self.referee.senses.full)

    def takeback(self) -> Change | None:
        """The change that would reverse the last thing that a person did."""
        game = self.referee.game
        if game and game.taken_back():
            return TakenBack()
        return Reopened(self.set_aside) if self.set_aside else None

    def prefer(self, settings: Sequence[Setting], seats_now: bool = True) -> None:
        words = as_words(with_settings(self.referee.settings, settings))
        chosen = {setting.key: words[setting.key] for setting in settings}
        self.typed = replace(self.typed, changed=self.typed.changed.union(chosen))
        self.change_settings(
            self.configured, with_choices(self.preferences, chosen, self.configured)
        )
        if seats_now:
            # The game may have a seat that the settings lack, so one is set even if unchanged.
            self.reseat(Seats.named_in(settings))

    def change_settings(
        self, configured: TableSettings, preferences: dict[str, Preference]
    ) -> Seats:
        """Gives the seats that have changed. The game under way keeps its own."""
        old, new = self.referee.settings, in_force(configured, preferences, self.typed)
        self.configured, self.preferences, self.referee.settings = configured, preferences, new
        if _what_wakes(old) != _what_wakes(new):
            self.touch()
        return Seats.changed(old.seating, new.seating)

    def reseat(self, seats: Seats) -> None:
        """Bring these seats of a game under way into line with the settings."""
        game = self.referee.game
        if game and game.phase != "over":
            seating = seats.reseated(game, self.referee.settings.seating)
            if seating != game.seating:
                self.referee.record(seating)

    def take_seats(self, last_configured: Seated) -> None:
        """In a resumed game: those that were typed, and those that the configuration has gained."""
        self.reseat(Seats.newly_taken(last_configured, self.configured.seating))
        self.reseat(Seats.named_in(parse_settings(self.typed.in_force)))

    def next_computer_pop(self) -> int:
        return FOREVER if self._is_busy else self.computers.next_pop(self.referee, self.now)

    # What follows every command.

    def _take(self, choice: str, chooser: Chooser) -> None:
        change = self.takeback() if choice == "takeback" else None
        if change:
            self.referee.go_back(change)
        at_start = with_words(self.configured, self.typed.words)
        self.prefer(settings_for(choice, self.referee.settings, at_start))
        chooser.lead_back(self.referee, self.now)
        self.chooser, self.is_off = None, choice == "off"
        self.chosen = LastChoice(
            choice, self.now, worked=choice != "takeback" or change is not None
        )

    def _ask_to_save(self) -> None:
        remembered = self._remembered
        if self._events_to_save or remembered != self._last_saved:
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
        return make_view(
            self.referee,
            self.shown,
            self.coaching.advice,
            has_set_aside=bool(self.set_aside),
            menu=self.chooser.menu(self.referee) if self.chooser else None,
            chosen=self.chosen,
            is_off=self.is_off,
            touched_at=self.touched_at,
            darkened_at=self.darkened_at,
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
            closes_at(self.referee, self.touched_at) if self.chooser else FOREVER,
            self.chosen.stale_at if self.chosen and self.view.has_just_chosen else FOREVER,
        )


def _what_wakes(settings: TableSettings) -> TableSettings:
    """A name changes no light, and an automation that sets the levels at night must wake nobody."""
    lights, sound = replace(settings.lights, brightness=1), replace(settings.sound, volume=1)
    return replace(settings, lights=lights, sound=sound, names=Names())

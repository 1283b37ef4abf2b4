"""The state machine that follows the hands.

Theory of operation. Sensors report late and out of order, so no sequence of events is parsed.
Each reading is judged afresh against the pictures that the game allows (`Judgement`). A picture
is adopted when it has been steady, or when a pop or a hold vouches for it; adopting it records its
events. A reading that matches nothing changes nothing, and after a while shows a fix.

The methods for a reading or a press only note it. `decide` must follow, and draws the conclusions.
Time is an argument, and `deadline` says when `decide` next has work to do.
"""

from bisect import bisect_right
from collections.abc import Callable

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.config.settings import TableSettings
from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game, replay
from troubleboard.referee.button import (
    BlameSensors,
    Button,
    ChangePlayers,
    ShowFix,
    WaitingPop,
    meaning_of_hold,
)
from troubleboard.referee.faults import Faults
from troubleboard.referee.fixes import Fixes
from troubleboard.referee.health import SensorHealth
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.moments import FOREVER, NEVER, Moments
from troubleboard.referee.pictures import Picture
from troubleboard.referee.senses import Hole, Senses
from troubleboard.rules import Colour, Position

RollDie = Callable[[], int]


class Referee(Struct, dict=True):
    """The fields are all that it remembers. Its owner gives it `game` and `settings`."""

    senses: Senses = field(default_factory=Senses)
    health: SensorHealth = field(default_factory=SensorHealth)
    button: Button = field(default_factory=Button)
    fixes: Fixes = field(default_factory=Fixes)
    moments: Moments = field(default_factory=Moments)
    # The colour in each hole, in the last picture that was adopted.
    accepted: dict[Hole, Colour] = {}
    steady_since: int = NEVER

    def __post_init__(self) -> None:
        self.game: Game | None = None
        self.settings = TableSettings()
        self._new_events: list[Event] = []
        self._judged: tuple[object, ...] = ()
        self._judgement: Judgement

    @property
    def judgement(self) -> Judgement:
        """Worked out only here, and again whenever anything that it rests on has changed."""
        facts = (self.game, self.senses, self.health.faults, self.accepted)
        if facts != self._judged:
            self._judged, self._judgement = facts, Judgement(*facts)
        return self._judgement

    def is_at_rest(self, now: int) -> bool:
        """Whether the board has settled on the position as it stands, with nothing under way."""
        seen, times = self.judgement.seen, self.settings.times
        return (
            (seen is not None and not seen.events if self.game else self.fixes.shown_since is None)
            and not self.senses.is_blind
            and now >= self.steady_since + times.settle
            and now >= self.moments.rolled + times.double_pop
            and self.button.held_since is None
            and self.button.waiting_pop is None
        )

    def is_celebrating(self, now: int) -> bool:
        return now < self.moments.won + self.settings.times.celebration

    def deadline(self, now: int) -> int:
        times, moments, steady_since = self.settings.times, self.moments, self.steady_since
        deadlines = [
            moments.rolled + times.tumble,
            moments.rolled + times.double_pop,
            moments.won + times.celebration,
            steady_since + times.settle,
            steady_since + times.fix_wrong,
            steady_since + times.fix_missing,
            FOREVER,
        ]
        if pop := self.button.waiting_pop:
            deadlines.append(pop.refuse_at)
        if self.health.faults.chattering:
            deadlines += self.health.recovery_times(self.senses, times).values()
        deadlines.sort()
        return deadlines[bisect_right(deadlines, now)]

    def take_new_events(self) -> tuple[Event, ...]:
        taken = tuple(self._new_events)
        self._new_events.clear()
        return taken

    def read(self, full: frozenset[str], now: int) -> None:
        """Take a debounced reading. It ends a blind spell."""
        changed = self.senses.changed_holes(full)
        if self.senses.is_blind:
            self.health.regain_link(now)
        if self.senses.is_blind or changed - self.health.faults.ignored:
            self.steady_since = now
        self.senses = self.senses.after_reading(full, now)
        self.health.check_reading(self.senses, changed, self.settings.times)

    def lose_link(self) -> None:
        self.senses = self.senses.blinded()
        self.health.is_link_lost = True
        self.fixes.hide()
        self.button.waiting_pop = None
        self.button.let_go()

    def hold_button(self, length: int, now: int) -> None:
        """The button has been down this long."""
        self.button.held_since = pressed_at = now - length
        for hold in self.button.reach_holds(length, self.settings.times):
            match meaning_of_hold(hold, self.judgement, self.fixes.was_shown_before(pressed_at)):
                case ShowFix():
                    self.fixes.show(self.judgement, now)
                case BlameSensors(wrong):
                    self.health.blame(wrong, self.senses)
                case ChangePlayers(changes):
                    self.record(*changes)
            if picture := self.judgement.vouched_for:
                self._adopt(picture, now)

    def release_button(self, length: int, roll_die: RollDie, now: int) -> None:
        self.hold_button(length, now)
        if not self.button.hold:
            self.pop(roll_die, now)
        self.button.let_go()

    def pop(self, roll_die: RollDie, now: int) -> None:
        """A pop that cannot be judged against the pegs is dropped, not kept for later."""
        times = self.settings.times
        is_too_soon = self.button.waiting_pop or now < self.moments.rolled + times.double_pop
        if not is_too_soon and not self.senses.is_blind:
            self.button.waiting_pop = WaitingPop(roll_die(), now + times.pop_grace)

    def record(self, *happened: Event) -> None:
        self.game = replay(happened, self.game)
        self._new_events += happened

    def undo(self) -> None:
        self.moments = replace(self.moments, won=NEVER, captured=NEVER)
        self.record(events.Undone())

    def take_up(self, game: Game | None) -> None:
        """Begin to follow a game that hands have not led to, trusting whatever pegs stand there."""
        self.game = game
        self.accepted = dict(game.owners) if game else {}
        self.senses = replace(self.senses, seen_empty=self.senses.seen_empty.union(self.accepted))
        self.fixes = Fixes(alarms=self.fixes.alarms)

    def set_faults(self, faults: Faults, now: int) -> None:
        self.health.faults, self.steady_since = faults, now

    def decide(self, now: int) -> None:
        if self.senses.is_blind:
            return
        health = self.health
        if health.faults.chattering and health.trust_calm_holes(
            self.senses, self.settings.times, now
        ):
            self.steady_since = now
        if self.button.waiting_pop:
            self._answer_pop(self.button.waiting_pop, now)
        self._follow_picture(now)

    def _answer_pop(self, pop: WaitingPop, now: int) -> None:
        judgement = self.judgement
        if judgement.new_game and (now >= pop.refuse_at or not judgement.in_progress):
            self._start_game(judgement.new_game, pop.die, now)
        elif picture := judgement.vouched_for:
            self._adopt(picture, now)
            game = self.game
            if game and game.awaits_pop and not (game.phase == "over" and self.is_celebrating(now)):
                self._roll(game.turn, pop.die, now)
        elif now >= pop.refuse_at:
            self.button.refusals += 1
            self.fixes.show(judgement, now)
        else:
            return
        self.button.waiting_pop = None

    def _follow_picture(self, now: int) -> None:
        game, times, seen = self.game, self.settings.times, self.judgement.seen
        is_undoing = game is not None and game.awaits_restoring
        if game and is_undoing:
            # Undoing a capture gives a hole another owner. After a power cut no fix would ask for
            # that, since the hole is full either way, so it gets a `check` light at least.
            self.senses = replace(self.senses, disturbed=self.senses.disturbed | game.changed_owner)
        if seen and (is_undoing or now >= self.steady_since + times.settle):
            self._adopt(seen, now)
        if is_undoing:
            self.fixes.show(self.judgement, now)
        self.fixes.follow(self.judgement, now - self.steady_since, times, now)

    def _adopt(self, picture: Picture, now: int) -> None:
        before = self.game
        self.record(*picture.events)
        game, health, senses = self.game, self.health, self.senses
        if game is None or before is None:
            return
        if move := picture.move:
            health.faults = health.faults.tested(move, game.position, senses, self.moments.rolled)
            if move.captures:
                self.moments = replace(self.moments, captured=now)
            if len(game.places) > len(before.places):
                self.moments = replace(self.moments, won=now)
        # A peg can leave a faulty hole unseen, so a capture from there may already be half made.
        # If its target has been seen empty, that is remembered.
        hidden_targets = {move.target for move in game.moves if health.faults.hides(move.source)}
        self.senses = replace(
            senses,
            seen_empty=senses.seen_empty & hidden_targets,
            disturbed=senses.disturbed if self.fixes.is_checking else frozenset(),
        )
        self.accepted = dict(game.owners)

    def _start_game(self, colours: tuple[Colour, ...], die: int, now: int) -> None:
        self.record(events.Started(str(Position.start(colours)), str(self.settings.rules)))
        if (seating := self.settings.seating) != events.Seated():
            self.record(seating)
        self.accepted = {}
        self._roll(colours[0], die, now)

    def _roll(self, colour: Colour, die: int, now: int) -> None:
        self.fixes.is_checking = False
        self.senses = replace(self.senses, seen_empty=frozenset(), disturbed=frozenset())
        self.moments = replace(self.moments, rolled=now, won=NEVER)
        self.record(events.Rolled(colour, die))

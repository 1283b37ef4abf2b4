"""The state machine that follows the hands.

Theory of operation. Sensors report late and out of order, so no sequence of events is parsed.
Each reading is judged afresh against the pictures that the game allows (`Judgement`). A picture
is adopted when it has been steady, or when a pop or a hold vouches for it; adopting it records its
events. A reading that matches nothing changes nothing, and after a while shows a fix. The order of
the hands is used for one thing, the pegs' `Colours`, which can rule a picture out but never in.

The methods for a reading or a press only note it. `decide` must follow, and draws the conclusions.
Time is an argument, and `deadline` says when `decide` next has work to do.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import Final

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.config.settings import TableSettings
from troubleboard.config.times import FOREVER, NEVER
from troubleboard.game import events
from troubleboard.game.events import Change
from troubleboard.game.game import Game, replay
from troubleboard.referee.button import (
    HOLD_BEGINS_MS,
    Button,
)
from troubleboard.referee.colours import Colours
from troubleboard.referee.faults import Faults, LinkCause
from troubleboard.referee.fixes import Fixes
from troubleboard.referee.health import ButtonHealth, SensorHealth
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.moments import Moments
from troubleboard.referee.pictures import Picture
from troubleboard.referee.pops import PopRefusal, WaitingPop, refusal_on_a_right_board
from troubleboard.referee.senses import Hole, Senses
from troubleboard.rules import Colour, Move, Position
from troubleboard.rules.holes import HOME_COLOUR, HOME_HOLES, LANE
from troubleboard.rules.moves import counted_holes

RollDie = Callable[[], int]

REFUSAL_SHOWN_MS: Final = 1000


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
    colours: Colours = field(default_factory=Colours)
    button_health: ButtonHealth = field(default_factory=ButtonHealth)
    claimed: Move | None = None

    def __post_init__(self) -> None:
        self.game: Game | None = None
        self.settings = TableSettings()
        self._new_events: list[Change] = []
        self._judged: tuple[object, ...] = ()
        self._judgement: Judgement

    @property
    def judgement(self) -> Judgement:
        """Worked out only here, and again whenever anything that it rests on has changed."""
        facts = (
            self.game,
            self.senses,
            self.health.faults,
            self.accepted,
            self.colours,
            self.fixes.shown_since is not None,
            self.claimed,
            self.settings.rules,
        )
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
            steady_since + times.fix_counting,
            moments.refused + REFUSAL_SHOWN_MS,
            self.button_health.changes_at(times),
            FOREVER,
        ]
        if pop := self.button.waiting_pop:
            deadlines += (pop.shows_fix_at(times), pop.lapses_at(times), self._hold_begins_at)
        if self.health.faults.chattering:
            deadlines += self.health.recovery_times(self.senses, times).values()
        deadlines.sort()
        return deadlines[bisect_right(deadlines, now)]

    def take_new_events(self) -> tuple[Change, ...]:
        taken = tuple(self._new_events)
        self._new_events.clear()
        return taken

    def read(self, full: frozenset[str], now: int) -> None:
        """Take a debounced reading. It ends a blind spell."""
        health, was_blind = self.health, self.senses.is_blind
        changed, ignored = self.senses.changed_holes(full), health.faults.ignored
        handled = changed - ignored - _holes_of_finished(self.game)
        fix = self.judgement.fix if self.fixes.shown_since is not None else None
        self.colours = self.colours.after_changes(
            handled - full, handled & full, self.accepted, fix.to_place if fix else {}, now
        )
        self.senses = self.senses.after_reading(full, now)
        from_nowhere = handled & full if self.colours.in_air < 0 else frozenset()
        if from_nowhere:
            self._recall_touched_victims()
        movable = _movable_holes(self.game)
        health.check_reading(self.senses, changed, movable, from_nowhere, self.settings.times)
        if was_blind:
            health.regain_link(now)
            self.colours = self.colours.after_blind_spell(full)
            self._count_missing_pegs()
        elif health.faults.ignored != ignored:
            self.colours = self.colours.forgotten()
        if was_blind or changed - (ignored & health.faults.ignored):
            self.steady_since, self.claimed = now, None

    def lose_link(self, cause: LinkCause, now: int) -> None:
        self.senses = self.senses.blinded()
        self.health.link_lost_to = cause
        self.fixes.hide()
        if self.button.waiting_pop:
            self._refuse_waiting_pop(PopRefusal.LINK, now)
        self.drop_press(now)

    def drop_press(self, now: int) -> None:
        """The button is up, and nothing more comes of its press."""
        self.button.let_go()
        self.button_health.note_release(now)

    def pop(self, now: int) -> None:
        """A pop that cannot be judged against the pegs is refused, not kept for later."""
        times, waiting = self.settings.times, self.button.waiting_pop
        if self.senses.is_blind:
            self.refuse_pop(PopRefusal.LINK, now)
        elif now < self.moments.rolled + times.double_pop or (waiting and not waiting.is_early):
            self.refuse_pop(PopRefusal.TOO_SOON, now)
        elif waiting:  # Two early pops are one, which waits from the second on.
            self.button.waiting_pop = replace(waiting, refuse_at=now + times.pop_grace)
        else:
            self.button.waiting_pop = WaitingPop(now + times.pop_grace)

    def record(self, *happened: Change) -> None:
        self.game = replay(happened, self.game)
        self._new_events += happened
        if happened:
            self.claimed = None

    def go_back(self, change: Change) -> None:
        """Record an undo, a takeback or a reopened game, to which the lights then lead."""
        self.moments = replace(self.moments, won=NEVER, captured=NEVER)
        self.button.waiting_pop = None
        self.record(change)
        self._count_missing_pegs()

    def put_away(self) -> None:
        """The pegs' colours stay known, in case a game is resumed on them."""
        self.record(events.Abandoned())
        self.fixes = Fixes(alarms=self.fixes.alarms)

    def take_up(self, game: Game | None) -> None:
        """Begin to follow a game that hands have not led to, trusting whatever pegs stand there."""
        self.game, self.colours = game, Colours()
        self.accepted = dict(game.owners) if game else {}
        self.senses = replace(self.senses, seen_empty=self.senses.seen_empty.union(self.accepted))
        self.fixes = Fixes(alarms=self.fixes.alarms)

    def set_faults(self, faults: Faults, now: int) -> None:
        self.health.faults, self.steady_since = faults, now
        self.colours = self.colours.forgotten()

    def lead_back(self, now: int) -> None:
        """Show the way to the position as it stands, as after a spill, and not to any move."""
        if self.game:
            self.colours = replace(self.colours, is_spilt=True)
        self.fixes.show(self.judgement, now)

    def decide(self, roll_die: RollDie, now: int) -> None:
        self.check_health(now)
        if self.senses.is_blind:
            return
        if self.button.waiting_pop:
            self._answer_pop(self.button.waiting_pop, roll_die, now)
        self._follow_picture(now)
        health = self.health
        if health.faults.has_spilt and self.game:
            health.faults = health.faults.agreeing_with(self.game.position, self.senses.full)

    def check_health(self, now: int) -> None:
        if self.senses.is_blind:
            return
        health, times = self.health, self.settings.times
        self.button_health.check(times, now)
        if self.button_health.is_faulty:
            self.button.let_go()
        if health.faults.chattering and health.trust_calm_holes(self.senses, times, now):
            self.steady_since = now

    @property
    def _hold_begins_at(self) -> int:
        held_since = self.button.held_since
        return FOREVER if held_since is None else held_since + HOLD_BEGINS_MS

    def _recall_touched_victims(self) -> None:
        """A lift went unseen, so a victim that seemed to be put back may be its attacker."""
        senses, moves = self.senses, self.game.moves if self.game else ()
        victims = (move.target for move in moves if move.captures)
        touched = (hole for hole in victims if senses.changed_at(hole) > self.moments.rolled)
        self.senses = replace(senses, seen_empty=senses.seen_empty.union(touched))

    def _count_missing_pegs(self) -> None:
        if game := self.game:
            standing = len(self.senses.full - _holes_of_finished(game))
            unseen = sum(fault.count for fault in self.health.faults.all)
            in_play = game.rules.pegs * len(game.position.unfinished)
            self.colours = self.colours.with_missing(in_play - standing - unseen)

    def _answer_pop(self, pop: WaitingPop, roll_die: RollDie, now: int) -> None:
        judgement, times = self.judgement, self.settings.times
        if pop.is_early and self.button.held_since is not None:
            if now >= self._hold_begins_at:
                self._refuse_waiting_pop(PopRefusal.HOLD_BEGAN, now)
        elif judgement.set_up and self._may_start_game(pop, now):
            if judgement.lacking:
                self._refuse_waiting_pop(PopRefusal.PARTNER_LACKING, now)
            else:
                self._start_game(judgement.set_up, roll_die(), now)
        elif picture := judgement.vouched_for:
            self._roll_on(picture, pop, roll_die, now)
        else:
            if not pop.is_early and self._is_about_to_be_right(now):
                self.button.waiting_pop = pop = replace(pop, is_early=True)
            if now >= min(pop.shows_fix_at(times), pop.lapses_at(times)):
                self.fixes.show(judgement, now)
            if now >= pop.lapses_at(times):
                is_slow = pop.is_early and judgement.hands.is_moving
                reason = PopRefusal.MOVE_UNFINISHED if is_slow else PopRefusal.WRONG_BOARD
                self._refuse_waiting_pop(reason, now)

    def _may_start_game(self, pop: WaitingPop, now: int) -> bool:
        """A capture that empties the track looks like a set-up until its attacker is lifted."""
        return not self.judgement.in_progress or (now >= pop.refuse_at and not pop.is_early)

    def _is_about_to_be_right(self, now: int) -> bool:
        judgement = self.judgement
        if judgement.set_up or (judgement.is_spilt and self.fixes.shown_since is not None):
            return False
        since = now - self.settings.times.chatter_window
        is_flicker = self.health.may_be_flicker(judgement.fix, self.senses, since)
        return is_flicker or judgement.hands.is_moving

    def _roll_on(self, picture: Picture, pop: WaitingPop, roll_die: RollDie, now: int) -> None:
        self.adopt(picture, now)
        game = self.game
        assert game is not None  # Only a game has pictures.
        if pop.is_early and self.moments.won == now:
            self._refuse_waiting_pop(PopRefusal.CELEBRATING, now)
        elif reason := refusal_on_a_right_board(game, self.is_celebrating(now)):
            self._refuse_waiting_pop(reason, now)
        else:
            self._roll(game.turn, roll_die(), now)

    def _refuse_waiting_pop(self, reason: PopRefusal, now: int) -> None:
        self.button.waiting_pop = None
        self.refuse_pop(reason, now)

    def refuse_pop(self, reason: PopRefusal, now: int) -> None:
        self.button.refusals += 1
        self.button.last_refusal = reason
        self.moments = replace(self.moments, refused=now)

    def _follow_picture(self, now: int) -> None:
        game, times, seen = self.game, self.settings.times, self.judgement.seen
        is_undoing = game is not None and game.awaits_restoring
        if game and is_undoing:
            # Undoing a capture gives a hole another owner. After a power cut no fix would ask for
            # that, since the hole is full either way, so it gets a `check` light at least.
            self.senses = replace(self.senses, disturbed=self.senses.disturbed | game.changed_owner)
        if seen and (is_undoing or now >= self.steady_since + times.settle):
            self.adopt(seen, now)
        if is_undoing:
            self.fixes.show(self.judgement, now)
        self.fixes.follow(self.judgement, now - self.steady_since, times, now)

    def adopt(self, picture: Picture, now: int) -> None:
        before = self.game
        self.record(*picture.events)
        game, health, senses = self.game, self.health, self.senses
        if game is None or before is None:
            return
        if move := picture.move:
            health.faults = health.faults.tested(move, game.position, senses, self.moments.rolled)
            way = counted_holes(game.owners[move.target], move, game.die or 0)
            health.explain((move.source, *way, move.target))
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
        self.colours = self.colours.accepted(move, game.roller)

    def _start_game(self, colours: tuple[Colour, ...], die: int, now: int) -> None:
        rules = self.settings.rules
        self.record(events.Started(str(Position.start(colours, rules.pegs)), str(rules)))
        if (seating := self.settings.seating) != events.Seated():
            self.record(seating)
        self.accepted = {}
        self._roll(colours[0], die, now)

    def _roll(self, colour: Colour, die: int, now: int) -> None:
        self.button.waiting_pop, self.fixes.is_checking, self.colours = None, False, Colours()
        self.senses = replace(self.senses, seen_empty=frozenset(), disturbed=frozenset())
        self.moments = replace(self.moments, rolled=now, won=NEVER, refused=NEVER)
        self.record(events.Rolled(colour, die))


@lru_cache(maxsize=1)
def _holes_of_finished(game: Game | None) -> frozenset[str]:
    """A colour that has finished may do as it likes with its pegs, so they are not followed."""
    finished = game.position.finished if game else ()
    return frozenset(hole for colour in finished for hole in HOME_HOLES[colour] + LANE[colour])


@lru_cache(maxsize=1)
def _movable_holes(game: Game | None) -> frozenset[str]:
    sources = [move.source for move in game.moves] if game else []
    homes = (HOME_HOLES[HOME_COLOUR[source]] for source in sources if source in HOME_COLOUR)
    return frozenset(sources).union(*homes)

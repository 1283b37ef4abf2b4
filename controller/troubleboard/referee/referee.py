"""The state machine that follows the hands.

Theory of operation. Sensors report late and out of order, so no sequence of events is parsed.
Each reading is judged afresh against the pictures that the game allows (`Judgement`). A picture
is adopted when it has been steady, or when a pop or a hold vouches for it; adopting it records its
events. A reading that matches nothing changes nothing, and after a while shows a fix. The order of
the hands makes the `Belief`, which can rule a picture out but never in.

Only the referee's own methods change its fields. `decide` must follow any of them, and then
`verdict` says what there is to show. Time is an argument, and `deadline` says when `decide` next
has work to do.
"""

from collections.abc import Callable
from typing import Final

from msgspec import Struct, field
from msgspec.structs import replace

from troubleboard.config.settings import TableSettings
from troubleboard.config.times import FOREVER, NEVER
from troubleboard.game import events
from troubleboard.game.events import Change
from troubleboard.game.game import Game, apply
from troubleboard.referee.belief import Belief, Cues, Trail
from troubleboard.referee.evidence import (
    Evidence,
    cues_for,
    is_worth_saving,
    owners_of,
    presumed_belief,
)
from troubleboard.referee.faults import Faults, LinkCause
from troubleboard.referee.fixes import Fixing, shows_at
from troubleboard.referee.health import SensorHealth
from troubleboard.referee.holds import ChangePlayers, Insist, meaning_of_hold
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.next_game import NextGame
from troubleboard.referee.pictures import Difference, Picture
from troubleboard.referee.pops import PopRefusal, Refusals, WaitingPop, refusal_on_a_right_board
from troubleboard.referee.senses import Hole, Senses
from troubleboard.referee.timing import Deadlines, LastTimes, deadlines
from troubleboard.referee.verdict import Verdict, verdict_on
from troubleboard.rules import Colour, Move, Position

RollDie = Callable[[], int]

# Someone who pops on a wrong board and then holds at once is pressing before the pop's refusal has
# shown the fix. A fix that appears this soon after the press counts as shown before it.
HOLD_GRACE_MS: Final = 400


class Referee(Struct, dict=True):
    """The fields are all that it remembers, but for the game and the settings that it is given."""

    senses: Senses = Senses()
    health: SensorHealth = field(default_factory=SensorHealth)
    # None until it has seen the pegs of a game that it has no evidence for.
    trail: Trail | None = None
    was_dark: bool = True  # since a picture was last adopted
    pulsing: frozenset[Hole] = frozenset()  # the doubtful holes that people have been told of
    fixing: Fixing = Fixing()
    alarms: int = 0
    waiting_pop: WaitingPop | None = None
    refusals: Refusals = Refusals()
    last_at: LastTimes = LastTimes()

    def __post_init__(self) -> None:
        self.game: Game | None = None
        self.settings, self.next_game = TableSettings(), NextGame()
        self._new_events: list[Change] = []
        self._judged: tuple[object, ...] = ()
        self._last_judgement: Judgement
        self._timed: tuple[object, ...] = ()
        self._last_deadlines: Deadlines

    @classmethod
    def resumed(
        cls, game: Game | None, faults: Faults, evidence: Evidence | None, alarms: int, now: int
    ) -> "Referee":
        """One that has yet to see its board."""
        senses = Senses(evidence.full if evidence else frozenset())
        referee = cls(senses, SensorHealth(faults), alarms=alarms)
        referee.take_up(game, evidence, now)
        return referee

    # What it tells.

    def verdict(self, now: int) -> Verdict:
        if self.senses.is_blind:
            return Verdict()
        return verdict_on(self._judgement, self.fixing, self.pulsing, self.deadlines, now)

    @property
    def deadlines(self) -> Deadlines:
        times = self.settings.times
        facts = (self.last_at, self.waiting_pop, self.health.next_calm(self.senses, times), times)
        if facts != self._timed:
            self._timed, self._last_deadlines = facts, deadlines(*facts)
        return self._last_deadlines

    def deadline(self, now: int) -> int:
        return min([time for time in self.deadlines if time > now], default=FOREVER)

    def was_right_at(self, pressed_at: int, now: int) -> bool:
        """Whether the board was right when a press began, and still is."""
        return self.verdict(now).is_right and self.last_at.changed <= pressed_at + HOLD_GRACE_MS

    @property
    def faults(self) -> Faults:
        return self.health.faults

    @property
    def evidence(self) -> Evidence | None:
        count = self.game.event_count if self.game else 0
        return Evidence(count, self.senses.full, self._belief, self.fixing) if self.trail else None

    def knows_more_than(self, saved: Evidence | None) -> bool:
        return self.trail is not None and is_worth_saving(saved, self._judgement, self.fixing)

    def take_new_events(self) -> tuple[Change, ...]:
        taken = tuple(self._new_events)
        self._new_events.clear()
        return taken

    # What it is told of the game.

    def follow(self, game: Game | None, settings: TableSettings, next_game: NextGame) -> None:
        """Be given what it does not keep among its fields."""
        self.game, self.settings, self.next_game = game, settings, next_game

    def take_up(self, game: Game | None, evidence: Evidence | None, now: int) -> None:
        """Begin to follow a game that hands have not led to."""
        self.game, self.trail, self.fixing, self.pulsing = game, None, Fixing(), frozenset()
        if evidence and evidence.is_about(game):
            self.trail, self.fixing = Trail(evidence.belief), evidence.fixing
            self._note(alarmed=now)
        if not self.senses.is_blind:
            self.senses = replace(self.senses, is_blind=True)
            self.read(self.senses.full, now)

    def record(self, *happened: Change) -> None:
        for change in happened:
            if not isinstance(change, events.Seated | events.Chose):
                self.health.note_event(change, self.game)
                self.refusals, self.fixing = self.refusals.answered(), self.fixing.without_goal()
            self.game = apply(self.game, change)
            self._new_events.append(change)

    def go_back(self, change: Change, now: int) -> None:
        """Record an undo, a takeback or a reopened game, to which the lights then lead."""
        self._note(won=NEVER, moved=NEVER, captured=NEVER)
        if isinstance(change, events.Reopened):
            self._note(reopened=now)
        self.waiting_pop = None
        self.record(change)
        self._follow_pegs(now)

    def land_light_peg(self, move: Move, now: int) -> None:
        """Record a move in light. A real peg that it captures is asked for, with no alarm."""
        before = self.game
        assert before is not None
        self.record(events.Moved(before.turn, move))
        self._note_outcome(before, now)
        self._note(landed=now)
        if before.by_hand(move).captures:
            judgement = self._judgement
            wrong = judgement.sensed.difference(judgement.pictures[0])
            fixing = self.fixing.aimed_at(wrong.picture, judgement.unseen_places(wrong))
            self.fixing = replace(fixing, is_shown=True)
            self._forgive_doubts()
            self._note(alarmed=now)

    def put_away(self) -> None:
        """The belief stays, in case a game is resumed on these pegs."""
        self.record(events.Abandoned())
        self.fixing, self.pulsing = Fixing(), frozenset()

    # What it is told of the board.

    def read(self, full: frozenset[str], now: int) -> None:
        """Take a debounced reading. It ends a blind spell."""
        was_blind, before = self.senses.is_blind, self.faults
        changed = full ^ self.senses.full if self.trail else frozenset()
        self.trail = self.trail or Trail(presumed_belief(self.game, full))
        belief, cues = self._belief, self._cues
        self.senses = self.senses.after_reading(full, now)
        if was_blind:
            self.health.regain_link(now)
        else:
            self.health.check_reading(
                self.senses, changed, self.game, len(belief.air), self.settings.times
            )
        if before.all:
            self.health.note_changes(full, changed)
            self._release_marks()
            # A peg was only taken to stand in such a hole, and so is one of those that may land.
            filled = (before.suspected - self.faults.suspected) & changed & full
            self._believe(belief.after_lifts(filled.intersection(belief.pegs), cues))
        heeded = changed - (before.ignored & self.faults.ignored)
        if was_blind:
            self._follow_pegs_from_the_dark(heeded, cues)
        else:
            self._follow_pegs(now, cues)
        if was_blind or heeded:
            self._note(changed=now)
            self.pulsing -= changed
        if self.game and self.fixing.goal is not None:
            # To lift a peg that pulses is to obey, unless it is what seemed to begin a move.
            roll = self.game.open_roll or self.game
            checked = belief.touched.difference(*(move[:2] for move in roll.real_moves))
            lifted, placed = heeded - full - checked, heeded & full
            self.fixing = self.fixing.after_changes(lifted, placed, cues, self.trail.recent)
        if (was_blind and heeded) or self.faults.ignored - before.ignored:
            self._forgive_doubts()

    def lose_link(self, cause: LinkCause, now: int) -> None:
        self.senses = replace(self.senses, is_blind=True)
        self.health.lose_link(cause)
        if self.waiting_pop:
            self._refuse_waiting_pop(PopRefusal.LINK, now)

    def set_faults(self, faults: Faults, now: int) -> None:
        self.health.faults, self.fixing = faults, self.fixing.without_goal()
        self._note(changed=now)
        self._follow_pegs(now)
        self._forgive_doubts()

    def unmark(self, now: int) -> None:
        """Take back a hold that only marked sensors."""
        self.set_faults(self.health.without_last_marks, now)
        self.show_fix(now)

    # What it is told of the dome.

    def pop(self, now: int) -> None:
        """A pop that cannot be judged against the pegs is refused, not kept for later."""
        waiting, self.fixing = self.waiting_pop, self.fixing.vouched_for()
        if self.senses.is_blind:
            self.refuse_pop(PopRefusal.LINK, now)
        elif now < self.deadlines.may_pop_again or (waiting and not waiting.is_early):
            self.refuse_pop(PopRefusal.TOO_SOON, now)
        else:  # Two early pops are one, which waits from the second on.
            self.waiting_pop = WaitingPop(now + self.settings.times.pop_grace, waiting is not None)

    def refuse_pop(self, reason: PopRefusal, now: int) -> None:
        self.refusals = self.refusals.and_one_more(reason)
        self._note(refused=now)

    def hold(self, is_long: bool, pressed_at: int, now: int) -> None:
        """Somebody says that the pegs are right. One press changes the game at most once."""
        if self.senses.is_blind or pressed_at < self.last_at.held:
            return
        before = self.game
        was_shown = self.fixing.is_shown and self.last_at.alarmed <= pressed_at + HOLD_GRACE_MS
        match meaning_of_hold(self._judgement, is_long, was_shown):
            case ChangePlayers(changes):
                self.record(*changes)
                self._insist_on(self._judgement.fix)
            case Insist(wrong, holes):
                self.health.blame(wrong, holes, self._judgement)
                self._believe(self._belief.after_blaming())
                self._insist_on(wrong if is_long else None)
            case None if not self._judgement.is_packed_away:
                self.show_fix(now)
        judgement = self._judgement
        if (picture := judgement.likeliest) and not judgement.needs_fix:
            self._adopt(picture, now, is_by_hold=True)
            self._follow_pegs(now)
        self.fixing = self.fixing.vouched_for()
        if self.game is not before:
            self._note(held=now)

    def show_fix(self, now: int) -> None:
        """Show the fix at once, if the board needs one."""
        if self.senses.is_blind or not (judgement := self._judgement).needs_fix:
            return
        # One that a light peg's capture began is no alarm, until something else is wrong too.
        is_quiet = judgement.in_progress and not self.fixing.is_checking
        if not self.fixing.is_shown or (is_quiet and not judgement.capture_by_light):
            self.fixing = replace(self.fixing, is_shown=True, is_checking=judgement.in_progress)
            self.alarms += 1
            self._note(alarmed=now)

    def decide(
        self, roll_die: RollDie, now: int, holds_from: int = FOREVER, is_excused: bool = False
    ) -> None:
        """Draw the conclusions.

        While the dome is down, `holds_from` is when that press stops being a pop. `is_excused` is
        true if whatever is wrong with the pegs has a reason, and so needs no fix.
        """
        if self.senses.is_blind:
            return
        if self.faults.chattering and now >= self.deadlines.sensor_is_calm:
            self.set_faults(
                self.health.without_the_calm(self.senses, self.settings.times, now), now
            )
        faults = self.health.faults
        if self.waiting_pop:
            self._answer_pop(self.waiting_pop, roll_die, holds_from, now)
        seen, due = self._judgement.seen, self.deadlines
        is_restoring = self.game is not None and self.game.awaits_restoring
        if seen and (is_restoring or now >= due.picture_settles):
            self._adopt(seen.picture, now)
        if faults.all:
            self._release_marks()
            self._follow_pegs(now)
        self._follow_fix(is_restoring, is_excused, due, now)

    # The rest is its own.

    @property
    def _judgement(self) -> Judgement:
        """Worked out only here, and again whenever anything that it rests on has changed."""
        facts = (
            self.game,
            self.senses,
            self.health.faults,
            self._belief,
            self.fixing.is_shown,
            self.fixing.goal,
            self.last_at.rolled,
            self.next_game,
            self.last_at.is_just_reopened,
        )
        if facts != self._judged:
            self._judged, self._last_judgement = facts, Judgement(*facts)
        return self._last_judgement

    @property
    def _belief(self) -> Belief:
        return self.trail.belief if self.trail else Belief()

    @property
    def _cues(self) -> Cues:
        return cues_for(self._judgement, self.fixing, self.was_dark)

    @property
    def _owners(self) -> dict[str, Colour]:
        return owners_of(self.game, self.senses.full, self.faults)

    def _note(self, **times: int) -> None:
        self.last_at = replace(self.last_at, **times)

    def _believe(self, belief: Belief) -> None:
        if belief != self._belief:
            self.trail = Trail(belief)

    def _follow_pegs(self, now: int, cues: Cues | None = None) -> None:
        """Make the belief agree with every sensor that is trusted, or is so again."""
        lifted, placed = self._belief.changes_to(self.senses.full, self.health.faults.suspected)
        if (lifted or placed) and self.trail and not self.senses.is_blind:
            self.trail = self.trail.after(lifted, placed, cues or self._cues, now)

    def _follow_pegs_from_the_dark(self, changed: frozenset[str], cues: Cues) -> None:
        self.was_dark = True
        self._believe(self._belief.after_the_dark(self.senses.full, self.faults.suspected, cues))
        if not self._judgement.in_progress:
            return
        filled = changed.intersection(self._belief.pegs).difference(cues.unfollowed)
        self._believe(self._belief.after_doubting(filled))
        if changed and not self._judgement.is_ordinary:
            self._believe(self._belief.after_meddling(self._owners))

    def _release_marks(self) -> None:
        self.health.release_marks(lambda fault: self._judgement.bears_out(fault))

    def _insist_on(self, wrong: Difference | None) -> None:
        """The fix's goal lapses, and these pegs may have the colours that it wants after all."""
        if wrong:
            wanted = {h: c for h in wrong.miscoloured if (c := wrong.picture.colour_in(h))}
            self._believe(self._belief.after_insisting(wanted))
        self.fixing = self.fixing.without_goal()
        self._forgive_doubts()

    def _forgive_doubts(self) -> None:
        """End a fix that only doubts keep going. They pulse instead."""
        if self.fixing.is_shown and self._judgement.is_right_but_for_doubts:
            self.fixing = self.fixing.ended()

    def _follow_fix(self, is_restoring: bool, is_excused: bool, due: Deadlines, now: int) -> None:
        judgement = self._judgement
        if is_excused or not judgement.needs_fix:
            self.fixing = self.fixing.ended()
            return
        is_ripe = now >= min(due.fix_if_wrong, due.fix_if_missing, due.fix_if_counting)
        if is_restoring or (
            is_ripe and (fix := judgement.fix) and now >= shows_at(fix, judgement, due)
        ):
            self.show_fix(now)
        if self.fixing.is_shown and judgement.in_progress and (fix := self._judgement.fix):
            self.fixing = self.fixing.aimed_at(fix.picture, self._judgement.unseen_places(fix))

    def _answer_pop(self, pop: WaitingPop, roll_die: RollDie, holds_from: int, now: int) -> None:
        judgement = self._judgement
        # A capture that empties the track looks like a set-up until its attacker is lifted.
        may_start = not judgement.in_progress or (now >= pop.refuse_at and not pop.is_early)
        set_up = judgement.ready_to_start(now < self.deadlines.celebration_ends)
        if pop.is_early and holds_from != FOREVER:
            if now >= holds_from:
                self._refuse_waiting_pop(PopRefusal.HOLD_BEGAN, now)
        elif set_up and may_start:
            if judgement.lacking:
                self._refuse_waiting_pop(PopRefusal.PARTNER_LACKING, now)
            else:
                self._start_game(set_up, roll_die(), now)
        elif picture := judgement.vouched_for:
            self._roll_on(picture, pop, roll_die, now)
        else:
            if not pop.is_early and self._is_about_to_be_right(now):
                self.waiting_pop = pop = replace(pop, is_early=True)
            due = self.deadlines
            if now >= min(due.pop_shows_fix, due.pop_lapses):
                self.show_fix(now)
            if now >= due.pop_lapses:
                is_slow = pop.is_early and judgement.hands.is_moving
                reason = PopRefusal.MOVE_UNFINISHED if is_slow else PopRefusal.WRONG_BOARD
                self._refuse_waiting_pop(reason, now)

    def _is_about_to_be_right(self, now: int) -> bool:
        judgement = self._judgement
        if judgement.set_up or (judgement.is_spilt and self.fixing.is_shown):
            return False
        since = now - self.settings.times.chatter_window
        is_flicker = self.health.may_be_flicker(judgement.fix, self.senses, since)
        fix = judgement.fix
        is_victim_in_hand = bool(fix and fix.only_missing and judgement.capture_by_light)
        return is_flicker or is_victim_in_hand or judgement.hands.is_moving

    def _roll_on(self, picture: Picture, pop: WaitingPop, roll_die: RollDie, now: int) -> None:
        self._adopt(picture, now)
        game = self.game
        assert game is not None  # Only a game has pictures.
        if pop.is_early and self.last_at.won == now:
            self._refuse_waiting_pop(PopRefusal.CELEBRATING, now)
        elif reason := refusal_on_a_right_board(game, now < self.deadlines.celebration_ends):
            self._refuse_waiting_pop(reason, now)
        else:
            self._roll(game.turn, roll_die(), now)

    def _refuse_waiting_pop(self, reason: PopRefusal, now: int) -> None:
        self.waiting_pop = None
        self.refuse_pop(reason, now)

    def _adopt(self, picture: Picture, now: int, is_by_hold: bool = False) -> None:
        judgement, belief, before, move = self._judgement, self._belief, self.game, picture.move
        assert before is not None
        sure = judgement.sensed.ordinary_capture(picture)
        if move and now >= self.deadlines.doubt_is_old:
            sure += belief.pegs.keys() - belief.touched  # People have had a look, and played on.
        # A takeback from one faulty hole to another shows no fix, and needs its light all the same.
        restored = judgement.sensed.difference(picture) if before.awaits_restoring else None
        unseen_places = judgement.unseen_places(restored) if restored else {}
        self.record(*picture.events)
        self.fixing = self.fixing.aimed_at(picture, unseen_places).ended()
        if move and self.game:
            self.health.note_move(move, self.game, self.senses, self.last_at.rolled)
            self._note_outcome(before, now)
        belief = belief.after_accepting(owners := self._owners, sure)
        self._believe(belief.after_move(owners) if move and not is_by_hold else belief)
        if belief.doubtful - self.pulsing:
            self._note(doubted=now)
        self.pulsing, self.was_dark = belief.doubtful, False

    def _note_outcome(self, before: Game, now: int) -> None:
        """Note what the move that has just been recorded has brought about."""
        game = self.game
        assert game is not None
        self._note(moved=now)
        if game.last_move and game.last_move.captures:
            self._note(captured=now)
        if len(game.places) > len(before.places):
            self._note(won=now)

    def _start_game(self, set_up: Picture, die: int, now: int) -> None:
        assert set_up.new_game is not None
        colours, in_light, seating, _ = set_up.new_game
        rules = self.settings.rules._replace(pegs=set_up.pegs)
        self.record(events.Started(str(Position.start(colours, rules.pegs)), str(rules)))
        if in_light:
            self.record(events.InLight(in_light))
        if seating != events.Seated():
            self.record(seating)
        self._believe(Belief())
        self._roll(colours[0], die, now)

    def _roll(self, colour: Colour, die: int, now: int) -> None:
        self._believe(self._belief.after_roll(self._owners))
        self.waiting_pop, self.fixing = None, Fixing()
        self._note(rolled=now, won=NEVER, refused=NEVER)
        self.record(events.Rolled(colour, die))

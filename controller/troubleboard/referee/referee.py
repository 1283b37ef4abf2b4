"""The state machine that follows the hands.

Theory of operation. Sensors report late and out of order, so no sequence of events is parsed.
Each reading is judged afresh against the pictures that the game allows (`Judgement`). A picture
is adopted when it has been steady, or when a pop or a hold vouches for it; adopting it records its
events (`Ledger`). A reading that matches nothing changes nothing, and after a while shows a fix.
Time enters only here, as an argument: `deadline` says when `tick` next has work to do.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final

from msgspec.structs import replace

from troubleboard.config.times import Times
from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import Game
from troubleboard.referee.faults import Fault, Faults
from troubleboard.referee.judgement import Judgement
from troubleboard.referee.ledger import Ledger
from troubleboard.referee.pictures import Difference, Picture, allowed_pictures
from troubleboard.referee.senses import NEVER, Senses
from troubleboard.referee.view import Moments, View
from troubleboard.rules import DEFAULT, Colour, Position

FOREVER: Final = -NEVER

# How many wrong holes still make a board "all but set up", and not one that is being filled.
_NEARLY_SET_UP: Final = 2

# A hold that follows a refused pop at once begins just before the fix that it means.
_HOLD_GRACE: Final = 400


class Referee:
    def __init__(
        self,
        dice: Callable[[], int],
        times: Times,
        game: Game | None = None,
        faults: Iterable[Fault] = (),
    ) -> None:
        self.times = times
        self.next_rules = DEFAULT
        self.next_seating = events.Seated()
        self.ledger = Ledger(game)
        self.faults = Faults(faults)
        self.alarms = 0
        self.refusals = 0
        self.deadline = NEVER
        self.steady_since = NEVER
        self._dice = dice
        self._senses = Senses()
        self._link_lost = False
        self._sighted_at = NEVER
        self._pictures = allowed_pictures(game) if game else []
        self._accepted: Mapping[str, Colour] = game.owners if game else {}
        self._judgement = self._judge()
        self._fix_since: int | None = None
        self._checking = False
        self._waiting_pop: tuple[int, int] | None = None
        self._held_since: int | None = None
        self._holds_done = 0
        self._moments = Moments(NEVER, NEVER, NEVER)
        self._view: View | None = None

    @property
    def game(self) -> Game | None:
        return self.ledger.game

    def is_at_rest(self, now: int) -> bool:
        """Whether the board has settled on the position as it stands, with nothing under way."""
        seen = self._judgement.seen
        return (
            (seen is not None and not seen.events if self.game else self._fix_since is None)
            and not self._senses.is_blind
            and now >= self.steady_since + self.times.settle
            and now >= self._moments.rolled + self.times.double_pop
            and self._held_since is None
            and self._waiting_pop is None
            and self.ledger.shown is self.game
        )

    def see(self, full: frozenset[str], now: int) -> None:
        """Take a debounced reading. It ends a blind spell."""
        was_blind = self._senses.is_blind
        changed = self._senses.read(full, now)
        if was_blind:
            self._link_lost, self._sighted_at = False, now
        if was_blind or changed - self.faults.ignored:
            self.steady_since = now
        self.faults = self.faults.after_reading(full)
        for hole in changed:
            if self._senses.chatters(hole, self.times.chatter_window):
                self.faults = self.faults.with_hole(hole, chatters=True)
        self._judgement = self._judge()
        self.tick(now)

    def lose_link(self, now: int) -> None:
        self._senses.go_blind()
        self._link_lost = True
        self._fix_since = None
        self._waiting_pop = None
        self._let_go()
        self.tick(now)

    def button(self, presses: Sequence[int], held: int | None, now: int) -> None:
        """Take the lengths of the presses that have ended, and of the one under way."""
        if self._senses.is_blind:
            return
        for length in presses:
            self._hold(length, now)
            if not self._holds_done:
                self.pop(now)
            self._let_go()
        if held is None:
            self._let_go()
        else:
            self._held_since = now - held
            self._hold(held, now)
        self.tick(now)

    def pop(self, now: int) -> None:
        if self._waiting_pop is None and now >= self._moments.rolled + self.times.double_pop:
            self._waiting_pop = (self._dice(), now + self.times.pop_grace)
        self.tick(now)

    def undo(self, now: int) -> None:
        if self.game and self.game.undone():
            self._moments = replace(self._moments, won=NEVER, captured=NEVER)
            self.command(events.Undone(), now)

    def command(self, event: Event, now: int) -> None:
        """Record what no hand decides: a choice, a seating, an undo, a game given up or set."""
        self._record((event,), now)
        if isinstance(event, events.Started | events.Abandoned):
            self.resume(self.game, now)
        self.tick(now)

    def resume(self, game: Game | None, now: int) -> None:
        """Take up a game that hands have not led to."""
        self.ledger.game = game
        self._pictures = allowed_pictures(game) if game else []
        self._accepted = game.owners if game else {}
        self._senses.seen_empty.update(self._accepted)
        self._fix_since, self._checking = None, False
        self._judgement = self._judge()
        self.tick(now)

    def set_faults(self, faults: Faults, now: int) -> None:
        self.faults, self.steady_since = faults, now
        self._judgement = self._judge()
        self.tick(now)

    def tick(self, now: int) -> None:
        """Let time pass. It is safe to call at any time, and needed only at `deadline`."""
        self._view = None
        waiting_since = self.ledger.waiting_since
        if waiting_since is not None and now >= waiting_since + self.times.slow_save:
            self.ledger.go_on_unsaved()
        if not self._senses.is_blind:
            self._trust_calmed_holes(now)
            self._answer_pop(now)
            self._follow_picture(now)
        self.deadline = self._next_deadline(now)

    def view(self, now: int) -> View:
        """The same object until something changes."""
        if self._view is None:
            self._view = self._make_view(now)
        return self._view

    def _judge(self) -> Judgement:
        return Judgement(self.game, self._pictures, self._senses, self.faults, self._accepted)

    def _record(self, happened: tuple[Event, ...], now: int) -> None:
        self.ledger.record(happened, now)
        self._pictures = allowed_pictures(self.game) if self.game else []
        self._judgement = self._judge()

    def _follow_picture(self, now: int) -> None:
        seen = self._judgement.seen
        is_restoring = self.game is not None and self.game.awaits_restoring
        if self.game and is_restoring:
            # After a blind spell no fix asks for these, so at least they are to be checked.
            self._senses.disturbed |= self.game.changed_owner
        if seen and (is_restoring or now >= self.steady_since + self.times.settle):
            self._adopt(seen, now)
        steady_for = now - self.steady_since
        may_be_due = steady_for >= min(self.times.fix_wrong, self.times.fix_missing)
        if self._fix_since is not None or is_restoring or may_be_due:
            fix = self._judgement.fix
            if fix is None:
                self._fix_since = None
            elif is_restoring or steady_for >= self._patience(fix):
                self._show_fix(now)

    def _patience(self, fix: Difference) -> int:
        if self._judgement.in_progress:
            waits = fix.only_missing and self._judgement.is_thinking
        else:
            filling_a_home = any(count > 0 for count in fix.surplus.values())
            waits = self.game is not None or fix.wrong > _NEARLY_SET_UP or filling_a_home
        if waits:
            return FOREVER
        return self.times.fix_missing if fix.only_missing else self.times.fix_wrong

    def _show_fix(self, now: int) -> None:
        if self._fix_since is None and self._judgement.fix:
            self._fix_since = now
            self._checking = self._judgement.in_progress
            self.alarms += 1

    def _adopt(self, picture: Picture, now: int) -> None:
        before = self.game
        if picture.events:
            self._record(picture.events, now)
        game = self.game
        if game is None or before is None:
            return
        if picture.move:
            rolled_at = self._moments.rolled
            self.faults = self.faults.tested(picture.move, game.position, self._senses, rolled_at)
            if picture.move.captures:
                self._moments = replace(self._moments, captured=now)
            if len(game.places) > len(before.places):
                self._moments = replace(self._moments, won=now)
        # An attacker that leaves a faulty hole is not missed, so its capture may be half made.
        unseen = {move.target for move in game.moves if self.faults.hides(move.source)}
        self._senses.seen_empty &= unseen
        if not self._checking:
            self._senses.disturbed.clear()
        self._accepted = game.owners
        self._judgement = self._judge()

    def _trust_calmed_holes(self, now: int) -> None:
        for hole in self.faults.chattering:
            if now >= self._calm_at(hole):
                self.faults, self.steady_since = self.faults.without(hole), now
                self._judgement = self._judge()

    def _calm_at(self, hole: str) -> int:
        return max(self._senses.changed_at(hole), self._sighted_at) + self.times.chatter_recovery

    def _answer_pop(self, now: int) -> None:
        if self._waiting_pop is None:
            return
        die, refuse_at = self._waiting_pop
        colours, picture = self._judgement.new_game, self._judgement.vouched_for
        if colours and (now >= refuse_at or not self._judgement.in_progress):
            self._start(colours, die, now)
        elif picture:
            self._adopt(picture, now)
            game = self.game
            if game and game.awaits_pop and not (game.phase == "over" and self._celebrates(now)):
                self._roll((events.Rolled(game.turn, die),), now)
        elif now >= refuse_at:
            self.refusals += 1
            self._show_fix(now)
        else:
            return
        self._waiting_pop = None

    def _start(self, colours: tuple[Colour, ...], die: int, now: int) -> None:
        started = events.Started(str(Position.start(colours)), str(self.next_rules))
        seating = () if self.next_seating == events.Seated() else (self.next_seating,)
        self._accepted = {}
        self._roll((started, *seating, events.Rolled(colours[0], die)), now)

    def _roll(self, happened: tuple[Event, ...], now: int) -> None:
        self._checking = False
        self._senses.disturbed.clear()
        self._senses.seen_empty.clear()
        self._moments = replace(self._moments, rolled=now, won=NEVER)
        self._record(happened, now)

    def _celebrates(self, now: int) -> bool:
        return now < self._moments.won + self.times.celebration

    def _let_go(self) -> None:
        self._held_since = None
        self._holds_done = 0

    def _hold(self, length: int, now: int) -> None:
        for stage, needed in enumerate((self.times.hold, self.times.long_hold), start=1):
            if self._holds_done < stage and length >= needed:
                self._holds_done = stage
                self._believe_the_pegs(now - length, is_long=stage > 1, now=now)

    def _believe_the_pegs(self, pressed_at: int, is_long: bool, now: int) -> None:
        judgement = self._judgement
        if fix := judgement.fix:
            was_shown = self._fix_since is not None and self._fix_since <= pressed_at + _HOLD_GRACE
            setup = judgement.nearest_setup if is_long else None
            is_a_setup = setup and setup.wrong <= _NEARLY_SET_UP
            if setup and is_a_setup and fix.picture.new_game:
                self._blame(setup)
            elif not was_shown or judgement.is_cleared:
                self._show_fix(now)
            elif changes := judgement.changes_of_players:
                self._record(changes, now)
            elif setup and is_a_setup and setup.wrong < fix.wrong:
                self._blame(setup)  # The game is being given up, and a pop will start the next.
            elif is_long or fix.wrong == 1:
                self._blame(fix)
        if picture := self._judgement.vouched_for:
            self._adopt(picture, now)

    def _blame(self, fix: Difference) -> None:
        self.faults = self.faults.blaming(fix.lift | fix.place, fix.surplus, self._senses)
        self._judgement = self._judge()

    def _next_deadline(self, now: int) -> int:
        times, moments, steady_since = self.times, self._moments, self.steady_since
        deadlines = [
            moments.rolled + times.tumble,
            moments.rolled + times.double_pop,
            moments.won + times.celebration,
            steady_since + times.settle,
            steady_since + times.fix_wrong,
            steady_since + times.fix_missing,
            *map(self._calm_at, self.faults.chattering),
            FOREVER,
        ]
        if self._waiting_pop:
            deadlines.append(self._waiting_pop[1])
        if self.ledger.waiting_since is not None:
            deadlines.append(self.ledger.waiting_since + times.slow_save)
        deadlines.sort()
        return deadlines[bisect_right(deadlines, now)]

    def _make_view(self, now: int) -> View:
        game, judgement, senses = self.ledger.shown, self._judgement, self._senses
        is_current = game is self.game and not senses.is_blind
        fix = judgement.fix if self._fix_since is not None and is_current else None
        owners = game.owners if game else {}
        troubles = {"link": self._link_lost, "storage": self.ledger.storage_failed}
        return View(
            game=game,
            full=senses.full,
            owners={**owners, **fix.picture.owners} if fix else owners,
            fix=fix,
            unseen_places=judgement.unseen_places(fix.picture) if fix else {},
            in_hand=judgement.in_hand if is_current else None,
            victim=judgement.victim if is_current else None,
            disturbed=frozenset(senses.disturbed),
            to_check=(senses.full & senses.disturbed) - self.faults.ignored
            if self._checking
            else frozenset(),
            faults=self.faults.names + tuple(name for name, is_on in troubles.items() if is_on),
            faulty_holes=self.faults.suspected,
            new_game=judgement.new_game if is_current else (),
            alarms=self.alarms,
            rolling=self.ledger.hides_a_roll or now < self._moments.rolled + self.times.tumble,
            celebrating=game is self.game and self._celebrates(now),
            held_since=self._held_since,
            moments=self._moments,
        )

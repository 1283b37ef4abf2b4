"""One synchronous step that owns the game: scan, referee, save, light."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Final

from troubleboard.boards.board import Board
from troubleboard.config.errors import SettingError
from troubleboard.config.keys import as_words, with_words
from troubleboard.config.settings import Config
from troubleboard.daemon.debounce import Debouncer
from troubleboard.daemon.describe import describe
from troubleboard.daemon.journal import Journal
from troubleboard.daemon.lighting import Lighting
from troubleboard.daemon.recorder import (
    LINES_AT_REST,
    MOST_LINES,
    Checkpoint,
    Recorder,
    changed_words,
    settings_lines,
)
from troubleboard.daemon.seating import reseated
from troubleboard.daemon.state import State
from troubleboard.daemon.thinking import NO_ADVICE, Advice, Coach, ComputerSeats
from troubleboard.game import events
from troubleboard.lights.frame import Pixel, lit_pixels
from troubleboard.referee.faults import Faults
from troubleboard.referee.referee import FOREVER, Referee
from troubleboard.referee.view import View
from troubleboard.rules import Position
from troubleboard.store.savers import Progress, Saver
from troubleboard.store.store import Contents, Memory, Preference

SCAN_MS: Final = 10
ASLEEP_SCAN_MS: Final = 50
POP_MS: Final = 80

# A bad scan is never believed, but one spike of noise is not yet a lost cable.
_LINK_PATIENCE_MS: Final = 60


class Daemon:
    """Not thread-safe: other threads reach it through a Mailbox."""

    def __init__(
        self,
        board: Board,
        saver: Saver,
        config: Config,
        dice: Callable[[], int],
        now: int,
        real_time: bool = True,
    ) -> None:
        """On a virtual clock, computer players must not think in a thread of their own."""
        self._journal = Journal(entry.event for entry in saver.store.history)
        self.recorder = Recorder()
        self._board, self._saver, self._dice = board, saver, dice
        self._memory = saver.store.memory
        self.referee = Referee(
            self._draw_die, config.times, self._journal.game, self._memory.faults
        )
        self._computers = ComputerSeats(self.referee, real_time)
        self._coach = Coach(real_time)
        self._lighting = Lighting(board, config.wiring.lights)
        self._debouncer = Debouncer()
        self._now = self._touched_at = self._good_scan_at = now
        self._chain: bytes | None = None
        self._raw: frozenset[str] | None = None
        self._presses: tuple[int, ...] = ()
        self._link_lost = self._is_held = False
        self._drawn_die: int | None = None
        self._kept_view: View | None = None
        self._progress = Progress(0, failing=False)
        self.config = Config()
        self.configure(config)

    @property
    def is_asleep(self) -> bool:
        return 0 < self.config.times.sleep <= self._idle and not self._debouncer.pending

    @property
    def is_at_rest(self) -> bool:
        return not self._debouncer.pending and self.referee.is_at_rest(self._now)

    @property
    def deadline(self) -> int:
        """The next time at which a step has work, if the board stays as it is."""
        awaits_link = self._raw is None and not self._link_lost
        is_busy = self._is_held or self._debouncer.pending or awaits_link
        if is_busy:
            return self._now
        next_pop = self._computers.next_pop(self._now)
        return min(self.referee.deadline, next_pop if next_pop > self._now else FOREVER)

    def step(self, now: int, draw: bool = True) -> None:
        self._now = now
        scan = self._board.scan(now)
        self._sense(scan.chain, now)
        # A cable coming out lets the button up too, so a press counts only with a good scan.
        self._presses = () if self._link_lost else self._presses + scan.presses
        if self._raw is not None and (self._presses or scan.held is not None or self._is_held):
            self._feel_button(scan.held, now)
        if now >= self.referee.deadline:
            self.referee.tick(now)
        self._drawn_die = None
        self._computers.step(now)
        if self._drawn_die:
            self.recorder.note(f"die {self._drawn_die}", now)
        view = self.referee.view(now)
        if view is not self._kept_view or self._saver.progress is not self._progress:
            self._keep(now)
            view = self.referee.view(now)
        if draw and self._lighting.needs_drawing(view, now):
            self.draw()

    def draw(self) -> None:
        view = self.referee.view(self._now)
        self._lighting.update(view, self.config, self._advice().best, self._idle, self._now)

    def state(self, lit: Mapping[str, Pixel] | None = None) -> State:
        """`lit` is what the strip really shows, where that can be known."""
        self.draw()
        if lit is None:
            lit = lit_pixels(self.config.wiring.lights, self._lighting.frame)
        view = self.referee.view(self._now)
        return describe(view, self._lighting.roles, lit, self.config, self._advice())

    def shown_history(self) -> list[events.Event]:
        """The events of the game on show, without any that are still on their way to the disk."""
        shown = self.referee.ledger.shown
        return self._journal.history[: shown.events] if shown else []

    def report(self) -> str:
        if self.referee.ledger.hides_a_roll:
            return "# A roll is on its way to the disk, and may not be seen yet. Ask again.\n"
        return self.recorder.script(self.state(), self._now)

    def configure(self, config: Config) -> None:
        """Take a configuration, under whatever has been preferred at the table."""
        self._base_config = config
        base = as_words(config) if self._memory.preferences else {}
        for key, preference in self._memory.preferences.items():
            if base.get(key) == preference.instead_of:
                with suppress(SettingError):
                    config = with_words(config, {key: preference.value})
        changes = changed_words(self.config, config)
        for line in settings_lines(changes):
            self._commanded(line)
        self.config = config
        self.referee.times, self.referee.next_rules = config.times, config.rules
        self._reseat(changes)
        self.referee.tick(self._now)

    def prefer(self, words: Mapping[str, str]) -> None:
        """Change settings, and remember them across restarts. Raises SettingError."""
        base, chosen = as_words(self._base_config), as_words(with_words(self.config, words))
        preferences = {
            k: Preference(word, base[k]) for k, word in chosen.items() if word != base[k]
        }
        self._memory = Memory(self._memory.faults, preferences)
        self._saver.submit((), self._memory)
        self.configure(self._base_config)
        self._reseat({key: word for key, word in chosen.items() if key in words})
        self._keep(self._now)

    def play_on(self) -> None:
        """Pop for the next player, if the others may play on for places."""
        if self.referee.game and self.referee.game.can_play_on:
            self.recorder.button("press", self._now + SCAN_MS - POP_MS)
            self._touched_at, self._drawn_die = self._now, None
            self.referee.pop(self._now)
            self._record_release(self._now + SCAN_MS)
            self._keep(self._now)

    def undo(self) -> None:
        self._commanded("undo")
        self.referee.undo(self._now)
        self._keep(self._now)

    def abandon(self) -> None:
        """Put the game away, so that the board waits to be set up."""
        if self.referee.game:
            self._commanded("abandon")
            self.referee.command(events.Abandoned(), self._now)
            self._keep(self._now)

    def trust(self, name: str) -> None:
        """Believe a hole, or a Home, that was marked faulty."""
        self._commanded(f"trust {name}")
        self.referee.set_faults(self.referee.faults.without(name), self._now)
        self._keep(self._now)

    def ignore(self, hole: str) -> None:
        self._commanded(f"ignore {hole}")
        self.referee.set_faults(self.referee.faults.with_hole(hole), self._now)
        self._keep(self._now)

    def start_from(self, position: Position) -> None:
        """Begin a game with no roll-off. It is for a daemon that has not yet scanned."""
        started = events.Started(str(position), str(self.config.rules), rolloff=False)
        self.referee.command(started, self._now)
        self._reseat(as_words(self.config))
        self._keep(self._now)

    @property
    def _idle(self) -> int:
        return self._now - max(self._touched_at, self.referee.steady_since)

    def _advice(self) -> Advice:
        is_coaching = self.config.lights.hints == "coach"
        return self._coach.advice(self.referee.ledger.shown) if is_coaching else NO_ADVICE

    def _commanded(self, line: str) -> None:
        self._touched_at = self._now
        self.recorder.note(line, self._now + SCAN_MS)

    def _draw_die(self) -> int:
        self._drawn_die = self._dice()
        return self._drawn_die

    def _sense(self, chain: bytes | None, now: int) -> None:
        has_changed = chain != self._chain
        if has_changed:
            self._chain = chain
            self._raw = None if chain is None else self.config.wiring.read(chain)
        raw = self._raw
        if raw is None:
            if not self._link_lost and now >= self._good_scan_at + _LINK_PATIENCE_MS:
                self._link_lost, self._debouncer, self._is_held = True, Debouncer(), False
                self.recorder.note("unplug", self._good_scan_at + SCAN_MS)
                self.recorder.note("release", now)
                self.referee.lose_link(now)
            return
        self._good_scan_at = now
        if has_changed:
            self._record(raw, now)
        self._link_lost = False
        if has_changed or self._debouncer.pending:
            debouncer = self._debouncer
            if debouncer.read(raw, self.config.times.debounce, now) and debouncer.full is not None:
                self.referee.see(debouncer.full, now)

    def _record(self, raw: frozenset[str], now: int) -> None:
        recorder = self.recorder
        if not recorder.has_begun:
            recorder.begin(self._checkpoint(raw), self.config, now - SCAN_MS)
        recorder.reading(raw, now)
        self._kept_view = None  # Noise too brief for the referee still fills the recorder.
        if self._link_lost:
            recorder.note("replug", now)

    def _begin_stretch(self, now: int) -> None:
        # Played back, a checkpoint starts blind, and needs time to settle.
        since = now - SCAN_MS * (self.config.times.settle // SCAN_MS + 10)
        self.recorder.begin(self._checkpoint(self.recorder.full), self.config, since)
        if self._link_lost:
            self.recorder.note("unplug", now)

    def _checkpoint(self, full: frozenset[str]) -> Checkpoint:
        history, referee = tuple(self._journal.history), self.referee
        return Checkpoint(tuple(sorted(full)), history, referee.faults.all, referee.alarms)

    def _feel_button(self, held: int | None, now: int) -> None:
        presses, self._presses = self._presses, ()
        self._touched_at, self._drawn_die = now, None
        self.referee.button(presses, held, now)
        for length in presses:
            if not self._is_held:
                self.recorder.button("press", now - length)
            self._record_release(now)
            self._is_held = False
        if held is not None and not self._is_held:
            self.recorder.button("press", now)
        self._is_held = held is not None

    def _record_release(self, now: int) -> None:
        self.recorder.button(f"release {self._drawn_die or ''}".strip(), now)

    def _reseat(self, words: Mapping[str, str]) -> None:
        referee = self.referee
        referee.next_seating = reseated(referee.next_seating, words)
        game = referee.game
        if game and game.phase != "over":
            # A seat that has finished keeps its player: a new name there is for the next game.
            playing = {k: word for k, word in words.items() if not k.endswith(game.places)}
            seating = reseated(game.seating, playing)
            if seating != game.seating:
                referee.command(seating, self._now)

    def _take_in(self, found: Contents, now: int) -> None:
        """The store would not open at the start, and now has."""
        self._memory = self._memory.over(found.memory)
        self._saver.submit((), self._memory)
        self._saver.store.found_late = None
        self.referee.set_faults(Faults(self._memory.faults), now)
        if self.referee.game is None and not self._journal.history:
            self._journal = Journal(entry.event for entry in found.history)
            self.referee.resume(self._journal.game, now)
        self.configure(self._base_config)
        self.recorder, self._chain = Recorder(), b""  # The next scan begins it afresh.

    def _keep(self, now: int) -> None:
        referee = self.referee
        if found := self._saver.store.found_late:
            self._take_in(found, now)
        happened = referee.ledger.take_events()
        if happened or referee.faults.all != self._memory.faults:
            self._memory = Memory(referee.faults.all, self._memory.preferences)
            self._saver.submit(happened, self._memory)
            for event in happened:
                self._journal.note(event)
        progress = self._saver.progress
        if progress is not self._progress:
            self._progress = progress
            if progress.failing:
                referee.ledger.go_on_unsaved()
            else:
                referee.ledger.saved(progress.saved, now)
            referee.tick(now)
        self._kept_view = view = referee.view(now)
        if view.game is referee.game:
            self._journal.tell()
        self._journal.note_troubles(referee.refusals, view.faults)
        lines = self.recorder.lines_since_checkpoint
        if lines >= MOST_LINES or (lines >= LINES_AT_REST and self.is_at_rest):
            self._begin_stretch(now)

"""An emulated board with its pegs, and the daemon that drives it. The board outlives the daemon."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from troubleboard.api.report import RecordingError
from troubleboard.api.state import State, describe
from troubleboard.config.times import FOREVER
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.recorder import Recording
from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import replay
from troubleboard.host.host import Host
from troubleboard.sim.emulated import SENSOR_PERIOD_MS, EmulatedBoard, SensorPeriod
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.playback import play_back
from troubleboard.store.rows import Entry
from troubleboard.store.store import WRITE_ERRORS, Store
from troubleboard.table.commands import TakeOver
from troubleboard.table.memory import Memory
from troubleboard.table.table import Table


class Dice:
    """Rolls that are fair, or repeatable from a seed. A script may load one roll."""

    def __init__(self, seed: int | None = None) -> None:
        self.loaded: int | None = None
        self._is_pop_waiting = False
        self._of_waiting_pop: int | None = None
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def __call__(self) -> int:
        if self._of_waiting_pop:
            die, self._of_waiting_pop = self._of_waiting_pop, None
            return die
        loaded, self.loaded = self.loaded, None
        return loaded or self._random.randint(1, 6)

    def follow(self, is_pop_waiting: bool) -> None:
        """A pop that has to wait takes its loaded roll with it, to use or to lose."""
        if not is_pop_waiting:
            self._of_waiting_pop = None
        elif not self._is_pop_waiting:
            self._of_waiting_pop, self.loaded = self.loaded, None
        self._is_pop_waiting = is_pop_waiting


class Rig:
    """A board and its daemon. `seed` fixes the sensors' phases and, unless None, the rolls."""

    daemon: Daemon

    def __init__(
        self,
        host: Host,
        open_store: Callable[[], Store],
        pegs: Pegs,
        seed: int | None = 0,
        now: int = 0,
        sensor_period: SensorPeriod = SENSOR_PERIOD_MS,
    ) -> None:
        self.host, self.now, self.dice = host, now, Dice(seed)
        self.is_powered = self.is_playing_back = False
        self._open_store, self._seed, self._sensor_period = open_store, seed or 0, sensor_period
        self._new_board(pegs)
        self.power_on(alarms=0)

    @property
    def deadline(self) -> int:
        """The next time at which a step has work, if the board stays as it is."""
        if not self.is_powered:
            return FOREVER
        daemon = self.daemon
        deadline = daemon.listeners.deadline if self.is_playing_back else daemon.deadline
        return deadline - self._daemon_ahead_by

    def step(self, now: int, draws: bool = True) -> None:
        self.now = now
        if self.is_playing_back:
            self.daemon.now = now + self._daemon_ahead_by
            self.daemon.show(draws)
        elif self.is_powered:
            self.daemon.step(now + self._daemon_ahead_by, draws)
            self.dice.follow(self.daemon.table.referee.waiting_pop is not None)

    def show(self) -> None:
        if self.is_powered:
            self.daemon.show()

    def state(self) -> State:
        return describe(self.daemon.table.view, self.board.lights(), self.host.sound.heard.said)

    def close(self) -> None:
        self.power_off(finish=True)
        self.host.close()

    def power_off(self, finish: bool) -> None:
        """Stop the daemon. Without `finish`, whatever is not yet saved is lost."""
        self.host.sound.stop()
        self._stop_daemon(finish)

    def power_on(self, alarms: int) -> None:
        store, now = self._open_store(), self.now + self._daemon_ahead_by
        self.daemon = self.host.start(self.board.open(), store, self.dice, now, alarms)
        self.is_powered = True

    def start_afresh(self, pegs: Pegs, history: Sequence[Event] = ()) -> None:
        """A new board with these pegs, and a new daemon that finds this game in its store."""
        self.power_off(finish=True)
        self._new_board(pegs)
        with closing(self._open_store()) as store:
            kept = replace(
                store.memory,
                faults=(),
                set_aside=(),
                series=(),
                is_button_faulty=False,
                evidence=None,
            )
            _make_current_game(store, history, kept)
        self.power_on(alarms=0)

    def play_back(self, recording: Recording) -> Iterator[int]:
        """Play a recording, yielding its pauses. Afterwards the board drives its table."""
        self.power_off(finish=True)
        table = msgspec.json.decode(recording.table, type=Table)
        self._new_board(Pegs())
        self._drive(table, None, table.now)
        daemon = self.daemon
        try:
            for pause in play_back(
                recording, daemon, self.board, self.pegs, self._set_daemons_clock
            ):
                yield pause
                if self.daemon is not daemon or not self.is_powered:
                    return  # In real time, the page may have set up a board or cut the power.
        except RecordingError:
            self.start_afresh(Pegs())
            raise
        self._stop_daemon(finish=True)  # The voice goes on without a break.
        self.board.stand(self.pegs.on_board)
        store = self._open_store()
        _make_current_game(store, table.shown.whole_history, table.memory)
        self._drive(table, store, recording.until)
        self.daemon.inbox.appendleft(TakeOver(table.shown.unsaved))

    def _stop_daemon(self, finish: bool) -> None:
        if self.is_powered:
            self.is_powered = self.is_playing_back = False
            self.host.typed = self.daemon.table.typed
            self.board.power_off()
            self.daemon.listeners.close(finish)

    def _new_board(self, pegs: Pegs) -> None:
        config, self.pegs = self.host.config.for_play, pegs
        self.board = EmulatedBoard(
            lambda: self.now, config.wiring, config.board, self._seed, self._sensor_period
        )
        self.board.stand(pegs.on_board)
        self.failing_sensors: dict[str, Literal["full", "empty", "chatter"]] = {}
        self._daemon_ahead_by = 0

    def _set_daemons_clock(self, now: int) -> None:
        """Set the daemon's time: a recorded table keeps the clock of its own machine."""
        self.daemon.now, self._daemon_ahead_by = now, now - self.now

    def _drive(self, table: Table, store: Store | None, now: int) -> None:
        self.host.config = replace(self.host.config, **asdict(table.configured))
        self.daemon = self.host.drive(table, self.board.open(), store, self.dice)
        self.is_powered, self.is_playing_back = True, store is None
        self._set_daemons_clock(now)


def _make_current_game(store: Store, history: Sequence[Event], memory: Memory) -> None:
    """Write this game to the store. With no history, put away any that it would resume."""
    if not history and replay(store.history):
        history = [events.Abandoned()]
    if store.is_loaded:
        with suppress(*WRITE_ERRORS):  # The daemon's own next write shows the fault `storage`.
            store.write([Entry.now(event) for event in history], memory)

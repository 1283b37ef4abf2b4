"""An emulated board with its pegs, and the daemon that drives it. The board outlives the daemon."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from troubleboard.api.report import RecordingError
from troubleboard.api.state import State, describe
from troubleboard.boards.board import Board
from troubleboard.config.settings import Config
from troubleboard.config.times import FOREVER
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.delivery import ViewListener
from troubleboard.daemon.recorder import Recording
from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import replay
from troubleboard.host.assembly import Extras, assemble, start
from troubleboard.lights.listener import LightsListener
from troubleboard.referee.faults import SensorFault
from troubleboard.sim.emulated import SENSOR_PERIOD_MS, EmulatedBoard, SensorPeriod
from troubleboard.sim.script.dice import Dice
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.playback import play_back
from troubleboard.sound.listener import SoundListener
from troubleboard.sound.output import Output
from troubleboard.store.rows import Entry
from troubleboard.store.store import WRITE_ERRORS, Store
from troubleboard.table.commands import TakeOver
from troubleboard.table.memory import Memory
from troubleboard.table.table import Table


class Rig:
    daemon: Daemon

    def __init__(
        self,
        config: Config,
        open_store: Callable[[], Store],
        dice: Dice,
        pegs: Pegs,
        now: int = 0,
        seed: int = 0,
        sensor_period: SensorPeriod = SENSOR_PERIOD_MS,
        real_time: bool = False,
        view_listeners: Sequence[ViewListener] = (),
        output: Callable[[], Output | None] = lambda: None,
        extras: Extras | None = None,
    ) -> None:
        self.now, self.config, self.dice, self.real_time = now, config, dice, real_time
        self.is_powered = self.is_playing_back = False
        self._open_store, self._view_listeners = open_store, view_listeners
        self.extras = extras or Extras.for_config(config, SoundListener(output))
        self.sound = self.extras.sound
        self._seed, self._sensor_period = seed, sensor_period
        self._new_board(pegs, sensor_period)
        self.power_on(alarms=0)

    @property
    def deadline(self) -> int:
        """The next time at which a step has work, if the board stays as it is."""
        if not self.is_powered:
            return FOREVER
        daemon = self.daemon
        deadline = daemon.followers.next_show if self.is_playing_back else daemon.deadline
        return deadline - self._daemon_ahead_by

    def step(self, now: int, show: bool = True) -> None:
        self.now = now
        if self.is_playing_back:
            self.daemon.now = now + self._daemon_ahead_by
            self.daemon.show(show)
        elif self.is_powered:
            self.daemon.step(now + self._daemon_ahead_by, show)
            self.dice.follow(self.daemon.table.referee.button.waiting_pop is not None)

    def show(self) -> None:
        if self.is_powered:
            self.daemon.show()

    def state(self) -> State:
        return describe(self.daemon.table.view, self.board.lights(), self.sound.heard.said)

    def close(self, finish: bool = True) -> None:
        """Without `finish`, whatever is not yet saved is lost."""
        self.sound.stop()
        self._stop_daemon(finish)

    def _stop_daemon(self, finish: bool) -> None:
        if self.is_powered:
            self.is_powered = self.is_playing_back = False
            self.extras = self.extras._replace(typed=self.daemon.table.typed)
            self.board.power_off()
            self.daemon.listeners.close(finish)

    def power_on(self, alarms: int) -> None:
        store, board = self._open_store(), self.board.open()
        listeners = self._view_listeners_on(board)
        now = self.now + self._daemon_ahead_by
        self.daemon = start(
            board,
            store,
            self.config,
            self.dice,
            listeners,
            now,
            self.real_time,
            alarms,
            self.extras,
        )
        self.is_powered = True

    def start_afresh(
        self,
        pegs: Pegs,
        history: Sequence[Event] = (),
        faults: tuple[SensorFault, ...] = (),
        alarms: int = 0,
        sensor_period: SensorPeriod | None = None,
    ) -> None:
        """A new board with these pegs, and a new daemon that finds this game in its store."""
        self.close()
        self._new_board(pegs, sensor_period or self._sensor_period)
        with closing(self._open_store()) as store:
            _make_current_game(store, history, Memory(faults, store.memory.preferences))
        self.power_on(alarms)

    def play_back(self, recording: Recording) -> Iterator[int]:
        """Yields pauses. Afterwards the emulated board drives the recorded table."""
        self.close()
        table = msgspec.json.decode(recording.table, type=Table)
        self.config = replace(self.config, **asdict(table.configured))
        self._new_board(Pegs(), self._sensor_period)
        self._drive(table, store=None)
        self._set_daemons_clock(table.now)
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
        self.config = replace(self.config, **asdict(table.configured))
        self.board.stand(self.pegs.on_board)
        store = self._open_store()
        _make_current_game(store, table.shown.whole_history, table.memory)
        self._drive(table, store)
        self._set_daemons_clock(recording.until)
        self.daemon.inbox.appendleft(TakeOver(table.shown.unsaved))

    def _new_board(self, pegs: Pegs, sensor_period: SensorPeriod) -> None:
        config, self.pegs = self.config, pegs
        self.board = EmulatedBoard(
            lambda: self.now, config.wiring, config.board, self._seed, sensor_period
        )
        self.board.stand(pegs.on_board)
        self.failing_sensors: dict[str, Literal["full", "empty", "chatter"]] = {}
        self._daemon_ahead_by = 0

    def _set_daemons_clock(self, now: int) -> None:
        """A recorded table keeps the clock of the machine that it came from."""
        self.daemon.now, self._daemon_ahead_by = now, now - self.now

    def _view_listeners_on(self, board: Board) -> list[ViewListener]:
        return [LightsListener(board.show, self.config.wiring.lights), *self._view_listeners]

    def _drive(self, table: Table, store: Store | None) -> None:
        board = self.board.open()
        listeners = self._view_listeners_on(board)
        self.daemon = assemble(
            table, board, store, self.config, self.dice, listeners, self.real_time, self.extras
        )
        self.is_powered, self.is_playing_back = True, store is None


def _make_current_game(store: Store, history: Sequence[Event], memory: Memory) -> None:
    """With no history, any game that the store would resume is put away."""
    if not history and replay(store.history):
        history = [events.Abandoned()]
    if store.is_loaded:
        with suppress(*WRITE_ERRORS):  # The daemon's own next write shows the fault `storage`.
            store.write([Entry.now(event) for event in history], memory)

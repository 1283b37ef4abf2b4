"""Where a script is acted: an emulated board, the daemon that drives it, and a pair of hands.

A line is a generator of the milliseconds that must pass between its parts, so that the same code
runs on a virtual clock and in real time.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Final, Literal

from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import POP_MS, Daemon
from troubleboard.daemon.dice import Dice
from troubleboard.daemon.recorder import Checkpoint
from troubleboard.daemon.state import SimState, State
from troubleboard.errors import InputError
from troubleboard.game import events
from troubleboard.game.game import replay
from troubleboard.rules import Colour, HouseRules, Position
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.expect import Expectation, check
from troubleboard.sim.hands import Pegs
from troubleboard.sim.script import Line
from troubleboard.store.savers import Saver
from troubleboard.store.store import Memory

FIRST_PACE_MS: Final = 150
SENSOR_PERIOD_MS: Final = 50

# A finger cannot be back on the button sooner; without this two pops would be one press.
_BETWEEN_PRESSES_MS: Final = 40

_Waits = Iterator[int]
_log = logging.getLogger(__name__)


class Stage:
    def __init__(
        self,
        config: Config,
        open_saver: Callable[[], Saver],
        dice: Dice,
        pegs: Pegs,
        now: int = 0,
        seed: int = 0,
        sensor_period: int = SENSOR_PERIOD_MS,
        real_time: bool = False,
    ) -> None:
        self.now = now
        self.pegs = pegs
        self.config = config
        self._real_time = real_time
        self.on_show: Callable[[State], None] = lambda state: None
        self._open_saver, self._dice = open_saver, dice
        self._seed, self._sensor_period = seed, sensor_period
        self._pace = FIRST_PACE_MS
        self._caption = ""
        self._pressed_at = self._released_at = now - POP_MS
        self._new_board(sensor_period)
        self._boot(open_saver(), alarms=0)

    def step(self, now: int, draw: bool = True) -> None:
        self.now = now
        if self.is_powered:
            self.daemon.step(now, draw)

    def state(self) -> State:
        if self.is_powered:
            self.daemon.draw()
        return self.daemon.state(self.board.lights())

    def sim_state(self) -> SimState:
        return SimState(
            pegs=dict(self.pegs.on_board),
            hand=[colour for colour, _ in self.pegs.hand],
            sensors=dict(self._failing),
            plugged=self.board.cable.plugged,
            powered=self.is_powered,
            caption=self._caption,
        )

    def perform(self, line: Line) -> _Waits:
        """Raises AssertionError for a failed `expect`, and ScriptError for clashing settings."""
        try:
            yield from getattr(self, f"do_{line.verb}")(*line.arguments) or ()
        except (AssertionError, InputError) as error:
            raise type(error)(f"line {line.number}: {error}") from None
        except _PointlessError as error:
            _log.warning("line %d does nothing: %s", line.number, error)
            yield self._pace

    def close(self) -> None:
        if self.is_powered:
            self._saver.close()

    def _new_board(self, sensor_period: int) -> None:
        config = self.config
        self.board = EmulatedBoard(
            lambda: self.now, config.wiring, config.board, self._seed, sensor_period
        )
        self.board.stand(self.pegs.on_board)
        self._failing: dict[str, Literal["full", "empty", "chatter"]] = {}

    def _boot(self, saver: Saver, alarms: int) -> None:
        self._saver = saver
        board = self.board.open()
        self.daemon = Daemon(board, saver, self.config, self._dice, self.now, self._real_time)
        self.daemon.referee.alarms = alarms
        self.is_powered = True

    def _begin_anew(self, pegs: Pegs, checkpoint: Checkpoint, sensor_period: int) -> None:
        self.close()
        self.board.power_off()
        self.pegs = pegs
        self._new_board(sensor_period)
        saver = self._open_saver()
        has_game = replay(entry.event for entry in saver.store.history) is not None
        happened = checkpoint.history or ((events.Abandoned(),) if has_game else ())
        saver.submit(happened, Memory(checkpoint.faults, saver.store.memory.preferences))
        saver.close()
        self._boot(self._open_saver(), checkpoint.alarms)

    def _live_daemon(self) -> Daemon:
        if not self.is_powered:
            raise _PointlessError("the power is off")
        return self.daemon

    # The verbs. Those that are not generators take no time.

    def do_caption(self, text: str) -> None:
        self._caption = text

    def do_rules(self, rules: HouseRules) -> None:
        self.do_set({f"rules.{option}": word for option, word in rules.as_words().items()})

    def do_set(self, words: Mapping[str, str]) -> None:
        config = with_words(self.config, words)
        config.board.check_pins()
        self.config = config
        if self.is_powered:
            self.daemon.configure(config)
            self.daemon.prefer(words)  # The latest word wins over one given on the page.

    def do_position(self, position: Position) -> _Waits:
        self._begin_anew(Pegs.standing(position), Checkpoint(), self._sensor_period)
        self.daemon.start_from(position)
        self._pace = FIRST_PACE_MS
        yield self.config.times.settle + SENSOR_PERIOD_MS

    def do_setup(self, colours: Iterable[Colour]) -> _Waits:
        self._begin_anew(Pegs.standing(Position.start(colours)), Checkpoint(), self._sensor_period)
        yield SENSOR_PERIOD_MS

    def do_checkpoint(self, checkpoint: Checkpoint) -> None:
        game = replay(checkpoint.history)
        pegs = Pegs.guessed(checkpoint.full, game.position if game else None)
        # What follows is what sensors reported, so they must not delay it a second time.
        self._begin_anew(pegs, checkpoint, sensor_period=1)

    def do_lift(self, hole: str) -> _Waits:
        if not self.pegs.lift(hole):
            raise _PointlessError(f"{hole} holds no peg")
        self.board.set_peg(hole, False)
        yield self._pace

    def do_place(self, hole: str, colour: Colour | None = None) -> _Waits:
        if not self.pegs.place(hole, colour):
            raise _PointlessError(f"{hole} already holds a peg")
        self.board.set_peg(hole, True)
        yield self._pace

    def do_pop(self, die: int | None = None) -> _Waits:
        return self.do_hold(POP_MS, die)

    def do_hold(self, time: int, die: int | None = None) -> _Waits:
        yield self._released_at + _BETWEEN_PRESSES_MS - self.now
        self.do_press()
        yield time
        yield from self.do_release(die)

    def do_press(self) -> None:
        self._pressed_at = self.now
        self.board.press()

    def do_release(self, die: int | None = None) -> _Waits:
        if self._real_time:
            # A click, or a key, can be quicker than any real dome.
            yield self._pressed_at + POP_MS - self.now
        self._dice.loaded, self._released_at = die, self.now
        self.board.release()
        yield self._pace

    def do_die(self, die: int) -> None:
        self._dice.loaded = die

    def do_pace(self, time: int) -> None:
        self._pace = time

    def do_wait(self, time: int) -> _Waits:
        yield time

    def do_stick(self, hole: str, full: bool) -> _Waits:
        self._failing[hole] = "full" if full else "empty"
        self.board.stick(hole, full)
        yield self._pace

    def do_chatter(self, hole: str) -> _Waits:
        self._failing[hole] = "chatter"
        self.board.chatter(hole)
        yield self._pace

    def do_heal(self, hole: str) -> _Waits:
        self._failing.pop(hole, None)
        self.board.heal(hole)
        yield self._pace

    def do_unplug(self) -> _Waits:
        self.board.unplug()
        yield self._pace

    def do_replug(self) -> _Waits:
        self.board.replug()
        yield self._pace

    def do_powercut(self) -> None:
        if self.is_powered:
            self.is_powered = False
            self.board.power_off()
            self._saver.close(finish=False)

    def do_poweron(self) -> _Waits:
        if self.is_powered:
            raise _PointlessError("the power is on")
        self._boot(self._open_saver(), self.daemon.referee.alarms)
        yield self._pace

    def do_undo(self) -> _Waits:
        self._live_daemon().undo()
        yield self._pace

    def do_abandon(self) -> None:
        self._live_daemon().abandon()

    def do_trust(self, name: str) -> None:
        self._live_daemon().trust(name)

    def do_ignore(self, hole: str) -> None:
        self._live_daemon().ignore(hole)

    def do_show(self) -> None:
        self.on_show(self.state())

    def do_expect(self, expectation: Expectation) -> None:
        check(expectation, self.state())


class _PointlessError(Exception):
    """A line that is well formed, but cannot have any effect."""

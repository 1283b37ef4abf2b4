"""Playing scripts on a virtual clock, which jumps over the times when nothing can happen."""

from collections.abc import Callable, Iterable

from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import SCAN_MS
from troubleboard.daemon.dice import Dice
from troubleboard.daemon.state import State
from troubleboard.sim.hands import Pegs
from troubleboard.sim.script import Line, parse_script
from troubleboard.sim.stage import SENSOR_PERIOD_MS, Stage
from troubleboard.store.savers import Saver
from troubleboard.store.store import Store


class Replay:
    """A whole table with a scratch store. `seed` fixes the sensors' phases and unnamed rolls."""

    def __init__(
        self,
        config: Config | None = None,
        seed: int = 0,
        sensor_period: int = SENSOR_PERIOD_MS,
        open_saver: Callable[[], Saver] | None = None,
    ) -> None:
        if open_saver is None:
            store = Store(None)
            open_saver = lambda: Saver(store)  # noqa: E731
        self.stage = Stage(
            config or Config(), open_saver, Dice(seed), Pegs(), 0, seed, sensor_period
        )

    def play(self, script: str) -> State:
        """Raises ScriptError for a bad line, and AssertionError for a failed `expect`."""
        self.perform(parse_script(script.encode()))
        return self.stage.state()

    def perform(self, lines: Iterable[Line]) -> None:
        for line in lines:
            for wait in self.stage.perform(line):
                if wait > 0:
                    self.advance(wait)

    def advance(self, time: int) -> None:
        stage = self.stage
        end = stage.now + time
        last_tick = end - end % SCAN_MS
        tick = stage.now - stage.now % SCAN_MS + SCAN_MS
        while tick <= end:
            stage.step(tick, draw=False)
            if tick < last_tick and stage.board.is_quiet():
                deadline = stage.daemon.deadline if stage.is_powered else end
                tick = max(tick, min(deadline - deadline % -SCAN_MS, last_tick) - SCAN_MS)
            tick += SCAN_MS
        stage.now = end

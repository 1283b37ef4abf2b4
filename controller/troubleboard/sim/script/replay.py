"""Playing scripts on a virtual clock, which jumps over the times when nothing can happen."""

from collections.abc import Callable, Iterable

from troubleboard.api.state import State
from troubleboard.config.settings import Config
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.host.host import Host
from troubleboard.sim.emulated import SENSOR_PERIOD_MS, SensorPeriod
from troubleboard.sim.script.parsing import Line, parse_script
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.stage import Stage
from troubleboard.sound.output import Output
from troubleboard.store.store import Store


class Replay:
    """A stage with a scratch store. `seed` fixes the sensors' phases and unnamed rolls.

    Nobody can look in the middle of a line, so the lights are drawn only at the end of each.
    """

    def __init__(
        self,
        config: Config | None = None,
        seed: int = 0,
        sensor_period: SensorPeriod = SENSOR_PERIOD_MS,
        open_store: Callable[[], Store] | None = None,
        output: Callable[[], Output | None] = lambda: None,
    ) -> None:
        if open_store is None:
            scratch = Store(None)
            open_store = lambda: scratch  # noqa: E731
        host = Host(config or Config(), output=output)
        self.stage = Stage(host, open_store, Pegs(), seed, sensor_period=sensor_period)
        self.stage.show()

    def play(self, script: str) -> State:
        """Play lines. Raises ScriptError for a bad one, and AssertionError for a failed check."""
        self.perform(parse_script(script.encode()))
        return self.stage.state()

    def perform(self, lines: Iterable[Line]) -> None:
        for line in lines:
            for wait in self.stage.perform(line):
                if wait > 0:
                    self.advance(wait)
            self.stage.show()

    def advance(self, time: int) -> None:
        stage = self.stage
        end = stage.now + time
        last_tick = end - end % SCAN_MS
        tick = stage.now - stage.now % SCAN_MS + SCAN_MS
        while tick <= end:
            stage.step(tick, draws=False)
            if tick < last_tick and stage.board.is_quiet():
                deadline = stage.deadline
                tick = max(tick, min(deadline - deadline % -SCAN_MS, last_tick) - SCAN_MS)
            tick += SCAN_MS
        stage.now = end

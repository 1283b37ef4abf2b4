"""What `trouble run` runs, with its web server, on emulated chips and a virtual clock."""

import threading
from concurrent.futures import Future
from dataclasses import replace
from unittest.mock import patch

from support.browser_table import Served
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.host.host import Host
from troubleboard.host.runner import Runner
from troubleboard.layout.geometry import PIPS
from troubleboard.layout.wiring import BY_QUADRANT, REFERENCE, UNUSED
from troubleboard.sim.emulated import EmulatedBoard
from troubleboard.sim.emulated.pins import board_on
from troubleboard.store.store import Store

# A string of 100: spares lead in from the plug, lie between the quarters, and are left over.
STRING = (
    *[UNUSED] * 2,
    *BY_QUADRANT[:15],
    *[UNUSED] * 3,
    *BY_QUADRANT[15:],
    UNUSED,
    *PIPS,
    *[UNUSED] * 27,
)


class RunningBoard(Served):
    """The strip is really STRING, whatever the configuration says."""

    def __init__(self, folder, wiring=REFERENCE, **words):
        self.now, self._lock = 0, threading.RLock()
        config = with_words(Config(wiring=wiring), {"volume": "0", **words})
        self.chips = EmulatedBoard(lambda: self.now, replace(wiring, lights=STRING), config.board)
        board = board_on(self.chips.cable, config.for_play.board, config.for_play.wiring)
        # With no thread for the store, a change is shown as soon as it is made.
        with patch("troubleboard.host.runner.Host", lambda *given, real_time: Host(*given)):
            self.runner = Runner(board, Store(None), config, lambda: self.now)
        self.runner.mailbox.call = self._call
        self.calibration = self.runner.calibration
        self.wait(10)
        super().__init__(folder, simulator=False)

    def __exit__(self, *_):
        super().__exit__()
        self.runner.close()

    def wait(self, duration):
        with self._lock:
            for _ in range(duration // 10):
                self.now += 10
                self.runner.step(self.now)

    def pop(self):
        self.chips.press()
        self.wait(80)
        self.chips.release()
        self.wait(80)

    def lit(self):
        """The places of the lit pixels."""
        with self._lock:
            return [at for at, pixel in enumerate(self.chips.strip()) if any(pixel)]

    def state(self):
        return self._seen().state()

    def view(self):
        return self._seen().view()

    def _seen(self):
        with self._lock:
            self.runner.page.see(self.runner.daemon.table.view, self.now)
            return self.runner.page

    def _call(self, job):
        with self._lock:
            (future := Future()).set_result(job())
            self.wait(10)
            return future

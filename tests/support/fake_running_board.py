"""What `trouble run` runs, with its web server, on emulated chips and a virtual clock."""

import threading
from concurrent.futures import Future
from dataclasses import replace
from unittest.mock import patch

from msgspec.structs import replace as altered

from support.browser_table import Served
from troubleboard.config.calibration import calibrated_wiring
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.host.host import Host
from troubleboard.host.runner import Runner
from troubleboard.layout.geometry import DIE_FACES, PIPS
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
    """The strip is really `strip`, whatever the configuration says. `site` is for Served."""

    def __init__(self, folder, wiring=REFERENCE, strip=STRING, site=(), **words):
        self.now, self._lock = 0, threading.RLock()
        self.config = with_words(Config(wiring=wiring), {"volume": "0", **words})
        true_wiring = replace(wiring, lights=strip)
        self.chips = EmulatedBoard(lambda: self.now, true_wiring, self.config.board)

        def opener():
            config = altered(self.config, wiring=calibrated_wiring(folder, wiring))
            board = board_on(self.chips.cable, config.for_play.board, config.for_play.wiring)
            return board, Store(folder), config

        # With no thread for the store, a change is shown as soon as it is made.
        with patch("troubleboard.host.runner.Host", lambda *given, real_time: Host(*given)):
            self.runner = Runner(opener, lambda: self.now)
        self.runner.mailbox.call = self._call
        self.backstage, page = self.runner.backstage, self.runner.page
        self.call, self.send, self.recording = page.call, page.send, page.recording
        self.notices = page.notices
        self.wait(10)
        super().__init__(folder, simulator=False, **dict(site))

    def __exit__(self, *_):
        super().__exit__()
        self.runner.close()

    def wait(self, duration):
        with self._lock:
            for _ in range(duration // 10):
                self.now += 10
                self.runner.step(self.now)

    def pop(self):
        self.press(80)

    def press(self, duration):
        self.chips.press()
        self.wait(duration)
        self.chips.release()
        self.wait(80)

    def lit(self):
        """The places of the lit pixels."""
        with self._lock:
            return [at for at, pixel in enumerate(self.chips.strip()) if any(pixel)]

    def face(self):
        """What somebody at the table sees on the die, or 0."""
        with self._lock:
            lit = set(self.chips.lights())
        return next((face for face, pips in DIE_FACES.items() if lit == set(pips)), 0)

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
            future = Future()
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
            self.wait(10)
            return future

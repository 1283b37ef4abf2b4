"""A daemon on a real board, in real time."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from random import SystemRandom

from troubleboard.api.remote import Remote, Snapshot
from troubleboard.boards import machine
from troubleboard.boards.board import Board
from troubleboard.config.settings import Config
from troubleboard.daemon.loop import Mailbox
from troubleboard.daemon.scanner import ASLEEP_SCAN_MS, SCAN_MS
from troubleboard.host.host import Host
from troubleboard.host.lending import Lender
from troubleboard.host.light_calibration import LightCalibration
from troubleboard.host.power import PowerListener
from troubleboard.sound.output import Output
from troubleboard.store.store import Store
from troubleboard.table.view import View
from troubleboard.themes.theme import theme_named


class Runner:
    def __init__(
        self,
        board: Board,
        store: Store,
        config: Config,
        clock: Callable[[], int],
        typed: dict[str, str] | None = None,
    ) -> None:
        self._opened = ExitStack()
        self._host = host = Host(config, typed, self._open_speaker, real_time=True)
        self._opened.callback(host.close)
        self.mailbox = Mailbox()
        self.page = Remote(self._look, lambda: self.daemon, self.mailbox, host.notices)
        host.listeners.append(self.page)
        if machine.is_pi():
            host.listeners.append(PowerListener())
        lender = Lender(board, host, lambda: self.daemon)
        self.calibration = LightCalibration(lender, host, self.mailbox)
        self.daemon = host.start(lender, store, partial(SystemRandom().randint, 1, 6), clock())

    def step(self, now: int) -> int:
        self.daemon.step(now)
        return ASLEEP_SCAN_MS if self.daemon.is_asleep else SCAN_MS

    def close(self) -> None:
        self._opened.close()
        self.daemon.listeners.close()

    def _look(self, view: View) -> Snapshot:
        host = self._host
        return Snapshot(view, host.config.wiring.lights, host.lights.frame, None, host.sound.heard)

    def _open_speaker(self) -> Output:
        from troubleboard.sound.speaker import Speaker
        from troubleboard.sound.voices import cache_folder

        effects = theme_named(self.daemon.table.view.settings.lights.theme).effects.values()
        speaker = Speaker(self._host.config.speaker, cache_folder(), effects)
        return self._opened.enter_context(closing(speaker))

"""A daemon on a real board, in real time."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from random import SystemRandom

from troubleboard.api.remote import Remote, Snapshot, UnavailableError
from troubleboard.boards import machine
from troubleboard.boards.board import Board
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.loop import Mailbox
from troubleboard.daemon.scanner import ASLEEP_SCAN_MS, SCAN_MS
from troubleboard.host.backstage import Backstage
from troubleboard.host.dome_pairing import DomePairing
from troubleboard.host.host import Host
from troubleboard.host.light_calibration import LightCalibration
from troubleboard.host.power import PowerListener
from troubleboard.host.recess import Recess
from troubleboard.sound.output import Output
from troubleboard.store.store import Store
from troubleboard.table.view import View
from troubleboard.themes.theme import theme_named

# It opens the board and the store, with the configuration as the state folder now makes it.
Opener = Callable[[], tuple[Board, Store, Config]]


class Runner:
    """It opens the board and the store at the start, and again after each recess."""

    def __init__(
        self, opener: Opener, clock: Callable[[], int], typed: dict[str, str] | None = None
    ) -> None:
        self._open, self._clock = opener, clock
        self._speaker = ExitStack()
        self._failure: Exception | None = None
        board, store, config = opener()
        with ExitStack() as undo:
            undo.enter_context(closing(store))
            undo.enter_context(closing(board))
            self._host = host = Host(config, typed, self._open_speaker, real_time=True)
            undo.callback(host.close)
            self.mailbox = Mailbox()
            self.page = Remote(self._look, self._live_daemon, self.mailbox, host.notices)
            host.listeners.append(self.page)
            if machine.is_pi():
                host.listeners.append(PowerListener())
            self._recess = Recess(self._stop, self._reopen, self.page, self.mailbox)
            self._calibration = LightCalibration(host, self.page)
            self.backstage = Backstage(self._recess, DomePairing(host), self._calibration)
            self._start(board, store)
            undo.pop_all()

    def step(self, now: int) -> int:
        if self._failure:
            raise self._failure
        if self._recess.is_on:
            self.page.see(self.daemon.table.view, now)
            return ASLEEP_SCAN_MS
        self.daemon.step(now)
        return ASLEEP_SCAN_MS if self.daemon.is_asleep else SCAN_MS

    def close(self) -> None:
        self._recess.close()
        self._stop()
        self._host.close()

    def _start(self, board: Board, store: Store) -> None:
        dice = partial(SystemRandom().randint, 1, 6)
        self.daemon = self._host.start(board, store, dice, self._clock())
        self._is_running = True

    def _stop(self) -> None:
        """The lights go off first, since the store may take a while to stop."""
        if self._is_running:
            self._is_running = False
            self._host.typed = self.daemon.table.typed
            self._host.lender.close()
            self._host.sound.let_go()
            self._speaker.close()
            self.daemon.listeners.close()

    def _reopen(self) -> None:
        """A failure ends the program, as it would at the start, and the service tries again."""
        try:
            board, store, self._host.config = self._open()
            self._start(board, store)
            self.page.see(self.daemon.table.view, self.daemon.now)
        except Exception as error:
            self._failure = error
        self._calibration.forget()

    def _live_daemon(self) -> Daemon:
        if not self._is_running:
            raise UnavailableError.in_recess()
        return self.daemon

    def _look(self, view: View) -> Snapshot:
        host = self._host
        return Snapshot(view, host.lights.names, host.lights.frame, None, host.sound.heard)

    def _open_speaker(self) -> Output:
        from troubleboard.sound.speaker import Speaker
        from troubleboard.sound.voices import cache_folder

        effects = theme_named(self.daemon.table.view.settings.lights.theme).effects.values()
        speaker = Speaker(self._host.config.speaker, cache_folder(), effects)
        return self._speaker.enter_context(closing(speaker))

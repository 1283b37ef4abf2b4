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
from troubleboard.host.assembly import Extras, start
from troubleboard.host.power import PowerListener
from troubleboard.lights.listener import LightsListener
from troubleboard.sound.listener import SoundListener
from troubleboard.sound.output import Output
from troubleboard.store.store import Store


class Runner:
    def __init__(
        self,
        board: Board,
        store: Store,
        config: Config,
        clock: Callable[[], int],
        typed: dict[str, str] | None = None,
    ) -> None:
        lights = LightsListener(board.show, config.wiring.lights)
        self._config, self._opened = config, ExitStack()
        sound = SoundListener(self._open_speaker)
        extras = Extras.for_config(config, sound, typed)
        self._opened.callback(extras.own_players.close)
        self.mailbox = Mailbox()
        self.page = Remote(
            lambda view: Snapshot(view, lights.names, lights.frame, None, lambda: sound.heard),
            lambda: self.daemon,
            self.mailbox,
            extras.notices,
        )
        self.daemon = start(
            board,
            store,
            config,
            partial(SystemRandom().randint, 1, 6),
            [lights, self.page],
            clock(),
            real_time=True,
            extras=extras,
        )
        if machine.is_pi():
            self.daemon.listeners.add(PowerListener())

    def step(self, now: int) -> int:
        self.daemon.step(now)
        return ASLEEP_SCAN_MS if self.daemon.is_asleep else SCAN_MS

    def close(self) -> None:
        self._opened.close()
        self.daemon.listeners.close()

    def _open_speaker(self) -> Output:
        from troubleboard.sound.speaker import Speaker
        from troubleboard.sound.voices import cache_folder

        return self._opened.enter_context(closing(Speaker(self._config.speaker, cache_folder())))

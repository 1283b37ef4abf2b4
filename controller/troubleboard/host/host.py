"""Putting a daemon together. A listener that every board should have is added in `Host.drive`."""

import logging
from collections.abc import Callable
from functools import partial

from troubleboard.api.notice_log import NoticeLog
from troubleboard.boards.board import Board
from troubleboard.computers.listener import ThinkingListener
from troubleboard.computers.own_players import OwnPlayers
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.delivery import Listeners
from troubleboard.daemon.scanner import Scanner
from troubleboard.host.lending import Borrower, Lender
from troubleboard.host.log import LogListener, log_bad_scan, log_missing_sensors
from troubleboard.lights.listener import LightsListener
from troubleboard.referee.referee import RollDie
from troubleboard.sound.listener import SoundListener
from troubleboard.sound.output import Output
from troubleboard.store.listener import StoreListener
from troubleboard.store.store import Store
from troubleboard.table.commands import LightsOn, TakeSeats
from troubleboard.table.listener import Listener
from troubleboard.table.memory import Typed
from troubleboard.table.table import Table
from troubleboard.themes.theme import theme_named

_log = logging.getLogger(__name__)


class Host:
    """It starts daemons, and keeps whatever outlives one when the simulator cuts the power.

    `typed` has the command line's settings, and `output` is called when sound is first wanted.
    Making one raises SettingError for a maker's player that does not load, and may take seconds.
    """

    # These three are the latest daemon's.
    lights: LightsListener
    lender: Lender
    _daemon: Daemon

    def __init__(
        self,
        config: Config,
        typed: dict[str, str] | None = None,
        output: Callable[[], Output | None] = lambda: None,
        real_time: bool = False,
    ) -> None:
        self.config, self.typed, self.real_time = config, Typed(typed or {}), real_time
        self.sound, self.notices = SoundListener(config.speaker, output), NoticeLog()
        self.listeners: list[Listener] = [self.sound, self.notices]
        log_missing_sensors(config)
        self.own_players = OwnPlayers()
        self.own_players.admit(with_words(config, self.typed.words).seating.computers.values())

    def start(self, board: Board, store: Store, dice: RollDie, now: int, alarms: int = 0) -> Daemon:
        """A daemon that resumes the store's game. Closing its listeners closes the store."""
        memory, settings = store.memory if store.is_loaded else None, self.config.for_the_table
        table = Table.resumed(
            store.history, memory, settings, now, alarms, self.typed, self.config.has_sensors
        )
        daemon = self.drive(table, board, store, dice)
        daemon.submit(TakeSeats())
        self._warn_of_rules_that_wait(table)
        return daemon

    def drive(self, table: Table, board: Board, store: Store | None, dice: RollDie) -> Daemon:
        """A daemon for this table. With no store it can only play a recording."""
        config, listeners = self.config, Listeners(self.real_time)
        explain = partial(log_bad_scan, config)
        self.lender = board = Lender(board)
        scanner = Scanner(board, config.for_play.wiring, table.view.full, table.now, explain)
        self._daemon = daemon = Daemon(table, scanner, listeners, dice)
        self.lights = LightsListener(
            board.show, config.wiring.lights, lambda name: theme_named(name).lights
        )
        # The lights are the most urgent, and so come first.
        listeners.add(self.lights, *self.listeners, LogListener())
        if store:  # A recording holds the answers of these two.
            listeners.add(StoreListener(store, daemon.inbox.append))
            listeners.add(ThinkingListener(daemon.inbox.append, self.own_players))
        return daemon

    def lend(self, borrower: Borrower, pixels: int) -> None:
        """Lend the board, with a strip of this length. No computer plays on unseen meanwhile."""
        self.lender.borrower, self._daemon.is_paused = borrower, True
        self.lender.resize_strip(pixels)

    def is_lent_to(self, borrower: Borrower) -> bool:
        return self.lender.borrower == borrower

    def take_back(self) -> None:
        """Let the game go on, with the lights that the configuration now has."""
        self.lender.borrower, self._daemon.is_paused = None, False
        self.lender.resize_strip(len(self.config.wiring.lights))
        self.lights.rewire(self.config.wiring.lights)
        self._daemon.submit(LightsOn())

    def close(self) -> None:
        self.own_players.close()

    def _warn_of_rules_that_wait(self, table: Table) -> None:
        game, rules = table.view.game, table.view.settings.rules
        are_typed = any(key.startswith("rules.") for key in self.typed.in_force)
        if are_typed and game and game.is_unfinished and game.rules != rules:
            _log.warning(
                "The resumed game keeps its own rules. Those given apply from the next game."
            )

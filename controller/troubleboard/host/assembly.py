"""Putting a daemon together. A listener that every board should have is added here."""

import logging
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from troubleboard.api.notice_log import NoticeLog
from troubleboard.boards.board import Board
from troubleboard.computers.listener import ThinkingListener
from troubleboard.computers.own_players import OwnPlayers
from troubleboard.config.keys import with_words
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.delivery import Listeners, ViewListener
from troubleboard.daemon.scanner import Scanner
from troubleboard.host.log import LogListener, log_bad_scan
from troubleboard.referee.referee import RollDie
from troubleboard.sound.listener import SoundListener
from troubleboard.store.listener import StoreListener
from troubleboard.store.store import Store
from troubleboard.table.commands import TakeSeats
from troubleboard.table.memory import Typed
from troubleboard.table.table import Table

_log = logging.getLogger(__name__)


class Extras(NamedTuple):
    """What serves one daemon after another, when the simulator cuts the power."""

    sound: SoundListener
    notices: NoticeLog
    own_players: OwnPlayers
    typed: Typed

    @classmethod
    def for_config(
        cls, config: Config, sound: SoundListener | None = None, typed: dict[str, str] | None = None
    ) -> "Extras":
        """Raises SettingError. A maker's player may take seconds to load: read the clock after."""
        own_players = OwnPlayers()
        own_players.admit(with_words(config, typed or {}).seating.computers.values())
        return cls(sound or SoundListener(), NoticeLog(), own_players, Typed(typed or {}))


def start(
    board: Board,
    store: Store,
    config: Config,
    dice: RollDie,
    view_listeners: Iterable[ViewListener],
    now: int,
    real_time: bool,
    alarms: int = 0,
    extras: Extras | None = None,
) -> Daemon:
    """A daemon that resumes the store's current game. Closing its listeners closes the store."""
    memory = store.memory if store.is_loaded else None
    extras = extras or Extras.for_config(config)
    table = Table.resumed(store.history, memory, config.for_the_table, now, alarms, extras.typed)
    daemon = assemble(table, board, store, config, dice, view_listeners, real_time, extras)
    daemon.submit(TakeSeats())
    game, are_rules_typed = table.view.game, any("rules." in key for key in extras.typed.in_force)
    if are_rules_typed and game and game.is_unfinished and game.rules != table.view.settings.rules:
        _log.warning("The resumed game keeps its own rules. Those given apply from the next game.")
    return daemon


def assemble(
    table: Table,
    board: Board,
    store: Store | None,
    config: Config,
    dice: RollDie,
    view_listeners: Iterable[ViewListener],
    real_time: bool,
    extras: Extras,
) -> Daemon:
    """With no store it can only play a recording, which holds the answers to its requests."""
    listeners = Listeners(real_time)
    scanner = Scanner(
        board, config.wiring, table.view.full, table.now, partial(log_bad_scan, config)
    )
    daemon = Daemon(table, scanner, listeners, dice)
    for listener in view_listeners:
        listeners.add_for_view(listener)
    daemon.followers.add_for_view(extras.sound)
    listeners.add(extras.notices)
    listeners.add(LogListener())
    if store:
        listeners.add(StoreListener(store, daemon.inbox.append))
        listeners.add(ThinkingListener(daemon.inbox.append, extras.own_players))
    return daemon

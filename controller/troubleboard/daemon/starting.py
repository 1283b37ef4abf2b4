"""Putting a daemon together. A listener that every board should have is added here."""

from collections.abc import Iterable

from troubleboard.boards.board import Board
from troubleboard.config.settings import Config
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.link_advice import LinkAdviceListener
from troubleboard.daemon.listeners import Listeners, ViewListener
from troubleboard.daemon.log import LogListener
from troubleboard.daemon.saving import StoreListener
from troubleboard.daemon.scanner import Scanner
from troubleboard.daemon.thinking import ThinkingListener
from troubleboard.referee.referee import RollDie
from troubleboard.store.store import Store
from troubleboard.table.commands import TakeSeats
from troubleboard.table.table import Table


def start(
    board: Board,
    store: Store,
    config: Config,
    dice: RollDie,
    view_listeners: Iterable[ViewListener],
    now: int,
    real_time: bool,
    alarms: int = 0,
) -> Daemon:
    """A daemon that resumes the store's current game. Closing its listeners closes the store."""
    memory = store.memory if store.is_loaded else None
    table = Table.resumed(store.history, memory, config.for_the_table, now, alarms)
    daemon = assemble(table, board, store, config, dice, view_listeners, real_time)
    daemon.submit(TakeSeats())
    return daemon


def assemble(
    table: Table,
    board: Board,
    store: Store | None,
    config: Config,
    dice: RollDie,
    view_listeners: Iterable[ViewListener],
    real_time: bool,
) -> Daemon:
    """With no store it can only play a recording, which holds the answers to its requests."""
    listeners = Listeners(real_time)
    scanner = Scanner(board, config.wiring, table.view.full, table.now)
    daemon = Daemon(table, scanner, listeners, dice)
    for listener in view_listeners:
        listeners.add_for_view(listener)
    listeners.add(LogListener())
    listeners.add(LinkAdviceListener(scanner, config))
    if store:
        listeners.add(StoreListener(store, daemon.inbox.append))
        listeners.add(ThinkingListener(daemon.inbox.append))
    return daemon

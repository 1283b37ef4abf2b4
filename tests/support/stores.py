"""Stores in a real folder, and tables on the virtual clock with one or with real threads."""

import os
import sqlite3
from contextlib import closing, contextmanager, suppress

from troubleboard.config.settings import Config
from troubleboard.host.host import Host
from troubleboard.sim.script.pegs import Pegs
from troubleboard.sim.script.replay import Replay
from troubleboard.sim.script.stage import Stage
from troubleboard.store.errors import DamagedError
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME
from troubleboard.store.store import Store

AT = "2025-03-09T15:30:00+00:00"
PAGE = 4096


def sql(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        return connection.execute(statement).fetchall()


def overwrite(change):
    """A mishap that changes the bytes of a folder's store."""

    def damage(folder):
        path = folder / FILE_NAME
        path.write_bytes(change(path.read_bytes()))

    return damage


def zeroed(page):
    return overwrite(lambda data: data[: PAGE * (page - 1)] + bytes(PAGE) + data[PAGE * page :])


def save(folder, changes, memory=None):
    with closing(Store(folder)) as store:
        store.write([Entry(AT, change) for change in changes], memory or store.memory)


def resumed(folder):
    with closing(Store(folder)) as store:
        return list(store.history)


def histories(folder):
    """Each stored game's events; none for a game that cannot be read."""
    with open_stored_games(folder) as stored:
        found = [[] for _ in range(len(stored))]
        for number, history in enumerate(found, 1):
            with suppress(DamagedError):
                history += [entry.event for entry in stored.game(number).entries]
    return found


@contextmanager
def read_only(folder):
    paths, user = [folder, *folder.iterdir()], os.geteuid()
    for path in paths:
        path.chmod(0o555)
    os.seteuid(user or 65534)  # Root may write anywhere.
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o755)


def table_on(folder):
    return Replay(open_store=lambda: Store(folder))


@contextmanager
def threaded_table(store=None):
    table, store = Replay(), store or Store(None)
    table.stage = Stage(Host(Config(), real_time=True), lambda: store, Pegs())
    with closing(table.stage):
        yield table

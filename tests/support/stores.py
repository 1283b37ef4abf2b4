"""Tables on the virtual clock, with a store in a real folder or with real threads."""

from contextlib import closing, contextmanager

from troubleboard.config.settings import Config
from troubleboard.daemon.dice import Dice
from troubleboard.sim.hands import Pegs
from troubleboard.sim.replay import Replay
from troubleboard.sim.stage import Stage
from troubleboard.store.store import Store


def table_on(folder):
    return Replay(open_store=lambda: Store(folder))


@contextmanager
def threaded_table(store=None):
    table, store = Replay(), store or Store(None)
    table.stage = Stage(Config(), lambda: store, Dice(0), Pegs(), real_time=True)
    with closing(table.stage):
        yield table

"""An earlier game becomes the current one."""

from contextlib import closing, contextmanager

import pytest

from support.browser_games import random_game
from support.stores import AT, histories, resumed, save, sql
from troubleboard.game.events import Abandoned, Reopened, Restored, Resumed
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import SNAPSHOT_NAME
from troubleboard.store.store import Store
from troubleboard.store.writing import transaction
from troubleboard.table.memory import Memory

A, B = random_game(0)[:20], random_game(1)[:20]


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, [*A, *B, *A, *B, Abandoned()])
    return tmp_path


def current_games(folder):
    with open_stored_games(folder) as stored:
        return [n for n in range(1, len(stored) + 1) if stored.game(n).summary()["current"]]


@pytest.mark.parametrize(("given", "found"), [(1, 1), (None, 3), (2, 3), (99, 3), (2**70, 3)])
def test_the_named_game_goes_on_or_else_the_newest_like_it(folder, given, found):
    games = histories(folder)
    assert current_games(folder) == []
    save(folder, [Reopened(tuple(A), given)])
    save(folder, [Restored()])
    games[found - 1] += [Resumed(), Restored()]
    assert (histories(folder), resumed(folder)) == (games, games[found - 1])
    assert current_games(folder) == [found]
    save(folder, B)
    assert (histories(folder), current_games(folder)) == ([*games, B], [5])


def test_a_history_that_is_not_stored_becomes_a_new_game(folder):
    save(folder, [Reopened(tuple(A[:10]), 1)])
    assert histories(folder)[::4] == [A, [*A[:10], Resumed()]]


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_game_may_be_begun_left_and_reopened_in_one_write(tmp_path, in_memory):
    changes = [*A, Abandoned(), *B, Reopened((*A, Abandoned())), Restored()]
    with closing(Store(None if in_memory else tmp_path)) as store:
        store.write([Entry.now(change) for change in changes], Memory())
        assert store.history == (*A, Abandoned(), Resumed(), Restored())
    assert in_memory or histories(tmp_path) == [list(store.history), B]


def test_a_damaged_game_is_resumed_from_what_is_left(folder):
    (folder / SNAPSHOT_NAME).unlink()
    sql(folder, "UPDATE events SET event = '?' WHERE game = 1 AND number = 11")
    save(folder, [Reopened(tuple(histories(folder)[0]), 1), Restored()])
    assert resumed(folder) == [*A[:10], Resumed(), Restored()]
    assert (histories(folder)[1:], current_games(folder)) == ([B, A, [*B, Abandoned()]], [1])
    assert len(list(folder.glob("*.damaged-*"))) == 1


def test_the_current_game_is_found_again_without_the_head(folder):
    save(folder, [Reopened(tuple(B))])
    sql(folder, "UPDATE head SET current_game = 3")
    assert resumed(folder) == [*B, Resumed()]


def test_the_game_set_aside_is_remembered(folder):
    for memory in (Memory(set_aside=tuple(A)), Memory()):
        save(folder, [], memory)
        with closing(Store(folder)) as store:
            assert store.memory == memory


def test_a_batch_that_grows_over_several_failures_is_stored_once(folder, monkeypatch):
    has_landed = iter([True, False, True, True])

    @contextmanager
    def failing(path):
        with transaction(path) as reader:
            yield reader
            if not next(has_landed):
                raise OSError("a sync failed")
        raise OSError("the last sync failed")

    entries = [Entry(AT, change) for change in (Reopened(tuple(B)), Restored(), *A[:3])]
    with closing(Store(folder)) as store:
        with monkeypatch.context() as patched:
            patched.setattr("troubleboard.store.store.transaction", failing)
            for count in range(1, 5):
                with pytest.raises(OSError, match="sync failed"):
                    store.write(entries[:count], Memory())
        store.write(entries, Memory())
        assert list(store.history) == A[:3]
    assert histories(folder) == [A, [*B, Resumed(), Restored()], A, [*B, Abandoned()], A[:3]]

"""One bit of the file is flipped. Then the daemon starts, plays on, and starts again.

Four games ended before the snapshot, and must stay whole. The fifth is in progress.
"""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from random import Random

import pytest

from support.browser_games import random_game
from support.stores import AT, PAGE, resumed, save, sql
from troubleboard.game.events import Abandoned
from troubleboard.referee.faults import SensorFault
from troubleboard.store.errors import DamagedError, StoreError
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference

PLAYED = [random_game(seed, names={"red": "Ana"}) for seed in range(5)]
ENDED = [[*PLAYED[n][:length], Abandoned()] for n, length in enumerate((70, 20, 90, 12))]
CURRENT = PLAYED[4][:60]
MEMORY = Memory((SensorFault(("T12",)),), {"lights.brightness": Preference("0.25", "0.5")})
# Enough to fill a page, so that SQLite has to move its neighbours' rows.
FURTHER = 60
VERSION_BITS = range(8 * 60, 8 * 64)


class Trial:
    def __init__(self, folder, caplog):
        self._folder, self._caplog = folder, caplog
        save(folder, [event for game in ENDED for event in game], MEMORY)
        for first in range(0, len(CURRENT), 10):
            save(folder, CURRENT[first : first + 10])
        self.sound = (folder / FILE_NAME).read_bytes()
        self._snapshot = (folder / SNAPSHOT_NAME).read_bytes()
        self._rows = self._plain_rows()

    def faults(self, bit):
        """What the store gets wrong about this flip."""
        data = bytearray(self.sound)
        data[bit // 8] ^= 1 << bit % 8
        self._put(data)
        is_readable = self._plain_rows() == self._rows
        self._put(data)
        self._caplog.clear()
        try:
            faults = {f"before the start, {fault}" for fault in self._as_read(CURRENT)}
            store = Store(self._folder)
        except StoreError:
            is_untouched = (self._folder / FILE_NAME).read_bytes() == data
            return set() if bit in VERSION_BITS and is_untouched else {"refused"}
        with closing(store):
            history, is_said = list(store.history), "damaged" in self._caplog.text
            is_start = history == CURRENT[: len(history)]
            if history != CURRENT and not (is_said and (is_start or history == ENDED[-1])):
                return faults | {"resumed a wrong position"}
            if is_readable and history != CURRENT:
                faults.add("did not resume an undamaged game")
            if store.memory != MEMORY:
                faults.add("misread the memory")
            kept = len(history) if is_start else 0
            game = PLAYED[-1][: kept + FURTHER]
            try:
                store.write([Entry(AT, event) for event in game[kept:]], MEMORY)
            except (sqlite3.Error, DamagedError):
                return faults | {"could not save"}
        if resumed(self._folder) != game:
            faults.add("lost the play that followed")
        return faults | self._as_read(game)

    def _put(self, data):
        shutil.rmtree(self._folder)
        self._folder.mkdir()
        (self._folder / FILE_NAME).write_bytes(data)
        (self._folder / SNAPSHOT_NAME).write_bytes(self._snapshot)

    def _plain_rows(self):
        with suppress(sqlite3.Error, UnicodeError):
            return sql(self._folder, "SELECT * FROM events WHERE game = 5 ORDER BY number")

    def _as_read(self, current):
        faults, found = set(), {}
        with open_stored_games(self._folder) as stored:
            for number in range(1, len(stored) + 1):
                with suppress(DamagedError):
                    found[number] = stored.game(number)
        for number, game in enumerate(ENDED, 1):
            saved = found.get(number)
            if not saved or saved.damaged_from or saved.entries != [Entry(AT, e) for e in game]:
                faults.add("lost a game that had ended")
        if saved := found.get(5):
            length = len(saved.entries) if saved.damaged_from else None
            if saved.entries != [Entry(AT, event) for event in current[:length]]:
                faults.add("misread the game in progress")
        return faults


def tally(trial, bits):
    found = {bit: faults for bit in bits if (faults := trial.faults(bit))}
    counts = Counter(fault for faults in found.values() for fault in faults)
    print(f"{len(found)} wrong of {len(bits)} flips: {dict(counts)}")
    return found


@pytest.fixture
def trial(tmp_path, caplog):
    return Trial(tmp_path / "store", caplog)


def test_a_flip_anywhere_costs_no_more_than_the_game_in_progress(trial, thorough):
    bits = Random(0).sample(range(8 * len(trial.sound)), 2000)
    assert tally(trial, bits if thorough else bits[:12]) == {}


def test_nor_does_a_flip_in_the_header_or_in_that_of_any_page(trial, thorough):
    """A page's header, with its cell count and its first cell pointers, is within 16 bytes."""
    places = [*range(116)]
    places += [page + place for page in range(PAGE, len(trial.sound), PAGE) for place in range(16)]
    bits = [8 * place + bit for place in places for bit in range(8)]
    assert tally(trial, bits if thorough else Random(0).sample(bits, 12)) == {}

"""One bit of the file is flipped. Then the daemon starts, plays on, and starts again."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from random import Random

import pytest

from support.browser_games import random_game
from support.stores import AT, resumed, save, sql
from troubleboard.referee.faults import SensorFault
from troubleboard.store.database import FILE_NAME, DamagedError
from troubleboard.store.errors import StoreError
from troubleboard.store.games import open_stored_games
from troubleboard.store.rows import Entry
from troubleboard.store.store import Store
from troubleboard.table.memory import Memory, Preference

PAGE = 4096
PLAYED = [random_game(seed, names={"red": "Ana"}) for seed in range(5)]
GAMES = [game[:length] for game, length in zip(PLAYED, (70, 20, 90, 12, 60), strict=True)]
MEMORY = Memory((SensorFault(("T12",)),), {"lights.brightness": Preference("0.25", "0.5")})
# Enough to fill a page, so that SQLite has to move its neighbours' rows.
FURTHER = 60


class Trial:
    def __init__(self, folder, caplog):
        self._folder, self._caplog = folder, caplog
        save(folder, [event for game in GAMES[:-1] for event in game], MEMORY)
        for first in range(0, len(GAMES[-1]), 10):
            save(folder, GAMES[-1][first : first + 10])
        self.sound = (folder / FILE_NAME).read_bytes()
        self._rows = [self._plain_rows(number) for number in range(1, len(GAMES) + 1)]

    def faults(self, bit):
        """What the store gets wrong about this flip."""
        data = bytearray(self.sound)
        data[bit // 8] ^= 1 << bit % 8
        self._put(data)
        readable = [n for n, rows in enumerate(self._rows, 1) if self._plain_rows(n) == rows]
        self._put(data)
        faults = {f"before the start, {fault}" for fault in self._as_read(GAMES, readable)}
        self._caplog.clear()
        try:
            store = Store(self._folder)
        except StoreError:
            return {"refused as newer"}
        with closing(store):
            history, is_said = list(store.history), "damaged" in self._caplog.text
            if history != GAMES[-1][: len(history)] or not (history == GAMES[-1] or is_said):
                return faults | {"resumed a wrong position"}
            if len(GAMES) in readable and history != GAMES[-1]:
                faults.add("did not resume an undamaged game")
            for key in ("faults", "preferences"):
                value = getattr(store.memory, key)
                if value != getattr(MEMORY, key) and (value or not is_said):
                    faults.add("misread the memory")
            game = PLAYED[-1][: len(history) + FURTHER]
            try:
                store.write([Entry(AT, event) for event in game[len(history) :]], MEMORY)
            except (sqlite3.Error, DamagedError):
                return faults | {"could not save"}
        if resumed(self._folder) != game:
            faults.add("lost the play that followed")
        return faults | self._as_read(GAMES[:-1], readable)

    def _put(self, data):
        shutil.rmtree(self._folder)
        self._folder.mkdir()
        (self._folder / FILE_NAME).write_bytes(data)

    def _plain_rows(self, game):
        with suppress(sqlite3.Error, UnicodeError):
            return sql(self._folder, f"SELECT * FROM events WHERE game = {game} ORDER BY number")

    def _as_read(self, games, readable):
        faults, found = set(), {}
        with suppress(StoreError), open_stored_games(self._folder) as stored:
            for number in range(1, len(stored) + 1):
                with suppress(DamagedError):
                    found[number] = stored.game(number)
        for number, game in enumerate(games, 1):
            saved = found.get(number)
            entries = [Entry(AT, event) for event in game]
            is_said = saved is None or "damaged_from" in saved.summary()
            if number in readable and (is_said or saved.entries != entries):
                faults.add("lost an undamaged game")
            elif saved and saved.entries != entries[: len(saved.entries) if is_said else None]:
                faults.add("misread a game")
        return faults


def tally(trial, bits):
    found = {bit: faults for bit in bits if (faults := trial.faults(bit))}
    counts = Counter(fault for faults in found.values() for fault in faults)
    print(f"{len(found)} wrong of {len(bits)} flips: {dict(counts)}")
    return found


@pytest.fixture
def trial(tmp_path, caplog):
    return Trial(tmp_path / "store", caplog)


def test_a_flip_anywhere_costs_no_more_than_its_own_game(trial, thorough):
    bits = Random(0).sample(range(8 * len(trial.sound)), 2000)
    assert tally(trial, bits if thorough else bits[:20]) == {}


def test_nor_does_a_flip_in_the_header_or_in_that_of_any_page(trial, thorough):
    """A page's header, with its cell count and its first cell pointers, is within 16 bytes."""
    places = [*range(116)]
    places += [page + place for page in range(PAGE, len(trial.sound), PAGE) for place in range(16)]
    bits = [8 * place + bit for place in places for bit in range(8)]
    assert tally(trial, bits if thorough else Random(0).sample(bits, 20)) == {}

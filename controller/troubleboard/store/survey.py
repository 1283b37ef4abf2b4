"""The look that the daemon takes before it trusts a file. It reads no game but the current one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from troubleboard.game.events import Event
from troubleboard.store.header import Header
from troubleboard.store.opening import open_reader
from troubleboard.store.reader import Reader, Remains
from troubleboard.store.rows import Entry, Head
from troubleboard.table.memory import Memory

HEAD_IS_DAMAGED: Final = "its record of the current game cannot be read"


class Survey(NamedTuple):
    """`entries` and `memory` are what can be trusted. `damage` is empty for a sound file."""

    version: int
    head: Head
    entries: list[Entry[Event]]
    memory: Memory
    damage: str

    def holds(self, entries: Sequence[Entry[Event]]) -> bool:
        """Whether these are the events of its current game."""
        return [entry.event for entry in self.entries] == [entry.event for entry in entries]


def survey(path: Path) -> Survey:
    """SQLite reports one failed read as damage, so damage is believed only when seen twice."""
    found = _survey(path)
    return _survey(path) if found.damage else found


def loss_in_words(game: int, damaged_from: int) -> str:
    if damaged_from == 1:
        return f"game {game} is damaged from its start, and is lost"
    return f"game {game} was cut back to before event {damaged_from}, which was damaged"


def _survey(path: Path) -> Survey:
    with open_reader(path) as reader:
        head, (memory, damaged_keys) = reader.head, reader.memory()
        current = reader.game(head.current_game).replayed()[0] if head.current_game else None
        damage = [reader.damage, _damage_to_games(reader, current)]
    if damaged_keys:
        damage.append(f"the memory of {' and '.join(damaged_keys)} is lost")
    # Last, so that a disk that has stopped answering raises an error here and is not believed.
    if path.exists() and path.stat().st_size and not Header.read(path).is_sound(reader.version):
        damage[0] = damage[0] or "its header is wrong"
    entries = current.entries if current else []
    return Survey(reader.version, head, entries, memory, "; ".join(filter(None, damage)))


def _damage_to_games(reader: Reader, current: Remains | None) -> str:
    if current and current.is_cut:
        return loss_in_words(current.row.game, current.damaged_from)
    if reader.stored_head is None:
        return HEAD_IS_DAMAGED
    if current and not (current.is_sound and current.row.revision == reader.head.revision):
        return f"game {current.row.game} is not as it was written"
    return ""

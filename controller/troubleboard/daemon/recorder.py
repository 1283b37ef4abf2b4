"""The flight recorder: the table as it was a while ago, and every command since."""

from collections import deque
from typing import Final, NamedTuple

import msgspec

from troubleboard.referee.referee import RollDie
from troubleboard.table.commands import StoreOpened
from troubleboard.table.notices import Notice, Request
from troubleboard.table.table import Command, Table

STRETCHES_KEPT: Final = 3
COMMANDS_A_STRETCH: Final = 1000


class TimedCommand(msgspec.Struct, frozen=True):
    at: int
    command: Command
    dice: list[int]  # those that it rolled
    has_failed: bool = False


class Recording(NamedTuple):
    table: bytes  # as JSON
    commands: tuple[TimedCommand, ...]
    until: int


class _Stretch(NamedTuple):
    table: bytes
    commands: list[TimedCommand]


class Recorder:
    """Passes commands to the table, and keeps the latest, so that none goes unrecorded."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._stretches: deque[_Stretch] = deque(maxlen=STRETCHES_KEPT)
        self._begin_stretch()

    def __len__(self) -> int:
        return sum(len(stretch.commands) for stretch in self._stretches)

    def handle(self, command: Command, now: int, roll_die: RollDie) -> list[Notice | Request]:
        dice: list[int] = []

        def roll_and_record() -> int:
            dice.append(roll_die())
            return dice[-1]

        # A command that raises or hangs is the one that a report most needs.
        commands = self._stretches[-1].commands
        commands.append(TimedCommand(now, command, dice, has_failed=True))
        told = self._table.handle(command, now, roll_and_record)
        commands[-1] = TimedCommand(now, command, dice)
        if isinstance(command, StoreOpened):
            self._stretches.clear()  # It holds a whole game, which may not fit a report's line.
        if not self._stretches or len(commands) >= COMMANDS_A_STRETCH:
            self._begin_stretch()
        return told

    def recording(self, now: int) -> Recording:
        commands = tuple(timed for stretch in self._stretches for timed in stretch.commands)
        return Recording(self._stretches[0].table, commands, now)

    def _begin_stretch(self) -> None:
        self._stretches.append(_Stretch(table_as_json(self._table), []))


def table_as_json(table: Table) -> bytes:
    return msgspec.json.encode(table, order="deterministic")

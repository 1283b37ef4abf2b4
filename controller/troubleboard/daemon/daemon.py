"""One synchronous step. Other threads reach it only through queues."""

from collections import deque

from troubleboard.daemon.delivery import Listeners
from troubleboard.daemon.recorder import Recorder
from troubleboard.daemon.scanner import Scanner
from troubleboard.referee.referee import RollDie
from troubleboard.table.commands import Tick
from troubleboard.table.notices import Notice, Request
from troubleboard.table.table import Command, Table


class Daemon:
    """Steps the table. Any thread may append a command to `inbox`, and touch nothing else."""

    def __init__(self, table: Table, scanner: Scanner, listeners: Listeners, dice: RollDie) -> None:
        self.table, self.listeners, self.now = table, listeners, table.now
        self.inbox: deque[Command] = deque()
        self.recorder = Recorder(table)
        self.is_paused = False  # No deadline of the table is met.
        self._scanner, self._dice = scanner, dice

    @property
    def is_asleep(self) -> bool:
        return self.now >= self.table.view.sleeps_at and not self._scanner.is_debouncing

    @property
    def is_at_rest(self) -> bool:
        return not self._scanner.is_debouncing and self.table.is_at_rest

    @property
    def deadline(self) -> int:
        """The next time at which a step has work, if the board stays as it is."""
        if self.inbox or self._scanner.is_busy:
            return self.now
        return min(self.table.deadline, self.listeners.deadline)

    def step(self, now: int, draws: bool = True) -> None:
        self.now, table = now, self.table
        commands = self._scanner.scan(now, table.view.settings.times)
        for command in commands:
            self.submit(command)
        if commands and draws:  # The lights answer a hand before anything else is done.
            self.show()
        if self.inbox:
            self._empty_inbox()
        if now >= table.deadline and not self.is_paused:
            self.submit(Tick())
        self.show(draws)

    def show(self, draws: bool = True) -> None:
        self.listeners.show(self.table.view, self.now, draws)

    def submit(self, command: Command) -> list[Notice | Request]:
        """Have a command handled now, and then any answers that listeners have ready."""
        told = self.handle(command, self._dice)
        self._empty_inbox()
        return told

    def handle(self, command: Command, dice: RollDie) -> list[Notice | Request]:
        told = self.recorder.handle(command, self.now, dice)
        if told:
            self.listeners.tell(told, self.table.view, self.now)
        return told

    def _empty_inbox(self) -> None:
        while self.inbox:
            self.handle(self.inbox.popleft(), self._dice)

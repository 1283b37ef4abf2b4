"""A daemon on a real board, in real time."""

from troubleboard.boards.board import Board
from troubleboard.config.settings import Config
from troubleboard.daemon.dice import Dice
from troubleboard.daemon.lights import LightsListener
from troubleboard.daemon.mailbox import Mailbox
from troubleboard.daemon.page import PageListener, Sight
from troubleboard.daemon.scanner import ASLEEP_SCAN_MS, SCAN_MS
from troubleboard.daemon.starting import start
from troubleboard.store.store import Store


class Runner:
    def __init__(self, board: Board, store: Store, config: Config, now: int) -> None:
        names = config.wiring.lights
        lights = LightsListener(board, names)
        self.mailbox = Mailbox()
        self.page = PageListener(
            lambda view: Sight(view, names, lights.frame), lambda: self.daemon, self.mailbox
        )
        self.daemon = start(board, store, config, Dice(), [lights, self.page], now, real_time=True)

    def step(self, now: int) -> int:
        self.daemon.step(now)
        return ASLEEP_SCAN_MS if self.daemon.is_asleep else SCAN_MS

    def close(self) -> None:
        self.daemon.listeners.close()

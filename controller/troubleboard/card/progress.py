"""The lights of a first boot: the track fills as the packages are installed, or blinks red."""

import signal
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Final

from troubleboard.boards import machine
from troubleboard.boards.opening import open_board
from troubleboard.card.files import BOARD_FILE, CONFIG_FILE, configuration
from troubleboard.config.settings import Config
from troubleboard.daemon.loop import monotonic_ms
from troubleboard.lights.frame import BLACK, Pixel, level_within_budget
from troubleboard.rules.holes import TRACK

_INSTALLED: Final = "opt/troubleboard/[ab]/lib/python3*/site-packages/*.dist-info"
_LEVEL: Final = 40
_STEP_SECONDS: Final = 0.25
_BLINK_MS: Final = 500


def show_progress(card: Path, failure: Path, packages: int) -> None:
    """It goes on until SIGTERM, and then puts the lights out."""
    board_name = (card / BOARD_FILE).read_text("utf-8") if (card / BOARD_FILE).exists() else ""
    config_file = card / CONFIG_FILE if (card / CONFIG_FILE).exists() else None
    config = configuration(board_name, config_file).without_sensors
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with closing(open_board(config.board, config.wiring)) as board:
        while True:
            now, share = monotonic_ms(), len(list(machine.ROOT.glob(_INSTALLED))) / packages
            board.scan(now)  # A Pico is found by scanning.
            board.show(frame(config, share, failure.exists(), now))
            time.sleep(_STEP_SECONDS)


def frame(config: Config, share: float, has_failed: bool, now: int) -> list[Pixel]:
    """The hole at the front blinks, to show that the Pi is at work."""
    lights, is_on = config.wiring.lights, now // _BLINK_MS % 2
    level = level_within_budget(config.lights, len(lights), 3 * len(lights), _LEVEL)
    if has_failed:
        return [(level, 0, 0) if is_on and name in TRACK else BLACK for name in lights]
    lit = TRACK[: min(int(share * len(TRACK)), len(TRACK) - 1) + is_on]
    return [(level, level, level) if name in lit else BLACK for name in lights]

"""Opens whichever board the settings name."""

from troubleboard.boards.board import Board
from troubleboard.config.settings import BoardSettings
from troubleboard.layout.wiring import Wiring


def open_board(settings: BoardSettings, wiring: Wiring) -> Board:
    """Open a Pi's header or a Pico, and import only that one's libraries. Raises BoardError."""
    if settings.kind == "pico":
        from troubleboard.boards.pico.board import PicoBoard

        return PicoBoard(settings, wiring)
    from troubleboard.boards.gpio.pi import open_pi_board

    return open_pi_board(settings, wiring)

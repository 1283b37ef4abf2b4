"""Ways to read the holes, and all that a package needs to add another. See docs/sensors.md."""

from troubleboard.boards.board import BoardError
from troubleboard.boards.sensors.interface import Chips, Header, Sensors

__all__ = ["BoardError", "Chips", "Header", "Sensors"]

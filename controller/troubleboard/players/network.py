"""The learned evaluator: two hidden layers of rectified units, and a score for each side.

Pure Python is slow at many small sums and quick at one long one. So each row of weights is packed
side by side into a single integer, and adding two of those adds every column at once. The sums
are exact, so every machine finds the same scores.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import Final

from troubleboard.players.features import INPUTS, SCORES

FIRST_UNITS: Final = 128
SECOND_UNITS: Final = 32

# A file holds these three tables, row by row, as little-endian 16-bit multiples of 1 / SCALE.
# The last row of the second and third is the bias.
SHAPES: Final = ((INPUTS, FIRST_UNITS), (FIRST_UNITS + 1, SECOND_UNITS), (SECOND_UNITS + 1, SCORES))
SCALE: Final = 4096


class _Layer:
    def __init__(self, weights: bytes, width: int, column_format: str) -> None:
        self._columns = struct.Struct(f"<{width}{column_format}")
        bits = 8 * self._columns.size // width
        self._signs = sum(1 << (bits * column + bits - 1) for column in range(width))
        self.rows = [self._packed(row) for row in struct.iter_unpack(f"<{width}h", weights)]

    def _packed(self, row: Sequence[int]) -> int:
        return (int.from_bytes(self._columns.pack(*row), "little") ^ self._signs) - self._signs

    def unpacked(self, total: int) -> tuple[int, ...]:
        twos_complement = (total + self._signs) ^ self._signs
        return self._columns.unpack(twos_complement.to_bytes(self._columns.size, "little"))

    def fed(self, units: Sequence[int], one: int) -> tuple[int, ...]:
        terms = [unit * row for unit, row in zip(units, self.rows, strict=False) if unit > 0]
        return self.unpacked(sum(terms, one * self.rows[-1]))


class Network:
    def __init__(self, weights: bytes) -> None:
        layers = []
        for (height, width), column_format in zip(SHAPES, "iqq", strict=True):
            size = 2 * height * width
            layers.append(_Layer(weights[:size], width, column_format))
            weights = weights[size:]
        self._first, self._second, self._third = layers

    def scores(self, inputs: Sequence[int]) -> list[float]:
        """The logarithms of the chances, give or take a constant. See `score_of`."""
        first = self._first.unpacked(sum(map(self._first.rows.__getitem__, inputs)))
        second = self._second.fed(first, SCALE)
        return [score / SCALE**3 for score in self._third.fed(second, SCALE**2)]


@cache
def shipped(name: str) -> Network:
    """Reads `duel` or `crowd` from the package on first use: the only I/O that players do."""
    from pkgutil import get_data

    weights = get_data("troubleboard.players", f"{name}.weights")
    assert weights is not None
    return Network(weights)

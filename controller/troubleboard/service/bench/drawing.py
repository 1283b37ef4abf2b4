"""The board in characters. With its prompt it fits a terminal of 80 by 24."""

from typing import Final

import click

from troubleboard.layout.geometry import HOLE_PLACES, PIP_PLACES
from troubleboard.service.bench.prompt import Prompt

_MM_A_ROW: Final = 14.4
_MM_A_COLUMN: Final = 3.7
_MIDDLE_ROW: Final = 9
_MIDDLE_COLUMN: Final = 38
_CELL: Final = 5

_CELLS: Final = {
    hole: (_MIDDLE_ROW + round(y / _MM_A_ROW), _MIDDLE_COLUMN + round(x / _MM_A_COLUMN))
    for hole, (x, y) in HOLE_PLACES.items()
} | {
    pip: (_MIDDLE_ROW + (y > 0) - (y < 0), _MIDDLE_COLUMN + _CELL * ((x > 0) - (x < 0)))
    for pip, (x, y) in PIP_PLACES.items()
}


def board_lines(prompt: Prompt) -> list[str]:
    """Every mark is a character as well as a colour: [wanted], !bad! and . for done."""
    lines = [""] * (2 * _MIDDLE_ROW + 1)
    widths = [0] * len(lines)
    for name, (row, column) in sorted(_CELLS.items(), key=lambda cell: cell[1]):
        label = _label(name, prompt)
        width = len(click.unstyle(label))
        gap = max(column - width // 2 - widths[row], 0)
        lines[row] += " " * gap + label
        widths[row] += gap + width
    return lines


def _label(name: str, prompt: Prompt) -> str:
    if name in prompt.holes:
        return click.style(f"[{name}]", bold=True, reverse=True)
    if name in prompt.bad:
        return click.style(f"!{name}!", fg="red", bold=True)
    return click.style(".", fg="green") if name in prompt.done else name

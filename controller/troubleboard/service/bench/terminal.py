"""The builder's terminal, local or over ssh: a live drawing, and single keys."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Final

import click

from troubleboard.layout.geometry import HOLE_PLACES, PIP_PLACES
from troubleboard.service.bench.instruction import BACK, BUTTON, ENTER, QUIT, Instruction

_ENTER_SCREEN: Final = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_LEAVE_SCREEN: Final = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_TOP_LEFT: Final = "\x1b[H"
_END_LINE: Final = "\x1b[K"
_END_SCREEN: Final = "\x1b[J"

_KEY_NAMES: Final = {BUTTON: "button or space", ENTER: "Enter", BACK: "Backspace"}
_SAME_KEYS: Final = str.maketrans({"\r": ENTER, "\b": BACK})
# An arrow key's sequence ends in a letter, which is no answer.
_ESCAPE_SEQUENCE: Final = re.compile(r"\x1b(?:[\[O][0-9;]*)?.?", re.DOTALL)
_COLUMNS: Final = 80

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


def is_live() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


class Terminal:
    """Shows instructions and reads keys. Where it cannot redraw, it prints the board only once."""

    def __init__(self) -> None:
        self._is_live = is_live()
        self._printed: list[str] = []
        self._keys: deque[str] = deque()

    def tell(self, instruction: Instruction) -> None:
        keys = _key_lines({**instruction.keys, QUIT: "stop"})
        if self._is_live:
            text = click.style(instruction.text, bold=True)
            note = click.style(instruction.note, fg="yellow")
            lines = [instruction.heading, *board_lines(instruction), text, note, *keys]
            page = f"{_END_LINE}\n".join(lines)
            click.echo(f"{_TOP_LEFT}{page}{_END_SCREEN}", nl=False)
            return
        if not self._printed:
            click.echo("\n".join(board_lines(instruction._replace(holes=(), done=(), bad=()))))
        lines = [
            f"{instruction.heading}: {instruction.text}",
            f"  {instruction.note}",
            f"  ({'  '.join(keys)})",
        ]
        for line in lines:
            if line.strip() and line not in self._printed:
                click.echo(line)
        self._printed = lines

    def key(self) -> str | None:
        self._keys += _ESCAPE_SEQUENCE.sub("", _typed()).lower().translate(_SAME_KEYS)
        return self._keys.popleft() if self._keys else None


@contextmanager
def opened_terminal() -> Iterator[Terminal]:
    with ExitStack() as undo:
        if sys.platform != "win32" and sys.stdin.isatty():
            import termios
            import tty

            # After a hang-up there is no terminal to put back.
            undo.enter_context(suppress(termios.error))
            modes = termios.tcgetattr(sys.stdin)
            undo.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, modes)
            tty.setcbreak(sys.stdin)
        if is_live():
            click.echo(_ENTER_SCREEN, nl=False)
            undo.callback(_leave_screen)
        yield Terminal()


def _leave_screen() -> None:
    with suppress(OSError):
        click.echo(_LEAVE_SCREEN, nl=False)


def _key_lines(meanings: dict[str, str]) -> list[str]:
    """What each key does, on one line or two. A key with no meaning needs no explaining."""
    keys = [f"{_KEY_NAMES.get(key, key)}: {does}" for key, does in meanings.items() if does]
    halves = [keys] if len("  ".join(keys)) < _COLUMNS else [keys[:2], keys[2:]]
    return ["  ".join(half) for half in halves]


def _typed() -> str:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch() if msvcrt.kbhit() else ""
    import select

    with suppress(OSError, ValueError):
        if select.select([sys.stdin], [], [], 0)[0]:
            return os.read(sys.stdin.fileno(), 1024 if sys.stdin.isatty() else 1).decode("latin-1")
    return ""


def board_lines(instruction: Instruction) -> list[str]:
    """The board in characters. With its instruction it fits a terminal of 80 by 24.

    Every mark is a character as well as a colour: [wanted], !bad! and . for done.
    """
    lines = [""] * (2 * _MIDDLE_ROW + 1)
    widths = [0] * len(lines)
    for name, (row, column) in sorted(_CELLS.items(), key=lambda cell: cell[1]):
        label = _label(name, instruction)
        width = len(click.unstyle(label))
        gap = max(column - width // 2 - widths[row], 0)
        lines[row] += " " * gap + label
        widths[row] += gap + width
    return lines


def _label(name: str, instruction: Instruction) -> str:
    if name in instruction.holes:
        return click.style(f"[{name}]", bold=True, reverse=True)
    if name in instruction.bad:
        return click.style(f"!{name}!", fg="red", bold=True)
    return click.style(".", fg="green") if name in instruction.done else name

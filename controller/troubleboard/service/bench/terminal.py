"""The builder's terminal, local or over ssh: a live drawing, and single keys."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Final

import click

from troubleboard.service.bench.drawing import board_lines
from troubleboard.service.bench.prompt import BUTTON, QUIT, Prompt

_ENTER_SCREEN: Final = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_LEAVE_SCREEN: Final = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_TOP_LEFT: Final = "\x1b[H"
_END_LINE: Final = "\x1b[K"
_END_SCREEN: Final = "\x1b[J"


def is_live() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


class Terminal:
    """Where it cannot redraw, it prints the board once, and then a line for each prompt."""

    def __init__(self) -> None:
        self._is_live = is_live()
        self._printed: list[str] = []

    def tell(self, prompt: Prompt) -> None:
        meanings = {**prompt.keys, QUIT: "stop"}
        keys = "  ".join(
            f"{_key_name(key)}: {meaning}" for key, meaning in meanings.items() if meaning
        )
        if self._is_live:
            text = click.style(prompt.text, bold=True)
            note = click.style(prompt.note, fg="yellow")
            lines = [prompt.heading, *board_lines(prompt), text, note, keys]
            page = f"{_END_LINE}\n".join(lines)
            click.echo(f"{_TOP_LEFT}{page}{_END_SCREEN}", nl=False)
            return
        if not self._printed:
            click.echo("\n".join(board_lines(prompt._replace(holes=(), done=(), bad=()))))
        lines = [f"{prompt.heading}: {prompt.text}", f"  {prompt.note}", f"  ({keys})"]
        for line in lines:
            if line.strip() and line not in self._printed:
                click.echo(line)
        self._printed = lines

    def key(self) -> str | None:
        return _typed().lower() or None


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


def _key_name(key: str) -> str:
    return "button or space" if key == BUTTON else key


def _typed() -> str:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch() if msvcrt.kbhit() else ""
    import select

    with suppress(OSError, ValueError):
        if select.select([sys.stdin], [], [], 0)[0]:
            typed = os.read(sys.stdin.fileno(), 16 if sys.stdin.isatty() else 1)
            # An arrow key's sequence ends in a letter, which is no answer.
            return "" if typed.startswith(b"\x1b") else typed[:1].decode("latin-1")
    return ""

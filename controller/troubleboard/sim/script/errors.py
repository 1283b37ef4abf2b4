"""How a script can fail."""

from collections.abc import Iterator
from contextlib import contextmanager

from troubleboard.errors import InputError


class ScriptError(InputError):
    """A line of a script that cannot be read or played."""


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Any bad input becomes a ScriptError that names the line."""
    try:
        yield
    except InputError as error:
        raise ScriptError.at(f"line {number}", error) from None

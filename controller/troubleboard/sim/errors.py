"""How a script can fail."""

from troubleboard.errors import InputError


class ScriptError(InputError):
    """A line of a script that cannot be read or played."""

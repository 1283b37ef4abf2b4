"""What the rules refuse."""

from troubleboard.errors import InputError


class NotationError(InputError):
    """A position, a roll, a hole or a house rule that cannot be read."""


class IllegalMoveError(ValueError):
    """A well-formed move that the rules forbid."""

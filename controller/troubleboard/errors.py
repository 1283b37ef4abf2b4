"""Errors that are meant for people: each says what is wrong, and what to do about it."""

import re
from collections.abc import Iterable
from typing import ClassVar, Final, Self

_LONGEST_QUOTE: Final = 40
# Whatever follows one of these may be a password, however its key was misspelt or joined to it.
_BEFORE_A_PASSWORD: Final = re.compile(
    r"mqtt[._](?:password|[a-z_]*)|pas+w?o?r?d|pwd|://", re.IGNORECASE
)


class ExplainedError(Exception):
    """`remedy` is empty only where the cause says it all. `str()` has both, on one line."""

    joint: ClassVar[str] = "; "

    def __init__(self, cause: str = "", remedy: str = "") -> None:
        self.cause, self.remedy = cause, remedy
        super().__init__(cause + self.joint + remedy if remedy else cause)


class InputError(ExplainedError, ValueError):
    """Something that a person typed cannot be used. Each kind of input has a subclass."""

    @classmethod
    def at(cls, place: object, error: ExplainedError) -> Self:
        """`error`, with the file, line or key in which it was found."""
        return cls(f"{place}: {error.cause}", error.remedy)

    @classmethod
    def unknown(cls, kind: str, word: str, known: Iterable[str], look_up: str = "") -> Self:
        """For a word that is not one of `known`. `look_up` stands in for too long a list."""
        from difflib import get_close_matches

        choices = list(known)
        close = get_close_matches(word[:_LONGEST_QUOTE], choices, n=1)
        listed = look_up or f"use one of {', '.join(choices)}"
        remedy = f"did you mean {close[0]}?" if close else listed
        return cls(f"unknown {kind} {quoted(word)}", remedy)


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """A user's text, fit for a one-line message. It stops where a password may begin."""
    if before := _BEFORE_A_PASSWORD.search(text):
        longest = min(longest, before.end())
    return repr(text if len(text) <= longest else text[:longest] + "...")


def may_hold_a_password(text: str) -> bool:
    """For a whole line: once that is split, a password's later words no longer look like one."""
    return bool(_BEFORE_A_PASSWORD.search(text))


def reason(error: BaseException) -> str:
    """A library's own words for a failure, kept to one line."""
    return str(error).strip().partition("\n")[0] or type(error).__name__

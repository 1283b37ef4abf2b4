"""Reading text that people typed, however their editor saved it."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO, Final, TextIO, cast

from troubleboard.errors import InputError

_PEEKED: Final = 65_536


class LongLineError(InputError):
    """A line past the limit for its kind of file."""


class UnreadableError(InputError):
    """A file that opened, and then could not be read."""


def as_text(stream: BinaryIO) -> TextIO:
    """UTF-16, UTF-8 or Windows-1252, told apart by the bytes that have arrived so far."""
    if not hasattr(stream, "peek"):
        stream = io.BufferedReader(cast(io.RawIOBase, stream), _PEEKED)
    start = cast(io.BufferedReader, stream).peek()
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in start[:2]:
        encoding = "utf-16-le" if start[0] else "utf-16-be"
    elif (
        start.startswith(codecs.BOM_UTF8)
        or "\ufffd" not in codecs.utf_8_decode(start, "replace")[0]
    ):
        encoding = "utf-8-sig"
    else:
        encoding = "cp1252"
    return io.TextIOWrapper(stream, encoding, errors="replace")


def without_marks(text: str) -> str:
    """Joined files have a byte-order mark in the middle, and old DOS tools end with Ctrl-Z."""
    return text.replace("\ufeff", "").replace("\x1a", "")


def numbered_lines(stream: BinaryIO, longest: int) -> Iterator[tuple[int, str]]:
    """Each line with its number, as soon as it arrives."""
    for number, line in enumerate(_lines(stream, longest + 2), start=1):
        if len(line.rstrip("\n")) > longest:
            raise LongLineError(
                f"line {number}: it is over {longest} characters long", "shorten it"
            )
        yield number, without_marks(line).strip()


def _lines(stream: BinaryIO, cut_at: int) -> Iterator[str]:
    try:
        text = as_text(stream)
        yield from iter(lambda: text.readline(cut_at), "")
    except OSError as error:
        raise UnreadableError(
            f"cannot read the file: {error.strerror}", "is it the right one?"
        ) from None

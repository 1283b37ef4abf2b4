"""Reading text that people typed, however their editor saved it."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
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


def save(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file whole or not at all. Only its owner may read a `private` one."""
    with replacing(path, private=private) as draft:
        draft.write(data)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield an empty draft, which takes the file's place unless the block raises.

    The file, and any folder made for it, belong to the owner of the folder that they are in.
    """
    _make_folder(path.parent)
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(name, "wb", opener=lambda *_: descriptor) as draft:
            if sys.platform != "win32" and not private:
                os.fchmod(descriptor, 0o644)
            _give(descriptor, like=path.parent)
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    _sync(path.parent)


def _make_folder(folder: Path) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir()
            _give(each, like=each.parent)


def _give(file: int | Path, like: Path) -> None:
    if sys.platform != "win32":
        status = like.stat()
        with suppress(PermissionError):  # Only root may give a file away, and only root needs to.
            os.chown(file, status.st_uid, status.st_gid)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

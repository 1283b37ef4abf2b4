"""Reading text that people typed, and replacing a file whole or not at all."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO, Final, TextIO

from troubleboard.errors import InputError

LARGEST_WHOLE_FILE: Final = 16 * 2**20

_ENCODINGS: Final = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


class LongLineError(InputError):
    """A line past the limit for its kind of file."""


class UnreadableError(InputError):
    """A file that opened, and then could not be read as text."""


def as_text(data: bytes) -> str:
    """A file's text, however an editor saved it. Raises UnreadableError."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    if not readings:
        raise UnreadableError("the file is not text", "save it as UTF-8")
    # The library goes by what looks like prose, and a password in good UTF-8 may not.
    return str(min(readings, key=lambda each: each.encoding != "utf_8" or "\0" in str(each)))


def typed_path(setting: str) -> Path:
    return Path(os.path.expanduser(setting))  # noqa: PTH111  Path's own raises for an unknown user.


def without_marks(text: str) -> str:
    """Drop the byte-order marks of joined files, and the Ctrl-Z that old DOS tools add."""
    return text.replace("\ufeff", "").replace("\x1a", "")


def numbered_lines(file: BinaryIO, longest: int) -> Iterator[tuple[int, str]]:
    """Each line with its number, as soon as it arrives."""
    for number, line in enumerate(_lines(file, longest + 2), start=1):
        if len(line.rstrip("\n")) > longest:
            raise LongLineError(
                f"line {number}: it is over {longest} characters long", "shorten it"
            )
        yield number, without_marks(line).strip()


def _lines(file: BinaryIO, cut_at: int) -> Iterator[str]:
    """Decode a file. A pipe cannot be read whole, and so is UTF-8, as is a very large file."""
    path = Path(str(getattr(file, "name", "")))
    try:
        text: TextIO
        if path.is_file() and path.stat().st_size <= LARGEST_WHOLE_FILE:
            text = io.StringIO(as_text(file.read()), newline=None)
        else:
            text = io.TextIOWrapper(file, "utf-8", errors="replace")
        yield from iter(lambda: text.readline(cut_at), "")
    except OSError as error:
        raise UnreadableError(
            f"cannot read the file: {error.strerror}", "is it the right one?"
        ) from None


def save(path: Path, data: bytes, *, private: bool = False, synced: bool = True) -> None:
    """Replace a file whole or not at all. Only its owner may read a `private` one."""
    with replacing(path, private=private, synced=synced) as draft:
        draft.write(data)


@contextmanager
def replacing(path: Path, *, private: bool = False, synced: bool = True) -> Iterator[BinaryIO]:
    """Yield an empty draft, which takes the file's place unless the block raises.

    The file, and any folder made for it, belong to the owner of the folder that they are in.
    Unless it is `synced`, it does not wait for the disk, and is safe only from a kill.
    """
    _make_folder(path.parent)
    descriptor, name = mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(name, "wb", opener=lambda *_: descriptor) as draft:
            if sys.platform != "win32" and not private:
                os.fchmod(descriptor, 0o644)
            _give(descriptor, like=path.parent)
            yield draft
            if synced:
                draft.flush()
                os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    if synced:
        sync_folder(path.parent)


def _make_folder(folder: Path) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir()
            _give(each, like=each.parent)


def give_to_the_folders_owner(path: Path) -> None:
    """Or else what is made under sudo would be closed to the service."""
    _give(path, like=path.parent)


def _give(file: int | Path, like: Path) -> None:
    if sys.platform != "win32":
        status = like.stat()
        with suppress(OSError):  # Only root may give a file away, and only root needs to.
            os.chown(file, status.st_uid, status.st_gid, follow_symlinks=isinstance(file, int))


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

"""Reading a script from a file or a pipe, which may never end, within limits on what is held."""

import io
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Final, cast

from troubleboard.sim.script.errors import ScriptError
from troubleboard.sim.script.parsing import Line, parse_script, read_script

# A report has a line for each event of its game, and an ordinary game has some 400.
MOST_LINES: Final = 200_000
MOST_BYTES: Final = 16 * 2**20


def whole_script(path: Path) -> list[Line]:
    """Raises OSError and InputError. A file past the limits is refused before any is parsed."""
    with path.open("rb") as file:
        return parse_script(_LimitedStream(file, str(path)).readall())


def streamed_script(file: BinaryIO) -> Iterator[Line]:
    """It may go on for ever, but a `recording` is held whole, so the limits apply to each line."""
    stream = _LimitedStream(file, "a recording, or a run of blank lines,")
    for line in read_script(cast(BinaryIO, stream)):
        stream.count_afresh()
        yield line


class _LimitedStream(io.RawIOBase):
    def __init__(self, file: BinaryIO, subject: str) -> None:
        self._file, self._subject = cast(io.BufferedIOBase, file), subject
        self.count_afresh()

    def count_afresh(self) -> None:
        self._size = 0
        self._line_ends = Counter[bytes]()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read1(len(buffer))
        self._size += len(data)
        self._line_ends.update({end: data.count(end) for end in (b"\n", b"\r")})
        if self._size > MOST_BYTES:
            raise self._too_long(f"{MOST_BYTES // 2**20} MiB")
        if max(self._line_ends.values()) > MOST_LINES:
            raise self._too_long(f"{MOST_LINES:,} lines")
        buffer[: len(data)] = data
        return len(data)

    def _too_long(self, limit: str) -> ScriptError:
        return ScriptError(f"{self._subject} is over {limit} long", "is it the right file?")

"""The first 100 bytes of the file, laid out as in https://sqlite.org/fileformat.html.

Closing any handle on a file drops every POSIX lock that this process holds on it. So the header is
read between writes, and by a reader only when the file already looks wrong.
"""

import struct
from pathlib import Path
from typing import Final, NamedTuple

from troubleboard.store.schema import APPLICATION_ID, FORMAT_VERSION

_LAYOUT: Final = struct.Struct(">16s2x2s4sI4xII4xI4xIIIII28x")
MAGIC: Final = b"SQLite format 3\0"
PAGE_COUNT: Final = slice(28, 32)


class Header(NamedTuple):
    magic: bytes
    journal_kind: bytes
    page_layout: bytes
    change_counter: int
    first_free_page: int
    free_pages: int
    schema_format: int
    auto_vacuum: int
    encoding: int
    user_version: int
    incremental_vacuum: int
    application_id: int

    @classmethod
    def read(cls, path: Path) -> "Header":
        with path.open("rb", buffering=0) as file:
            return cls(*_LAYOUT.unpack(file.read(_LAYOUT.size).ljust(_LAYOUT.size, b"\0")))

    def is_sound(self, version: int = FORMAT_VERSION) -> bool:
        """SQLite reads on past some flips here, and then refuses writes or misplaces them."""
        return (
            self.magic == MAGIC
            and self.journal_kind in (b"\1\1", b"\2\2")
            and self.page_layout == bytes((0, 64, 32, 32))
            and bool(self.first_free_page) == bool(self.free_pages)
            and (self.schema_format, self.encoding) == (4, 1)
            and not (self.auto_vacuum or self.incremental_vacuum)
            and (self.user_version, self.application_id) == (version, APPLICATION_ID)
        )

    @property
    def next_change_counter(self) -> int:
        return (self.change_counter + 1) % 2**32

"""The serial protocol's framing: ASCII lines of words, each with a session, a number and a CRC."""

import re
from binascii import crc32
from typing import Final, NamedTuple

LONGEST_LINE: Final = 200
SEQUENCES: Final = 65536

_LINE: Final = re.compile(rb"(([a-z]+) ([0-9a-f]{8}) (\d{1,5})(?: ([ -~]*))?) ([0-9a-f]{8})")


class Line(NamedTuple):
    verb: str
    session: str
    sequence: int
    fields: str = ""

    def encode(self) -> bytes:
        """The first newline parts the line from any noise, or half a line, before it."""
        body = f"{self.verb} {self.session} {self.sequence} {self.fields}".rstrip().encode()
        return b"\n%s %08x\n" % (body, crc32(body))


class LineReader:
    """Finds the sound lines in what a Pico sends, and never keeps more than one line's bytes."""

    def __init__(self) -> None:
        self._unfinished = b""

    def read(self, data: bytes) -> list[Line]:
        *finished, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest[: LONGEST_LINE + 1]
        matches = (_LINE.fullmatch(text) for text in finished if 0 < len(text) <= LONGEST_LINE)
        return [
            Line(match[2].decode(), match[3].decode(), int(match[4]), (match[5] or b"").decode())
            for match in matches
            if match and crc32(match[1]) == int(match[6], 16)
        ]


def is_after(sequence: int, other: int) -> bool:
    return 0 < (sequence - other) % SEQUENCES < SEQUENCES // 2

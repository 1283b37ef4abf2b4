"""The host's half of the serial protocol, with no I/O: bytes and time in, scans and bytes out.

Theory of operation. Everything happens within a session, which the host names at random in its
hello, and whose presses the Pico counts from zero. Whenever the host cannot vouch for the last
moments (the Pico fell silent, the port closed, the host itself was stopped) it begins a new one.
Whatever is still on its way from the old session then bears the wrong name, and is dropped.
"""

import re
import secrets
from base64 import b64encode
from binascii import crc32
from collections.abc import Sequence
from typing import Final, NamedTuple

from troubleboard.boards.board import BoardError, Scan
from troubleboard.boards.strip_length import MOST_PICO_PIXELS
from troubleboard.lights.frame import BLACK, Pixel, wire_levels

VERSION: Final = 1
MOST_CHAIN_BYTES: Final = 32
HEARTBEAT_MS: Final = 40
LONGEST_LINE: Final = 200
SEQUENCES: Final = 65536

# With the daemon's own patience this is less than the 300 ms after which a steady picture is a
# move, so the last thing that a dying Pico saw is not taken for one.
SILENCE_MS: Final = 200
AWAY_MS: Final = 500

_LINE: Final = re.compile(rb"(([a-z]+) ([0-9a-f]{8}) (\d{1,5})(?: ([ -~]*))?) ([0-9a-f]{8})")
_GREETING: Final = re.compile(r"(\d{1,9})(?: \d+ \d+ ([0-9a-f]+))?(?: .*)?")
_SNAPSHOT: Final = re.compile(
    r"(?P<chain>[0-9a-f]+) (?P<held>-|\d{1,9}) (?P<count>\d{1,9}) "
    r"(?P<lengths>-|\d{1,9}(?:,\d{1,9}){0,3}) "
    r"(?P<heard>\d{1,5}) (?P<shown>\d{1,5}) (?P<rate>\d{1,9})(?: .*)?"
)


class Line(NamedTuple):
    """One message: ASCII words, with a session, a number and a CRC."""

    verb: str
    session: str
    sequence: int
    fields: str = ""

    def encode(self) -> bytes:
        """The line's bytes. The first newline parts it from any noise or half a line before it."""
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


class Link:
    """The conversation with one Pico.

    `version` and `serial_number` are from the last greeting; `rate` is scans a second, or 0.
    """

    def __init__(self, chain_bytes: int, pixels: int, order: str) -> None:
        if chain_bytes > MOST_CHAIN_BYTES or pixels > MOST_PICO_PIXELS:
            raise BoardError(
                f"a Pico reads up to {MOST_CHAIN_BYTES * 8} sensor bits and drives up to "
                f"{MOST_PICO_PIXELS} lights",
                "shorten the wiring, or set board.kind=gpio",
            )
        self.version: int | None = None
        self.serial_number = ""
        self._chain_bytes, self._pixels, self._order = chain_bytes, pixels, order
        self._reader = LineReader()
        self._frame: Sequence[Pixel] = ()
        self._now = self._sent_at = self._heard_at = 0
        self.end_session()

    def end_session(self) -> None:
        self.rate = 0
        self._session = ""
        self._chain: bytes | None = None
        self._sent = self._received = self._count = 0
        self._presses: list[int] = []
        self._measured_hold: int | None = None
        self._held = 0
        self._frame_in_flight: int | None = None
        self._owes_frame = bool(self._frame)

    def scan(self, data: bytes, now: int) -> Scan:
        """Take all that has arrived since the last scan."""
        if now - self._now > AWAY_MS:
            self.end_session()
        self._now = now
        for line in self._reader.read(data):
            if line.session == self._session:
                self._take(line)
        if now - self._heard_at >= SILENCE_MS:
            self.end_session()
        presses, self._presses = tuple(self._presses), []
        return Scan(self._chain, presses, self._held_so_far())

    def show(self, pixels: Sequence[Pixel]) -> None:
        self._frame, self._owes_frame = tuple(pixels), bool(pixels)

    def resize_strip(self, pixels: int) -> None:
        """Begin a new session, since only a hello can give the strip's length."""
        self._pixels, self._frame = pixels, (BLACK,) * pixels
        self.end_session()

    def due(self) -> bytes:
        """What to send now, if anything. Frames go one at a time, so none can queue up."""
        if not self._session:
            self._session, self._heard_at = secrets.token_hex(4), self._now
            return self._line(
                "hello", f"{VERSION} {self._chain_bytes} {self._pixels} {self._order}"
            )
        if self._chain is None:
            return b""
        if self._owes_frame and self._frame_in_flight is None:
            line = self._line("frame", b64encode(wire_levels(self._frame, self._order)).decode())
            self._owes_frame, self._frame_in_flight = False, self._sent
            return line
        return self._line("ping") if self._now - self._sent_at >= HEARTBEAT_MS else b""

    def farewell(self) -> bytes:
        return self._line("bye") if self._session else b""

    def _line(self, verb: str, fields: str = "") -> bytes:
        self._sent, self._sent_at = (self._sent + 1) % SEQUENCES, self._now
        return Line(verb, self._session, self._sent, fields).encode()

    def _take(self, line: Line) -> None:
        if line.verb == "pico" and (greeting := _GREETING.fullmatch(line.fields)):
            self.version, self.serial_number = int(greeting[1]), greeting[2] or ""
        elif line.verb == "gone":
            self.end_session()
        elif line.verb == "scan" and is_after(line.sequence, self._received):
            snapshot = _SNAPSHOT.fullmatch(line.fields)
            if snapshot and len(snapshot["chain"]) == 2 * self._chain_bytes:
                self._received, self._heard_at = line.sequence, self._now
                self._take_snapshot(snapshot)

    def _take_snapshot(self, snapshot: re.Match[str]) -> None:
        self.version, self.rate = VERSION, int(snapshot["rate"])
        self._chain = bytes.fromhex(snapshot["chain"])
        ended = int(snapshot["count"]) - self._count
        if ended > 0:
            self._count += ended
            self._presses += map(int, re.findall(r"\d+", snapshot["lengths"])[-ended:])
            self._held = 0
        self._measured_hold = None if snapshot["held"] == "-" else int(snapshot["held"])
        frame = self._frame_in_flight
        if frame is not None and not is_after(frame, int(snapshot["heard"])):
            self._frame_in_flight = None
            self._owes_frame |= int(snapshot["shown"]) != frame

    def _held_so_far(self) -> int | None:
        """The length of the press under way.

        It runs a heartbeat behind, so that it grows evenly yet never passes the true length.
        """
        if self._measured_hold is None:
            return None
        behind = max(HEARTBEAT_MS - (self._now - self._heard_at), 0)
        self._held = max(self._held, self._measured_hold - behind)
        return self._held

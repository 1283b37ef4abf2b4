"""Finding the board that runs on a state folder. It leaves its address there, and is asked."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from troubleboard.config.settings import WebSettings
from troubleboard.files import save

ADDRESS_FILE: Final = "page.json"

# The server takes seconds to start on a small Pi, and its port accepts connections meanwhile.
_PATIENCE_SECONDS: Final = 15
_LONGEST_ANSWER: Final = 4096


class Answer(Struct):
    """Part of what /api/access says."""

    control: bool
    network: bool
    board: str = ""


def reached_at(host: str) -> str:
    """The address by which this computer reaches its own page, if that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


@contextmanager
def address_left_in(folder: Path, address: WebSettings) -> Iterator[None]:
    """A folder that cannot be written to does not stop the page."""
    with suppress(OSError):
        save(folder / ADDRESS_FILE, msgspec.json.encode(address))
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / ADDRESS_FILE).unlink()


def address_found_in(folder: Path) -> WebSettings | None:
    """A board that was killed leaves its address behind, so this is only where to ask."""
    try:
        return msgspec.json.decode((folder / ADDRESS_FILE).read_bytes(), type=WebSettings)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def ask(address: WebSettings, key: str | None = None) -> Answer | None:
    """None if no board answers there."""
    from http.client import HTTPConnection, HTTPException

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        connection = HTTPConnection(reached_at(address.host), address.port, _PATIENCE_SECONDS)
        with closing(connection):
            connection.request("GET", "/api/access", headers=headers)
            return msgspec.json.decode(connection.getresponse().read(_LONGEST_ANSWER), type=Answer)
    except (OSError, ValueError, HTTPException, msgspec.DecodeError):
        return None

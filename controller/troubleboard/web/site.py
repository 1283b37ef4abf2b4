"""What every route shares: the site that it serves, and how it reads, waits and answers.

A route is a function under `@routes.get` or `@routes.post`, and is listed in docs/http.md. Who may
use it is for access.py to say, and a request is costly unless its route is marked `@cheap`.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from msgspec import Struct

from troubleboard.api.remote import PATIENCE_SECONDS, Remote, ScriptPlayer, UnavailableError
from troubleboard.boards import machine
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.errors import InputError, reason
from troubleboard.host.backstage import Backstage
from troubleboard.service.bench.instruction import Tool
from troubleboard.store.errors import StoreError

JSON_TYPE: Final = "application/json"
GUESTS_AT_HOME: Final = "/guest"  # where the ordinary port has the guests' application
LONGEST_JSON: Final = 4096
# It names the refusal in a word, for a page that must say it in another language.
REFUSAL_HEADER: Final = "Trouble-Refusal"

_BODY_PATIENCE_SECONDS: Final = 10
_T = TypeVar("_T")


class Site(Struct, frozen=True):
    game: Remote
    player: ScriptPlayer | None  # only the simulator has one
    folder: Path  # the state folder
    pair_command: str
    backstage: Backstage
    tools: Mapping[str, Tool] = {}
    is_private: bool = False
    needs_pairing: bool = False  # even on loopback
    guest_url: str = ""  # while the guests' port is open

    @property
    def can_shut_down(self) -> bool:
        return self.player is None and machine.is_pi()


SITE: Final = web.AppKey("site", Site)


class Nothing(Struct, forbid_unknown_fields=True):
    pass


def body_parts(request: web.Request, content_type: str) -> AsyncIterator[bytes]:
    """The body, if it is of this type. No form can send ours, so no other site's gets past here."""
    # Not `request.content_type`, whose parser raises on some malformed parameters.
    if request.headers.get("Content-Type", "").partition(";")[0].strip().lower() != content_type:
        raise web.HTTPUnsupportedMediaType(text=f"send Content-Type: {content_type}\n")
    return _parts(request)


async def _parts(request: web.Request) -> AsyncIterator[bytes]:
    try:
        while part := await asyncio.wait_for(request.content.readany(), _BODY_PATIENCE_SECONDS):
            yield part
    except TimeoutError:
        raise _never_arrived() from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise web.HTTPBadRequest(text="the body arrived damaged; send it again\n") from None


def _never_arrived() -> web.HTTPRequestTimeout:
    return web.HTTPRequestTimeout(text="the body never arrived; send it again\n")


async def read_body(request: web.Request, content_type: str, longest: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_PATIENCE_SECONDS):
            async for part in body_parts(request, content_type):
                body += part
                if len(body) > longest:
                    advice = f"the body is over {longest // 1024} kB; send it in parts\n"
                    raise web.HTTPRequestEntityTooLarge(longest, len(body), text=advice)
    except TimeoutError:
        raise _never_arrived() from None
    return bytes(body)


async def read_json(request: web.Request, shape: type[_T]) -> _T:
    body = await read_body(request, JSON_TYPE, LONGEST_JSON)
    try:
        return msgspec.json.decode(body or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        reason = ascii(str(error))[1:-1]
        raise web.HTTPBadRequest(
            text=f"cannot read the body: {reason}; see docs/http.md\n"
        ) from None


async def from_game(answer: "Future[_T]") -> _T:
    """Wait for the loop's answer. Raises UnavailableError."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await asyncio.wrap_future(answer)
    except TimeoutError:
        raise UnavailableError.no_answer() from None


async def until_saved(game: Remote, seconds: float) -> None:
    """Wait while anything is on its way to the disk, but no longer than this."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while game.view().awaits_store:
                await asyncio.sleep(SCAN_MS / 1000)


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        raise web.HTTPBadRequest(text=f"{error}\n") from None
    except (UnavailableError, StoreError) as error:
        raise web.HTTPServiceUnavailable(text=f"{error}\n") from None


def refused(name: str, text: str) -> web.HTTPConflict:
    return web.HTTPConflict(text=f"{text}\n", headers={REFUSAL_HEADER: name})


@contextmanager
def writing(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        text = f"{what} cannot be saved ({reason(error)}); check the card or disk, and its room\n"
        raise web.HTTPServiceUnavailable(text=text, headers={REFUSAL_HEADER: "disk"}) from None


def as_json(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type=JSON_TYPE)

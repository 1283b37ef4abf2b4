"""Reading a request's body within limits, waiting for the game, and answering in JSON."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from typing import Final, TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from troubleboard.api.remote import PATIENCE_SECONDS, Remote, UnavailableError
from troubleboard.daemon.scanner import SCAN_MS
from troubleboard.errors import InputError

JSON_TYPE: Final = "application/json"
LONGEST_JSON: Final = 4096

_BODY_PATIENCE_SECONDS: Final = 10
_T = TypeVar("_T")


async def read_body(request: web.Request, content_type: str, longest: int) -> bytes:
    """No form can send these content types, so no other site's form gets past here."""
    # Not `request.content_type`, whose parser raises on some malformed parameters.
    if request.headers.get("Content-Type", "").partition(";")[0].strip().lower() != content_type:
        raise web.HTTPUnsupportedMediaType(text=f"send Content-Type: {content_type}\n")
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_PATIENCE_SECONDS):
            while len(body) <= longest and (part := await request.content.read(longest)):
                body += part
    except TimeoutError:
        raise web.HTTPRequestTimeout(text="the body never arrived; send it again\n") from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise web.HTTPBadRequest(text="the body arrived damaged; send it again\n") from None
    if len(body) > longest:
        advice = f"the body is over {longest // 1024} kB; send it in parts\n"
        raise web.HTTPRequestEntityTooLarge(longest, len(body), text=advice)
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
    """Raises UnavailableError."""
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
    except UnavailableError as error:
        raise web.HTTPServiceUnavailable(text=f"{error}\n") from None


def as_json(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type=JSON_TYPE)

"""Who may do what: the paired, and this computer while the page is not on the network, do all.

The unpaired may only watch, which is a GET that is not marked `@for_owners`. On a private board
they may not even do that, and have only the routes that are marked `@open_to_all`. Guests have an
application of their own, in guests.py.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from troubleboard.web import pairing
from troubleboard.web.guard import is_from_the_network
from troubleboard.web.site import SITE, Site, as_json

# The longest that browsers allow. Each visit starts it again.
_COOKIE_SECONDS: Final = 400 * 86_400
_OPEN_TO_ALL: Final[set[Handler]] = set()
_FOR_OWNERS: Final[set[Handler]] = set()
_T = TypeVar("_T")


def open_to_all(handler: Handler) -> Handler:
    _OPEN_TO_ALL.add(handler)
    return handler


def for_owners(handler: Handler) -> Handler:
    _FOR_OWNERS.add(handler)
    return handler


def is_open_to_all(request: web.Request) -> bool:
    return request.match_info.handler in _OPEN_TO_ALL


@web.middleware
async def require_pairing(request: web.Request, handler: Handler) -> web.StreamResponse:
    route = request.match_info
    is_for_guests = len(route.apps) > 1
    if route.http_exception is None and not (is_for_guests or is_open_to_all(request)):
        is_watching = request.method in ("GET", "HEAD") and route.handler not in _FOR_OWNERS
        if not (may_watch(request) if is_watching else may_control(request)):
            raise refusal(request.app[SITE], "not paired")
    return await handler(request)


def may_control(request: web.Request) -> bool:
    return not is_from_the_network(request) or held_key(request) is not None


def may_watch(request: web.Request) -> bool:
    return not request.app[SITE].is_private or may_control(request)


def refusal(site: Site, cause: str) -> web.HTTPForbidden:
    remedy = f"pair from the page, or run `{site.pair_command}` and open its link"
    return web.HTTPForbidden(text=f"{cause}; {remedy}\n")


def bearer(request: web.BaseRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def held_key(request: web.Request) -> str | None:
    site, token = request.app[SITE], bearer(request)
    key = _cookie(request) if token is None else token
    is_good = key and (pairing.is_phones_key(site.folder, key) or pairing.is_key(site.folder, key))
    return key if is_good else None


async def access_answer(request: web.Request, key: str | None) -> web.Response:
    """What a request with this key may do. A browser is given its cookie again."""
    site, on_network = request.app[SITE], is_from_the_network(request)
    control = key is not None or not on_network
    response = as_json(
        {
            "control": control,
            "watch": control or not site.is_private,
            "network": on_network,
            "shutdown": site.can_shut_down,
            "board": pairing.board_id(site.folder),
            "pair_command": site.pair_command,
        }
    )
    if key and "Authorization" not in request.headers:
        if pairing.is_key(site.folder, key):
            with suppress(OSError):  # While the disk takes nothing, the link's key has to serve.
                key = await new_phones_key(request)
        set_cookie(response, _cookie_name(site), key)
    return response


def set_cookie(response: web.Response, name: str, key: str, is_secure: bool = False) -> None:
    response.set_cookie(
        name, key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict", secure=is_secure
    )


async def new_phones_key(request: web.Request) -> str:
    return await change_phones(request, pairing.add_phone, request.headers.get("User-Agent", ""))


async def change_phones(request: web.Request, change: Callable[[Path, str], _T], word: str) -> _T:
    """One change at a time, and in a thread, since it waits for the disk. Raises OSError."""
    async with request.app[PHONES_LOCK]:
        return await asyncio.to_thread(change, request.app[SITE].folder, word)


PHONES_LOCK: Final = web.AppKey("phones", asyncio.Lock)


def _cookie(request: web.Request) -> str | None:
    return request.cookies.get(_cookie_name(request.app[SITE]))


def _cookie_name(site: Site) -> str:
    """Each board has its own, since browsers send a host's cookies to all its ports."""
    return f"troubleboard-{pairing.board_id(site.folder)}"

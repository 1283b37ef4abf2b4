"""Who may control the game: the paired, and this computer while the page is not on the network."""

from typing import Final

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from troubleboard.web.guard import is_from_the_network
from troubleboard.web.limits import cheap
from troubleboard.web.pairing import board_id, is_key
from troubleboard.web.site import SITE, Site, as_json, read_json

# The longest that browsers allow. Each visit starts it again.
_COOKIE_SECONDS: Final = 400 * 86_400

routes = web.RouteTableDef()


class _Pairing(Struct, forbid_unknown_fields=True):
    key: str


@routes.get("/api/access")
@cheap
async def describe(request: web.Request) -> web.Response:
    return _answer(request, _held_key(request))


@routes.post("/api/pair")
async def pair(request: web.Request) -> web.Response:
    site, key = request.app[SITE], (await read_json(request, _Pairing)).key
    if not is_key(site.folder, key):
        raise _refusal(site, "that key is wrong or revoked")
    return _answer(request, key)


@web.middleware
async def require_control(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Keep the unpaired from every route that changes something, except the one that pairs."""
    route = request.match_info
    exists = route.http_exception is None
    is_control = exists and request.method not in ("GET", "HEAD") and route.handler is not pair
    if is_control and is_from_the_network(request) and _held_key(request) is None:
        raise _refusal(request.app[SITE], "not paired")
    return await handler(request)


def _refusal(site: Site, cause: str) -> web.HTTPForbidden:
    return web.HTTPForbidden(text=f"{cause}; run `{site.pair_command}` and open its link\n")


def _cookie_name(site: Site) -> str:
    """Each board has its own, since browsers send a host's cookies to all its ports."""
    return f"troubleboard-{board_id(site.folder)}"


def _held_key(request: web.Request) -> str | None:
    site = request.app[SITE]
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    key = token.strip() if scheme.lower() == "bearer" else request.cookies.get(_cookie_name(site))
    return key if key and is_key(site.folder, key) else None


def _answer(request: web.Request, key: str | None) -> web.Response:
    site, on_network = request.app[SITE], is_from_the_network(request)
    response = as_json(
        {
            "control": key is not None or not on_network,
            "network": on_network,
            "shutdown": site.can_shut_down,
            "board": board_id(site.folder),
            "pair_command": site.pair_command,
        }
    )
    if key:
        response.set_cookie(
            _cookie_name(site), key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict"
        )
    return response

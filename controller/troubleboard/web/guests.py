"""The guests' application. Of the owners' routes it has only the sounds, so a new one is closed.

The guests' port serves it and nothing else. The ordinary port has it under /guest, and sends there
every request that bears a guest's token.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, cast, get_args
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct, field

from troubleboard.config.settings import Language
from troubleboard.rules import Colour
from troubleboard.rules.notation import parse_hole_or_home
from troubleboard.table import commands
from troubleboard.table.guests import CheerKind
from troubleboard.table.table import Command
from troubleboard.web import access, pairing, sounds
from troubleboard.web.assets import guest_asset_routes
from troubleboard.web.controls import Seen, carry_out
from troubleboard.web.guard import RequestFactory, add_safety_headers
from troubleboard.web.guest_list import GUEST_LIST, TOKEN, GuestList
from troubleboard.web.limits import cheap, limit_rate
from troubleboard.web.site import (
    GUESTS_AT_HOME,
    SITE,
    Nothing,
    Site,
    as_json,
    explain_errors,
    read_json,
)
from troubleboard.web.streams import Feed, line_of, send_frames

if TYPE_CHECKING:
    from troubleboard.api.guest_state import GuestNarrator, GuestState

# A guest whose connection has died is missed within half as long again.
_HEARTBEAT_SECONDS: Final = 8
_NARRATORS: Final = web.AppKey[dict[tuple[Colour, Language], "GuestNarrator"]]("narrators")

routes: Final = web.RouteTableDef()


class _Choice(Seen, kw_only=True):
    source: str = field(name="from")


class _Cheer(Struct, forbid_unknown_fields=True):
    cheer: CheerKind


def make_guest_app(site: Site, guests: GuestList) -> web.Application:
    app = web.Application(middlewares=[_require_token])
    app[SITE], app[GUEST_LIST] = site, guests
    app[_NARRATORS] = {}
    app.add_routes([*guest_asset_routes(), *sounds.routes, *routes])
    return app


def make_outside_app(site: Site, guests: GuestList) -> web.Application:
    """Every request through a tunnel comes from loopback, so only a token tells visitors apart."""
    app = make_guest_app(site, guests)
    app.middlewares[:0] = [limit_rate(_seat_of), _refuse_other_sites, explain_errors]
    app.on_response_prepare.append(add_safety_headers)
    return app


def sending_guests_home(make_request: RequestFactory) -> RequestFactory:
    def make_guests_request(*given: Any) -> web.BaseRequest:
        request = make_request(*given)
        if TOKEN.fullmatch(access.bearer(request) or "") and not request.path.startswith(
            f"{GUESTS_AT_HOME}/"
        ):
            return request.clone(rel_url=GUESTS_AT_HOME + request.raw_path)
        return request

    return make_guests_request


@routes.post("/api/seat")
async def take_seat(request: web.Request) -> web.Response:
    """Trade the token for a cookie, which a WebSocket can carry and a script cannot read."""
    await read_json(request, Nothing)
    response = as_json({"seat": _guest(request)})
    is_secure = request.headers.get("Origin", "").startswith("https:")
    access.set_cookie(response, _cookie_name(request), _token(request), is_secure)
    return response


@routes.get("/api/state")
@cheap
async def send_state(request: web.Request) -> web.Response:
    return as_json((await _greeted(request))())


@routes.get("/api/watch")
@cheap
async def watch(request: web.Request) -> web.WebSocketResponse:
    feed = Feed(await _greeted(request))
    with request.app[GUEST_LIST].connected(_guest(request), line := line_of(request)):
        return await send_frames(request, line, feed, _HEARTBEAT_SECONDS)


@routes.post("/api/pop")
async def pop(request: web.Request) -> web.Response:
    seen = (await read_json(request, Seen)).events
    return await _send(request, lambda colour: commands.GuestPlay(colour, None, seen))


@routes.post("/api/choose")
async def choose(request: web.Request) -> web.Response:
    choice = await read_json(request, _Choice)
    source = parse_hole_or_home(choice.source)
    return await _send(request, lambda colour: commands.GuestPlay(colour, source, choice.events))


@routes.post("/api/cheer")
async def cheer(request: web.Request) -> web.Response:
    kind = (await read_json(request, _Cheer)).cheer
    return await _send(request, lambda colour: commands.Cheer(colour, kind))


async def _send(request: web.Request, command: Callable[[Colour], Command]) -> web.Response:
    state = await _greeted(request)
    status = await carry_out(request.app[SITE].game, command(_guest(request)))
    return as_json(state(), status)


async def _greeted(request: web.Request) -> "Callable[[], GuestState]":
    """Count the guest as here, and give the way to their state."""
    from troubleboard.api.guest_state import GuestNarrator  # A muted board has yet to load it.

    colour, game = _guest(request), request.app[SITE].game
    await request.app[GUEST_LIST].greet(colour)
    asked = request.query.get("language")
    language = cast(Language, asked if asked in get_args(Language) else "en")
    narrators = request.app[_NARRATORS]
    if (colour, language) not in narrators:
        narrators[colour, language] = GuestNarrator(colour, language)
    narrator = narrators[colour, language]
    return lambda: narrator.state(*game.timed_view())


@web.middleware
async def _require_token(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.match_info.http_exception:
        raise web.HTTPForbidden(text="a guest may only watch, pop, choose and cheer\n")
    if not access.is_open_to_all(request):
        _guest(request)
    return await handler(request)


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Any Host will do, since to reach this port under another name gains nothing."""
    origin, public = request.headers.get("Origin"), request.app[SITE].guest_url
    own = urlsplit(public).netloc.removesuffix(":443") if public else request.headers.get("Host")
    if origin is not None and origin.partition("://")[2].lower() != (own or "").lower():
        raise web.HTTPForbidden(text="foreign Origin; open the page at web.guest_url\n")
    return await handler(request)


def _guest(request: web.Request) -> Colour:
    """Ask again after any wait, since the invitation may have been withdrawn meanwhile."""
    if colour := _seat_of(request):
        return colour
    raise web.HTTPForbidden(text="no invitation, or one that has ended; ask for a new link\n")


def _seat_of(request: web.Request) -> Colour | None:
    return request.app[GUEST_LIST].seat_of(_token(request))


def _token(request: web.Request) -> str:
    return access.bearer(request) or request.cookies.get(_cookie_name(request), "")


def _cookie_name(request: web.Request) -> str:
    return f"troubleboard-guest-{pairing.board_id(request.app[SITE].folder)}"

"""How much of the server one visitor may have: connections, and requests a second."""

import asyncio
import time
from collections.abc import Callable
from typing import Final, cast
from weakref import WeakSet

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from troubleboard.web.guard import is_forwarded, is_from_the_network

MOST_CONNECTIONS: Final = 200
MOST_CONNECTIONS_EACH: Final = 100
SILENCE_SECONDS: Final = 15

# A file or the state costs 1; whatever makes work for the game or the disk costs more.
BURST: Final = 600
REFILL_A_SECOND: Final = 100
COSTLY: Final = 10

_MOST_VISITORS: Final = 1024
_CHEAP: Final[set[Handler]] = set()


class Allowance:
    """A token bucket for each visitor."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def spend(self, visitor: object, cost: int) -> bool:
        now = self._clock()
        left, then = self._buckets.pop(visitor, (BURST, now))
        left = min(left + (now - then) * REFILL_A_SECOND, BURST)
        self._buckets[visitor] = (left - cost if left >= cost else left, now)
        if len(self._buckets) > _MOST_VISITORS:
            del self._buckets[next(iter(self._buckets))]
        return left >= cost


def cheap(handler: Handler) -> Handler:
    """Mark a route that makes no work for the game or the store."""
    _CHEAP.add(handler)
    return handler


def _address_of(request: web.Request) -> object:
    """A proxy's visitors must not use up the allowance of the computer that it runs on."""
    return request.remote, is_forwarded(request)


def limit_rate(visitor_of: Callable[[web.Request], object] = _address_of) -> Middleware:
    allowance = Allowance()

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_cheap = request.match_info.handler in _CHEAP
        cost = int(is_from_the_network(request)) if is_cheap else COSTLY
        if not allowance.spend(visitor_of(request), cost):
            raise web.HTTPTooManyRequests(
                text="too many requests; wait a second\n", headers={"Retry-After": "1"}
            )
        return await handler(request)

    return check


class ConnectionLimit:
    """Lets in only so many connections, and drops those that ask for nothing."""

    def __init__(self) -> None:
        self._have_asked: WeakSet[asyncio.BaseTransport] = WeakSet()

    @web.middleware
    async def note_request(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.transport:
            self._have_asked.add(request.transport)
        return await handler(request)

    def protocol(self, server: web.Server) -> asyncio.Protocol:
        return _Arrival(lambda transport: self._admit(transport, server))

    def _admit(self, transport: asyncio.Transport, server: web.Server) -> None:
        inside = [_visitor(each.transport) for each in server.connections if each.transport]
        is_greedy = inside.count(_visitor(transport)) >= MOST_CONNECTIONS_EACH
        if is_greedy or len(inside) >= MOST_CONNECTIONS:
            transport.abort()
            return
        handler = server()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._drop_if_silent, transport)

    def _drop_if_silent(self, transport: asyncio.Transport) -> None:
        if transport not in self._have_asked and not transport.is_closing():
            transport.abort()


class _Arrival(asyncio.Protocol):
    def __init__(self, admit: Callable[[asyncio.Transport], None]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._admit(cast(asyncio.Transport, transport))


def _visitor(transport: asyncio.BaseTransport) -> object:
    return (transport.get_extra_info("peername") or [None])[0]
